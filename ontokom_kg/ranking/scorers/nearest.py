"""The simplest scorers: the most similar concept is the parent, or else its parent is."""

import numpy as np

from ontokom_kg.arrays import Floats
from ontokom_kg.ranking.features.pairs import Pairs
from ontokom_kg.ranking.scorers.base import FrozenScorer
from ontokom_kg.ranking.shortlist import BARRED, Shortlist


class Nearest(FrozenScorer):
    def score(self, shortlist: Shortlist) -> Floats:
        pairs, texts = Pairs(shortlist), shortlist.index.texts
        return pairs.dot(texts[pairs.concepts], texts[pairs.distinct])


class NearestParent(FrozenScorer):
    MIN_LINKS = 1

    def score(self, shortlist: Shortlist) -> Floats:
        """The similarity to the candidate's nearest child, or 0 if it has none among the concept's neighbours."""
        under = Pairs(shortlist).above(shortlist.neighbours)
        return (under * to_neighbours(shortlist).clip(min=0)[:, None]).max(axis=2)


def to_neighbours(shortlist: Shortlist) -> Floats:
    """The cosine of each concept's text to those of its neighbours, and -1 for padding."""
    texts = shortlist.index.texts
    similarity = np.einsum("rd,rnd->rn", texts[shortlist.concepts], texts[shortlist.neighbours])
    return np.where(shortlist.nearness > BARRED, similarity, -1)
