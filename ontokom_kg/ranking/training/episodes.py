"""Makes training examples of the vocabulary itself. An episode hides some links, and asks for them again.

Concepts that are really new often come as a family whose parent is new too, or not there at all, so that no answer is
right. Each episode has its own share of those, its novelty, and scorers learn what follows from it.
"""

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from math import ceil
from typing import NamedTuple

import numpy as np

from ontokom_kg.arrays import Bools, Ints, pick, sparse
from ontokom_kg.cores import on_cores
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.shortlist import Shortlist, in_parts, shortlist_of
from ontokom_kg.ranking.tree import Tree

ROUNDS = 10  # episodes in a pass over the linked concepts
NOVELTIES = 0.0, 0.3, 0.05, 0.0, 0.15
FAMILY = 4  # children that come with a new parent, on average and at most; its others move up
BRANCHES = 0.25  # of the chosen concepts that have children, the share that is hidden
ABSENT = 0.25  # of the new parents


class Episode(NamedTuple):
    shortlist: Shortlist
    right: Bools  # for each candidate

    def rows(self, chosen: Bools | Ints) -> "Episode":
        return Episode(self.shortlist.rows(chosen), self.right[chosen])


def episodes(index: ConceptIndex, tree: Tree, count: int, passes: int, rng: np.random.Generator) -> Iterator[Episode]:
    """At most `count` questions; fewer if each linked concept has been hidden about `passes` times by then."""
    linked = np.flatnonzero(tree.parents)
    groups = (group for _ in range(passes) for group in np.array_split(rng.permutation(linked), ROUNDS))
    most = ceil(count / len(NOVELTIES))
    for chosen, novelty in zip(groups, cycle(NOVELTIES)):
        rest, hidden = hide(tree, chosen, novelty, rng)
        asked = rng.permutation(hidden[index.askable[hidden]])[: min(count, most)]
        yield from ask(index, rest, asked, tree)
        count -= len(asked)
        if not count:
            return


def ask(index: ConceptIndex, known: Tree, concepts: Ints, truth: Tree) -> Iterator[Episode]:
    """Shortlists parents for the concepts from the known tree, and marks those that are right."""
    for shortlist in on_cores(partial(shortlist_of, index, known), in_parts(concepts)):
        yield Episode(shortlist, shortlist.valid & (pick(truth.up[shortlist.concepts], shortlist.parents) > 0))


def hide(tree: Tree, chosen: Ints, novelty: float, rng: np.random.Generator) -> tuple[Tree, Ints]:
    """The tree without the chosen concepts' links, and the concepts that are now to be placed."""
    child, parent = tree.links.T
    # A hidden parent keeps its children. Moved up, they would give its place away, and flatter the measured precision.
    hidden = np.isin(np.arange(tree.size), chosen) & ((tree.children == 0) | (rng.random(tree.size) < BRANCHES))
    hidden[child[hidden[parent]]] = False  # so that families come about only on purpose

    inner = (tree.parents > 0) & (tree.children > 0)
    room = np.minimum(tree.children, FAMILY)
    wanted = hidden.sum() * novelty / (1 - novelty)
    new = inner & (rng.random(tree.size) * room[inner].sum() < wanted)
    comes_along = new[parent] & (rng.random(len(child)) * tree.children[parent] < FAMILY)
    hidden[child[comes_along]] = True
    hidden |= new
    absent = new & (rng.random(tree.size) < ABSENT)
    # The really unlinked stay out: nobody knows whether they would be wrong answers.
    present = tree.present & (tree.placed | (tree.children > 0)) & ~absent

    moved = ~hidden[child] & new[parent]
    lifted = np.column_stack((sparse(child[moved], parent[moved], tree.up.shape) @ tree.up).nonzero())
    links = np.concatenate([tree.links[~hidden[child] & ~moved], lifted[~hidden[lifted[:, 1]]]])
    return Tree(links, tree.tops & ~hidden, present, novelty), np.flatnonzero(hidden & present)
