"""Settles the first choices of concepts that are placed together, so that they form no cycle."""

import heapq
from collections import defaultdict
from collections.abc import Mapping

from ontokom_kg.ranking.tree import Tree
from ontokom_kg.types import Candidate


def settle(tree: Tree, wishes: Mapping[int, list[Candidate]]) -> dict[int, list[Candidate]]:
    """The surest choose first. A concept loses the leading candidates that have by then become its descendants.

    One that loses them all is left out.
    """
    adopted: dict[int, list[int]] = defaultdict(list)
    turns = [(-candidates[0].confidence, concept, 0) for concept, candidates in wishes.items()]
    heapq.heapify(turns)
    settled = {}
    while turns:
        _, concept, rank = heapq.heappop(turns)
        candidates = wishes[concept]
        if candidates[rank].parent not in tree.branch(concept, adopted):
            settled[concept] = candidates[rank:]
            adopted[candidates[rank].parent].append(concept)
        elif rank + 1 < len(candidates):
            heapq.heappush(turns, (-candidates[rank + 1].confidence, concept, rank + 1))
    return settled
