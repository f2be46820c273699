"""Finds each concept's nearest concepts, and from them the few dozen parents that are worth scoring."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Lock

import numpy as np

from ontokom_kg.arrays import Bools, Floats, Ints, largest, softmax, spread
from ontokom_kg.ranking.features.concepts import Lexicon
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.reachability import reach

CANDIDATES = 48
NEIGHBOURS = 48
PART = 512  # concepts that share the work of measuring signals, much of which goes over the whole vocabulary
CELLS = 24_000_000  # similarities that one core holds at once
BARRED = -9.0  # below any similarity


@dataclass(frozen=True)
class Shortlist:
    """A row for each concept to place. `parents[row, column]` is a candidate where `valid`, and padding elsewhere."""

    lexicon: Lexicon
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
        return Shortlist(self.lexicon, self.tree, concepts, parents, valid, neighbours, nearness, (self, chosen))

    def columns(self, chosen: Ints) -> "Shortlist":
        parents, valid = (np.take_along_axis(array, chosen, 1) for array in (self.parents, self.valid))
        return replace(self, parents=parents, valid=valid, source=None)

    def once(self, compute: Callable[["Shortlist"], np.ndarray]) -> np.ndarray:
        """An array with these rows, computed once however many folds and members ask for it."""
        if self.source:
            whole, chosen = self.source
            return whole.once(compute)[chosen]
        with self.lock:
            if compute not in self.memo:
                self.memo[compute] = compute(self)
        return self.memo[compute]


def in_parts(concepts: Ints, most: int = PART) -> list[Ints]:
    return np.array_split(concepts, -(-len(concepts) // most)) if len(concepts) else []


def shortlist_of(lexicon: Lexicon, tree: Tree, concepts: Ints, width: int = CANDIDATES) -> Shortlist:
    found = [_search(lexicon, tree, some, width) for some in in_parts(concepts, max(1, CELLS // tree.size))]
    parents, priority, neighbours, nearness = map(np.concatenate, zip(*found, strict=True))
    return Shortlist(lexicon, tree, concepts, parents, priority > BARRED, neighbours, nearness)


def _search(lexicon: Lexicon, tree: Tree, concepts: Ints, width: int) -> tuple[Ints, Floats, Ints, Floats]:
    """The best candidates with their priority, and the nearest concepts with their nearness."""
    barred = _barred(lexicon, tree, concepts)
    spelling = lexicon.spelling
    similarity = (0.75 * lexicon.meanings[concepts]) @ lexicon.meanings.T
    similarity += ((0.25 * spelling.surface[concepts]) @ spelling.surface_t).toarray()
    similarity[barred] = BARRED
    neighbours, nearness = _best(similarity, max(NEIGHBOURS, width))

    # The factors were fitted for recall on hidden links.
    own = spread(neighbours, softmax(nearness / 0.1), tree.size)
    votes = own @ tree.up
    named = spelling.named_in_label[concepts] + spelling.named_in_definition[concepts]
    named += 0.5 * spelling.named_in_compound[concepts]
    named += lexicon.related[concepts] @ tree.up
    claims = (0.5 * own.sqrt() + votes.sqrt() + 0.27 * (votes @ tree.up).sqrt() + 0.3 * named.sqrt()).tocoo()
    similarity += 0.08 * np.log1p(tree.children, dtype=np.float32)
    similarity[claims.coords] += claims.data
    if lexicon.guesses:
        similarity += 0.04 * lexicon.guesses.of_all(concepts).clip(min=-25)
    similarity[barred] = BARRED
    similarity[lexicon.rejected[concepts].nonzero()] = BARRED
    similarity[:, lexicon.barred] = BARRED
    return *_best(similarity, width), neighbours, nearness


def _best(values: Floats, count: int) -> tuple[Ints, Floats]:
    """Padded, so that a vocabulary of any size gives the same shape."""
    columns = largest(values, count)
    padding = (0, 0), (0, count - columns.shape[1])
    return np.pad(columns, padding), np.pad(np.take_along_axis(values, columns, 1), padding, constant_values=BARRED)


def _barred(lexicon: Lexicon, tree: Tree, concepts: Ints) -> Bools:
    """For each concept: itself, its descendants, and the concepts of other schemes."""
    barred = np.tile(~tree.present, (len(concepts), 1))
    if lexicon.schemes.shape[1] > 1:
        has_scheme = np.diff(lexicon.schemes.indptr) > 0
        shared = (lexicon.schemes[concepts] @ lexicon.schemes.T).toarray() > 0
        barred |= has_scheme[concepts, None] & has_scheme & ~shared
    barred[np.arange(len(concepts)), concepts] = True
    for row in np.flatnonzero(tree.children[concepts]):
        barred[row, list(reach(tree.children_of, [int(concepts[row])]))] = True
    return barred
