"""The simplest scorer: the most similar concept is the parent."""

from ontokom_kg.arrays import Floats, Weights
from ontokom_kg.ranking.features.pairs import Pairs
from ontokom_kg.ranking.scorers.base import Lesson
from ontokom_kg.ranking.shortlist import Shortlist

MIN_LINKS = 0


def fit(lesson: Lesson, seed: int) -> Weights:
    return {}


def score(weights: Weights, shortlist: Shortlist) -> Floats:
    pairs, texts = Pairs(shortlist), shortlist.lexicon.texts
    return pairs.dot(texts[pairs.concepts], texts[pairs.distinct])
