"""Each shape rejects a bad example, in `validate` and in plain pySHACL."""

import pyshacl
import pytest
import rdflib

from ontokom_kg import InputError, MissingError, Project
from ontokom_kg.graph import records
from ontokom_kg.graph.names import OK, SH, bundled
from ontokom_kg.graph.reasons import Reason
from ontokom_kg.suggestions import ledger
from ontokom_kg.suggestions.kinds import KINDS
from ontokom_kg.suggestions.record import Status
from ontokom_kg.types import Doubt
from tests.support import EX, classes, concepts, edit, link, turtle

GOOD = (
    concepts("top", "a", "b")
    + """:a skos:broader :top . :b skos:broader :a . :a skos:altLabel "a"@de .
:run a ok:Run, prov:Activity ; ok:kind "enrich" ; ok:formatVersion 2 ;
  prov:endedAtTime "2027-01-01T00:00:00Z"^^xsd:dateTime .
:s a ok:Suggestion ; ok:suggests ok:Parent ; ok:child :b ; ok:parent :a ; ok:relation skos:broader ; ok:confidence 0.9 ;
  prov:wasGeneratedBy :run ;
   ok:status ok:Accepted ; ok:decidedIn :run ; ok:decidedAt "2027-01-01T00:00:00Z"^^xsd:dateTime .
"""
)
UNDER_BOTH = classes("P", "Q", "R") + ":R rdfs:subClassOf :P ; owl:equivalentClass [ owl:intersectionOf ( :Q ) ] ."
BAD = [
    ("MissingLabel", GOOD + ":c a skos:Concept ."),
    ("SeveralLabels", GOOD + ':a skos:prefLabel "other"@en .'),
    ("DuplicateLabel", GOOD + ':c a skos:Concept ; skos:prefLabel "a"@en .'),
    ("SeveralLabels", GOOD + ':a skosxl:prefLabel [ skosxl:literalForm "other"@en ] .'),
    ("LabelInTwoRoles", GOOD + ':a skos:altLabel "a"@en .'),
    ("LabelInTwoRoles", GOOD + ':a skosxl:hiddenLabel [ skosxl:literalForm "a"@en ] .'),
    ("LabelInTwoRoles", GOOD + ':a skos:hiddenLabel "z"@en ; skosxl:altLabel [ skosxl:literalForm "z"@en ] .'),
    ("Cycle", GOOD + ":top skos:broaderTransitive :b ."),
    ("RelatedToAncestor", GOOD + ":top skos:broadMatch :far . :far skos:relatedMatch :b ."),
    ("RelatedToAncestor", GOOD + ":far skos:narrowerTransitive :top ; skos:related :b ."),
    ("UndescribedParent", GOOD + ":top skos:broader :typo ."),
    ("LiteralParent", GOOD + ':b skos:broader "a" .'),
    ("Cycle", GOOD + ":b skos:narrower :top ."),
    ("Cycle", GOOD + ":top skos:broader :top ."),
    ("RelatedToAncestor", GOOD + ":top skos:related :b ."),
    ("Disjoint", GOOD + UNDER_BOTH + ":P owl:disjointWith :Q ."),
    ("Disjoint", GOOD + UNDER_BOTH + "[] a owl:AllDisjointClasses ; owl:members ( :Z :Q :P ) ."),
    ("DeprecatedParent", GOOD + ":a owl:deprecated true ."),
    ("RedundantLink", GOOD + ":b skos:broader :top ."),
    ("LinkGone", GOOD.replace(":b skos:broader :a .", "")),
    ("Suggestion Class", GOOD.replace(":s a ok:Suggestion ;", ":s")),
    ("child MaxCount", GOOD + ":s ok:child :top ."),
    ("child Disjoint", GOOD.replace("ok:parent :a", "ok:parent :b")),
    ("parent MinCount", GOOD.replace("ok:parent :a ;", "")),
    ("relation In", GOOD.replace("ok:relation skos:broader", "ok:relation skos:related")),
    ("suggests MinCount", GOOD.replace("ok:suggests ok:Parent ;", "")),
    ("heldBecause NodeKind", GOOD + ':s ok:heldBecause "a sentence" .'),
    ("status In", GOOD.replace("ok:Accepted", "ok:Maybe")),
    ("confidence MaxInclusive", GOOD.replace("0.9", "1.5")),
    ("confidence Datatype", GOOD.replace("0.9", '"0.5"^^xsd:double')),
    ("cnnScore Datatype", GOOD + ':s ok:cnnScore "high" .'),
    ("wasGeneratedBy Class", GOOD.replace("wasGeneratedBy :run", "wasGeneratedBy :nothing")),
    ("decidedIn MinCount", GOOD.replace("ok:decidedIn :run ;", "")),
    ("decidedAt Datatype", GOOD + ':s ok:decidedAt "today" .'),
    ("Run Class", GOOD.replace(", prov:Activity", "")),
    ("kind MinCount", GOOD.replace('ok:kind "enrich" ;', "")),
    ("formatVersion MinCount", GOOD.replace("ok:formatVersion 2 ;", "")),
    ("endedAtTime Datatype", GOOD + ':run prov:endedAtTime "today" .'),
    ("wasAssociatedWith Class", GOOD + ":run prov:wasAssociatedWith :a ."),
]


def plain_pyshacl(path):
    shapes = rdflib.Graph()
    for file in bundled("shapes").glob("*.ttl"):
        shapes.parse(file)
    conforms, report, _ = pyshacl.validate(str(path), shacl_graph=shapes)
    return conforms, len(list(report.objects(None, rdflib.URIRef(SH.result))))


def test_the_good_example_conforms(tmp_path):
    path = turtle(tmp_path, GOOD)
    table = Project(tmp_path).validate(path)
    assert (table.rows, table.summary["records checked"], plain_pyshacl(path)) == ([], 1, (True, 0))


@pytest.mark.parametrize(("shape", "text"), BAD, ids=[shape for shape, _ in BAD])
def test_each_shape_rejects_a_bad_example(tmp_path, shape, text):
    path = turtle(tmp_path, text)
    table = Project(tmp_path).validate(path)
    assert shape in [row["shape"] for row in table]
    assert table.passed == all(row["severity"] == "warning" for row in table)
    assert plain_pyshacl(path) == (False, len(table))


def test_an_export_of_the_example_conforms_in_plain_pyshacl(example, tmp_path):
    example.enrich()
    example.export(tmp_path / "all.ttl")
    assert plain_pyshacl(tmp_path / "all.ttl") == (True, 0)


def test_every_term_that_we_write_is_defined_with_a_label_and_a_comment():
    ontology = rdflib.Graph().parse(bundled("ontologies/ontokom.ttl"))
    tables = ledger.SUGGESTION, ledger.HELD, ledger.RUN, ledger.TERM, ledger.PROPOSAL
    used = {field.property for table in tables for field in table.values() if field.property.startswith(OK.iri)}
    used |= {OK.iri + name for name in (*Reason, *Doubt, *(name.title() for name in (*Status, *KINDS)))}
    described = set(ontology.subjects(rdflib.RDFS.label)) & set(ontology.subjects(rdflib.RDFS.comment))
    assert used <= set(map(str, described))
    assert str(ontology.value(rdflib.URIRef("urn:ontokom:ns"), rdflib.OWL.versionInfo)) == str(records.FORMAT)


def test_a_violation_that_needs_our_link_is_ours(project, tmp_path):
    project.load(turtle(tmp_path, concepts("top", "a", "x") + ":a skos:broader :top ; skos:related :top ."))
    link(project, ("x", "a"))
    edit(project, ":x skos:related :top")
    table = project.validate()
    assert [(row["origin"], row["label"]) for row in table] == [("ours", "x"), ("before", "a")]
    assert table.rows[0][-1] == '"x" is related to "top" and also lies under it'
    assert not table.passed


def test_the_users_shapes_run_too(tmp_path):
    data = turtle(tmp_path, concepts("a"))
    rule = f"PREFIX sh: <{SH.iri}> :Defined sh:targetClass skos:Concept ;"
    rule += " sh:property [ sh:path skos:definition ; sh:minCount 1 ] ."
    [row] = Project(tmp_path).validate(data, shapes=turtle(tmp_path, rule, "shapes.ttl"))
    assert (row["label"], row["shape"]) == ("a", "definition MinCount")
    with pytest.raises(InputError, match="no SHACL shape"):
        Project(tmp_path).validate(data, shapes=data)
    typo = (
        f'PREFIX sh: <{SH.iri}> :S sh:targetClass skos:Concept ; sh:sparql [ sh:select "SELECT $this {{ $this }}" ] .'
    )
    with pytest.raises(InputError, match="cannot be run"):
        Project(tmp_path).validate(data, shapes=turtle(tmp_path, typo, "typo.ttl"))


MEAT_FREE = """: a owl:Ontology ; owl:imports <file:///nowhere/at/all.owl> . :eats a owl:ObjectProperty .
:herbivore rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :eats ; owl:allValuesFrom :plant ] .
:wolf rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :meat ] .
:plant owl:disjointWith :meat ."""


@pytest.mark.usefixtures("java")
def test_hermit_names_unsatisfiable_classes_and_our_links_under_them(project, tmp_path):
    project.load(turtle(tmp_path, classes("herbivore", "wolf", "cub", "plant", "meat") + MEAT_FREE))
    link(project, ("wolf", "herbivore"), ("cub", "wolf"))
    assert project.validate().passed
    found = {row["concept"]: row for row in project.validate(reason=True)}
    assert {(iri, row["origin"]) for iri, row in found.items()} == {(EX + "wolf", "ours"), (EX + "cub", "ours")}
    assert '"cub" under "wolf", "wolf" under "herbivore"' in found[EX + "cub"]["message"]


def test_without_java_reasoning_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingError, match="Java"):
        Project(tmp_path).validate(turtle(tmp_path, classes("a")), reason=True)
