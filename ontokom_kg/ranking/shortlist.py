"""Finds each concept's nearest concepts, and from them the few dozen parents that are worth scoring."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from math import ceil
from threading import Lock

import numpy as np

from ontokom_kg.arrays import Bools, Floats, Ints, largest, softmax, spread
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.reachability import reach

CANDIDATES = 48
NEIGHBOURS = 48
PART = 512  # concepts that share the work of measuring features, much of which goes over the whole vocabulary
CELLS = 24_000_000  # similarities that one core holds at once
BARRED = -9.0  # below any similarity
MEANING_SHARE = 0.75  # of the nearness; shared letters and words make up the rest

# What adds to a candidate's nearness. These only decide who gets on the shortlist, and not in which order it ends.
TEMPERATURE = 0.1  # of the neighbours' votes, which count 1 for their parents
NEIGHBOUR, GRANDPARENT, NAMED, CHILDREN, GUESSED = 0.5, 0.27, 0.3, 0.08, 0.04
IN_COMPOUND = 0.5  # of being named outright
LEAST_GUESS = -25  # a log-probability


@dataclass(frozen=True)
class Shortlist:
    """A row for each concept to place. `parents[row, column]` is a candidate where `valid`, and padding elsewhere."""

    index: ConceptIndex
    tree: Tree
    concepts: Ints
    parents: Ints
    valid: Bools
    neighbours: Ints  # the nearest first
    nearness: Floats  # BARRED for padding
    source: "tuple[Shortlist, Bools | Ints] | None" = None  # of which these are some rows
    memo: dict[object, np.ndarray] = field(default_factory=dict, init=False)
    lock: Lock = field(default_factory=Lock, init=False)

    def rows(self, chosen: Bools | Ints) -> "Shortlist":
        arrays = self.concepts, self.parents, self.valid, self.neighbours, self.nearness
        concepts, parents, valid, neighbours, nearness = (array[chosen] for array in arrays)
        return Shortlist(self.index, self.tree, concepts, parents, valid, neighbours, nearness, (self, chosen))

    def columns(self, chosen: Ints) -> "Shortlist":
        parents, valid = (np.take_along_axis(array, chosen, 1) for array in (self.parents, self.valid))
        return replace(self, parents=parents, valid=valid, source=None)

    def once(self, compute: Callable[..., np.ndarray], *arguments: Hashable) -> np.ndarray:
        """`compute(shortlist, *arguments)`, a row for each concept, computed once however many folds ask for it."""
        if self.source:
            whole, chosen = self.source
            return whole.once(compute, *arguments)[chosen]
        with self.lock:
            if (compute, arguments) not in self.memo:
                self.memo[compute, arguments] = compute(self, *arguments)
        return self.memo[compute, arguments]


def in_parts(concepts: Ints, most: int = PART) -> list[Ints]:
    """The concepts in parts of about equal size."""
    return np.array_split(concepts, ceil(len(concepts) / most)) if len(concepts) else []


def shortlist_of(index: ConceptIndex, tree: Tree, concepts: Ints, width: int = CANDIDATES) -> Shortlist:
    found = [_search(index, tree, some, width) for some in in_parts(concepts, max(1, CELLS // tree.size))]
    parents, priority, neighbours, nearness = map(np.concatenate, zip(*found, strict=True))
    return Shortlist(index, tree, concepts, parents, priority > BARRED, neighbours, nearness)


def _search(index: ConceptIndex, tree: Tree, concepts: Ints, width: int) -> tuple[Ints, Floats, Ints, Floats]:
    """The best candidates with their priority, and the nearest concepts with their nearness."""
    barred = _barred(index, tree, concepts)
    wording = index.wording
    similarity = (MEANING_SHARE * index.meanings[concepts]) @ index.meanings.T
    similarity += (((1 - MEANING_SHARE) * wording.surface[concepts]) @ wording.surface_t).toarray()
    similarity[barred] = BARRED
    neighbours, nearness = _best(similarity, max(NEIGHBOURS, width))

    own = spread(neighbours, softmax(nearness / TEMPERATURE), tree.size)
    votes = own @ tree.up
    named = wording.named_in_label[concepts] + wording.named_in_definition[concepts]
    named += IN_COMPOUND * wording.named_in_compound[concepts]
    named += index.related[concepts] @ tree.up
    voted = NEIGHBOUR * own.sqrt() + votes.sqrt() + GRANDPARENT * (votes @ tree.up).sqrt()
    claims = (voted + NAMED * named.sqrt()).tocoo()
    similarity += CHILDREN * np.log1p(tree.children, dtype=np.float32)
    similarity[claims.coords] += claims.data
    if index.guesses:
        similarity += GUESSED * index.guesses.of_all(concepts).clip(min=LEAST_GUESS)
    similarity[barred] = BARRED
    similarity[index.rejected[concepts].nonzero()] = BARRED
    similarity[:, index.barred] = BARRED
    return *_best(similarity, width), neighbours, nearness


def _best(values: Floats, count: int) -> tuple[Ints, Floats]:
    """Padded, so that a vocabulary of any size gives the same shape."""
    columns = largest(values, count)
    padding = (0, 0), (0, count - columns.shape[1])
    return np.pad(columns, padding), np.pad(np.take_along_axis(values, columns, 1), padding, constant_values=BARRED)


def _barred(index: ConceptIndex, tree: Tree, concepts: Ints) -> Bools:
    """For each concept: itself, its descendants, and the concepts of other schemes."""
    barred = np.tile(~tree.present, (len(concepts), 1))
    if index.schemes.shape[1] > 1:
        has_scheme = np.diff(index.schemes.indptr) > 0
        shared = (index.schemes[concepts] @ index.schemes.T).toarray() > 0
        barred |= has_scheme[concepts, None] & has_scheme & ~shared
    barred[np.arange(len(concepts)), concepts] = True
    for row in np.flatnonzero(tree.children[concepts]):
        barred[row, list(reach(tree.children_of, [int(concepts[row])]))] = True
    return barred
