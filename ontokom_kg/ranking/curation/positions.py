"""Where does a new concept go: under which parent, and above which of that parent's children, if any?"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ontokom_kg.arrays import Bools, Floats, Ints, largest, runs, sigmoid, softmax, sparse
from ontokom_kg.cores import on_cores
from ontokom_kg.ranking.curation.finding import NOBODY, Finding
from ontokom_kg.ranking.curation.learner import Cases, Learner
from ontokom_kg.ranking.curation.likeness import cell, dot, leads, likeness, mean_of, overlap
from ontokom_kg.ranking.ensemble import INVALID, RERANKED
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.features.pairs import Features
from ontokom_kg.ranking.model import Model
from ontokom_kg.ranking.shortlist import BARRED, in_parts, shortlist_of
from ontokom_kg.ranking.tree import Tree

LEAVES, BETWEEN = 5, 15  # positions of each sort that are weighed
ROUNDS, NOVELTY = 10, 0.05
MOST_CASES = 3000
NEIGHBOURS = 5
KNOWN = 3.0  # the log-odds that stand for a parent that is settled
LEAST_ODDS, LEAST_SHARE = -8, 1e-4
AS_IT_IS = "labels", "meanings", "named", "as_head", "genus", "defines", "its_words", "its_words_told", "kind_to_label"
AGAINST_A_LEAF = (  # features whose best value among the children each position sees
    *("child_meanings", "gain", "child_as_head", "child_named"),
    *("child_genus", "child_defines", "child_its_words_told"),
)
PARENT_WEIGHT, NAMED_WEIGHT = 0.05, 0.3  # beside a child's similarity, in choosing the positions to weigh


class Positions(NamedTuple):
    cases: Cases
    parents: Ints
    children: Ints  # NOBODY for a leaf


def examples(model: Model, index: ConceptIndex, tree: Tree, rng: np.random.Generator) -> Cases | None:
    """Concepts that are taken out of the tree, while their children move up."""

    def ask(part: tuple[Tree, Ints]) -> Cases:
        rest, asked = part
        best, scores, _ = model.ensemble.score(shortlist_of(index, rest, asked), RERANKED)
        log_odds = np.where(best.valid, model.calibration.log_odds(scores), INVALID)
        cases, parents, children = under(index, rest, asked, best.parents, log_odds)
        concepts = cases.concepts[:, None]
        child_fits = np.where(children == NOBODY, tree.children[concepts] == 0, cell(tree.up, children, concepts) > 0)
        return cases._replace(right=cases.valid & child_fits & (cell(tree.up, concepts, parents) > 0))

    parts = list(_taken_out(tree, rng))
    return Cases.joined(list(on_cores(ask, parts))) if parts else None


def _taken_out(tree: Tree, rng: np.random.Generator) -> Iterator[tuple[Tree, Ints]]:
    child, parent = tree.links.T
    linked = rng.permutation(np.flatnonzero(tree.parents))
    left = MOST_CASES
    for chosen in np.array_split(linked, ROUNDS):
        hidden = np.isin(np.arange(tree.size), chosen)
        moved = hidden[parent] & ~hidden[child]
        lifted = np.column_stack((sparse(child[moved], parent[moved], tree.up.shape) @ tree.up).nonzero())
        links = np.concatenate([tree.links[~hidden[child] & ~moved], lifted[~hidden[lifted[:, 1]]]])
        rest = Tree(links, tree.tops & ~hidden, tree.placed | (tree.children > 0), NOVELTY)
        yield from ((rest, some) for some in in_parts(chosen[:left]))
        left -= len(chosen[:left])


class Position(NamedTuple):
    concept: int
    parent: int
    confidence: float
    evidence: tuple[str, ...]  # for the child
    child: int


def ranked(
    learner: Learner, index: ConceptIndex, tree: Tree, offered: Mapping[int, Mapping[int, float]]
) -> Iterator[Position]:
    """Each concept's positions, the best first, from the log-odds of its best parents."""
    for some in in_parts(np.array(list(offered), int)):
        parents, log_odds = np.zeros((len(some), RERANKED), int), np.full((len(some), RERANKED), INVALID)
        for row, concept in enumerate(some.tolist()):
            for column, (parent, odds) in enumerate(list(offered[concept].items())[:RERANKED]):
                parents[row, column], log_odds[row, column] = parent, max(odds, LEAST_ODDS)
        cases, parents, children = under(index, tree, some, parents, log_odds)
        confidences = learner.confidences(cases)
        for row, order in enumerate(np.argsort(-confidences, axis=1, kind="stable")):
            for column in order[cases.valid[row, order]].tolist():
                child = children.item(row, column)
                evidence = () if child == NOBODY else _evidence(cases.described(row, column))
                yield Position(
                    some.item(row), parents.item(row, column), confidences.item(row, column), evidence, child
                )


def adopted(learner: Learner, index: ConceptIndex, tree: Tree, links: Ints, least: float) -> Iterator[Finding]:
    """For new links, which the tree lacks: the parent's other children that belong under the new one."""
    for some in in_parts(links):
        cases, parents, children = under(index, tree, some[:, 0], some[:, 1:], np.full((len(some), 1), KNOWN))
        confidences = learner.confidences(cases)
        for row, column in np.argwhere(cases.valid & (children != NOBODY) & (confidences >= least)).tolist():
            found = children.item(row, column), some.item(row, 0), confidences.item(row, column)
            yield Finding(*found, _evidence(cases.described(row, column)), old=parents.item(row, column))


def _evidence(features: dict[str, float]) -> tuple[str, ...]:
    """Why the child of a position belongs under its concept."""
    facts = {
        "its label is a special case of the new concept's": features["child_as_head"],
        "its label names the new concept": features["child_named"] and not features["child_as_head"],
        "its definition names the new concept": features["child_defines"],
        "it is nearer in meaning to the new concept than to its parent": features["gain"] > 0,
    }
    found = tuple(fact for fact, holds in facts.items() if holds)
    return found or (f"only a similarity in meaning of {features['child_meanings']:.2f}",)


def under(index: ConceptIndex, tree: Tree, asked: Ints, offered: Ints, log_odds: Floats) -> Positions:
    """The positions under each concept's offered parents, of which the best come first. Padding has INVALID odds."""
    concepts, similarity = asked[:, None], index.meanings[asked] @ index.meanings.T
    similarity[:, ~tree.placed] = BARRED
    columns, children, valid = _candidates(index, tree, asked, offered, log_odds, similarity)
    parents, is_leaf = np.take_along_axis(offered, columns, 1), children == NOBODY
    wording, inner = index.wording, (tree.children > 0).astype(np.float32)
    found = {
        "leaf": is_leaf,
        "odds": np.take_along_axis(log_odds, columns, 1).clip(min=LEAST_ODDS),
        "share": np.log(np.take_along_axis(softmax(log_odds), columns, 1) + LEAST_SHARE),
        "best_odds": log_odds[:, :1].clip(min=LEAST_ODDS),
        "siblings": np.log1p(tree.children[parents]),
        "inner_siblings": (tree.mean_down @ inner)[parents],
        "depth": np.log1p(tree.depth[parents]),
        "to_parent": dot(index.meanings[concepts], index.meanings[parents]),
        "names_parent": cell(wording.named_in_label, concepts, parents),
        "own_length": np.log1p(wording.length[concepts]),
        "own_typical": index.typical[concepts],
        "own_named": np.log1p(wording.named_in_label.T @ tree.placed)[concepts],
        "own_as_head": np.log1p(wording.named_as_head.T @ tree.placed)[concepts],
        "own_genus": np.log1p(wording.named_as_genus.T @ tree.placed)[concepts],
        "own_defines": np.log1p(wording.named_in_definition.T @ tree.placed)[concepts],
        "inner_neighbours": inner[largest(similarity, NEIGHBOURS)].mean(axis=1, keepdims=True),
    }
    child = np.where(is_leaf, parents, children)  # any concept will do for a leaf, as its features are masked
    as_parent = np.where(child[..., None] == offered[:, None], log_odds[:, None], INVALID).max(axis=2)
    of_child = _of_child(index, tree, concepts, parents, child, sigmoid(as_parent))
    of_child = {name: values * (valid & ~is_leaf) for name, values in of_child.items()}
    of_child |= leads(of_child, valid, "child_meanings", "child_labels", "gain")
    found |= {f"best_{name}": of_child[name].max(axis=1, keepdims=True) for name in AGAINST_A_LEAF}
    return Positions(Cases.of(found | of_child, asked, valid), parents, children)


def _of_child(
    index: ConceptIndex, tree: Tree, concepts: Ints, parents: Ints, child: Ints, as_parent: Floats
) -> Features:
    """How the child fits the concept, and how it fits its present parent."""
    wording, meanings = index.wording, index.meanings
    found, as_it_is = likeness(index, child, concepts, "child_"), likeness(index, child, parents)
    return found | {
        **{f"now_{name}": as_it_is[name] for name in AS_IT_IS},
        "gain": found["child_meanings"] - as_it_is["meanings"],
        "odd_one": dot(meanings[child], mean_of(tree.down, meanings, parents)),
        "child_children": np.log1p(tree.children[child]),
        "child_parents": np.log1p(tree.parents[child]),
        "child_length": np.log1p(wording.length[child]),
        "child_typical": index.typical[child],
        "below_child": cell(wording.named_as_genus, concepts, child),
        "child_as_parent": as_parent,
        "grandchildren": dot(meanings[concepts], mean_of(tree.down, meanings, child)),
        "same_genus": overlap(wording.genus_words, child, wording.genus_words, concepts),
    }


def _candidates(
    index: ConceptIndex, tree: Tree, asked: Ints, offered: Ints, log_odds: Floats, similarity: Floats
) -> tuple[Ints, Ints, Bools]:
    """For each position, its parent's column and its child. First come leaves, then the most promising children."""
    is_offered = log_odds > INVALID
    row, column = np.nonzero(is_offered)
    parent = offered[row, column]
    child = tree.down.indices[runs(tree.down.indptr[parent], tree.children[parent])]
    row, column = np.repeat(row, tree.children[parent]), np.repeat(column, tree.children[parent])
    concept, wording = asked[row], index.wording
    promise = similarity[row, child] + PARENT_WEIGHT * log_odds[row, column]
    promise += NAMED_WEIGHT * (
        cell(wording.named_in_label, child, concept) + cell(wording.named_in_definition, child, concept)
    )
    order = np.lexsort((-promise, row))
    order = order[child[order] != concept[order]]
    place = LEAVES + np.arange(len(order)) - np.searchsorted(row[order], row[order])
    order, place = order[place < LEAVES + BETWEEN], place[place < LEAVES + BETWEEN]

    shape, leaves = (len(asked), LEAVES + BETWEEN), min(LEAVES, offered.shape[1])
    columns, children, valid = np.zeros(shape, int), np.full(shape, NOBODY), np.zeros(shape, bool)
    columns[:, :leaves], valid[:, :leaves] = np.arange(leaves), is_offered[:, :leaves]
    cells = row[order], place
    columns[cells], children[cells], valid[cells] = column[order], child[order], True
    return columns, children, valid
