"""The synonym approach: a concept that lies near a parent's children is its child too."""

from weakref import WeakKeyDictionary

import numpy as np

from ontokom_kg.arrays import Floats, pick, spread
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.scorers.nearest import NearestParent, to_neighbours
from ontokom_kg.ranking.shortlist import CELLS, Shortlist

NEAREST = 10
SHARED = 2  # the shared-neighbour rule: so many children must have the concept among their nearest

_radii: WeakKeyDictionary[ConceptIndex, Floats] = WeakKeyDictionary()


def radius(vectors: Floats) -> Floats:
    """For each vector, the least similarity that puts another among its nearest."""
    place = -min(NEAREST + 1, len(vectors))  # it is its own nearest
    parts = np.array_split(vectors, 1 + len(vectors) ** 2 // CELLS)
    return np.concatenate([np.partition(part @ vectors.T, place, axis=1)[:, place] for part in parts]) - 1e-6


class SharedNeighbours(NearestParent):
    def score(self, shortlist: Shortlist) -> Floats:
        """The similarity to the parent's nearest child, plus 1 where the shared-neighbour rule holds."""
        index, tree, neighbours = shortlist.index, shortlist.tree, shortlist.neighbours
        if index not in _radii:
            _radii[index] = radius(index.texts)
        among_nearest = to_neighbours(shortlist) >= _radii[index][neighbours]
        votes = pick(spread(neighbours, among_nearest, tree.size) @ tree.up, shortlist.parents)
        return super().score(shortlist) + (votes >= SHARED)
