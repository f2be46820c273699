"""Ten new terms go into each published file, and come back."""

import json
import shutil
import subprocess
from collections import Counter

import pytest

from ontokom_kg import InputError
from ontokom_kg.graph.names import OBO, OIO, RDF, RDFS, SKOS, XL, XSD, local_name
from tests.java import triples_by_jena
from tests.owlapi import check
from tests.support import ledger

LABELS = [f"test concept {letter}" for letter in "ABCDEFGHIJ"]
DEFINITION = 'It says "<a & b>" ! {c}.'
# For each file: a parent, and the properties of one new term's triples.
THESAURI = {
    "uat-2024.rdf": ("Exoplanets", [RDF.type, SKOS.prefLabel, SKOS.definition, SKOS.broader, SKOS.narrower]),
    "unesco.ttl": ("Botany", [RDF.type, SKOS.prefLabel, SKOS.scopeNote, SKOS.broader, SKOS.narrower, SKOS.inScheme]),
    "euroscivoc-xl.ttl": (
        "botany",
        [RDF.type, XL.prefLabel, RDF.type, XL.literalForm, SKOS.definition, SKOS.broader, SKOS.inScheme],
    ),
}
ONTOLOGIES = {
    "pato.obo": ("color", [RDFS.label, OBO.IAO_0000115, OIO.id, OIO.hasOBONamespace]),
    "cl-edit.owl": ("myotube", [RDFS.label, OBO.IAO_0000115]),
    "iot-ap-it.owl": ("Sensor", [RDFS.label, RDFS.comment]),
}


def round_trip(project, original, parent, tmp_path):
    """Returns the patched copy, and the rows of `apply`."""
    master = tmp_path / original.name
    shutil.copyfile(original, master)
    project.load(master)
    count = len(project.scan())
    quoted = DEFINITION.replace('"', '""')
    rows = [f'{label},"{quoted}",{parent if number else ""}' for number, label in enumerate(LABELS)]
    (tmp_path / "terms.csv").write_text("\n".join(["term,definition,parent", *rows]))
    project.load(tmp_path / "terms.csv")
    project.review_accept(LABELS[0], LABELS[1])
    try:
        applied = project.apply(master)
    except InputError as refusal:
        assert master.read_bytes() == original.read_bytes()
        with (project.folder / "ontokom.toml").open("a") as settings:
            settings.write(str(refusal).splitlines()[-1])
        applied = project.apply(master)

    diff = subprocess.run(["diff", original, master], capture_output=True, encoding="utf-8").stdout
    marks = Counter(line[0] for line in diff.splitlines())
    assert marks["<"] == 0 and 0 < marks[">"] <= 20 * len(LABELS)

    project.load(master)
    after = {row["concept"]: row["state"] for row in project.scan()}
    assert len(after) - count == len(applied) == len(LABELS)
    assert {after[row["concept"]] for row in applied} == {"linked"}
    assert not project.review_list().rows
    return master, list(applied)


@pytest.mark.parametrize("name", THESAURI)
def test_jena_reads_the_new_concepts_and_nothing_else(name, shared, project, tmp_path, java):
    parent, properties = THESAURI[name]
    master, rows = round_trip(project, shared / "vocabularies" / name, parent, tmp_path)
    before, after = triples_by_jena(shared / "vocabularies" / name), triples_by_jena(master)
    assert len(after) - len(before) == len(properties) * len(LABELS)
    before, after = ({line for line in lines if "_:B" not in line} for lines in (before, after))
    assert before <= after
    assert Counter(line.split()[1][1:-1] for line in after - before) == Counter(properties * len(LABELS))
    for row in rows:
        assert f"<{row['concept']}> <{SKOS.broader}> <{row['target']}> ." in after
    assert sum(line.endswith(json.dumps(DEFINITION) + "@en .") for line in after) == len(LABELS)


@pytest.mark.parametrize("name", ONTOLOGIES)
def test_the_owl_api_reads_the_new_axioms_and_nothing_else(name, shared, project, tmp_path, java):
    parent, properties = ONTOLOGIES[name]
    master, rows = round_trip(project, shared / "vocabularies" / name, parent, tmp_path)
    before, after = check.load(shared / "vocabularies" / name, master)
    assert before.axioms <= after.axioms and before.others <= after.others
    assert after.axioms - before.axioms == {f"SubClassOf(<{row['concept']}> <{row['target']}>)" for row in rows}
    openings = {axiom.partition(' "')[0] for axiom in after.others - before.others}
    short = [f"rdfs:{local_name(name)}" if name.startswith(RDFS.iri) else f"<{name}>" for name in properties]
    assert openings == {f"Declaration(Class(<{row['concept']}>))" for row in rows} | {
        f"AnnotationAssertion({name} <{row['concept']}>" for row in rows for name in short
    }
    assert sum(json.dumps(DEFINITION) in axiom for axiom in after.others) == len(LABELS)


def changed_lines(project, original, tmp_path, move, merge):
    """Applies the two, and returns the lines that went and those that came."""
    shutil.copyfile(original, master := tmp_path / original.name)
    project.load(master)
    project.review_move(*move)
    project.review_merge(*merge)
    project.apply(master)
    diff = subprocess.run(["diff", original, master], capture_output=True, encoding="utf-8").stdout.splitlines()
    project.load(master)
    assert [s.status for s in ledger(project)] == ["adopted", "adopted"]
    return [sorted(line[1:].strip() for line in diff if line.startswith(mark)) for mark in "<>"]


def test_a_move_and_a_merge_change_only_their_own_lines_of_pato(shared, project, tmp_path):
    original = shared / "vocabularies" / "pato.obo"
    went, came = changed_lines(project, original, tmp_path, ("lanceolate", "2-D shape"), ("elongated", "oblong"))
    assert went == [
        "is_a: PATO:0000052 ! shape",
        "is_a: PATO:0001419 ! sharp",
        "name: elongated",
        "relationship: is_opposite_of PATO:0001154 ! elongated",
        "relationship: is_opposite_of PATO:0002364 ! shortened",
    ]
    assert came == [
        "is_a: PATO:0002006 ! 2-D shape",
        "is_obsolete: true",
        "name: obsolete elongated",
        "relationship: is_opposite_of PATO:0000946 ! oblong",
        "relationship: is_opposite_of PATO:0002364 ! shortened",
        "replaced_by: PATO:0000946",
        'synonym: "elongated" EXACT []',
    ]


def test_a_move_and_a_merge_change_only_their_own_lines_of_uat(shared, project, tmp_path):
    def link(name, number):
        return f'<{name} rdf:resource="http://astrothesaurus.org/uat/{number}"/>'

    def text(name, words):
        return f'<{name} xml:lang="en">{words}</{name}>'

    original = shared / "vocabularies" / "uat-2024.rdf"
    move, merge = ("Uranus", "Solar system planets"), ("Ocean planets", "Super Earths")
    went, came = changed_lines(project, original, tmp_path, move, merge)
    assert went == [
        link("skos:broader", 1191),
        link("skos:broader", 498),
        link("skos:narrower", 1151),
        link("skos:narrower", 1751),
        text("skos:prefLabel", "Ocean planets"),
    ]
    assert came == [
        link("dcterms:isReplacedBy", 1655),
        f'<owl:deprecated rdf:datatype="{XSD.boolean}">true</owl:deprecated>',
        text("rdfs:label", "Ocean planets"),
        text("skos:altLabel", "Ocean planets"),
        text("skos:altLabel", "Water worlds"),
        link("skos:broader", 1260),
        link("skos:narrower", 1751),
    ]
