"""Placement is judged for each scheme."""

from pathlib import Path

import pytest

from ontokom_kg import CheckError, Project
from ontokom_kg.graph.names import SKOS
from tests.support import EX, concepts, edit, link, states, stored, turtle, workspace

CASES = Path(__file__).parents[2] / "cases"

V = "http://example.org/v/"
TWO = concepts("one", "two", "x") + ":one skos:topConceptOf :A . :two skos:topConceptOf :B .\n"


def reconcile(project):
    project.enrich(review_only=True, scorer="nearest")


def test_a_concept_gets_its_parent_in_the_scheme_where_it_has_none(any_project):
    any_project.load(CASES / "hierarchy/per-scheme.ttl")
    for settings in {}, {"scheme": V + "B"}:
        unlinked = {row["label"]: row["reason"] for row in any_project.scan(**settings) if row["state"] == "unlinked"}
        assert unlinked == dict.fromkeys(["jig saw", "bow saw"], "has no parent in the scheme B")
    assert any_project.scan(scheme=V + "A").summary["unlinked"] == 0
    offered = {row["parent_label"] for row in any_project.suggest(scorer="nearest") if row["label"] == "bow saw"}
    assert "saw" in offered
    assert "tool" not in offered
    with pytest.raises(CheckError):
        any_project.review_accept("bow saw", "tool")
    any_project.review_accept("jig saw", "saw")
    any_project.review_top("bow saw")
    reconcile(any_project)
    assert any_project.scan().summary["unlinked"] == 0
    assert {(s, o) for s, _, o in stored(any_project).links} == {(V + "jig", V + "saw"), (V + "bow", V + "B")}


@pytest.mark.parametrize(
    ("text", "state"),
    [
        (":x skos:inScheme :B ; skos:broader :one .", "unlinked"),
        (":x skos:inScheme :A, :B ; skos:broader :one, :two .", "linked"),
        (":x skos:inScheme :A, :B ; skos:broader <http://other.example/y> .", "linked"),
        (":x skos:inScheme :A, :selection ; skos:broader :one .", "linked"),
        (":x skos:inScheme :B ; skos:broader :y . :y skos:inScheme :A ; skos:broader :two .", "linked"),
        (":x skos:topConceptOf :A ; skos:inScheme :B . :y skos:broader :x ; skos:inScheme :B .", "root"),
        (":x skos:topConceptOf :A ; skos:inScheme :B . :y skos:broader :x ; skos:inScheme :A .", "unlinked"),
    ],
)
def test_states(tmp_path, text, state):
    assert states(Project(tmp_path).scan(turtle(tmp_path, TWO + concepts("y") + text)))["x"] == state


def test_a_concept_can_head_one_scheme_and_move_in_another(project, tmp_path):
    more = concepts("a") + ":a skos:broader :one . :x skos:inScheme :A, :B ; skos:broader :one ."
    project.load(turtle(tmp_path, TWO + more))
    assert project.review_move("x", "a").passed
    project.undo()
    project.review_top("x")
    assert stored(project).links == {(EX + "x", SKOS.topConceptOf, EX + "B")}


def test_a_link_of_ours_in_one_scheme_leaves_the_other_open(project, tmp_path):
    project.load(turtle(tmp_path, TWO + ":x skos:inScheme :A, :B ."))
    link(project, ("x", "one"))
    with workspace(project) as it:
        assert it.read().concepts[EX + "x"].schemes == {EX + "B"}
    link(project, ("x", "two"))
    assert states(project.scan())["x"] == "linked"


def test_our_link_gives_way_only_to_an_edit_in_its_own_scheme(project, tmp_path):
    more = concepts("a", "b") + ":a skos:broader :one . :b skos:broader :two ."
    project.load(turtle(tmp_path, TWO + more + ":x skos:inScheme :A, :B ; skos:broader :one ."))
    link(project, ("x", "two"))
    edit(project, ":x skos:broader :a", ":x skos:broader :one")
    reconcile(project)
    assert len(stored(project).links) == 1
    edit(project, ":x skos:broader :b")
    reconcile(project)
    assert stored(project).links == set()
