"""A shortlist's pairs of concept and candidate, with the ways to read a number off each."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontokom_kg.arrays import Bools, Floats, Ints, pick, softmax, spread
from ontokom_kg.ranking.shortlist import BARRED, Shortlist


class Pairs:
    def __init__(self, shortlist: Shortlist) -> None:
        self.shortlist, self.lexicon, self.tree = shortlist, shortlist.lexicon, shortlist.tree
        self.spelling = self.lexicon.spelling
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

    @cached_property
    def down(self) -> csr_array:
        return self.tree.mean_down[self.distinct]


def dots(rows: Floats, table: Floats, slots: Ints) -> Floats:
    if len(table) < 2500:  # one product is then quicker than gathering
        return np.take_along_axis(rows @ table.T, slots, 1)
    return np.stack([table[some] @ row for row, some in zip(rows, slots, strict=True)])
