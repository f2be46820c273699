from pathlib import Path

import pytest

from ontokom_kg.config import Config
from ontokom_kg.graph.files.patch import MasterFile
from ontokom_kg.graph.names import OBO, OIO, OWL, PREFIXES, RDF, RDFS, SKOS, XL
from ontokom_kg.graph.write.house_style import HouseStyle
from ontokom_kg.store.terms import Literal

E = "http://e.org/"
NEW, A = E + "new", E + "a"


def style(turtle, language="en"):
    head = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in (PREFIXES | {"": E}).items())
    return HouseStyle(MasterFile(Path("a.ttl"), (head + turtle).encode()).triples, Config(), language)


def said(triples, subject=NEW):
    return {(predicate, value) for s, predicate, value in triples if s == subject}


def test_an_obo_class_gets_obos_properties_and_its_parents_namespace():
    own = style('obo:P_1 a owl:Class ; rdfs:label "a" ; rdfs:comment "c" ; oboInOwl:hasOBONamespace "quality" .')
    texts = {SKOS.prefLabel: "l", SKOS.definition: "d", SKOS.altLabel: "s", SKOS.example: "e", SKOS.scopeNote: "n"}
    description = [(RDF.type, OWL.Class), *((name, Literal(text, "en")) for name, text in texts.items())]
    assert said(own.concept(NEW, description, [OBO.P_1])) == {
        (RDF.type, OWL.Class),
        (RDFS.label, Literal("l")),
        (OBO.IAO_0000115, Literal("d")),
        (OIO.hasExactSynonym, Literal("s")),
        (OBO.IAO_0000112, Literal("e")),
        (RDFS.comment, Literal("n")),
        (OIO.hasOBONamespace, Literal("quality")),
    }


def test_tags_datatypes_and_schemes_are_the_masters():
    own = style(
        ':a a skos:Concept ; skos:prefLabel "a"@en-GB, "a"@de ; skos:scopeNote "n" ; skos:notation "1"^^:code ;'
        "skos:inScheme :s ."
    )
    description = [(SKOS.prefLabel, Literal("l", tag)) for tag in ("en", "de", "fr")]
    description += [(SKOS.definition, Literal("d", "en")), (SKOS.notation, Literal("2"))]
    assert said(own.concept(NEW, description, [E + "also-new", A])) == {
        (RDF.type, SKOS.Concept),
        *((SKOS.prefLabel, Literal("l", tag)) for tag in ("en-gb", "de", "fr")),
        (SKOS.scopeNote, Literal("d")),
        (SKOS.notation, Literal("2", None, E + "code")),
        (SKOS.inScheme, E + "s"),
    }


def test_skos_xl_gets_label_resources_and_none_twice():
    own = style(':a a skos:Concept ; skosxl:prefLabel :l ; skosxl:altLabel :l . :l skosxl:literalForm "a"@en .')
    triples = own.text(NEW, SKOS.altLabel, Literal("b"))
    [(predicate, label)] = said(triples)
    assert predicate == XL.altLabel
    assert said(triples, label) == {(RDF.type, XL.Label), (XL.literalForm, Literal("b", "en"))}
    assert own.text(A, SKOS.altLabel, Literal("a")) == []


@pytest.mark.parametrize(
    ("turtle", "predicate", "wanted"),
    [
        (":b skos:broader :a .", SKOS.broader, [(NEW, SKOS.broader, A)]),
        (":a skos:narrower :b .", SKOS.broader, [(A, SKOS.narrower, NEW)]),
        (":a skos:narrower :b . :b skos:broader :a .", SKOS.broader, [(NEW, SKOS.broader, A), (A, SKOS.narrower, NEW)]),
        (":a skos:hasTopConcept :b .", SKOS.topConceptOf, [(A, SKOS.hasTopConcept, NEW)]),
        (":a skos:related :b .", SKOS.related, [(NEW, SKOS.related, A)]),
        (":a skos:related :b . :b skos:related :a .", SKOS.related, [(NEW, SKOS.related, A), (A, SKOS.related, NEW)]),
    ],
)
def test_a_link_goes_the_ways_that_the_masters_go(turtle, predicate, wanted):
    assert style(turtle).link(NEW, predicate, A) == wanted
