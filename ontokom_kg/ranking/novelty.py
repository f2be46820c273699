"""Estimates the novelty of the concepts to place: the share of them whose parent is new too."""

from collections.abc import Sequence

import numpy as np

from ontokom_kg.arrays import Floats, Ints, softmax
from ontokom_kg.cores import on_cores
from ontokom_kg.ranking.calibration import counted_share, likeliest_share
from ontokom_kg.ranking.ensemble import RERANKED, Ensemble
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.shortlist import in_parts, shortlist_of
from ontokom_kg.ranking.tree import USUAL_NOVELTY, Tree
from ontokom_kg.types import Verdict

HIGH = 0.2  # above this, a batch holds new families, as a vocabulary's next release does
SAMPLE = 300
FEWEST = 10  # concepts to place that could be parents, to tell anything from their scores
LATEST = 200  # concepts that count as new after they were placed


def latest_arrivals(verdicts: Sequence[Verdict]) -> list[int]:
    """The concepts that people have placed last, of those that were ranked."""
    return list(dict.fromkeys(verdict.child for verdict in reversed(verdicts)))[:LATEST]


def so_far(tree: Tree, verdicts: Sequence[Verdict]) -> float:
    """The share of the latest arrivals that people placed under another of them, drawn towards the usual share."""
    latest = [concept for concept in latest_arrivals(verdicts) if tree.placed[concept]]
    under_new = int(np.count_nonzero(tree.up[latest][:, latest].sum(axis=1)))
    return counted_share(under_new, len(latest), USUAL_NOVELTY)


def estimate(ensemble: Ensemble, index: ConceptIndex, tree: Tree, concepts: Ints) -> float:
    """The share that best explains the concepts' scores, starting from `tree.novelty`."""
    if len(np.setdiff1d(concepts, index.barred)) < FEWEST:
        return max(tree.novelty, 1 - tree.placed.mean())

    def mass(some: Ints) -> Floats:
        best, scores, _ = ensemble.score(shortlist_of(index, tree, some), RERANKED)
        return (softmax(scores) * ~tree.placed[best.parents]).sum(axis=1)

    sample = concepts[:: 1 + len(concepts) // SAMPLE]
    return likeliest_share(np.concatenate(list(on_cores(mass, in_parts(sample, SAMPLE // 2)))), tree.novelty)
