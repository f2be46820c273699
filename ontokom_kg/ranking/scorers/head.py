"""The head-word rule: "water pollution" goes under "pollution". Similarity decides when no label is such a head."""

from ontokom_kg.arrays import Floats
from ontokom_kg.ranking.features.pairs import Pairs
from ontokom_kg.ranking.scorers.base import FrozenScorer
from ontokom_kg.ranking.scorers.nearest import Nearest
from ontokom_kg.ranking.shortlist import Shortlist

TIE_BREAK = 0.1  # the weight of similarity


class HeadWord(FrozenScorer):
    def score(self, shortlist: Shortlist) -> Floats:
        covered = Pairs(shortlist).cell(shortlist.index.wording.named_as_head)
        return (covered > 0) + covered + TIE_BREAK * Nearest().score(shortlist)
