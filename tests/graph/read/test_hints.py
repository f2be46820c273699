"""What `scan` points out about concepts that may need no parent."""

import tomllib
from pathlib import Path

import pytest

from ontokom_kg import Project
from ontokom_kg.graph.names import OBO, SKOS
from tests.support import EX, concepts, states, turtle

CASES = Path(__file__).parents[2] / "cases"

TREE = concepts("top", "a", "b", "x", "y", "z") + ":a skos:broader :top . :b skos:broader :top .\n"


def each(statement):
    return "".join(f":{name} {statement.format(name)} .\n" for name in "xyz")


def test_part_of_is_pointed_out_and_can_place_the_parts(any_project):
    path = CASES / "formats/obo-part-of.obo"
    loaded = any_project.load(path)
    for table in loaded, any_project.scan(), any_project.scan(path):
        assert any(f'placed_by = ["{OBO.BFO_0000050}"]' in note for note in table.notes)
    for file in None, path:
        table = any_project.scan(file, placed_by=[OBO.BFO_0000050])
        assert ({row["label"] for row in table if row["state"] != "linked"}, table.notes) == ({"workshop"}, [])


@pytest.mark.parametrize(
    "text",
    [
        each(":use :a"),
        each(':parentCode "0{}"'),
        each(':use "the very long label of a"') + ':a skos:altLabel "the very long label of a"@en .',
        each("<http://www.w3.org/ns/org#subOrganizationOf> :a"),
        each("skos:broadMatch <http://other.example/{}>"),
        each(':state "not \\"in\\" use any longer"') + ':a :state "current" . :b :state "current" .',
        each(":state :gone") + ":a :state :fine . :b :state :fine .",
    ],
)
def test_each_line_that_a_hint_offers_settles_it(project, tmp_path, text):
    project.load(path := turtle(tmp_path, TREE + text))
    [note] = project.scan().notes
    assert project.scan(path).notes == [note]
    assert note.startswith("3 of 3 parentless concepts")
    for line in note.splitlines()[1:]:
        table = project.scan(**tomllib.loads(line))
        assert all(note.startswith("No concept is unlinked.") for note in table.notes)
        assert (states(table)["x"] == "unlinked") == ("ignored_properties" in line)


@pytest.mark.parametrize(
    "text",
    [
        each('skos:definition "a {}"'),
        each(':gloss "a thing that is much like {}"'),
        each('skos:editorialNote "new"'),
        each('dcterms:creator "the editors"'),
        each(':added "2024-03-01"') + ':a :added "2020-01-01" . :b :added "2020-01-02" .',
        each(":madeBy :a") + ":a :madeBy :b . :b :madeBy :top .",
    ],
)
def test_a_description_is_no_hint(tmp_path, text):
    assert Project(tmp_path).scan(turtle(tmp_path, TREE + text)).notes == []


def test_a_scheme_with_no_hierarchy_may_be_flat_by_design(any_project):
    path = CASES / "hierarchy/flat-list.ttl"
    for table in any_project.load(path), any_project.scan(), any_project.scan(path):
        assert ["flat by design" in note for note in table.notes] == [True]


def test_a_flat_scheme_beside_a_hierarchy_is_left_alone_until_it_is_asked_for(project, tmp_path):
    project.load(turtle(tmp_path, TREE + ":top skos:topConceptOf :tree ." + each("skos:inScheme :list")))
    assert len(project.suggest(scorer="nearest")) == 0
    assert project.scan().rows[0][-1] == "has no parent; left alone, as its scheme is flat"
    for settings in {"ignored_properties": [SKOS.inScheme]}, {"scheme": EX + "list"}:
        assert len(project.suggest(scorer="nearest", **settings)) > 0
