"""The targets that a concept may have in a relation, and their features."""

import numpy as np
from scipy.sparse import csr_array

from ontokom_kg.arrays import Bools, Ints, largest, pick, shares, softmax, spread, unit
from ontokom_kg.ranking.curation.learner import Cases
from ontokom_kg.ranking.curation.likeness import cell, dot, leads, likeness, lineage, mean_of, overlap
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.features.pairs import SOFT, Features, squashed
from ontokom_kg.ranking.shortlist import BARRED, shortlist_of
from ontokom_kg.ranking.tree import Tree

WIDTH = 40
SHARP = 0.04  # a temperature at which only the nearest neighbours count
NEAREST = 16

# What adds to a target's similarity. These only decide which targets are scored.
NAMED, NAMING, VOTED, POPULAR = 0.5, 0.2, 0.25, 0.05
VOTERS = "near", "near_votes", "nearest_votes", "sibling_votes", "parent_votes", "child_votes", "word_votes", "common"


class Surroundings:
    """What all relations of one vocabulary share: each concept's neighbours in meaning and in the tree."""

    def __init__(self, index: ConceptIndex, tree: Tree) -> None:
        self.index, self.tree, self.above = index, tree, lineage(tree)
        self.below = csr_array(self.above.T)
        self.named = index.wording.named_in_label + index.wording.named_in_definition
        self.naming = csr_array(self.named.T)
        self.with_word = shares(csr_array(index.wording.words.T))
        flat = Tree([], tree.tops, tree.present)  # so that descendants are neighbours too
        found = shortlist_of(index, flat, np.arange(tree.size), 1)
        self.neighbours, self.nearness = found.neighbours, found.nearness
        self.near = spread(self.neighbours, softmax(self.nearness / SOFT), tree.size)
        self.nearest = spread(self.neighbours, softmax(self.nearness / SHARP), tree.size)


def targets_of(around: Surroundings, known: csr_array, concepts: Ints, symmetric: bool) -> tuple[Cases, Ints]:
    """The cases of these concepts, and their candidates. `known[concept, target]` is 1 for a link."""
    back = csr_array(known.T)
    votes = _votes(around, known, back, concepts, symmetric)
    targets, valid = _candidates(around, known, concepts, votes, symmetric)
    found = likeness(around.index, concepts[:, None], targets)
    found |= {name: squashed(pick(csr_array(cast), targets)) for name, cast in votes.items()}
    found |= _by_links(around, known, back, concepts, targets, votes) | _by_tree(around, concepts, targets)
    found |= leads(found, valid, "labels", "meanings", "named", "defines", "near_votes", "subjects")
    return Cases.of(found, concepts, valid), targets


def _votes(
    around: Surroundings, known: csr_array, back: csr_array, concepts: Ints, symmetric: bool
) -> dict[str, csr_array]:
    """A row for each concept, in which its neighbours of some sort vote for their own targets."""
    tree, out = around.tree, shares(known)
    near, parents, named = around.near[concepts], tree.mean_up[concepts], around.named[concepts]
    siblings, own = parents @ tree.mean_down, out[concepts]
    return {
        "near": near,
        "near_parents": near @ tree.mean_up,
        "near_votes": near @ out,
        "nearest_votes": around.nearest[concepts] @ known,
        "sibling_votes": siblings @ known,
        "like_sibling_votes": shares(csr_array(near.multiply(siblings.sign()))) @ known,
        "parent_votes": parents @ known,
        "ancestor_votes": around.above[concepts] @ out,
        "child_votes": tree.mean_down[concepts] @ known,
        "word_votes": around.index.wording.word_shares[concepts] @ (around.with_word @ known),
        "named_votes": shares(named) @ out,
        "named_children": named @ tree.mean_down,
        "named_parents": named @ tree.mean_up,
        "common": own @ out if symmetric else own @ shares(back) @ out,
    }


def _candidates(
    around: Surroundings, known: csr_array, concepts: Ints, votes: dict[str, csr_array], symmetric: bool
) -> tuple[Ints, Bools]:
    """SKOS lets no concept be related to one above or below it."""
    meanings, size = around.index.meanings, around.tree.size
    priority = meanings[concepts] @ meanings.T
    priority += POPULAR * np.log1p(np.bincount(known.indices, minlength=size), dtype=np.float32)
    claims = NAMED * around.named[concepts].sqrt() + NAMING * around.naming[concepts].sqrt()
    claims = sum((VOTED * votes[name].minimum(1).sqrt() for name in VOTERS), claims).tocoo()
    priority[claims.coords] += claims.data
    priority[np.arange(len(concepts)), concepts] = BARRED
    for barred in (known, around.above, around.below) if symmetric else (known,):
        priority[barred[concepts].nonzero()] = BARRED
    targets = largest(priority, WIDTH)
    return targets, np.take_along_axis(priority, targets, 1) > BARRED


def _by_links(
    around: Surroundings, known: csr_array, back: csr_array, concepts: Ints, targets: Ints, votes: dict[str, csr_array]
) -> Features:
    tree, meanings, voted = around.tree, around.index.meanings, votes["near_votes"]
    concept, rows, own = concepts[:, None], np.arange(len(concepts))[:, None], known[concepts]
    outgoing, incoming = np.diff(known.indptr), np.diff(back.indptr)
    neighbours, nearness = (array[concepts, None, :NEAREST] for array in (around.neighbours, around.nearness))
    parents = tree.mean_up[concepts]
    return {
        "its_near": squashed(cell(around.near, targets, concept)),
        "voted_near": squashed(overlap(voted, rows, around.near, targets)),
        "voted_parents": squashed(pick(voted @ tree.mean_down, targets)),
        "voted_children": squashed(pick(voted @ tree.up, targets)),
        "parent_to_parent": squashed(overlap(votes["parent_votes"], rows, tree.mean_up, targets)),
        "own_to_near": squashed(overlap(own, rows, around.near, targets)),
        "below_own": overlap(own, rows, around.above, targets) > 0,
        "above_own": pick(own @ around.above, targets) > 0,
        "expected": dot(unit(voted @ meanings)[:, None], meanings[targets]),
        "subjects": dot(meanings[concept], mean_of(back, meanings, targets)),
        "nearest_subject": (cell(known, neighbours, targets[..., None]) * nearness).max(axis=2).clip(min=0),
        "popular": np.log1p(incoming[targets]),
        "popular_near": np.log1p(around.near @ incoming)[targets],
        "unused": incoming[targets] == 0,
        "its_links": np.log1p(outgoing[targets]),
        "own_links": np.log1p(outgoing[concept]),
        "reverse": cell(known, targets, concept),
        "near_have": (votes["near"] @ (outgoing > 0))[:, None],
        "siblings_have": (parents @ (tree.mean_down @ (outgoing > 0)))[:, None],
        "parents_have": (parents @ (outgoing > 0))[:, None],
    }


def _by_tree(around: Surroundings, concepts: Ints, targets: Ints) -> Features:
    tree, above, meanings, concept = around.tree, around.above, around.index.meanings, concepts[:, None]
    grandparents = tree.up @ tree.up
    return {
        "parents_to_it": dot(mean_of(tree.up, meanings, concept), meanings[targets]),
        "to_its_parents": dot(meanings[concept], mean_of(tree.up, meanings, targets)),
        "to_its_children": dot(meanings[concept], mean_of(tree.down, meanings, targets)),
        "is_ancestor": cell(above, concept, targets),
        "is_descendant": cell(above, targets, concept),
        "is_sibling": overlap(tree.up, concept, tree.up, targets) > 0,
        "is_uncle": overlap(grandparents, concept, tree.up, targets) > 0,
        "is_nephew": overlap(tree.up, concept, grandparents, targets) > 0,
        "branch": overlap(above, concept, above, targets) / np.diff(above.indptr)[targets],
        "its_children": np.log1p(tree.children[targets]),
        "own_children": np.log1p(tree.children[concept]),
        "its_depth": np.log1p(tree.depth[targets]),
        "own_depth": np.log1p(tree.depth[concept]),
        "often_named": np.log1p(np.diff(around.naming.indptr))[targets],
    }
