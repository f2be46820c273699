"""Finds each concept's nearest concepts, and from them the few dozen parents that are worth scoring."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ontokom_kg.ranking.arrays import Bools, Floats, Ints, largest, softmax, spread
from ontokom_kg.ranking.lexicon import Lexicon
from ontokom_kg.ranking.tree import Tree

CANDIDATES = 64
NEIGHBOURS = 64
CELLS = 16_000_000  # similarities held at once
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
    memo: dict[str, np.ndarray] = field(default_factory=dict)  # arrays with the same rows, kept by scorers

    def rows(self, chosen: Bools | Ints) -> "Shortlist":
        arrays = {
            name: getattr(self, name)[chosen] for name in ("concepts", "parents", "valid", "neighbours", "nearness")
        }
        return replace(self, **arrays, memo={name: value[chosen] for name, value in self.memo.items()})

    def columns(self, chosen: Ints) -> "Shortlist":
        parents, valid = (np.take_along_axis(array, chosen, 1) for array in (self.parents, self.valid))
        return replace(self, parents=parents, valid=valid, memo={})


def shortlists(lexicon: Lexicon, tree: Tree, concepts: Ints, width: int = CANDIDATES) -> Iterator[Shortlist]:
    """The concepts in order, a few hundred at a time."""
    step = int(np.clip(CELLS // tree.size, 1, 512))
    for start in range(0, len(concepts), step):
        some = concepts[start : start + step]
        barred = _barred(lexicon, tree, some)
        spelling = lexicon.spelling
        similarity = (0.75 * lexicon.meanings[some]) @ lexicon.meanings.T
        similarity += ((0.25 * spelling.surface[some]) @ spelling.surface_t).toarray()
        similarity[barred] = BARRED
        neighbours, nearness = _best(similarity, max(NEIGHBOURS, width))

        own = spread(neighbours, softmax(nearness / 0.1), tree.size)
        votes = own @ tree.up
        named = spelling.named_in_label[some] + spelling.named_in_definition[some]
        related = lexicon.related[some] @ tree.up
        claims = (
            0.5 * own + votes + 0.3 * votes @ tree.up + 0.1 * named + 0.03 * named @ tree.up + 0.02 * related
        ).tocoo()
        similarity *= 0.002
        similarity[claims.coords] += claims.data
        similarity[barred] = BARRED
        similarity[lexicon.rejected[some].nonzero()] = BARRED
        similarity[:, lexicon.barred] = BARRED
        parents, priority = _best(similarity, width)
        yield Shortlist(lexicon, tree, some, parents, priority > BARRED, neighbours, nearness)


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
        barred[row, list(tree.branch(int(concepts[row]), {}))] = True
    return barred
