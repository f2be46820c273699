"""The features of a concept and a candidate parent that the network reads, with a module for each group.

None depends on the encoder's dimension or on a particular word, so weights carry over between vocabularies.
After changing one, rebuild the shipped networks with `benchmarks/rebuild_prior.py`.
"""

import numpy as np

from ontokom_kg.ranking.features.groups import definitions, family, guesses, labels, similarity, structure, votes
from ontokom_kg.ranking.features.pairs import Features, Pairs
from ontokom_kg.ranking.shortlist import Shortlist

GROUPS = {
    "similarity": similarity.measure,
    "family": family.measure,
    "votes": votes.measure,
    "labels": labels.measure,
    "definitions": definitions.measure,
    "structure": structure.measure,
    "guesses": guesses.measure,
}


def measure(shortlist: Shortlist) -> Features:
    """Every feature by "group.name", each with a value for every candidate."""
    pairs = Pairs(shortlist)
    return {
        f"{group}.{name}": np.broadcast_to(values, shortlist.parents.shape)
        for group, measure_group in GROUPS.items()
        for name, values in measure_group(pairs).items()
    }
