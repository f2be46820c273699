"""Settles the first choices of concepts that are placed together, so that they form no cycle."""

import heapq
from collections.abc import Mapping

from ontokom_kg.ranking.tree import Tree
from ontokom_kg.reachability import reach
from ontokom_kg.types import Candidate


def settle(tree: Tree, choices: Mapping[int, list[Candidate]]) -> dict[int, list[Candidate]]:
    """The surest choose first. A concept loses the leading candidates that have by then become its descendants.

    One that loses them all is left out.
    """
    children = dict(tree.children_of)
    turns = [(-candidates[0].confidence, concept, 0) for concept, candidates in choices.items()]
    heapq.heapify(turns)
    settled = {}
    while turns:
        _, concept, rank = heapq.heappop(turns)
        candidates = choices[concept]
        parent = candidates[rank].parent
        if parent not in reach(children, [concept]):
            settled[concept] = candidates[rank:]
            children[parent] = [*children.get(parent, ()), concept]
        elif rank + 1 < len(candidates):
            heapq.heappush(turns, (-candidates[rank + 1].confidence, concept, rank + 1))
    return settled
