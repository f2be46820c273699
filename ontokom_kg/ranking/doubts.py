"""Finds the suggestions that hidden links do not speak for.

Hidden links are a random sample of the vocabulary. Concepts that are really new are none: they come bunched, as
families on a new topic, and their sure suggestions are wrong more often.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import bdtr, bdtrc

from ontokom_kg.arrays import Bools, Floats, Ints, largest
from ontokom_kg.ranking import novelty
from ontokom_kg.ranking.features.pairs import Pairs
from ontokom_kg.ranking.shortlist import BARRED, CELLS, Shortlist, in_parts
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.types import Doubt, Verdict

NEAREST = 10
NEIGHBOURHOOD = 0.005  # of the vocabulary, so that about forty arrivals decide the test at any size
SAMPLE = 300  # arrivals whose neighbours are counted
BUNCHED_ODDS = 2  # times the odds that chance gives an arrival's neighbour of being an arrival too
SIGNIFICANCE = 0.05
LOOKS_ALIKE = 0.3  # the cosine of two labels' letters, where they share about one word in two or three


def of_arrivals(vectors: Floats, tree: Tree, verdicts: Sequence[Verdict]) -> Doubt | None:
    """The doubt on all concepts that wait for a place, judged together with those that people placed last.

    There is none only when a binomial test shows that they are not bunched.
    """
    if tree.novelty > novelty.HIGH:
        return Doubt.NEW_FAMILIES
    arrived = ~tree.placed
    arrived[novelty.latest_arrivals(verdicts)] = True
    if arrived.sum() <= 1:
        return Doubt.FEW_ARRIVALS
    among_arrivals = arrived[_neighbours(vectors, np.flatnonzero(arrived))]
    hits, trials, chance = among_arrivals.sum(), among_arrivals.size, _chance_if_bunched(arrived)
    if bdtr(hits, trials, chance) < SIGNIFICANCE:
        return None
    return Doubt.NEW_FAMILIES if bdtrc(hits - 1, trials, chance) < SIGNIFICANCE else Doubt.FEW_ARRIVALS


def of_candidates(shortlist: Shortlist, otherwise: Doubt | None) -> list[list[Doubt | None]]:
    """The doubt on each candidate of each concept."""
    doubts = Doubt.LOOK_ALIKES, Doubt.NEW_FAMILIES, otherwise
    chosen = np.select([_rests_on_look_alikes(shortlist), _in_new_family(shortlist)], [0, 1], default=2)
    return [[doubts[number] for number in row] for row in chosen.tolist()]


def _neighbours(vectors: Floats, concepts: Ints) -> Ints:
    """The neighbourhood of each of a sample of the concepts."""
    size, found = max(NEAREST, round(NEIGHBOURHOOD * len(vectors))), []
    for some in in_parts(concepts[:: 1 + len(concepts) // SAMPLE], max(1, CELLS // len(vectors))):
        similarity = vectors[some] @ vectors.T
        similarity[np.arange(len(some)), some] = -np.inf
        found.append(largest(similarity, size))
    return np.concatenate(found)


def _chance_if_bunched(arrived: Bools) -> float:
    """The least chance of a neighbour being an arrival at which arrivals count as bunched."""
    others = max(arrived.sum() - 1, 1)
    return BUNCHED_ODDS * others / (BUNCHED_ODDS * others + np.count_nonzero(~arrived))


def _in_new_family(shortlist: Shortlist) -> Bools:
    """Where the candidate has no place itself, or the concept came with its like, however small the batch.

    Coming with its like casts no doubt on the parent that its label ends in: "red truck" is a truck in any family.
    """
    waiting = ~shortlist.tree.placed
    near = waiting[shortlist.neighbours[:, :NEAREST]] & (shortlist.nearness[:, :NEAREST] > BARRED)
    by_chance = bdtrc(near.sum(axis=1, keepdims=True) - 1, NEAREST, _chance_if_bunched(waiting))
    is_head = Pairs(shortlist).cell(shortlist.index.wording.named_as_head) > 0
    return waiting[shortlist.parents] | ((by_chance < SIGNIFICANCE) & ~is_head)


def _rests_on_look_alikes(shortlist: Shortlist) -> Bools:
    """Where the concept does not name the candidate, and only its label resembles one of the candidate's children.

    "Type Ia" and "Type Ib" look the same and are different kinds. Only definitions can tell such concepts apart.
    """
    pairs, wording = Pairs(shortlist), shortlist.index.wording
    concepts, nearest = shortlist.concepts, shortlist.neighbours[:, :NEAREST]
    named = sum(map(pairs.cell, (wording.named_in_label, wording.named_in_compound, wording.named_in_definition))) > 0
    letters = wording.letters[concepts.repeat(NEAREST)].multiply(wording.letters[nearest.ravel()]).sum(axis=1)
    alike = (letters.reshape(nearest.shape) > LOOKS_ALIKE) & pairs.real[:, :NEAREST]
    siblings = pairs.above(nearest)  # concept, candidate, neighbour
    both_defined = wording.defined[concepts, None] & wording.defined[nearest]
    return ~named & (siblings & alike[:, None]).any(axis=2) & ~(siblings & both_defined[:, None]).any(axis=2)
