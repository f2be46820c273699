"""The classifier approach: one classifier of offsets for each category that has links enough, and one for the rest."""

from collections.abc import Callable
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from ontokom_kg.arrays import Bools, Floats, Ints, Weights
from ontokom_kg.ranking.features.concepts import Lexicon
from ontokom_kg.ranking.scorers.base import Lesson
from ontokom_kg.ranking.shortlist import Shortlist

MIN_LINKS = 20
OWN_LINKS = 100  # for a category to get a classifier of its own
MAX_LINKS = 1000
SHARED = "shared"


class ByCategory(NamedTuple):
    """Makes a scorer of a classifier. Each weight's name starts with a mark of its category."""

    fit_offsets: Callable[[Floats, Bools, int], Weights]
    predict_offsets: Callable[[Weights, Floats], Floats]

    def fit(self, lesson: Lesson, seed: int) -> Weights:
        rng, texts = np.random.default_rng(seed), lesson.lexicon.texts
        links, others = rng.permutation(lesson.links), rng.permutation(lesson.wrong_pairs())
        marks = _marks(lesson.lexicon, np.arange(lesson.lexicon.size))
        groups = {SHARED: (links, others)}
        for mark, count in zip(*np.unique(marks[links[:, 0]], return_counts=True), strict=True):
            if mark != SHARED and count >= OWN_LINKS:
                groups[mark] = links[marks[links[:, 0]] == mark], others[marks[others[:, 0]] == mark]
        weights: Weights = {}
        for mark, (right, wrong) in groups.items():
            if size := min(len(right), len(wrong), MAX_LINKS):
                child, parent = np.concatenate([right[:size], wrong[:size]]).T
                fitted = self.fit_offsets(texts[parent] - texts[child], np.arange(2 * size) < size, seed)
                weights |= {f"{mark}.{name}": value for name, value in fitted.items()}
        return weights

    def score(self, weights: Weights, shortlist: Shortlist) -> Floats:
        classifiers: dict[str, Weights] = {}
        for key, value in weights.items():
            mark, name = key.split(".", 1)
            classifiers.setdefault(mark, {})[name] = value
        marks = _marks(shortlist.lexicon, shortlist.concepts)
        marks = np.where(np.isin(marks, list(classifiers)), marks, SHARED)
        texts, scores = shortlist.lexicon.texts, np.zeros(shortlist.parents.shape, np.float32)
        for mark, classifier in classifiers.items():
            row, column = np.nonzero(shortlist.valid & (marks == mark)[:, None])
            if len(row):
                offsets = texts[shortlist.parents[row, column]] - texts[shortlist.concepts[row]]
                scores[row, column] = self.predict_offsets(classifier, offsets)
        return scores


def _marks(lexicon: Lexicon, concepts: Ints) -> np.ndarray:
    categories = (lexicon.concepts[concept].category for concept in concepts)
    return np.array([blake2b(name.encode(), digest_size=6).hexdigest() if name else SHARED for name in categories])
