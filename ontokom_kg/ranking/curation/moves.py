"""Is a link wrong, and where would its concept fit? The learner tells the vocabulary's links from planted slips."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontokom_kg.arrays import Floats, Ints, largest, sigmoid, softmax, spread, unit
from ontokom_kg.cores import on_cores
from ontokom_kg.ranking.curation import slips
from ontokom_kg.ranking.curation.finding import Finding, probability, slip_odds
from ontokom_kg.ranking.curation.learner import Cases, Learner
from ontokom_kg.ranking.curation.likeness import cell, dot, likeness, lineage, mean_of, overlap
from ontokom_kg.ranking.ensemble import INVALID, RERANKED
from ontokom_kg.ranking.evidence import NEAREST, explain
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.features.pairs import SOFT, Features, squashed
from ontokom_kg.ranking.model import Model
from ontokom_kg.ranking.shortlist import in_parts, shortlist_of
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.types import Progress, quiet

WRONG_LINKS = 0.01  # the share of links that is taken to be wrong, before any evidence
STRAY_TOPS = 0.002  # the share of concepts that is taken to be at the top by mistake
USUAL_CHANCE = 0.25  # of the first parent of a concept that is rightly at the top


class Doubted(NamedTuple):
    """A row for each link, real or planted. A planted one is a right answer."""

    cases: Cases
    parents: Ints
    rivals: Ints  # the concept's best other parents
    scores: Floats  # the rivals'; INVALID for padding

    @property
    def examples(self) -> Cases:
        """The links of the concepts that also have planted ones."""
        cases = self.cases
        return cases.rows(np.isin(cases.concepts, cases.concepts[cases.right[:, 0]]))


def doubted(
    model: Model, index: ConceptIndex, tree: Tree, rng: np.random.Generator, progress: Progress = quiet
) -> Doubted:
    linked, above = rng.permutation(np.flatnonzero(tree.parents)), lineage(tree)
    wrong = slips.planted(tree, above, linked, rng)

    def measure(part: tuple[Tree, Ints]) -> Doubted:
        links = slips.tried(model, index, tree, wrong, *part)
        features = {name: values[:, None] for name, values in _features(links, tree, above).items()}
        valid, best = np.ones((len(links.parents), 1), bool), largest(links.rivals, RERANKED)
        cases = Cases.of(features, links.shortlist.concepts, valid, links.planted[:, None])
        rivals = np.take_along_axis(links.shortlist.parents, best, 1)
        return Doubted(cases, links.parents, rivals, np.take_along_axis(links.rivals, best, 1))

    parts, found = list(slips.hiding(tree, linked)), []
    for part in on_cores(measure, parts):
        found.append(part)
        progress("Checking links", len(found), len(parts))
    cases, *rest = zip(*found, strict=True)
    return Doubted(Cases.joined(cases), *map(np.concatenate, rest))


def wrong_links(
    model: Model, index: ConceptIndex, tree: Tree, least: float, seed: int, progress: Progress = quiet
) -> Iterator[Finding]:
    """The best target has the chance that the link is wrong. A further one has as much less as it is less likely."""
    if not len(tree.links):
        return
    links = doubted(model, index, tree, np.random.default_rng(seed), progress)
    cases, parents, rivals, scores = links
    learner, is_planted = Learner.shipped("move").adapted(links.examples, seed), cases.right[:, 0]
    confidences = learner.confidences(cases, WRONG_LINKS) * np.exp(scores - scores[:, :1])
    valid = (scores > INVALID) & (confidences >= least) & ~is_planted[:, None]
    for rows in in_parts(np.flatnonzero(valid.any(axis=1))):
        shortlist = replace(shortlist_of(index, tree, cases.concepts[rows]), parents=rivals[rows], valid=valid[rows])
        reasons = explain(shortlist)
        near = cell(tree.up, shortlist.neighbours[:, :NEAREST], parents[rows, None]).sum(axis=1)
        for place, column in np.argwhere(valid[rows]).tolist():
            row = rows[place]
            against = f"the present parent has {near[place]:.0f} of its {NEAREST} nearest concepts"
            evidence = against.replace(" 0 ", " none "), *reasons[place][column]
            found = cases.concepts.item(row), rivals.item(row, column), confidences.item(row, column)
            yield Finding(*found, evidence, old=parents.item(row))


def stray_tops(model: Model, index: ConceptIndex, tree: Tree, tops: Ints, least: float) -> Iterator[Finding]:
    """Parents for top concepts that have no children. The rarer those are, and the surer a parent, the likelier."""
    before = slip_odds(len(tops), tree.size, STRAY_TOPS)
    for some in in_parts(tops):
        rest = Tree(
            tree.links,
            tree.tops & ~np.isin(np.arange(tree.size), some),
            tree.placed | (tree.children > 0),
            slips.NOVELTY,
        )
        best, scores, _ = model.ensemble.score(shortlist_of(index, rest, some), RERANKED)
        chances, reasons = sigmoid(model.calibration.log_odds(scores)), explain(best)
        for row, column in np.argwhere(best.valid).tolist():
            confidence = probability(before * chances.item(row, column) / USUAL_CHANCE)
            if confidence >= least:
                evidence = "it is a top concept with no children", *reasons[row][column]
                yield Finding(some.item(row), best.parents.item(row, column), confidence, evidence)


def _features(links: slips.Tried, whole: Tree, above: csr_array) -> Features:
    shortlist, parent, score, _, beside, rival_scores = links
    index, tree, concept = shortlist.index, shortlist.tree, shortlist.concepts
    rows, meanings, own = np.arange(len(concept)), index.meanings, index.meanings[shortlist.concepts]
    best = shortlist.parents[rows, rival_scores.argmax(axis=1)]
    rivals = spread(shortlist.parents, softmax(rival_scores) * (rival_scores > INVALID), tree.size)
    near = spread(shortlist.neighbours, softmax(shortlist.nearness / SOFT), tree.size)
    others = spread(shortlist.parents, beside, tree.size)
    family = mean_of(tree.down, meanings, parent)
    under = cell(tree.up, shortlist.neighbours, parent[:, None])
    depth = above.sum(axis=1)
    found = {
        "score": score,
        "best_rival": rival_scores.max(axis=1),
        "lead": score - rival_scores.max(axis=1),
        "rank": np.log1p((rival_scores > score[:, None]).sum(axis=1)),
        **likeness(index, concept, parent),
        "rival_meanings": dot(own, meanings[best]),
        "rival_as_head": cell(index.wording.named_as_head, concept, best),
        "rival_genus": cell(index.wording.named_as_genus, concept, best),
        "rival_children": np.log1p(tree.children[best]),
        "like_rival": dot(meanings[parent], meanings[best]),
        "nearest": shortlist.nearness[:, 0].clip(min=0),
        "family": dot(own, family),
        "nearest_in_family": (under * shortlist.nearness).max(axis=1).clip(min=0),
        "family_letters": overlap(index.wording.letters, concept, tree.mean_down[parent] @ index.wording.letters, rows),
        "family_terms": overlap(index.wording.terms, concept, tree.mean_down[parent] @ index.wording.terms, rows),
        "usual": dot(family, meanings[parent]),
        "grandparents": dot(own, mean_of(whole.up, meanings, parent)),
        "children_to_parent": dot(mean_of(whole.down, meanings, concept), unit(family + meanings[parent])),
        "children": np.log1p(tree.children[parent]),
        "childless": tree.children[parent] == 0,
        "own_children": np.log1p(whole.children[concept]),
        "depth": np.log(depth[parent]),
        "other_parents": np.log1p(beside.sum(axis=1)),
        "like_other_parents": dot(unit(others @ meanings), meanings[parent]),
        "shared_parents": overlap(others, rows, tree.mean_down[parent] @ tree.up, rows),
        "family_parents": np.log1p(tree.mean_down @ tree.parents)[parent],
    }
    for name, votes in ("rivals", rivals), ("near", near @ whole.mean_up), ("others", others):
        found[f"{name}_below"] = squashed(cell(votes @ above, rows, parent))
        found[f"{name}_children"] = squashed(cell(votes @ whole.up, rows, parent))
        found[f"{name}_parents"] = squashed(overlap(votes, rows, whole.up, parent))
        found[f"{name}_above"] = squashed(overlap(votes, rows, above, parent))
        found[f"{name}_siblings"] = squashed(overlap(votes @ whole.up, rows, whole.up, parent))
        found[f"{name}_branch"] = overlap(votes @ above, rows, above, parent) / depth[parent]
    return found
