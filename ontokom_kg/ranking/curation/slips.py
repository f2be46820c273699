"""Hides each link in turn, and has the ranker score its parent, planted wrong ones and their rivals."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontokom_kg.arrays import Bools, Floats, Ints, largest
from ontokom_kg.ranking.curation.finding import NOBODY
from ontokom_kg.ranking.curation.likeness import cell, row_of
from ontokom_kg.ranking.ensemble import INVALID
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.model import Model
from ontokom_kg.ranking.shortlist import Shortlist, in_parts, shortlist_of
from ontokom_kg.ranking.tree import Tree

ROUNDS, NOVELTY = 12, 0.05  # so that most of the tree stands while some links are hidden
LISTED, WIDTH = 26, 30  # candidates, without and with the present and the planted parents
MOST_PARENTS = 8  # of one concept, that are doubted
MOST_PLANTED = 4000  # concepts, each of which gets a wrong parent close by and one from anywhere
STEPS_UP = 2, 2, 3  # from a concept to the ancestor under which a slip close by ends: at an uncle, or further off
TO_LEAF = 0.2  # of the slips close by, those that may end at a leaf


class Tried(NamedTuple):
    """A row for each link, real or planted, beside the candidates of its concept."""

    shortlist: Shortlist
    parents: Ints
    scores: Floats  # of those parents
    planted: Bools
    beside: Bools  # the candidates that are the concept's other parents
    rivals: Floats  # the scores of the remaining candidates; INVALID elsewhere


def hiding(tree: Tree, linked: Ints) -> Iterator[tuple[Tree, Ints]]:
    """Some of the concepts at a time, with a tree that lacks their links."""
    for hidden in np.array_split(linked, ROUNDS):
        links = tree.links[~np.isin(tree.links[:, 0], hidden)]
        rest = Tree(links, tree.tops, tree.placed | (tree.children > 0), NOVELTY)
        yield from ((rest, some) for some in in_parts(hidden))


def planted(tree: Tree, above: csr_array, linked: Ints, rng: np.random.Generator) -> Ints:
    """For each concept two wrong parents, or NOBODY. `above` is the tree's lineage."""
    chosen, slips = linked[:MOST_PLANTED], np.full((tree.size, 2), NOBODY)
    close_by = [_close_by(tree, concept, rng) for concept in chosen]
    wrong = np.column_stack([close_by, rng.choice(np.flatnonzero(tree.children), len(chosen))])
    # An ancestor is no wrong parent, only a vague one, and a descendant would close a cycle.
    in_line = cell(above, chosen[:, None], wrong) + cell(above, wrong, chosen[:, None]) > 0
    slips[chosen] = np.where(in_line, NOBODY, wrong)
    return slips


def _close_by(tree: Tree, concept: int, rng: np.random.Generator) -> int:
    found, steps, parents = concept, rng.choice(STEPS_UP), row_of(tree.up, concept)
    for _ in range(steps):
        found = rng.choice(row_of(tree.up, found)) if tree.parents[found] else found
    for _ in range(steps - 1):
        below = np.setdiff1d(row_of(tree.down, found), parents, assume_unique=True)
        if tree.children[below].any() and rng.random() > TO_LEAF:
            below = below[tree.children[below] > 0]
        found = rng.choice(below) if len(below) else found
    return found


def tried(model: Model, index: ConceptIndex, tree: Tree, slips: Ints, rest: Tree, concepts: Ints) -> Tried:
    """The links of these concepts, which `rest` lacks. A present parent is scored however absurd it is."""
    own, slips = largest(tree.up[concepts].toarray(), MOST_PARENTS), slips[concepts]
    found = shortlist_of(index, rest, concepts, LISTED)
    parents = np.hstack([own, slips.clip(min=0), found.parents])
    valid = np.hstack([cell(tree.up, concepts[:, None], own) > 0, slips != NOBODY, found.valid])
    valid &= ~np.tril((parents[:, :, None] == parents[:, None, :]) & valid[:, None, :], -1).any(axis=2)  # repeats
    columns = np.argsort(~valid, axis=1, kind="stable")[:, :WIDTH]
    parents, valid = np.take_along_axis(parents, columns, 1), np.take_along_axis(valid, columns, 1)
    shortlist = Shortlist(index, rest, concepts, parents, valid, found.neighbours, found.nearness)
    screening = next(iter(model.ensemble.members.values()))  # the scorer that is made for all candidates
    scores = np.where(valid, np.mean([scorer.score(shortlist) for scorer in screening], axis=0), INVALID)

    row, column = np.nonzero(valid & (columns < own.shape[1] + slips.shape[1]))
    is_present = valid & (cell(tree.up, concepts[:, None], parents) > 0)
    is_planted, link = ~is_present[row, column], np.arange(len(row))
    # A planted slip takes the place of one present parent, which is then among its rivals.
    replaced = (np.random.default_rng(concepts[0]).random(is_present.shape) * is_present).argmax(axis=1)
    beside = is_present[row]
    beside[link, np.where(is_planted, replaced[row], column)] = False
    # What was only put on the list is no rival: a real slip does not come with its right parent beside it.
    is_listed = ((parents[:, :, None] == found.parents[:, None]) & found.valid[:, None]).any(axis=2)
    rivals = np.where(beside | ~is_listed[row], INVALID, scores[row])
    rivals[link, column] = INVALID
    return Tried(shortlist.rows(row), parents[row, column], scores[row, column], is_planted, beside, rivals)
