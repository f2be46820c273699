import difflib
import random

import pytest
import rdflib
from rdflib.compare import isomorphic

from ontokom_kg import InputError, Project
from ontokom_kg.graph.blanks import stable_names
from ontokom_kg.graph.names import NOTE, OK
from ontokom_kg.suggestions.record import Status
from tests.owlapi import check
from tests.promises import accepted_in, records_in
from tests.support import EX, classes, concepts, edit, link, states, stored, turtle

AXIOMS = """: a owl:Ontology . :has a owl:ObjectProperty . :a rdfs:subClassOf :top ;
rdfs:comment "one\\r\\ntwo <&> \\"é\\"" .
:a rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :has ; owl:minCardinality "2"^^xsd:nonNegativeInteger ] .
:b owl:equivalentClass [ a owl:Class ; owl:unionOf ( :a :top ) ] ."""
ONTOLOGY = classes("top", "a", "b", "x", "y", "z") + AXIOMS


def decided(project):
    link(project, ("x", "a"))
    link(project, ("y", "a"), ("y", "top"), ("z", "a"), status=Status.PENDING)
    project.review_accept("y", "top", reviewer="first reviewer")
    return project


@pytest.mark.parametrize("suffix", ["ttl", "rdf", "jsonld", "nt"])
def test_an_export_holds_exactly_what_was_loaded(any_project, tmp_path, suffix):
    any_project.load(source := turtle(tmp_path, ONTOLOGY))
    any_project.export(out := tmp_path / f"out.{suffix}")
    assert isomorphic(rdflib.Graph().parse(out), rdflib.Graph().parse(source))


@pytest.mark.parametrize("suffix", ["ttl", "rdf", "jsonld", "nt"])
def test_the_same_content_gives_the_same_bytes_and_a_small_change_a_small_diff(tmp_path, suffix):
    texts = []
    for name in ("one", "two"):
        (project := Project(tmp_path / name)).init()
        project.load(turtle(tmp_path, ONTOLOGY))
        project.export(out := tmp_path / f"{name}.{suffix}")
        texts.append(out.read_text("utf-8"))
    assert texts[0] == texts[1]
    edit(project, ":x rdfs:subClassOf [ owl:complementOf :a ]")
    project.export(out)
    changes = difflib.ndiff(texts[0].splitlines(), out.read_text("utf-8").splitlines())
    assert sum(line.startswith("-") for line in changes) <= 1


@pytest.mark.parametrize("seed", range(30))
def test_blank_node_names_do_not_depend_on_their_old_names_or_order(seed):
    rng = random.Random(seed)
    nodes = ["urn:a", "urn:b"]
    triples = []
    for number in range(25):
        triples.append((rng.choice(nodes), rng.choice(["urn:p", "urn:q"]), f"_:n{number}"))
        nodes.append(f"_:n{number}")
    renamed = dict(zip(nodes[2:], rng.sample(nodes[2:], 25), strict=True))
    twin = rng.sample([tuple(renamed.get(term, term) for term in triple) for triple in triples], 25)

    def canonical(graph):
        names = stable_names(graph)
        assert len(set(names.values())) == 25
        return {tuple(names.get(term, term) for term in triple) for triple in graph}

    assert canonical(triples) == canonical(twin)


def test_additions_are_our_triples_alone(any_project, tmp_path):
    any_project.load(turtle(tmp_path, ONTOLOGY))
    decided(any_project).export(out := tmp_path / "ours.ttl", additions=True)
    graph, data = rdflib.Graph().parse(out), stored(any_project)
    assert {str(s) for s in graph.subjects()} <= {s for s, _, _ in data.links | data.provenance}
    assert len(list(graph.subjects(rdflib.RDF.type, rdflib.URIRef(OK.Suggestion)))) == 4
    assert {str(s).removeprefix(EX) for s in graph.subjects(rdflib.RDFS.subClassOf)} == {"x", "y"}


@pytest.mark.parametrize("name", ["backup.nq", "export.ttl"])
def test_an_export_restores_a_project_with_its_decisions(any_project, tmp_path, name):
    any_project.load(turtle(tmp_path, ONTOLOGY))
    decided(any_project).export(backup := tmp_path / name)
    (restored := Project(tmp_path / "restored")).init()
    restored.load(backup)
    assert accepted_in(stored(restored).provenance).keys() == accepted_in(stored(any_project).provenance).keys()
    assert restored.why("y").rows[0][:7] == any_project.why("y").rows[0][:7]
    assert stored(restored).links == stored(any_project).links
    assert list(map(len, map(records_in, (stored(p).provenance for p in (restored, any_project))))) == [4, 4]
    restored.load(backup)
    restored.undo()
    assert states(restored.scan())["y"] == "unlinked"
    with pytest.raises(InputError, match="Load it into a new project"):
        restored.load(backup)
    assert states(restored.scan())["y"] == "unlinked"


def under(child, parent):
    return f"SubClassOf(<{EX}{child}> <{EX}{parent}>)"


def test_protege_sees_the_users_axioms_and_the_accepted_links_with_their_notes(tmp_path):
    thesaurus = (
        concepts("top", "a", "x", "y", "z") + ":top skos:narrower :a ; skos:topConceptOf :s . :s a skos:ConceptScheme ."
    )
    thesaurus += ":claim a rdf:Statement ; rdf:subject :top ; rdf:predicate skos:narrower ; rdf:object :a ."
    files = [turtle(tmp_path, ONTOLOGY, "owl.ttl"), tmp_path / "owl.owl", tmp_path / "skos.owl"]
    for source, out in ((files[0], files[1]), (turtle(tmp_path, thesaurus), files[2])):
        (project := Project(tmp_path / out.stem)).init()
        project.load(source)
        decided(project).export(out, protege=True)
        assert "imports" not in out.read_text("utf-8")
    original, owl, skos = check.load(*files)
    learned = {under("x", "a"), under("y", "top")}
    assert owl.axioms == original.axioms | learned
    assert {axiom for axiom in skos.axioms if axiom.startswith("SubClassOf")} == learned | {under("a", "top")}
    for view in (owl, skos):
        assert (view.unparsed, view.violations, set(view.notes)) == (set(), set(), learned)
        assert set(view.notes[under("x", "a")]) == {NOTE.confidence, NOTE.model, NOTE.run}
        assert "first reviewer" in view.notes[under("y", "top")][NOTE.reviewer]


def test_a_property_that_xml_cannot_name_is_refused(project, tmp_path):
    project.load(turtle(tmp_path, concepts("fig") + ':fig <http://example.org/123> "x" .'))
    with pytest.raises(InputError, match=r"as \.ttl"):
        project.export(tmp_path / "out.rdf")


def test_constructed_triples_go_to_an_rdf_file(project, cli, tmp_path):
    project.load(turtle(tmp_path, concepts("fig")))
    (query := tmp_path / "labels.rq").write_text("CONSTRUCT WHERE { ?s skos:prefLabel ?o }")
    assert cli("-C", project.folder, "query", query, "-o", tmp_path / "out.ttl")[0] == 0
    assert list(rdflib.Graph().parse(tmp_path / "out.ttl").objects()) == [rdflib.Literal("fig", "en")]
    assert cli("-C", project.folder, "query", "--named", "unlinked", "-o", tmp_path / "rows.ttl")[0] == 2
