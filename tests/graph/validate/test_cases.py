"""Files that `validate` once judged wrongly, on each store and as files."""

from pathlib import Path

import pytest

from ontokom_kg import Project
from ontokom_kg.graph.names import STATUSES
from tests.support import EX, classes, concepts, link, turtle

CASES = Path(__file__).parents[2] / "cases"

FOLDER = CASES / "validation"
TOOLS = ["tool", "drill", "saw", "jig saw"]


def found(table):
    return sorted((row["severity"], row["shape"], row["label"]) for row in table)


@pytest.mark.parametrize(
    ("data", "shapes", "expected"),
    [
        (
            "validation/tools.ttl",
            ["shapes-sparql-target.ttl"],
            [("violation", "definition MinCount", t) for t in TOOLS],
        ),
        ("validation/xl-two-labels.ttl", [], [("violation", "SeveralLabels", "handsaw")]),
        ("validation/deprecated-parent.ttl", [], [("warning", "DeprecatedParent", name) for name in ("saw", "drill")]),
        (
            "validation/dangling-parent.ttl",
            [],
            [
                ("warning", "UndescribedParent", "jig saw"),
                ("warning", "LiteralParent", "band saw"),
                ("warning", "DeprecatedParent", "bow saw"),
            ],
        ),
        ("validation/typed-count.ttl", ["typed-count-shapes.ttl"], []),
        ("hierarchy/broader-transitive.ttl", [], [("violation", "RelatedToAncestor", "saw")]),
    ],
)
def test_each_case_has_its_findings(any_project, data, shapes, expected):
    any_project.load(CASES / data)
    for file in None, CASES / data:
        assert found(any_project.validate(file, shapes=[FOLDER / name for name in shapes])) == sorted(expected)


def test_an_import_of_the_shapes_is_named_until_it_is_given(any_project):
    any_project.load(FOLDER / "tools.ttl")
    [note] = any_project.validate(shapes=FOLDER / "shapes-imports.ttl").notes
    assert "house-rules.ttl" in note
    table = any_project.validate(shapes=[FOLDER / "shapes-imports.ttl", FOLDER / "house-rules.ttl"])
    assert (table.notes, len(table)) == ([], len(TOOLS))


def test_a_shape_with_a_sparql_target_holds_a_link_back(project, tmp_path):
    rule = f"""PREFIX sh: <http://www.w3.org/ns/shacl#> :Leaf a sh:NodeShape ;
        sh:target [ a sh:SPARQLTarget ; sh:select "SELECT ?this {{ ?this ?p <{EX}a> }}" ] ;
        sh:property [ sh:path skos:broader ; sh:maxCount 0 ] ."""
    project.load(turtle(tmp_path, concepts("a", "b", "x", "y")))
    strict = Project(project.folder, shapes=[str(turtle(tmp_path, rule, "shapes.ttl"))])
    assert [s.concept for s in link(strict, ("x", "a"), ("y", "b")).blocked] == [EX + "x"]


@pytest.mark.parametrize(
    ("text", "shapes"),
    [
        (":a :kindOf :b . :kindOf rdfs:subPropertyOf skos:broader .", {"Cycle"}),
        (":b :kindOf 'a' . :kindOf rdfs:subPropertyOf skos:broader .", {"LiteralParent"}),
        (f':a <{STATUSES[0]}> "deprecated" .', {"DeprecatedParent"}),
        (":a :state :gone .", {"DeprecatedParent"}),
        (":a :state :fine .", set()),
        (':old a skos:Concept ; skos:prefLabel "a"@en ; :state :gone .', set()),
        (":a skos:broader :far . :far dcterms:title 'far' .", set()),
        (
            classes("P", "Q", "R") + ":P owl:unionOf ( :R ) ; owl:disjointWith :Q . :R rdfs:subClassOf :Q .",
            {"Disjoint"},
        ),
    ],
)
def test_the_shapes_see_what_scan_sees(tmp_path, text, shapes):
    path = turtle(tmp_path, concepts("a", "b") + ":b skos:broader :a ." + text)
    assert {row["shape"] for row in Project(tmp_path, retired_by=[f"{EX}state {EX}gone"]).validate(path)} == shapes
