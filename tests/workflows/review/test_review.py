import pytest

from ontokom_kg import CheckError
from ontokom_kg.graph.names import OWL, RDFS, SKOS
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.write.change import Change, proposed
from ontokom_kg.types import Concept
from ontokom_kg.workflows.placing.survey import survey
from tests.promises import assert_whole, links_in
from tests.support import EX, classes, concepts, edit, link, states, stored, turtle, workspace

FORMULA = '=HYPERLINK("x", "<b>y</b>")'
SMALL = concepts("top", "a", "b", "x", "z") + ":top skos:topConceptOf :scheme ; skos:narrower :a, :b ."
SMALL += f":y a skos:Concept ; skos:prefLabel '{FORMULA}'@en ."


def fill(project, folder):
    project.load(turtle(folder, SMALL))
    pending = [
        Suggestion(EX + child, EX + parent, rank=rank, confidence=confidence)
        for child, first in (("x", 0.7), ("y", 0.5))
        for rank, (parent, confidence) in enumerate((("a", first), ("b", 0.2), ("top", 0.1)), 1)
    ]
    with workspace(project) as it:
        it.commit(it.read(), lambda _: Change("enrich", pending))
    link(project, ("z", "a"))
    return project


@pytest.fixture
def queued(project, tmp_path):
    return fill(project, tmp_path)


def verdicts(project, name):
    assert_whole(stored(project))
    return {row["parent_label"]: row["status"] for row in project.why(EX + name)}


def parents(project, name):
    return {parent.removeprefix(EX) for child, parent in links_in(stored(project).links) if child == EX + name}


def test_accepting_records_who_and_when_and_feeds_the_ranker(any_project, tmp_path):
    queued = fill(any_project, tmp_path)
    queued.review_accept("x", "b", reviewer="first reviewer")
    assert (parents(queued, "x"), verdicts(queued, "x")) == (
        {"b"},
        {"a": "rejected", "b": "accepted", "top": "rejected"},
    )
    assert all(row["decided_by"] == "first reviewer" and row["decided_at"] for row in queued.why("x"))
    assert {row["concept"] for row in queued.review_list()} == {EX + "y"}
    with workspace(queued) as it:
        reviews = survey(it, it.read()).hierarchy.verdicts
    assert [(review.rank, review.accepted) for review in reviews] == [(1, False), (2, True), (3, False)]


def test_several_parents_and_one_that_nobody_suggested_can_be_accepted(queued):
    queued.review_accept("x", "b", "z")
    assert parents(queued, "x") == {"b", "z"}


def test_a_decision_that_is_blocked_changes_nothing(queued):
    queued.review_accept(EX + "y", "x")
    before = stored(queued)
    with pytest.raises(CheckError, match="cycle"):
        queued.review_accept("x", "a", EX + "y")
    assert stored(queued) == before


def test_a_concept_that_the_user_placed_meanwhile_is_left_alone(queued):
    edit(queued, ":x skos:broader :b")
    with pytest.raises(CheckError, match="itself gives it a parent"):
        queued.review_accept("x", "a")


def test_taking_a_decision_back_restores_what_was_before(queued):
    queued.review_accept("x")
    queued.undo()
    assert (parents(queued, "x"), verdicts(queued, "x")) == (set(), {"a": "undone", "b": "pending", "top": "pending"})
    for decide in (queued.review_accept, queued.review_reject):
        decide("z")
        assert len(queued.review_list(asserted=True)) == 0
        queued.undo()
        assert (parents(queued, "z"), len(queued.review_list(asserted=True))) == ({"a"}, 1)


def test_a_confirmed_link_outlasts_the_undoing_of_its_pass(queued):
    run = next(iter(queued.status()))["run"]
    queued.review_accept("z")
    queued.undo(run)
    assert parents(queued, "z") == {"a"}


def test_a_top_concept_is_marked_in_the_vocabularys_own_way(queued, tmp_path):
    queued.review_top("z")
    assert stored(queued).links == {(EX + "z", SKOS.topConceptOf, EX + "scheme")}
    assert states(queued.scan())["z"] == "top"
    assert queued.validate().passed
    queued.undo()
    assert stored(queued).links == {(EX + "a", SKOS.narrower, EX + "z")}


def test_a_top_class_lies_under_thing(project, tmp_path):
    project.load(turtle(tmp_path, classes("x")))
    project.review_top("x")
    assert (stored(project).links, states(project.scan())) == ({(EX + "x", RDFS.subClassOf, OWL.Thing)}, {"x": "top"})


def test_accepting_in_bulk_shows_the_count_first_and_is_no_evidence_on_calibration(queued, cli):
    code, _, err = cli("-C", queued.folder, "review", "accept", "--above", 0.6)
    assert (code, "1 first suggestions" in err, parents(queued, "x")) == (2, True, set())
    assert cli("-C", queued.folder, "review", "accept", "--above", 0.6, "--yes")[0] == 0
    assert (parents(queued, "x"), parents(queued, "y")) == ({"a"}, set())
    with workspace(queued) as it:
        assert survey(it, it.read()).hierarchy.verdicts == []
    queued.review_reject("x")
    queued.undo()
    with workspace(queued) as it:
        assert (it.read().links.parents[EX + "x"], survey(it, it.read()).hierarchy.verdicts) == ({EX + "a"}, [])


def test_a_bulk_acceptance_names_what_it_leaves(queued):
    link(queued, ("x", "a"))
    queued.undo()
    table = queued.review_accept(above=0.9)
    assert parents(queued, "x") == set() and table.notes[-1].endswith("accept each by name: x.")


def test_a_seed_is_not_accepted_in_bulk(queued):
    with workspace(queued) as it:
        it.commit(it.read(), lambda _: Change("learn", [Suggestion(EX + "y", EX + "x", source="head word")]))
    assert queued.review_accept(above=0.99).summary["accepted"] == 0


def test_a_proposal_becomes_a_concept_only_when_it_is_accepted(queued):
    with workspace(queued) as it:
        it.commit(
            it.read(), lambda _: Change("learn", terms=proposed(_, {Concept(EX + "new", "new", "found in text"): 1}))
        )
    before = stored(queued).links
    assert states(queued.scan())["new"] == "proposed"
    queued.review_accept("new", "a")
    assert (states(queued.scan())["new"], len(stored(queued).links - before)) == ("linked", 4)
    queued.undo()
    assert (states(queued.scan())["new"], stored(queued).links) == ("proposed", before)


def test_undos_in_a_row_go_back_one_decision_each(queued):
    steps = [verdicts(queued, "z")]
    for decide in queued.review_accept, queued.review_reject, queued.review_accept:
        decide("z", "a")
        steps.append(verdicts(queued, "z"))
    for before in reversed(steps[:-1]):
        queued.undo()
        assert verdicts(queued, "z") == before
    assert parents(queued, "z") == {"a"}


def test_no_cycle_gets_through_an_equivalence(project, tmp_path):
    axioms = ":cat rdfs:subClassOf :animal . :feline owl:equivalentClass :cat ."
    project.load(turtle(tmp_path, classes("animal", "cat", "feline") + axioms))
    with pytest.raises(CheckError, match="cycle"):
        project.review_accept("animal", "feline")
