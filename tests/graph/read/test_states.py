"""Each trap of published vocabularies, on a small file."""

import pytest

from ontokom_kg import InputError, Project
from ontokom_kg.graph.names import GVP, ISO, STATUSES, XKOS
from tests.support import EX, classes, concepts, edit, link, states, turtle, workspace

TREE = concepts("top", "leaf") + ":leaf skos:broader :top .\n"
CLASS_TREE = classes("top", "leaf") + ":leaf rdfs:subClassOf :top .\n"
X, C = TREE + concepts("x"), CLASS_TREE + classes("x")
CASES = {
    "no parent": (X, "unlinked"),
    "only narrower": (X + ":top skos:narrower :x .", "linked"),
    "an ancestor": (X + ":top skos:narrowerTransitive :x .", "linked"),
    "ISO 25964": (X + f":top <{ISO.narrowerInstantial}> :x .", "linked"),
    "XKOS": (X + f":x <{XKOS.isPartOf}> :top .", "linked"),
    "Getty": (X + f":x <{GVP.broaderPreferredExtended}> :top .", "linked"),
    "a chain of subproperties": (
        X + ":x :a :top . :a rdfs:subPropertyOf :b . :b rdfs:subPropertyOf skos:broader .",
        "linked",
    ),
    "an inverse": (X + ":top :has :x . skos:broader owl:inverseOf :has .", "linked"),
    "over an inverse": (X + ":x :has :leaf . :has rdfs:subPropertyOf [ owl:inverseOf skos:broader ] .", "root"),
    "a superproperty": (X + ":x :near :top . skos:broader rdfs:subPropertyOf :near .", "unlinked"),
    "up and down at once": (X + ":x :p :top . :p rdfs:subPropertyOf skos:broader, skos:narrower .", "unlinked"),
    "a mapping": (X + ":x skos:broadMatch :far . skos:broadMatch rdfs:subPropertyOf skos:broader .", "unlinked"),
    "a retired status": (X + f':x <{STATUSES[0]}> "Archaic"@en .', "deprecated"),
    "a live status": (X + f":x <{STATUSES[1]}> <http://purl.org/adms/status/Completed> .", "unlinked"),
    "its own parent": (X + ":x skos:broader :x .", "unlinked"),
    "a parent elsewhere": (X + ":x skos:broader <http://other.example/y> .", "linked"),
    "top": (X + ":x skos:topConceptOf :scheme .", "top"),
    "top from the scheme": (X + ":scheme skos:hasTopConcept :x .", "top"),
    "top with a parent": (X + ":x skos:topConceptOf :scheme ; skos:broader :top .", "linked"),
    "root": (X + ":leaf skos:broader :x .", "root"),
    "deprecated": (X + ":x owl:deprecated true .", "deprecated"),
    "deprecated by a string": (X + ':x owl:deprecated "true" .', "deprecated"),
    "not deprecated": (X + ":x owl:deprecated false .", "unlinked"),
    "replaced, as its heir says": (X + ":leaf dcterms:replaces :x .", "deprecated"),
    "replaced": (X + ":x dcterms:isReplacedBy :leaf .", "deprecated"),
    "no label": (TREE + ":x a skos:Concept .", "stub"),
    "blank label": (TREE + ':x a skos:Concept ; skos:prefLabel " " .', "stub"),
    "XL label": (TREE + ':x a skos:Concept ; skosxl:prefLabel [ skosxl:literalForm "x"@en ] .', "unlinked"),
    "untyped": (TREE + ':x skos:prefLabel "x"@en ; skos:inScheme :scheme .', "unlinked"),
    "typed by a subclass": (
        TREE + ':x a :Kind ; skos:prefLabel "x"@en . :Kind rdfs:subClassOf skos:Concept .',
        "unlinked",
    ),
    "a class that types concepts": (TREE + classes("x") + ":leaf a :x .", None),
    "a collection": (TREE + ':x a skos:Collection ; skos:prefLabel "x" ; skos:inScheme :scheme .', None),
    "under Thing": (C + ":x rdfs:subClassOf owl:Thing .", "unlinked"),
    "anonymous superclass": (C + ":x rdfs:subClassOf [ a owl:Restriction ; owl:someValuesFrom :top ] .", "unlinked"),
    "genus": (C + ":x owl:equivalentClass [ owl:intersectionOf ( :top [ a owl:Restriction ] ) ] .", "linked"),
    "nested genus": (C + ":x rdfs:subClassOf [ owl:intersectionOf ( [ owl:intersectionOf ( :top ) ] ) ] .", "linked"),
    "union": (C + ":x owl:equivalentClass [ owl:unionOf ( :top :leaf ) ] .", "root"),
    "in a nested union": (C + ":top owl:unionOf ( :leaf [ owl:unionOf ( :x ) ] ) .", "linked"),
    "in a union under a class": (C + "[ owl:unionOf ( :x :leaf ) ] rdfs:subClassOf :top .", "linked"),
    "in a union over a class": (C + ":leaf rdfs:subClassOf [ owl:unionOf ( :x :top ) ] .", "unlinked"),
    "equivalent": (C + ":x owl:equivalentClass :leaf .", "linked"),
    "parked": (C + ":x rdfs:subClassOf oboInOwl:ObsoleteClass .", "deprecated"),
    "data type": (C + ":x a :DataType . :DataType rdfs:subClassOf rdfs:Class .", None),
}


def scan(folder, text, **settings):
    return Project(folder, **settings).scan(turtle(folder, text))


@pytest.mark.parametrize(("text", "state"), CASES.values(), ids=CASES)
def test_states(tmp_path, text, state):
    assert states(scan(tmp_path, text)).get("x") == state


def test_the_terms_of_the_standards_are_no_concepts(tmp_path):
    assert set(states(scan(tmp_path, CLASS_TREE + "owl:Thing a owl:Class . xsd:date a rdfs:Class ."))) == {
        "top",
        "leaf",
    }


def test_labels_come_from_iris_where_most_concepts_have_none(tmp_path):
    table = scan(tmp_path, ":RedWine a owl:Class ; rdfs:subClassOf :Wine . :Wine a owl:Class . :GO_0001 a owl:Class .")
    assert {row["label"]: row["state"] for row in table} == {"Red Wine": "linked", "Wine": "root", "": "stub"}


def test_texts_are_chosen_by_language_and_then_by_property(project, tmp_path):
    text = """:x a skos:Concept ; skos:prefLabel "Farbe"@de, "colour"@en-GB ; skos:altLabel "hue"@en-US, "Ton"@de ;
        rdfs:comment "a remark"@en ; obo:IAO_0000115 "what light looks like" ; skos:definition "Lichteindruck"@de ."""
    project.load(turtle(tmp_path, TREE + text))
    for language, expected in {
        "": ("colour", "what light looks like", ("hue",)),
        "de": ("Farbe", "Lichteindruck", ("Ton",)),
    }.items():
        with workspace(Project(project.folder, language=language)) as it:
            assert it.read().concepts[EX + "x"][1:4] == expected


def test_a_concept_carries_one_label_for_each_other_language(project, tmp_path):
    text = """:x a skos:Concept ; skos:prefLabel "couleur"@fr, "Farbe"@de, "colour"@en-GB ; rdfs:label "hue"@en ."""
    project.load(turtle(tmp_path, TREE + text))
    with workspace(Project(project.folder, language="fr")) as it:
        assert it.read().concepts[EX + "x"].translations == ("colour", "Farbe")


def test_config_names_further_properties(tmp_path):
    text = (
        X
        + concepts("y", "z")
        + ':x :facet :top . :y :status :gone . :z :status :fine . :w a skos:Concept ; :name "w" .'
    )
    settings = {"placed_by": [EX + "facet"], "retired_by": [f"{EX}status {EX}gone"], "label_properties": [EX + "name"]}
    found = states(scan(tmp_path, text, **settings))
    assert [found[name] for name in "xyzw"] == ["linked", "deprecated", "unlinked", "unlinked"]


def test_work_can_be_limited_to_a_scheme_or_a_graph(tmp_path):
    text = X + ":top skos:topConceptOf :one . :x skos:inScheme :two ."
    assert set(states(scan(tmp_path, text, scheme=EX + "one"))) == {"top", "leaf"}
    both = turtle(tmp_path, f":one {{ {TREE} }} :two {{ {concepts('x')} }}", "both.trig")
    assert set(states(Project(tmp_path).scan(both))) == {"top", "leaf", "x"}
    assert set(states(Project(tmp_path).scan(both, graph=EX + "two"))) == {"x"}


def test_classes_and_concepts_never_parent_each_other(project, tmp_path):
    project.load(turtle(tmp_path, TREE + concepts("x") + classes("A", "B") + ":B rdfs:subClassOf :A ."))
    assert {row["parent_label"] for row in project.suggest(scorer="nearest")} == {"top", "leaf"}


def test_a_link_of_ours_makes_no_root(project, tmp_path):
    project.load(turtle(tmp_path, X + concepts("y")))
    link(project, ("y", "x"))
    assert states(project.scan())["x"] == "unlinked"


def test_a_concept_whose_learned_parent_is_retired_is_unlinked_again(project, tmp_path):
    project.load(turtle(tmp_path, X))
    link(project, ("x", "leaf"))
    edit(project, ":leaf owl:deprecated true")
    assert states(project.scan())["x"] == "unlinked"


@pytest.mark.parametrize(
    ("text", "cause"), [(":a :b :c .", "no skos:Concept"), (":c001 a skos:Concept .", "has a label")]
)
def test_a_file_without_concepts_or_labels_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        scan(tmp_path, text)
