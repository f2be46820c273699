"""Our links and records give way to the user's edits."""

import pytest

from ontokom_kg import CheckError, Project
from ontokom_kg.suggestions.record import Status, Suggestion
from ontokom_kg.suggestions.write.change import Change
from ontokom_kg.workflows.placing.survey import survey
from tests.promises import assert_whole, links_in
from tests.support import EX, concepts, edit, stored, turtle, workspace

VEHICLES = concepts("vehicle", "truck", "car", "bus", "van") + ":vehicle skos:narrower :truck, :car, :bus ."


def van_under_truck(project, folder):
    project.load(turtle(folder, VEHICLES))
    ranked = [
        Suggestion(EX + "van", EX + "truck", Status.ACCEPTED, confidence=0.95),
        Suggestion(EX + "van", EX + "car", rank=2, confidence=0.2),
    ]
    with workspace(project) as it:
        it.commit(it.read(), lambda _: Change("enrich", ranked, threshold=0.9))
    return Project(project.folder, scorer="head")


@pytest.fixture
def van(project, tmp_path):
    return van_under_truck(project, tmp_path)


def parents(project):
    """Of the van, by our links."""
    assert_whole(data := stored(project))
    return {parent.removeprefix(EX) for child, parent in links_in(data.links) if child == EX + "van"}


def statuses(project):
    return {row["parent_label"]: row["status"] for row in project.why(EX + "van")}


def offered(project):
    return [row["parent_label"] for row in project.review_list() if row["label"] == "van"]


def learned(project):
    """The van's parents in the training set, and the verdicts."""
    with workspace(project) as it:
        known = survey(it, it.read()).hierarchy
    labels = [concept.label for concept in known.concepts]
    links = {labels[parent] for child, parent in known.links if labels[child] == "van"}
    return links, {labels[verdict.parent]: verdict.accepted for verdict in known.verdicts}


@pytest.mark.parametrize("any_project", ["embedded", "ds"], indirect=True)
def test_an_unreviewed_link_gives_way_to_an_editors_and_is_judged_by_it(any_project, tmp_path):
    van = van_under_truck(any_project, tmp_path)
    edit(van, ":van skos:broader :car")
    assert van.enrich().summary["withdrawn"] == 1
    assert (parents(van), offered(van)) == (set(), [])
    assert learned(van) == ({"car"}, {"truck": False, "car": True})
    assert van.status().summary["running precision"].startswith("0%: 0 of the last 1")
    assert van.enrich().summary["run"] is None


def test_an_editors_identical_link_is_adopted_and_is_a_verdict(van):
    edit(van, ":van skos:broader :truck")
    assert van.enrich().summary["adopted"] == 1
    assert (parents(van), statuses(van)) == (set(), {"truck": "adopted", "car": "superseded"})
    assert learned(van) == ({"truck"}, {"truck": True, "car": False})
    assert not van.review_list(asserted=True).rows


@pytest.mark.parametrize("flags", [{}, {"additions": True}, {"protege": True}])
def test_a_link_that_left_unreviewed_is_no_evidence_when_it_comes_back(van, tmp_path, flags):
    van.export(tmp_path / "out.ttl", **flags)
    edit(van, ":van skos:broader :truck")
    assert learned(van) == (set(), {})
    van.enrich()
    (van.folder / "state/exported.json").unlink()  # the store has it by now
    assert (parents(van), learned(van)) == (set(), (set(), {}))


def test_an_unreviewed_link_in_a_backup_may_have_left_since(van, tmp_path):
    van.export(backup := tmp_path / "backup.nq")
    van.apply(master := tmp_path / "vocabulary.ttl", unreviewed=True)
    (restored := Project(tmp_path / "restored")).init()
    restored.load(backup)
    restored.load(master, replace=True)
    assert (statuses(restored)["truck"], learned(restored)) == ("adopted", (set(), {}))


def test_a_reviewed_link_that_is_overtaken_goes_back_to_review(van):
    van.review_accept("van", reviewer="first reviewer")
    edit(van, ":van skos:broader :bus")
    assert van.enrich().summary["back to review"] == 1
    assert (parents(van), offered(van)) == (set(), ["truck"])
    assert next(iter(van.why("van")))["decided_by"] == "first reviewer"
    van.review_accept("van")
    assert van.enrich().summary["run"] is None
    assert (parents(van), offered(van)) == ({"truck"}, [])


def test_a_link_that_came_back_to_review_can_be_turned_down(van):
    van.review_accept("van")
    edit(van, ":van skos:broader :bus")
    van.enrich()
    van.review_reject("van")
    assert (parents(van), offered(van), statuses(van)["truck"]) == (set(), [], "rejected")


@pytest.mark.parametrize("way", ["pass", "review"])
def test_the_link_of_a_deleted_concept_goes(van, way):
    edit(van, delete=":van ?p ?o")
    van.enrich() if way == "pass" else van.review_reject("van")
    assert parents(van) == set()
    assert van.validate(strict=True).rows == []


@pytest.mark.parametrize("reviewed", [False, True])
@pytest.mark.parametrize(
    ("insert", "delete"), [(":truck owl:deprecated true", ""), ("", ":truck ?p ?o"), (":van skos:related :vehicle", "")]
)
def test_a_link_that_an_edit_forbids_goes(van, insert, delete, reviewed):
    if reviewed:
        van.review_accept("van")
    edit(van, insert, delete)
    van.enrich()
    assert parents(van) == set()
    assert "van" in {row["label"] for row in van.review_list()}
    assert van.enrich().summary["run"] is None


def test_a_deprecated_parent_is_not_offered_even_before_a_pass(van):
    edit(van, ":truck owl:deprecated true")
    assert offered(van) == ["car"]
    with pytest.raises(CheckError, match='"truck" is deprecated'):
        van.review_accept("van", "truck")
    van.review_accept("van")
    assert parents(van) == {"car"}


def test_a_link_that_an_editor_closes_a_cycle_with_goes(van):
    edit(van, ":truck skos:broader :van")
    van.enrich()
    assert parents(van) == set()
    assert van.validate(strict=True).passed


def test_an_unreviewed_link_gives_way_to_a_reviewers(van):
    van.review_accept("van", "bus")
    assert parents(van) == {"bus"}
    van.review_accept("van", "car")
    assert parents(van) == {"bus", "car"}


@pytest.mark.parametrize("way", ["reject", "deprecate"])
def test_parents_that_were_passed_over_are_possible_again_when_the_chosen_one_goes(van, way):
    van.review_accept("van", "bus")
    van.review_reject("van", "car")  # which is more than passing it over
    if way == "reject":
        van.review_reject("van")
    else:
        edit(van, ":bus owl:deprecated true")
        van.enrich()
    assert ("truck" in offered(van), "car" in offered(van), parents(van)) == (True, False, set())


def test_an_adopted_link_that_the_master_drops_is_not_asserted_again(van):
    edit(van, ":van skos:broader :truck")
    van.enrich()
    edit(van, delete=":van skos:broader ?parent")
    van.enrich()
    with workspace(van) as it:
        assert it.read().was_overruled(EX + "van")
    assert "car" in offered(van)


def test_a_term_that_an_editor_has_entered_too_is_adopted_with_its_decision(van, tmp_path):
    (terms := tmp_path / "terms.csv").write_text("term,parent\ntipper,truck\nbig tipper,tipper\n")
    van.load(terms)
    edit(van, ':c17 a skos:Concept ; skos:prefLabel "Tipper"@en')
    van.enrich()
    assert van.why("big tipper").summary["path"] == "vehicle > truck > Tipper > big tipper"
    assert not any("concept:tipper" in str(term) for triple in stored(van).links for term in triple)


def test_decisions_follow_a_concept_to_its_new_iri_and_back(van, tmp_path):
    van.review_reject("van", "truck")
    van.review_accept("van", "car")
    van.load(turtle(tmp_path, VEHICLES.replace(":van ", ":c1 ").replace(":car", ":c2")))
    assert links_in(stored(van).links) == {(EX + "c1", EX + "c2")}
    assert {row["parent_label"]: row["status"] for row in van.why("van")} == {"truck": "rejected", "car": "accepted"}
    van.undo("last")
    assert (parents(van), statuses(van)) == ({"car"}, {"truck": "rejected", "car": "accepted"})


def test_apply_follows_a_new_iri_in_a_file_that_was_not_loaded_yet(van, tmp_path):
    van.review_accept("van", "car")
    master = turtle(tmp_path, VEHICLES.replace(":car", ":c2"))
    assert [(row["concept"], row["target"]) for row in van.apply(master)] == [(EX + "van", EX + "c2")]


def test_decisions_do_not_follow_to_a_homonym(van, tmp_path):
    van.review_accept("van", "car")
    homonym = VEHICLES.replace(", :car", "").replace(":car", ":c2") + ":bus skos:narrower :c2 ."
    van.load(turtle(tmp_path, homonym))
    assert parents(van) == set()
