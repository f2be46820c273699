"""The head-word rule: "water pollution" goes under "pollution". Similarity decides when no label is such a head."""

from ontokom_kg.arrays import Floats, Weights
from ontokom_kg.ranking.features.pairs import Pairs
from ontokom_kg.ranking.scorers import nearest
from ontokom_kg.ranking.shortlist import Shortlist

MIN_LINKS = 0
fit = nearest.fit


def score(weights: Weights, shortlist: Shortlist) -> Floats:
    covered = Pairs(shortlist).cell(shortlist.lexicon.spelling.named_as_head)
    return (covered > 0) + covered + 0.1 * nearest.score(weights, shortlist)
