"""OBO as real releases write it. The OWL API, which Protégé is built on, is the reference."""

import random
from pathlib import Path

import pyoxigraph as ox
import pytest

from ontokom_kg import InputError, Project
from ontokom_kg.graph.files import rdf
from ontokom_kg.graph.names import OBO, OIO, OWL, RDFS
from tests.owlapi import check

CASES = Path(__file__).parents[2] / "cases/formats"
START = "format-version: 1.2\nontology: ex\n\n[Term]\nid: EX:1\n"
LOGIC = r"""format-version: 1.2
ontology: ex
idspace: LOCAL http://example.org/local/
owl-axioms: Prefix(owl:=<http://www.w3.org/2002/07/owl#>)\n\nOntology(\nSubClassOf(<urn:a> <urn:b>)\n)

[Term]
id: EX:1
is_a: LOCAL:1 {source="PMID:1"} ! a comment
is_a: EX:2 {gci_relation="part_of", gci_filler="EX:3"}
relationship: part_of EX:2
relationship: near EX:2 {cardinality="2"}
relationship: near EX:3 {minCardinality="1", maxCardinality="3"}
relationship: near EX:4 {cardinality="0"}
relationship: near EX:5 {all_only="true"}
relationship: seen_in EX:5
disjoint_from: EX:4
equivalent_to: EX:5

[Term]
id: EX:2
intersection_of: EX:3
intersection_of: part_of EX:4

[Term]
id: EX:3
union_of: EX:4
union_of: EX:5

[Term]
id: EX:4

[Term]
id: EX:5

[Typedef]
id: part_of
xref: OBO_REL:part_of
xref: BFO:0000050
is_transitive: true
is_symmetric: false
domain: EX:4

[Typedef]
id: near
is_a: part_of
inverse_of: part_of
transitive_over: part_of
holds_over_chain: part_of part_of

[Typedef]
id: seen_in
is_metadata_tag: true
"""


def read(folder, text):
    (path := folder / "a.obo").write_text(text, "utf-8")
    return rdf.read(path)


def said(document):
    return {(quad.predicate.value, quad.object.value) for quad in document.quads}


def assert_the_owl_api_agrees(source, folder):
    ox.serialize(rdf.read(source).quads, ours := folder / "ours.nt")
    reference, found = check.load(source, ours)
    assert (found.axioms, found.unparsed) == (reference.axioms, set())
    assert found.notes == reference.notes


def test_the_owl_api_finds_the_same_axioms(tmp_path):
    (source := tmp_path / "logic.obo").write_text(LOGIC)
    assert_the_owl_api_agrees(source, tmp_path)


def test_the_owl_api_finds_the_same_axioms_in_pato(shared, tmp_path):
    assert_the_owl_api_agrees(shared / "vocabularies/pato.obo", tmp_path)


def test_a_relation_has_its_published_iri(tmp_path):
    assert (OWL.onProperty, OBO.BFO_0000050) in said(rdf.read(CASES / "obo-part-of.obo"))


LOOSE = {
    'def: "A tool." [PMID: 123, ISBN:1\\,2 "a book"]': [
        (OBO.IAO_0000115, "A tool."),
        (OIO.hasDbXref, "PMID: 123"),
        (OIO.hasDbXref, "ISBN:1,2"),
    ],
    'def: "A 5" nail, "long"." []': [(OBO.IAO_0000115, 'A 5" nail, "long".')],
    'def: "Stop ! {a=b} [sic]" [] ! comment': [(OBO.IAO_0000115, "Stop ! {a=b} [sic]")],
    'def: "No references."': [(OBO.IAO_0000115, "No references.")],
    "def: No quotes.": [(OBO.IAO_0000115, "No quotes.")],
    'synonym: "cutter" []': [(OIO.hasRelatedSynonym, "cutter")],
    'synonym: "[Fe]{2}" EXACT IUPAC [A:1]': [(OIO.hasExactSynonym, "[Fe]{2}"), (OIO.hasDbXref, "A:1")],
    'exact_synonym: "cutter" []': [(OIO.hasExactSynonym, "cutter")],
    'xref_analog: TOOL CATALOGUE:12 "number"': [(OIO.hasDbXref, "TOOL CATALOGUE:12"), (RDFS.label, "number")],
    "xref: https://example.org/#!/a": [(OIO.hasDbXref, "https://example.org/#!/a")],
    "name: 2-{[amino]methyl}phenol {x}": [(RDFS.label, "2-{[amino]methyl}phenol {x}")],
    'name: 5" nail ! comment': [(RDFS.label, '5" nail')],
    "creation_date: last spring": [(OIO.creation_date, "last spring")],
    'property_value: EX:mass "1.10" xsd:decimal': [(OBO.EX_mass, "1.10")],
    'property_value: seeAlso "no datatype"': [(OBO.iri + "ex#seeAlso", "no datatype")],
    "home_made: anything": [(OIO.home_made, "anything")],
    "  is_a:EX:2!tool": [(RDFS.subClassOf, OBO.EX_2)],
    "is_obsolete: True": [(OWL.deprecated, "true")],
}


@pytest.mark.parametrize("clause", LOOSE)
def test_a_loose_clause_is_read(tmp_path, clause):
    document = read(tmp_path, START + clause)
    assert (set(LOOSE[clause]) - said(document), document.notes) == (set(), [])


@pytest.mark.parametrize("clause", ["the rest of a wrapped line", "property_value: alone", "[Annotation]\nid: A:1"])
def test_what_cannot_be_read_is_skipped_and_named(tmp_path, clause):
    document = read(tmp_path, f"{START}{clause}\n\n[Term]\nid: EX:2\nis_a: EX:1")
    assert (RDFS.subClassOf, OBO.EX_1) in said(document)
    assert document.notes[0].endswith("line 6.")


@pytest.mark.parametrize(
    "clause",
    ["is_a:", "is_a EX:2", "is_a: EX: 2", "is_a: EX:2 EX:3", "relationship: EX:2", "intersection_of: a b c",
     "is_obsolete: perhaps", "id: EX:2", "[Term]\nname: nameless"],
)  # fmt: skip
def test_a_broken_clause_of_the_hierarchy_is_refused_with_its_line(tmp_path, clause):
    with pytest.raises(InputError, match="not valid OBO: line 6: "):
        read(tmp_path, START + clause)


def test_an_import_is_named_and_not_followed(tmp_path):
    assert "http://example.org/units.obo" in Project(tmp_path).scan(CASES / "obo-import.obo").notes[0]


def test_no_text_in_an_annotation_costs_the_file_or_its_hierarchy(tmp_path):
    chance = random.Random(0)
    for _ in range(500):
        tag = chance.choice(["name", "def", "synonym", "xref", "property_value", "subset", "comment", "replaced_by"])
        value = "".join(chance.choices([*'"\\[]{}!=,: %#<é', "a", "EXACT", "http://"], k=chance.randrange(12)))
        assert (RDFS.subClassOf, OBO.EX_2) in said(read(tmp_path, f"{START}{tag}: {value}\nis_a: EX:2")), value
