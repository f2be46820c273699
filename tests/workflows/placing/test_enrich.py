import random
import shutil

import pytest

from ontokom_kg import CheckError, InputError, Project
from ontokom_kg.config import LINKS_GRAPH
from ontokom_kg.graph.names import OK, SKOS
from ontokom_kg.graph.reasons import WORDS, Reason
from ontokom_kg.store.remote import RemoteStore
from ontokom_kg.workflows.placing.survey import survey
from tests.faults import described, made_up_vocabulary
from tests.java import PASSWORD, USER
from tests.promises import accepted_in, assert_whole, links_in, records_in
from tests.support import EX, EXAMPLE, concepts, edit, states, stored, turtle, workspace


def new(label, definition, more=""):
    texts = f'skos:prefLabel "{label}"@en ; skos:definition "{definition}"@en'
    return f":{label.replace(' ', '-')} a skos:Concept ; {texts} {more} ."


def outcomes(table):
    return {row["label"]: row["outcome"] for row in table}


def test_a_pass_places_or_queues_every_concept_once_and_undo_restores_the_hierarchy(any_example):
    before, scanned = stored(any_example), any_example.scan()
    unlinked = {row["concept"] for row in scanned if row["state"] == "unlinked"}
    table = any_example.enrich()
    after = stored(any_example)
    assert_whole(after)
    assert {record[OK.child] for record in records_in(after.provenance)} == unlinked
    assert (EX + "garbage-truck", EX + "truck") in links_in(after.links)
    assert table.summary["queued"] > 0
    for record in accepted_in(after.provenance).values():
        assert float(record[OK.confidence].value) >= table.summary["threshold"]
        assert {OK.cnnScore, OK.evidence} <= record.keys()
    assert after.user == before.user
    assert any_example.validate(strict=True).passed

    assert any_example.enrich().summary["run"] is None
    assert stored(any_example) == after

    any_example.undo("last")
    assert any_example.scan().rows == scanned.rows
    assert any_example.enrich().summary["asserted"] == 0
    assert (stored(any_example).user, stored(any_example).links) == (before.user, set())


def test_a_dry_run_shows_the_pass_and_writes_nothing(example):
    before = stored(example)
    dry = example.enrich(dry_run=True)
    assert stored(example) == before
    assert dry.rows == example.enrich().rows


def test_sure_links_that_were_held_by_a_flag_are_asserted_later(example):
    sure = example.enrich(dry_run=True).summary["asserted"]
    assert example.enrich(review_only=True).summary["asserted"] == 0
    assert example.enrich(limit=5).summary["asserted"] == 5
    assert example.enrich().summary["asserted"] == sure - 5
    assert example.enrich().summary["run"] is None


def test_with_too_few_links_everything_goes_to_review_and_the_output_says_why(project, tmp_path):
    project.load(
        turtle(tmp_path, concepts("truck", "van") + ":van skos:broader :truck ." + new("dump truck", "a truck"))
    )
    table = project.enrich()
    assert outcomes(table) == {"dump truck": "queued"}
    assert "takes about 300" in table.notes[0]


def test_the_model_learns_from_reviewed_links_and_never_from_unreviewed_ones(example):
    def learned():
        with workspace(example) as it:
            known = survey(it, it.read()).hierarchy
        return {(known.concepts[child].label, known.concepts[parent].label) for child, parent in known.links}

    own = learned()
    example.enrich()
    assert learned() == own
    example.review_accept("garbage truck")
    assert learned() == own | {("garbage truck", "truck")}


def test_a_model_is_kept_until_the_hierarchy_has_changed_enough(project):
    project.load(EXAMPLE)
    quick = Project(project.folder, scorer="nearest")

    def model():
        quick.suggest()
        return next(project.folder.glob("models/*/trained-on.json")).read_text()

    first = model()
    edit(project, ":yew skos:broader :conifer")
    assert model() == first
    edit(project, "".join(f"{concepts(f'kind{n}')} :kind{n} skos:broader :oak ." for n in range(20)))
    assert model() != first


def test_a_queued_concept_is_revisited_when_its_parent_arrives(example):
    example.enrich()
    edit(
        example,
        new("funeral vehicle", "a vehicle that carries the coffin at a funeral", "; skos:broader :road-vehicle"),
    )
    example.enrich()
    assert "funeral vehicle" in [row["parent_label"] for row in example.why("hearse")]


def test_a_link_deleted_by_hand_is_reported_once_and_its_concept_goes_to_review(example):
    example.enrich()
    edit(example, delete=":garbage-truck ?p ?o", graph=LINKS_GRAPH)
    assert outcomes(example.enrich()) == {"garbage truck": "vanished"}
    assert example.enrich().summary["run"] is None
    example.undo()  # the pass that noticed
    assert "garbage truck" in {row["label"] for row in example.review_list()}


def test_a_sudden_loss_of_links_skips_the_pass_until_it_is_forced(example):
    example.enrich(scorer="nearest")
    before = stored(example).provenance
    edit(example, delete="?child skos:broader ?parent")
    with pytest.raises(CheckError, match="reload"):
        example.enrich(scorer="nearest")
    assert stored(example).provenance == before
    assert example.enrich(force=True, scorer="nearest").summary["queued"] > 300


def test_a_root_that_appears_later_is_queued_and_an_old_one_is_left(project, tmp_path, example_model):
    old = new("mineral", "a solid from the ground") + new("quartz", "a hard mineral", "; skos:broader :mineral")
    project.load(EXAMPLE, turtle(tmp_path, old))
    shutil.copytree(example_model, project.folder / "models")
    edit(
        project,
        new("tow truck", "a truck that moves broken cars") + new("wrecker", "a tow truck", "; skos:broader :tow-truck"),
    )
    found = outcomes(project.enrich())
    assert (found["tow truck"], "mineral" in found) == ("queued", False)
    project.review_reject("tow truck")
    assert "tow truck" not in outcomes(project.enrich())


def test_nothing_is_asserted_for_a_doubtful_property_until_the_user_has_chosen(example):
    edit(
        example,
        "".join(
            new(f"{colour} truck", "a truck", "; :use :truck")
            for colour in ("red", "tan", "big", "old", "new", "tin", "toy")
        ),
    )
    assert f'retired_by = ["{EX}use"]' in example.scan().notes[0]
    assert outcomes(example.enrich())["red truck"] == "queued"
    assert states(example.scan(retired_by=[EX + "use"]))["red-truck"] == "deprecated"
    assert outcomes(example.enrich(ignored_properties=[EX + "use"]))["red truck"] == "asserted"


def test_a_near_duplicate_is_flagged_and_never_asserted(example):
    edit(example, new("Dump trucks", "a truck whose body tips to unload"))
    [row] = [row for row in example.enrich() if row["label"] == "Dump trucks"]
    assert (row["outcome"], row["reason"]) == ("queued", 'it may be "dump truck" again')


def test_retired_concepts_stubs_and_related_ones_are_not_offered(example):
    edit(example, ":truck owl:deprecated true . :coupe skos:related :car", ":bus skos:prefLabel ?label")
    offered = {(row["concept"], row["parent"]) for row in example.suggest(top=10)}
    assert not {parent for _, parent in offered} & {EX + "truck", EX + "bus"}
    assert (EX + "coupe", EX + "car") not in offered


def test_suggest_places_a_new_term_and_writes_nothing(example):
    before = stored(example)
    first, *rest = example.suggest(term="tow truck", top=3)
    assert (first["label"], first["rank"], first["parent_label"], len(rest)) == ("tow truck", 1, "truck", 2)
    assert stored(example) == before


def test_decisions_outlast_the_project_folder(fuseki, tmp_path, monkeypatch, with_example):
    monkeypatch.setenv("ONTOKOM_PASSWORD", fuseki.store().password)
    first, second = Project(tmp_path / "first"), Project(tmp_path / "second")
    first.init(store=fuseki.emptied(), user=fuseki.store().user)
    with_example(first).enrich()
    first.review_reject("garbage truck")
    second.init(store=fuseki.url(), user=fuseki.store().user)
    shutil.move(first.folder / "models", second.folder)
    second.enrich()
    assert not any(p == SKOS.broader and s == EX + "garbage-truck" for s, p, _ in stored(second).links)


def test_whole_new_families_are_queued_however_sure(example):
    for head in "truck", "bus", "oak", "pine", "fern", "boat", "rose", "palm":
        kinds = [new(f"{kind} polar {head}", f"a polar {head}") for kind in ("red", "tall", "wild", "dwarf")]
        edit(example, new(f"polar {head}", f"a {head} of the far north") + "".join(kinds))
    table = example.enrich()
    assert (table.summary["asserted"], table.summary["threshold"] < 1) == (0, True)
    assert WORDS[Reason.UNPROVEN] in {row["reason"] for row in table}
    assert example.enrich().summary["run"] is None
    assert example.review_accept(above=table.summary["threshold"]).summary["accepted"] > 0


def test_a_pass_makes_as_many_requests_for_many_concepts_as_for_few(fuseki, tmp_path, monkeypatch):
    sent, send = [], RemoteStore._send
    monkeypatch.setattr(RemoteStore, "_send", lambda *arguments: sent.append(1) or send(*arguments))
    monkeypatch.setattr("ontokom_kg.ranking.model.Model.threshold", lambda *_: 0.5)  # they are all one new family

    def requests(count):
        project = Project(tmp_path / str(count), store=fuseki.emptied(), user=USER, password=PASSWORD, scorer="head")
        project.init()
        project.load(made_up_vocabulary(tmp_path, random.Random(0), 400))
        edit(project, "".join(described(f"new{number}-oak") for number in range(count)))
        sent.clear()
        assert project.enrich().summary["asserted"] > count / 2
        return len(sent)

    assert requests(3) == requests(300) < 10


def test_suggest_leaves_out_what_is_less_likely_than_asked(example):
    every, likely = list(example.suggest()), list(example.suggest(above=0.5))
    assert 0 < len(likely) < len(every)
    assert likely == [row for row in every if row["confidence"] >= 0.5]
    assert "A lower --above" in " ".join(example.suggest(term="zeppelin mast", above=0.99).notes)
    with pytest.raises(InputError, match="--above is 50"):
        example.suggest(above=50)
