"""The classifier approach: one classifier of offsets for each category that has links enough, and one for the rest."""

from collections.abc import Callable
from hashlib import blake2b
from typing import ClassVar, Self

import numpy as np

from ontokom_kg.arrays import Bools, Floats, Ints, Weights
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.scorers.base import ArrayScorer, TrainingSet
from ontokom_kg.ranking.shortlist import Shortlist

OWN_LINKS = 100  # for a category to get a classifier of its own
MAX_LINKS = 1000
SHARED = "shared"


class ByCategory(ArrayScorer):
    """Makes a scorer of a classifier's two functions. Each weight's name starts with a mark of its category."""

    MIN_LINKS = 20
    fit_offsets: ClassVar[Callable[[Floats, Bools, int], Weights]]
    predict_offsets: ClassVar[Callable[[Weights, Floats], Floats]]

    @classmethod
    def fit(cls, data: TrainingSet, seed: int) -> Self:
        rng, texts = np.random.default_rng(seed), data.index.texts
        links, others = rng.permutation(data.links), rng.permutation(data.wrong_pairs())
        marks = _marks(data.index, np.arange(data.index.size))
        groups = {SHARED: (links, others)}
        for mark, count in zip(*np.unique(marks[links[:, 0]], return_counts=True), strict=True):
            if mark != SHARED and count >= OWN_LINKS:
                groups[mark] = links[marks[links[:, 0]] == mark], others[marks[others[:, 0]] == mark]
        weights: Weights = {}
        for mark, (right, wrong) in groups.items():
            if size := min(len(right), len(wrong), MAX_LINKS):
                child, parent = np.concatenate([right[:size], wrong[:size]]).T
                fitted = cls.fit_offsets(texts[parent] - texts[child], np.arange(2 * size) < size, seed)
                weights |= {f"{mark}.{name}": value for name, value in fitted.items()}
        return cls(weights)

    def score(self, shortlist: Shortlist) -> Floats:
        classifiers: dict[str, Weights] = {}
        for key, value in self.weights.items():
            mark, name = key.split(".", 1)
            classifiers.setdefault(mark, {})[name] = value
        marks = _marks(shortlist.index, shortlist.concepts)
        marks = np.where(np.isin(marks, list(classifiers)), marks, SHARED)
        texts, scores = shortlist.index.texts, np.zeros(shortlist.parents.shape, np.float32)
        for mark, classifier in classifiers.items():
            row, column = np.nonzero(shortlist.valid & (marks == mark)[:, None])
            if len(row):
                offsets = texts[shortlist.parents[row, column]] - texts[shortlist.concepts[row]]
                scores[row, column] = type(self).predict_offsets(classifier, offsets)
        return scores


def _marks(index: ConceptIndex, concepts: Ints) -> np.ndarray:
    categories = (index.concepts[concept].category for concept in concepts)
    return np.array([blake2b(name.encode(), digest_size=6).hexdigest() if name else SHARED for name in categories])
