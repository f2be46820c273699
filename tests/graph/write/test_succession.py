import pytest

from ontokom_kg.graph.names import OWL, RDF, SKOS, STATUSES
from tests.suggestions.kinds.story import ANIMALS, parents
from tests.support import EX, concepts, stored, turtle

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
