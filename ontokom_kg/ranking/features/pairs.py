"""A shortlist's pairs of concept and candidate, with the ways to read a number off each."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontokom_kg.arrays import Bools, Floats, Ints, pick, softmax, spread
from ontokom_kg.ranking.shortlist import BARRED, Shortlist

Features = dict[str, np.ndarray]

SOFT = 0.12  # a temperature at which many neighbours count
VOTE_SCALE = 50
UNSEEN_LINKS, UNSEEN_NAMINGS, UNSEEN_CHILDREN = 0.2, 0.6, 0.5  # added to counts, so that a share of few is moderate
MAX_PRODUCT = 2500  # rows of a table up to which one product is quicker than gathering


class Pairs:
    def __init__(self, shortlist: Shortlist) -> None:
        self.shortlist, self.index, self.tree = shortlist, shortlist.index, shortlist.tree
        self.wording = self.index.wording
        self.concepts, self.parents = shortlist.concepts, shortlist.parents
        self.distinct, self.slots = np.unique(self.parents, return_inverse=True)
        self.real = shortlist.nearness > BARRED

    def dot(self, of_concepts: Floats, of_distinct: Floats) -> Floats:
        """From a vector for each concept and one for each distinct candidate."""
        return dots(of_concepts, of_distinct, self.slots)

    def overlap(self, of_concepts: csr_array, of_distinct: csr_array) -> Floats:
        return np.take_along_axis((of_concepts @ of_distinct.T).toarray(), self.slots, 1)

    def cell(self, matrix: csr_array) -> Floats:
        return pick(matrix[self.concepts], self.parents)

    def reverse_cell(self, matrix: csr_array) -> Floats:
        return self.cell(csr_array(matrix.T))

    def lead(self, values: Floats) -> Floats:
        """How far each candidate is behind the best."""
        return values.max(axis=1, keepdims=True, where=self.shortlist.valid, initial=values.min()) - values

    def above(self, others: Ints) -> Bools:
        """For each concept, which of its candidates are parents of which of its `others`."""
        (rows, width), (row, slot) = self.parents.shape, self.shortlist.valid.nonzero()
        slots = np.zeros((rows, self.tree.size), np.uint8)  # 0 for a concept that is no candidate
        slots[row, self.parents[row, slot]] = slot + 1
        other, parent = self.tree.up[others.ravel()].nonzero()
        row, column = np.divmod(other, others.shape[1])
        found = np.zeros((rows, width + 1, others.shape[1]), bool)
        found[row, slots[row, parent], column] = True
        return found[:, 1:]

    def near(self, temperature: float) -> csr_array:
        """For each concept, weights on its neighbours that add up to one."""
        return spread(self.shortlist.neighbours, softmax(self.shortlist.nearness / temperature), self.tree.size)

    def habit(self, name: str, named: csr_array) -> Features:
        """How often the candidate is named in this way, and how often that has meant a link."""
        tree = self.tree
        by_children = named.multiply(tree.up).sum(axis=0)
        by_linked = named.T @ (tree.parents > 0)
        by_all = np.log1p(named.T @ tree.present)
        return {
            f"{name}_by_children": (by_children / (tree.children + UNSEEN_CHILDREN))[self.parents],
            f"{name}_means_link": ((by_children + UNSEEN_LINKS) / (by_linked + UNSEEN_NAMINGS))[self.parents],
            f"{name}_by_neighbours": np.sqrt(pick(self.near(SOFT) @ named, self.parents)),
            f"{name}_count": by_all[self.parents],
            f"{name}_own_count": by_all[self.concepts, None],
        }

    @cached_property
    def down(self) -> csr_array:
        return self.tree.mean_down[self.distinct]


def squashed(votes: Floats) -> Floats:
    """Votes on a scale that is linear for the smallest and logarithmic for the rest."""
    return np.arcsinh(VOTE_SCALE * votes)


def dots(rows: Floats, table: Floats, slots: Ints) -> Floats:
    """The dot product of each row with the table's rows at its slots."""
    if len(table) < MAX_PRODUCT:
        return np.take_along_axis(rows @ table.T, slots, 1)
    return np.stack([table[some] @ row for row, some in zip(rows, slots, strict=True)])
