"""Tells from the concepts to place how many of them belong under another one that is not placed yet."""

import numpy as np

from ontokom_kg.arrays import Floats, Ints, softmax
from ontokom_kg.cores import on_cores
from ontokom_kg.ranking.ensemble import FINALISTS, Ensemble
from ontokom_kg.ranking.features.concepts import Lexicon
from ontokom_kg.ranking.shortlist import in_parts, shortlist_of
from ontokom_kg.ranking.tree import Tree

HIGH = 0.2  # above this, a batch holds new families, as a vocabulary's next release does
SAMPLE = 300
FIRMNESS = 10  # concepts' worth of belief in the usual share


def estimate(ensemble: Ensemble, lexicon: Lexicon, tree: Tree, concepts: Ints) -> float:
    """The share that best explains their scores, found by expectation and maximisation from `tree.novelty`."""
    usual = novelty = tree.novelty
    if len(np.setdiff1d(concepts, lexicon.barred)) < FIRMNESS:  # too few could be parents to tell
        return max(usual, 1 - tree.placed.mean())

    def mass(some: Ints) -> Floats:
        shortlist = shortlist_of(lexicon, tree, some)
        columns, scores, _ = ensemble.score(shortlist, FINALISTS)
        return (softmax(scores) * ~tree.placed[shortlist.columns(columns).parents]).sum(axis=1)

    sample = concepts[:: 1 + len(concepts) // SAMPLE]
    unplaced = np.concatenate(list(on_cores(mass, in_parts(sample, SAMPLE // 2)))).clip(1e-6, 1 - 1e-6)
    for _ in range(100):
        new, old = unplaced * novelty / usual, (1 - unplaced) * (1 - novelty) / (1 - usual)
        novelty = (np.sum(new / (new + old)) + FIRMNESS * usual) / (len(new) + FIRMNESS)
    return float(novelty)
