"""The known links, as arrays. They may hold cycles, so nothing here climbs without a bound."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from ontokom_kg.arrays import Bools, Floats, shares, sparse
from ontokom_kg.types import Hierarchy

MAX_DEPTH = 12
USUAL_NOVELTY = 0.15


class Tree:
    """`up[child, parent]` and `down[parent, child]` are 1 for a link. A concept that is not `present` is no parent.

    `novelty` is the share of the concepts to place whose parent is not placed either.
    """

    def __init__(self, links: ArrayLike, tops: Bools, present: Bools, novelty: float = USUAL_NOVELTY) -> None:
        child, parent = np.asarray(links, np.int64).reshape(-1, 2).T
        other = child != parent
        self.size = len(tops)
        self.up = sparse(child[other], parent[other], (self.size, self.size)).sign()
        self.down = csr_array(self.up.T)
        self.links = np.column_stack(self.up.nonzero())
        self.parents, self.children = np.diff(self.up.indptr), np.diff(self.down.indptr)  # how many each has
        self.tops, self.present, self.novelty = tops, present, novelty
        self.placed = tops | (self.parents > 0)

    @classmethod
    def of(cls, hierarchy: Hierarchy) -> "Tree":
        size = len(hierarchy.concepts)
        return cls(hierarchy.links, np.isin(np.arange(size), list(hierarchy.tops)), np.ones(size, bool))

    @cached_property
    def mean_up(self) -> csr_array:
        """Times a value for each concept, the mean over each concept's parents."""
        return shares(self.up)

    @cached_property
    def mean_down(self) -> csr_array:
        return shares(self.down)

    @cached_property
    def depth(self) -> Floats:
        depth = np.zeros(self.size, np.float32)
        for _ in range(MAX_DEPTH):
            depth = self.mean_up @ (depth + 1)
        return depth

    @cached_property
    def children_of(self) -> dict[int, list[int]]:
        """The children of each concept that has any."""
        children: dict[int, list[int]] = {}
        for child, parent in self.links.tolist():
            children.setdefault(parent, []).append(child)
        return children

    def with_links(self, links: Sequence[tuple[int, int]]) -> "Tree":
        return Tree(np.concatenate([self.links, np.reshape(links, (-1, 2))]), self.tops, self.present, self.novelty)
