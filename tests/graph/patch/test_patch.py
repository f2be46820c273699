"""masters/ holds one small ontology in each syntax, written in the awkward ways that people write."""

import codecs
import difflib
import gzip
import random
import re
from pathlib import Path

import pytest
import rdflib

from ontokom_kg import InputError
from ontokom_kg.graph.files import patch
from ontokom_kg.graph.files.patch import MasterFile
from ontokom_kg.graph.names import OBO, OIO, OWL, RDF, RDFS, SKOS, XSD
from ontokom_kg.graph.statements import Annotation, Some, annotations, folded, unfolded
from ontokom_kg.store.terms import Literal
from tests.owlapi import check

MASTERS = Path(__file__).parent / "masters"
SUFFIXES = ["ttl", "nt", "rdf", "owx", "obo", "ofn"]
PIECES = [
    '"',
    "'",
    "\\",
    "\\n",
    "<&>",
    "&amp;",
    "!",
    " ! ",
    '{a="b"}',
    "\n",
    "\t",
    "#",
    ";",
    " .",
    ")",
    "]]>",
    "é",
    "鋸",
]
SYNONYM, PARENT, PART_OF = OIO.hasExactSynonym, RDFS.subClassOf, OBO.BFO_0000050


def term(number):
    return f"{OBO.iri}T_{number}"


def master(suffix):
    return MasterFile(MASTERS / f"tools.{suffix}", (MASTERS / f"tools.{suffix}").read_bytes())


def new_term(number, label="new"):
    iri = term(number)
    return [(iri, RDF.type, OWL.Class), (iri, RDFS.label, Literal(label)), (iri, PARENT, term(1))]


def changed_lines(before, after):
    lines = list(difflib.ndiff(before.decode().splitlines(), after.decode().splitlines()))
    return [line[2:] for line in lines if line[0] == "-"], [line[2:] for line in lines if line[0] == "+"]


def patched_text(name, text, added=(), removed=()):
    return MasterFile(Path(name), text.encode()).patched(added, removed).decode()


def about_terms(file):
    wanted = (RDFS.label, SYNONYM, PARENT, OBO.IAO_0000115, OWL.deprecated, OBO.IAO_0100001)
    return {(s, p, o) for s, p, o in folded(file.triples) if s.startswith(term("")) and p in wanted}


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_random_changes_are_exact_and_keep_the_rest(suffix, seed):
    chance = random.Random(seed)
    line_end, mark = chance.choice([b"\n", b"\r\n"]), chance.choice([b"", codecs.BOM_UTF8])
    last = chance.choice([b"", line_end])
    file = MasterFile(Path(f"tools.{suffix}"), mark + master(suffix).data.rstrip().replace(b"\n", line_end) + last)
    numbers = chance.sample([0, 2, 4, 6, 8, 10], 4)

    def text():
        return Literal("a" + "".join(chance.choices(PIECES, k=4)) + "z")

    for week, number in enumerate(numbers):
        before = about_terms(file)
        old = sorted({subject for subject, _, _ in before})
        added = [
            *new_term(number, text().value),
            (term(number), OBO.IAO_0000115, text()),
            (chance.choice(old), SYNONYM, text()),
            (chance.choice(old), PARENT, chance.choice(old)),
            (chance.choice(old), PARENT, Some(PART_OF, chance.choice(old))),
            (chance.choice(old), OWL.deprecated, Literal("true", None, XSD.boolean)),
            (chance.choice(old), OBO.IAO_0100001, chance.choice(old)),
        ]
        removed = chance.sample(sorted(before - set(added), key=repr), 5 * (week % 2))
        result = MasterFile(file.path, file.patched(unfolded(added), unfolded(removed)))

        assert about_terms(result) == (before - set(removed)) | {s for s in added if s[1] != RDF.type}
        assert result.patched(unfolded(added), unfolded(removed)) == result.data
        assert result.data.startswith(mark) and result.data.count(b"as sold") == file.data.count(b"as sold")
        if not removed:
            lines = iter(result.data.removeprefix(mark).splitlines())
            assert all(line in lines for line in file.data.removeprefix(mark).splitlines())
            assert result.data.endswith(b"\n") == file.data.endswith(b"\n")
        if suffix != "ofn":  # which has no escape for a line break in a text
            assert set(re.findall(rb"\r?\n", result.data)) == {line_end}
        file = result
    if suffix in ("ttl", "nt", "rdf"):
        graph = rdflib.Graph().parse(data=file.data.removeprefix(mark), format="xml" if suffix == "rdf" else suffix)
        texts = {str(value) for value in graph.objects() if isinstance(value, rdflib.Literal)}
        assert {o.value for _, _, o in about_terms(file) if isinstance(o, Literal)} <= texts


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_each_link_and_label_can_go_by_itself(suffix):
    file = master(suffix)
    for statement in about_terms(file):
        result = MasterFile(file.path, file.patched([], unfolded([statement])))
        assert about_terms(result) == about_terms(file) - {statement}
        # An annotation that stayed would assert the link again.
        assert (b"checked" in result.data) == (statement != (term(3), PARENT, term(1)))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_sorted_file_stays_sorted(suffix):
    result = master(suffix).patched([*new_term(6), *new_term(0), *new_term(8), *new_term(4)]).decode()
    opening = {"ttl": "\n:T_", "nt": r"\n<\S+T_", "rdf": "\n  <owl:Class rdf:about=.&obo;T_", "obo": "\nid: T:"}
    opening |= {"owx": '<Declaration>\n    <Class IRI="T_', "ofn": "# Class: obo:T_"}
    assert "".join(dict.fromkeys(re.findall(opening[suffix] + r"(\d)", result))) == "01345678"


@pytest.mark.parametrize(
    ("suffix", "gone", "come"),
    [
        ("ttl", ["  rdfs:subClassOf :T_1 ."], ["  rdfs:subClassOf :T_7 ."]),
        ("obo", ['is_a: T:1 {comment="checked"} ! tool'], ["is_a: T:7 ! blade"]),
        ("rdf", ['    <rdfs:subClassOf rdf:resource="&obo;T_1"/>'], ['    <rdfs:subClassOf rdf:resource="&obo;T_7"/>']),
        ("ofn", ['SubClassOf(Annotation(rdfs:comment "checked") obo:T_3 obo:T_1)'], ["SubClassOf(obo:T_3 obo:T_7)"]),
    ],
)
def test_a_move_changes_its_own_line_and_its_annotation(suffix, gone, come):
    file = master(suffix)
    minus, plus = changed_lines(file.data, file.patched([(term(3), PARENT, term(7))], [(term(3), PARENT, term(1))]))
    assert [line for line in minus if line and not re.search("owl:Axiom|owl:annotated|  <?rdfs:comment", line)] == gone
    assert plus == come


def test_turtle_follows_protege():
    def block(name, *more):
        pairs = [f"{' ' * len(name)}  {pair}" for pair in more]
        return f"###  http://e.org/#{name}\n:{name} " + " ;\n".join(["rdf:type owl:Class", *pairs]) + " .\n"

    head = f"@prefix : <http://e.org/#> .\n@prefix rdf: <{RDF.iri}> .\n@prefix rdfs: <{RDFS.iri}> .\n"
    head += f"@prefix owl: <{OWL.iri}> .\n\n"
    axe, new, saw = (block(name, "rdfs:subClassOf :Tool") for name in ("Axe", "Chisel", "Scroll_saw"))
    added = [("http://e.org/#Chisel", PARENT, "http://e.org/#Tool"), ("http://e.org/#Chisel", RDF.type, OWL.Class)]
    assert patched_text("a.ttl", head + "\n\n".join([axe, saw]), added) == head + "\n\n".join([axe, new, saw])


def test_relative_iris_and_the_spelling_of_a_tag_are_kept():
    text = f'@prefix s: <{SKOS.iri}> .\n<#a> s:prefLabel "a"@en-GB .\n'
    added = [("file:///a.ttl#b", SKOS.prefLabel, Literal("b", "en-gb"))]
    assert patched_text("a.ttl", text, added) == text + '\n<#b> s:prefLabel "b"@en-GB .\n'


def test_a_prefix_that_changes_its_meaning_is_not_used_in_a_new_block():
    text = "@prefix : <http://e.org/> .\n:a :p :b .\n@prefix : <http://f.org/> .\n:a :p :b .\n"
    assert "<http://e.org/c> <http://e.org/p> <http://f.org/b> ." in patched_text(
        "a.ttl", text, [("http://e.org/c", "http://e.org/p", "http://f.org/b")]
    )


@pytest.mark.parametrize("suffix", ["rdf", "owx"])
@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1"])
def test_xml_keeps_its_encoding(suffix, encoding):
    text = master(suffix).data.decode().replace('"1.0"', f'"1.0" encoding="{encoding}"')
    result = MasterFile(Path(f"a.{suffix}"), text.encode(encoding)).patched(new_term(2, "é鋸"))
    assert "scie à main" in result.decode(encoding)
    assert (term(2), RDFS.label, Literal("é鋸")) in MasterFile(Path(f"a.{suffix}"), result).triples


@pytest.mark.parametrize("suffix", ["rdf", "owx"])
def test_xml_on_one_line_is_patched_too(suffix):
    file = MasterFile(Path(f"a.{suffix}"), re.sub(rb"\n\s*", b" ", master(suffix).data))
    result = MasterFile(file.path, file.patched(new_term(2), [(term(5), PARENT, term(3))]))
    assert about_terms(result) ^ about_terms(file) == {*new_term(2)[1:], (term(5), PARENT, term(3))}


def test_a_packed_file_stays_packed():
    packed = MasterFile(Path("tools.obo.gz"), gzip.compress(master("obo").data))
    assert gzip.decompress(packed.patched(new_term(2))) == master("obo").patched(new_term(2))


@pytest.mark.parametrize(
    ("suffix", "triple", "cause"),
    [
        ("obo", (term(1), SYNONYM, Literal("Werkzeug", "de")), "language"),
        ("obo", (term(1), RDFS.label, Literal("second")), "only one `name`"),
        ("rdf", (term(1), SYNONYM, Literal("bell \a")), "control character"),
        ("ttl", (term(1), PARENT, "_:b"), "blank node"),
    ],
)
def test_what_a_syntax_cannot_hold_is_refused(suffix, triple, cause):
    with pytest.raises(InputError, match=f"{cause}.*export --changes"):
        master(suffix).patched([triple])


def test_another_syntax_is_refused():
    file = MasterFile(Path("a.jsonld"), b'{"@id": "http://e.org/a", "http://e.org/p": "x"}')
    with pytest.raises(InputError, match=r"it is JSON-LD.*export --changes"):
        file.patched(new_term(2))


def test_a_link_that_holds_its_target_is_refused():
    text = master("rdf").data.decode().replace('about="&obo;T_3"/>', 'about="&obo;T_3" rdfs:comment="only here"/>')
    with pytest.raises(InputError, match=r"would not say .* 'only here'"):
        patched_text("a.rdf", text, removed=[(term(5), PARENT, term(3))])


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("fault", ["does nothing", "adds more", "spoils a label", "breaks the syntax"])
def test_the_proof_catches_a_faulty_patcher(monkeypatch, suffix, fault):
    def faulty(sound):
        def patcher(text, change):
            more = [(term(5), PARENT, term(7))] if fault == "adds more" else []
            if fault != "does nothing":
                sound(text, change._replace(added=change.added + more))
            if fault == "spoils a label":
                start = text.content.rindex("blade")
                text.replace(start, start + 1, "g")
            if fault == "breaks the syntax":
                text.insert(len(text.content), ["[Term]", "<"])

        return patcher

    monkeypatch.setattr(patch, "PATCHERS", {name: faulty(sound) for name, sound in patch.PATCHERS.items()})
    with pytest.raises(InputError, match="the result would"):
        master(suffix).patched(new_term(2))


def test_the_owl_api_reads_the_same_change_in_each_syntax(java, tmp_path):
    text = "a " + " ".join(PIECES) + " z"
    added = [*new_term(2, text), (term(2), SYNONYM, Literal(text)), (term(2), OBO.IAO_0000115, Literal(text))]
    added += unfolded([(term(2), PARENT, Some(PART_OF, term(3)))])
    for suffix in SUFFIXES:
        (tmp_path / f"tools.{suffix}").write_bytes(master(suffix).patched(added, [(term(3), PARENT, term(1))]))
    loaded = check.load(*(folder / f"tools.{suffix}" for suffix in SUFFIXES for folder in (MASTERS, tmp_path)))
    spelled = " ".join(text.replace("\\", "\\\\").replace('"', '\\"').split())
    for before, after in zip(loaded[::2], loaded[1::2], strict=True):
        for file in before, after:
            file.axioms = {axiom for axiom in file.axioms if "#reified" not in axiom}  # named for the file's folder
        assert before.axioms - after.axioms == {f"SubClassOf(<{term(3)}> <{term(1)}>)"}
        assert after.axioms - before.axioms == {
            f"SubClassOf(<{term(2)}> <{term(1)}>)",
            f"SubClassOf(<{term(2)}> ObjectSomeValuesFrom(<{PART_OF}> <{term(3)}>))",
        }
        assert sum(f'<{term(2)}> "{spelled}"' in axiom for axiom in after.others) == 3, after.others - before.others


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_new_annotations_stand_on_new_and_old_links(suffix):
    remarks = (RDFS.comment, Literal('as "sold" ! {x}')), (OIO.source, Literal("a book"))
    links = [(term(7), PARENT, term(5)), (term(7), PARENT, Some(PART_OF, term(5))), (term(5), PARENT, term(1))]
    new = [Annotation(link, remarks, is_axiom=True) for link in links]
    added = [*links, (OIO.source, RDF.type, OWL.AnnotationProperty)] if suffix != "obo" else links
    file = master(suffix)
    data = file.patched(unfolded([*added, *(statement for one in new for statement in one.statements)]))
    found = annotations(folded(MasterFile(file.path, data).triples))
    assert {one.statement for one in found if set(one.remarks) == set(remarks)} == set(links)
    assert changed_lines(file.data, data)[0] == []
