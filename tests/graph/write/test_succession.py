import pyoxigraph as ox
import pytest

from ontokom_kg import CheckError
from ontokom_kg.graph.edits import to_oxigraph
from ontokom_kg.graph.names import OWL, RDF, RDFS, SKOS, STATUSES, VOCABULARY_GRAPH
from ontokom_kg.graph.statements import Some, annotations, folded
from ontokom_kg.store.terms import Literal, plain
from tests.suggestions.kinds.story import ANIMALS, BODY, parents
from tests.support import EX, concepts, edit, stored, turtle

STATUS = STATUSES[0]


@pytest.fixture
def merged(project, tmp_path):
    """The master's triples once the whale is merged, in the animals with some more Turtle."""

    def triples(more):
        project.load(master := turtle(tmp_path, ANIMALS + more))
        project.review_merge("whale", "cetacean")
        project.apply(master)
        project.load(master)
        return stored(project).user

    return triples


def values(triples, concept, name):
    return {str(o) for s, p, o in triples if (s, p) == (EX + concept, name)}


def test_the_old_parent_of_a_deprecated_concept_is_no_mark(merged):
    retired = ":leviathan owl:deprecated true . :kraken owl:deprecated true . :siren owl:deprecated true ."
    links = ":kraken skos:broader :leviathan . :siren skos:broader :leviathan ."
    assert parents(merged(concepts("leviathan", "kraken", "siren") + retired + links), "whale") == set()


@pytest.mark.parametrize(("kind", "is_a_mark"), [("Monster", False), ("RetiredConcept", True)])
def test_a_type_is_a_mark_only_if_it_says_so(merged, kind, is_a_mark):
    triples = merged(concepts("kraken") + f":kraken a :{kind} ; owl:deprecated true .")
    assert (EX + kind in values(triples, "whale", RDF.type)) == is_a_mark


def test_nothing_says_that_a_merged_concept_is_in_use(merged):
    triples = merged(
        concepts("kraken")
        + f':kraken owl:deprecated true ; <{STATUS}> "deprecated" . :whale owl:deprecated false ; <{STATUS}> "stable" .'
    )
    assert (values(triples, "whale", OWL.deprecated), values(triples, "whale", STATUS)) == ({"true"}, {"deprecated"})


def test_a_child_in_another_vocabulary_is_handed_over(merged):
    triples = merged(":whale skos:narrower <http://other.example/narwhal> .")
    assert values(triples, "whale", SKOS.narrower) == set()
    assert values(triples, "cetacean", SKOS.narrower) == {"http://other.example/narwhal"}


def annotated(triples):
    return {(one.statement, one.remarks) for one in annotations(folded(list(triples)))}


def reified(subject, says):
    return f"[] rdf:subject {subject} ; rdf:predicate skos:broader ; rdf:object :whale ; {says} ."


@pytest.mark.parametrize("heirs_own", ["", ":orca skos:broader :cetacean ."])
def test_a_link_that_is_handed_over_keeps_its_annotations(merged, heirs_own):
    triples = merged(reified(":orca", 'a rdf:Statement ; rdfs:comment "checked"') + heirs_own)
    link = EX + "orca", SKOS.broader, EX + "cetacean"
    assert annotated(triples) == {(link, ((RDFS.comment, Literal("checked")),))}


def test_a_nested_annotation_stops_the_merge(merged):
    with pytest.raises(CheckError, match='"orca" has a nested annotation'):
        merged(reified(":orca", 'a rdf:Statement ; rdfs:seeAlso [ rdfs:label "a book" ]'))


def test_a_graph_and_an_update_keep_the_annotations_too(any_project, tmp_path):
    axiom = "owl:annotatedSource :finger ; owl:annotatedProperty rdfs:subClassOf ; owl:annotatedTarget"
    some = "[ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :hand ]"
    edit(any_project, BODY + f'[] a owl:Axiom ; {axiom} {some} ; rdfs:comment "checked" .')
    any_project.review_merge("hand", "paw")
    link = EX + "finger", RDFS.subClassOf, Some(EX + "partOf", EX + "paw")
    wanted = {(link, ((RDFS.comment, Literal("checked")),))}

    any_project.export(update := tmp_path / "changes.ru", changes=True)
    copy = ox.Store()
    graph = VOCABULARY_GRAPH if "GRAPH" in update.read_text() else "default"
    copy.extend(to_oxigraph((*triple, graph) for triple in stored(any_project).user))
    for _ in range(2):
        copy.update(update.read_text())
    found = annotations(folded([tuple(map(plain, quad.triple)) for quad in copy]))
    assert [(one.statement, one.remarks) for one in found] == list(wanted)

    any_project.apply()
    assert annotated(stored(any_project).user) == wanted
    any_project.undo("last")
    assert [statement[2].target for statement, _ in annotated(stored(any_project).user)] == [EX + "hand"]
