import csv
import io

import pytest

from ontokom_kg import InputError, Project
from ontokom_kg.graph.names import SKOS
from tests.promises import assert_whole
from tests.support import EX, EXAMPLE, classes, concepts, edit, ledger, stored, turtle

THINGS = ["door", "wheel", "roof", "seat", "window", "engine", "brake", "lamp"]
WHOLES = ["car", "truck", "bus", "tram", "train", "tractor", "van", "taxi"]


def concept(name, label, place):
    return f':{name} a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "{label}"@en ; {place} .\n'


def found(table):
    return {(row["kind"], row["label"], row["old_label"], row["target_label"]) for row in table}


@pytest.fixture
def slipped(example):
    """The example with a wrong link, a duplicate, a stray top concept and a series."""
    edit(example, ":scots-pine skos:broader :truck", ":scots-pine skos:broader ?parent")
    edit(example, concept("dump-trucks", "Dump trucks", "skos:broader :car"))
    edit(example, concept("stray", "silver fir", "skos:topConceptOf :scheme"))
    edit(example, "".join(concept(f"part{n}", f"tram class 4 part {n}", "skos:broader :tram") for n in (2, 3)))
    return example


def test_slips_are_found_and_little_else_and_nothing_is_written(slipped):
    before = stored(slipped)
    table = slipped.audit()
    assert found(table) >= {("move", "Scots pine", "truck", "pine"), ("merge", "Dump trucks", "", "dump truck")}
    assert len(table) <= 8
    assert not any("part" in row["label"] for row in table if row["kind"] == "merge")
    assert [row["confidence"] for row in table] == sorted((row["confidence"] for row in table), reverse=True)
    assert all(row["evidence"] and row["confidence"] >= 0.5 for row in table)
    assert stored(slipped) == before


def test_a_childless_top_concept_is_doubted(example):
    edit(example, concept("stray", "mountain pine", "skos:topConceptOf :scheme"))
    assert ("move", "mountain pine", "", "pine") in found(example.audit(kind="move"))


def test_what_is_queued_is_queued_once_and_what_is_rejected_stays_away(slipped):
    table = slipped.audit(queue=True)
    assert ledger(slipped).history()[0].kind == "audit"
    assert {(s.kind, s.concept, s.target) for s in ledger(slipped) if s.pending} == {
        (row["kind"], row["concept"], row["target"]) for row in table
    }
    assert_whole(stored(slipped))
    assert slipped.audit(queue=True).summary["run"] is None

    slipped.review_reject(EX + "scots-pine")
    slipped.review_reject(EX + "dump-trucks", EX + "dump-truck")
    again = list(slipped.audit(above=0.01, top=3))
    assert EX + "scots-pine" not in {row["concept"] for row in again if row["kind"] == "move"}
    assert {EX + "dump-trucks", EX + "dump-truck"} not in [{row["concept"], row["target"]} for row in again]


def parts(tmp_path, declare, under, relate):
    """Each part of each vehicle is related to it, apart from the tram's door."""
    text = declare("vehicle", "part", *THINGS, *WHOLES)
    text += "".join(f":{name} {under} :{'part' if name in THINGS else 'vehicle'} .\n" for name in THINGS + WHOLES)
    for whole in WHOLES:
        for thing in THINGS:
            name = f"{whole}-{thing}"
            text += declare(name).replace(f'"{name}"', f'"{whole} {thing}"') + f":{name} {under} :{thing} .\n"
            text += "" if name == "tram-door" else f":{name} {relate.format(whole)} .\n"
    return turtle(tmp_path, text)


def test_a_missing_restriction_comes_first(tmp_path):
    relate = "rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :{} ]"
    first, *rest = Project(tmp_path).audit(parts(tmp_path, classes, "rdfs:subClassOf", relate), kind="relate")
    assert (first["label"], first["relation"], first["target_label"]) == ("tram door", EX + "partOf", "tram")
    assert "named in its label" in first["evidence"]
    assert len(rest) < 3


def test_nothing_is_related_to_what_lies_above_or_below_it_or_twice(tmp_path):
    file = parts(tmp_path, concepts, "skos:broader", "skos:related :{}")
    rows = list(Project(tmp_path).audit(file, kind="relate", top=10, above=0))
    assert {rows[0]["label"], rows[0]["target_label"]} == {"tram door", "tram"}
    assert {row["relation"] for row in rows} == {SKOS.related}
    forbidden = [
        {f"{whole} {thing}", other} for whole in WHOLES for thing in THINGS for other in (whole, thing, "part")
    ]
    forbidden.remove({"tram door", "tram"})
    assert not [row for row in rows if {row["label"], row["target_label"]} in forbidden]


@pytest.mark.parametrize(
    "text",
    [concepts("a"), concepts("a", "b"), concepts("a", "b") + ":a skos:broader :b .", classes("a") + concepts("b")],
)
def test_a_tiny_vocabulary_has_an_answer(tmp_path, text):
    project, file = Project(tmp_path), turtle(tmp_path, text)
    assert "Nothing has a confidence" in project.audit(file).notes[-1]
    assert project.audit(file, above=0, top=5).columns[0] == "kind"
    assert project.suggest(file, term="c", children=True).rows


def test_a_finished_file_leads_to_the_audit_which_needs_no_project(tmp_path, cli):
    text = concepts("star", "hole", "holes") + ":hole skos:broader :star . :holes skos:broader :star ."
    file = turtle(tmp_path, text)
    for command in "scan", "suggest":
        assert f"`ontokom audit {file}`" in cli("-C", tmp_path, command, file)[2]
    code, out, _ = cli("-C", tmp_path, "audit", file, "--kind", "merge")
    [row] = csv.DictReader(io.StringIO(out), delimiter="\t")
    assert " ".join(row) == "kind concept label old old_label relation target target_label confidence evidence"
    assert (code, {row["label"], row["target_label"]}) == (0, {"hole", "holes"})


@pytest.mark.parametrize(
    ("options", "named"),
    [({"top": 0}, "--top"), ({"above": 50}, "--above"), ({"kind": "parent"}, "kind"), ({"queue": True}, "project")],
)
def test_bad_options_are_named(tmp_path, options, named):
    with pytest.raises(InputError, match=named):
        Project(tmp_path).audit(EXAMPLE, **options)
