"""Makes practice out of the vocabulary itself: hides some links, and asks for them again.

New concepts do not come only as leaves under old parents. So a drill also hides inner concepts, whole families whose
parent is then unlinked too, and families whose parent is gone, for which no answer is right.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ontokom_kg.ranking.arrays import Bools, Ints, pick, sparse
from ontokom_kg.ranking.lexicon import Lexicon
from ontokom_kg.ranking.shortlist import Shortlist, shortlists
from ontokom_kg.ranking.tree import Tree

HIDDEN_SHARE = 0.1
MAX_FAMILY = 6
# What becomes of the children of a hidden concept, with the odds of each.
FATES = STAY, MOVE_UP, HIDDEN_TOO, ORPHANED = range(4)
ODDS = 0.3, 0.35, 0.27, 0.08


class Drill(NamedTuple):
    shortlist: Shortlist
    right: Bools  # for each candidate

    def rows(self, chosen: Bools | Ints) -> "Drill":
        return Drill(self.shortlist.rows(chosen), self.right[chosen])


def drills(lexicon: Lexicon, tree: Tree, count: int, passes: int, rng: np.random.Generator) -> Iterator[Drill]:
    """About `count` questions, or fewer if each linked concept has been hidden `passes` times by then."""
    linked = np.flatnonzero(tree.parents)
    rounds = min(round(1 / HIDDEN_SHARE), len(linked))
    for _ in range(passes if rounds else 0):
        for chosen in np.array_split(rng.permutation(linked), rounds):
            rest, hidden = hide(tree, chosen[:count], rng)
            hidden = rng.permutation(hidden)[:count]
            yield from ask(lexicon, rest, hidden, tree)
            count -= len(hidden)
            if count <= 0:
                return


def ask(lexicon: Lexicon, known: Tree, concepts: Ints, truth: Tree) -> Iterator[Drill]:
    for shortlist in shortlists(lexicon, known, concepts):
        yield Drill(shortlist, shortlist.valid & (pick(truth.up[shortlist.concepts], shortlist.parents) > 0))


def hide(tree: Tree, chosen: Ints, rng: np.random.Generator) -> tuple[Tree, Ints]:
    """The tree without the chosen concepts' links, and the concepts that are now to be placed."""
    fate = np.full(tree.size, -1)
    fate[chosen] = rng.choice(FATES, len(chosen), p=ODDS)
    fate[(fate > MOVE_UP) & ((tree.children == 0) | (tree.children > MAX_FAMILY))] = MOVE_UP
    child, parent = tree.links.T
    hidden = fate >= 0
    hidden[child[fate[parent] > MOVE_UP]] = True
    # The really unlinked stay out: nobody knows whether they would be wrong answers.
    present = tree.present & (tree.placed | (tree.children > 0)) & (fate != ORPHANED)

    moved = ~hidden[child] & (fate[parent] == MOVE_UP)
    lifted = np.column_stack((sparse(child[moved], parent[moved], tree.up.shape) @ tree.up).nonzero())
    links = np.concatenate([tree.links[~hidden[child] & ~moved], lifted[~hidden[lifted[:, 1]]]])
    return Tree(links, tree.tops & ~hidden, present), np.flatnonzero(hidden & present)
