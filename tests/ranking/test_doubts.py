from dataclasses import replace

import numpy as np
import pytest

from ontokom_kg.arrays import unit
from ontokom_kg.config import Config
from ontokom_kg.ranking import doubts, novelty
from ontokom_kg.ranking.tree import USUAL_NOVELTY, Tree
from ontokom_kg.types import Doubt, Encoders, Verdict
from ontokom_kg.vectors.choice import chosen_encoder
from tests.ranking.support import terms, train

SIZE, TOPIC = 4000, 40


def tree(waiting, links=()):
    """All the other concepts have a place."""
    return Tree(links, ~np.isin(np.arange(SIZE), waiting), np.ones(SIZE, bool))


def placed(concepts):
    return [Verdict(concept, 0, 1, 0.5, accepted=True) for concept in concepts]


@pytest.fixture(scope="module")
def vectors():
    """Each run of 40 concepts is one topic."""
    rng = np.random.default_rng(0)
    return unit(rng.normal(size=(SIZE // TOPIC, 30)).repeat(TOPIC, axis=0) + 0.3 * rng.normal(size=(SIZE, 30)))


@pytest.mark.parametrize("seed", range(5))
def test_arrivals_are_doubted_until_they_are_seen_to_be_spread_like_hidden_links(vectors, seed):
    rng = np.random.default_rng(seed)
    spread, bunched = rng.permutation(SIZE)[:100], rng.permutation(10 * TOPIC)[:100]

    def doubt(arrivals, batch):
        return doubts.of_arrivals(vectors, tree(arrivals[:batch]), placed(arrivals[batch:]))

    assert [doubt(spread, batch) for batch in (1, 5, 100)] == [None] * 3
    assert [doubt(bunched, batch) for batch in (1, 5, 100)] == [Doubt.NEW_FAMILIES] * 3
    assert [doubt(spread[:count], 5) for count in (1, 10)] == [Doubt.FEW_ARRIVALS] * 2


def test_novelty_follows_where_people_placed_the_arrivals():
    arrivals = range(100, 200)
    under_old, under_new = (tree([], [(n, n - step) for n in arrivals]) for step in (100, 1))
    assert novelty.so_far(under_old, []) == USUAL_NOVELTY
    assert novelty.so_far(under_old, placed(arrivals)) < 0.02
    assert novelty.so_far(under_new, placed(arrivals)) > 0.9


@pytest.fixture(scope="module")
def doubt_on():
    """The doubt on a parent for the first of some new labels, in a small vocabulary."""
    encoders = Encoders(chosen_encoder(Config(), "en"))
    old = ["supernovae", "core-collapse supernovae", "type II supernovae", "type Ib supernovae", "dog", "cat"]
    old += [str(number) for number in range(200)]
    model = train(terms("tree", "car"), encoders)

    def doubt(parent, *new, definition=""):
        labels = [*old, *new]
        hierarchy = replace(terms(*labels, links=[(1, 0), (2, 1), (3, 1)]), tops=frozenset({0, *range(4, len(old))}))
        concepts = [concept._replace(definition=definition) for concept in hierarchy.concepts]
        (row,) = model.rank(replace(hierarchy, concepts=concepts), encoders, [len(old)], 48)
        return next(candidate.doubt for candidate in row if labels[candidate.parent] == parent)

    return doubt


def test_a_link_that_rests_on_look_alike_siblings_is_doubted(doubt_on):
    assert doubt_on("core-collapse supernovae", "type Iax supernovae") is Doubt.LOOK_ALIKES
    assert doubt_on("supernovae", "type Iax supernovae") is Doubt.FEW_ARRIVALS
    assert doubt_on("core-collapse supernovae", "type Iax supernovae", definition="A blast.") is Doubt.FEW_ARRIVALS


def test_a_small_family_is_doubted(doubt_on):
    assert doubt_on("dog", "terrier") is Doubt.FEW_ARRIVALS
    assert doubt_on("dog", "terrier", "spaniel", "poodle") is Doubt.NEW_FAMILIES
    assert doubt_on("hound", "foxhound", "hound") is Doubt.NEW_FAMILIES


def test_supernovae_of_another_kind_are_not_asserted_for_their_names(project, shared):
    project.load(shared / "vocabularies" / "uat-2024.rdf")
    project.load(shared / "cases" / "workflow" / "uat-bare-terms.csv")
    outcomes = {row["label"]: row["outcome"] for row in project.enrich()}
    assert outcomes["Type 1a supernovae"] == outcomes["Type Iax supernovae"] == "queued"
