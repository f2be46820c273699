"""The offset approach: a pair is a link if `parent - child` lies near the offset of a known link."""

from typing import Self

import numpy as np

from ontokom_kg.arrays import Floats, lengths, unit
from ontokom_kg.ranking.scorers.base import ArrayScorer, TrainingSet
from ontokom_kg.ranking.shortlist import Shortlist

MAX_OFFSETS = 2000


class NearestOffset(ArrayScorer):
    MIN_LINKS = 1

    @classmethod
    def fit(cls, data: TrainingSet, seed: int) -> Self:
        child, parent = np.random.default_rng(seed).permutation(data.links)[:MAX_OFFSETS].T
        return cls({"offsets": data.index.texts[parent] - data.index.texts[child]})

    def score(self, shortlist: Shortlist) -> Floats:
        """The cosine to the nearest known offset. Euclidean distance would favour a pair for being short."""
        texts, known = shortlist.index.texts, unit(self.weights["offsets"]).T
        if not known.size:
            return np.zeros(shortlist.parents.shape, np.float32)
        distinct, places = np.unique(shortlist.parents, return_inverse=True)
        # A dot product with a difference is a difference of dot products, so each concept is projected only once.
        parents, children = texts[distinct] @ known, texts[shortlist.concepts] @ known
        best = np.array([(parents[row] - child).max(axis=1) for row, child in zip(places, children, strict=True)])
        return best / lengths(texts[shortlist.parents] - texts[shortlist.concepts, None]).clip(min=1e-3)
