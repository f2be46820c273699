"""The simplest scorer: the most similar concept is the parent."""

from ontokom_kg.arrays import Floats
from ontokom_kg.ranking.features.pairs import Pairs
from ontokom_kg.ranking.scorers.base import FrozenScorer
from ontokom_kg.ranking.shortlist import Shortlist


class Nearest(FrozenScorer):
    def score(self, shortlist: Shortlist) -> Floats:
        pairs, texts = Pairs(shortlist), shortlist.index.texts
        return pairs.dot(texts[pairs.concepts], texts[pairs.distinct])
