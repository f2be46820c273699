"""Syntaxes, limits, and what is never followed."""

import gzip
import socket
import subprocess
import sys
import zipfile
from itertools import combinations
from pathlib import Path

import pyoxigraph as ox
import pytest

from ontokom_kg import CheckError, InputError, Project
from ontokom_kg.graph.files import rdf
from ontokom_kg.graph.files.limits import MAX_BYTES
from ontokom_kg.graph.names import RDF
from tests.support import EX, PROLOGUE, classes, concepts, states, stored, turtle

CASES = Path(__file__).parents[2] / "cases/formats"
OWL, RDFS = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2000/01/rdf-schema#"
TURTLE = classes("tree", "café") + ":café rdfs:subClassOf :tree ."
RDF_XML = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="{OWL}" xmlns:rdfs="{RDFS}">
  <owl:Class rdf:about="&ex;tree" rdfs:label="tree"/>
  <owl:Class rdf:about="&ex;café" rdfs:label="café"><rdfs:subClassOf rdf:resource="&ex;tree"/></owl:Class></rdf:RDF>"""
ENTITY = f"<!DOCTYPE rdf:RDF [ <!-- short names --> <!ENTITY ex '{EX}'> ]>"
SAMPLES = {
    "a.ttl": PROLOGUE + TURTLE,
    "turtle.owl": "\ufeff" + PROLOGUE + TURTLE,
    "a.trig": f"{PROLOGUE} :graph {{ {TURTLE} }}",
    "a.nt": f'<{EX}café> <{RDFS}subClassOf> <{EX}tree> .\n<{EX}café> <{RDFS}label> "café" .\n'
    f"<{EX}tree> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <{OWL}Class> .\n"
    f'<{EX}tree> <{RDFS}label> "tree" .\n',
    "a.rdf": ENTITY + RDF_XML,
    "latin.rdf": f'<?xml version="1.0" encoding="ISO-8859-1"?>{ENTITY}{RDF_XML}'.encode("latin-1"),
    "wide.owl": f'<?xml version="1.0" encoding="UTF-16"?>{ENTITY}{RDF_XML}'.encode("utf-16"),
    "a.jsonld": f"""{{"@context": {{"@vocab": "{RDFS}", "@base": "{EX}"}},
        "@graph": [{{"@id": "tree", "@type": "Class"}},
        {{"@id": "café", "@type": "Class", "subClassOf": {{"@id": "tree"}}}}]}}""",
    "functional.owl": f"""Prefix(:=<{EX}>) Ontology(<{EX}> Declaration(Class(:tree)) Declaration(Class(<{EX}café>))
        SubClassOf(<{EX}café> :tree))""",
    "manchester.owl": f"Prefix: : <{EX}>\nOntology: <{EX}>\nClass: <{EX}tree>\n"
    f"Class: <{EX}café>\n SubClassOf: <{EX}tree>\n",
    "owlxml.owl": f"""<Ontology xmlns="{OWL}" xml:base="{EX}" ontologyIRI="{EX}">
        <Declaration><Class IRI="tree"/></Declaration><Declaration><Class IRI="café"/></Declaration>
        <SubClassOf><Class IRI="café"/><Class IRI="tree"/></SubClassOf>
        <AnnotationAssertion><AnnotationProperty IRI="{RDFS}comment"/><IRI>tree</IRI><Literal/></AnnotationAssertion>
        </Ontology>""",
    "a.obo": "format-version: 1.2\r\n\r\n[Term]\r\nid: X:1\r\nname: tree\r\n\r\n"
    "[Term]\r\nid: X:2\r\nname: café\r\nis_a: X:1",
}
SAMPLES["a.nq"] = SAMPLES["a.nt"].replace(" .\n", " <urn:graph> .\n")


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("name", SAMPLES)
def test_every_syntax_gives_the_same_vocabulary(tmp_path, name, packed):
    data = SAMPLES[name] if isinstance(SAMPLES[name], bytes) else SAMPLES[name].encode()
    (path := tmp_path / (name + ".gz" * packed)).write_bytes(gzip.compress(data) if packed else data)
    assert {row["label"]: row["state"] for row in Project(tmp_path).scan(path)} == {"café": "linked", "tree": "root"}


def test_a_bad_iri_or_language_tag_is_mended_and_said(tmp_path):
    text = f'<{EX}a> a <{OWL}Class> ; <{RDFS}label> "a"@en ; <{RDFS}seeAlso> <http://e.org/two words> .'
    table = Project(tmp_path).scan(turtle(tmp_path, text))
    assert states(table) == {"a": "unlinked"}
    assert "mended" in table.notes[0]


def test_imports_contexts_and_entities_are_named_and_never_followed(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("confidential")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/more"
        importing = turtle(tmp_path, f"{TURTLE} : a owl:Ontology ; owl:imports <{url}> .")
        assert url in Project(tmp_path).scan(importing).notes[0]
        for name, place, text in [
            ("context.jsonld", url, f'{{"@context": "{url}", "@id": "urn:a", "name": "a"}}'),
            ("entity.rdf", url, f'<!DOCTYPE r [<!ENTITY ex SYSTEM "{url}">]>' + RDF_XML),
            ("local.rdf", secret.as_uri(), f'<!DOCTYPE r [<!ENTITY ex SYSTEM "{secret.as_uri()}">]><r>&ex;</r>'),
        ]:
            (tmp_path / name).write_text(text, "utf-8")
            with pytest.raises(InputError, match="not followed") as raised:
                Project(tmp_path).scan(tmp_path / name)
            assert place in str(raised.value)
        with pytest.raises(BlockingIOError):
            listener.accept()


BAD = {
    "syntax.ttl": (PROLOGUE + TURTLE + "\n:a :b", "line"),
    "empty.ttl": ("\n", "is empty"),
    "comments.ttl": ("# nothing\n", "no triples"),
    "other.ttl": (PROLOGUE + ":a :b :c .", "no skos:Concept"),
    "page.rdf": ('<html lang="en"><body>Not found</body></html>', "web page"),
    "page.owl": ("<!DOCTYPE html>\n<html><body>Not found<br></body></html>", "web page"),
    "cut.rdf": ((ENTITY + RDF_XML)[:-5], "not valid XML"),
    "cut.ofn": ("Ontology(Declaration(", "line 1"),
    "bad.obo": ("[Term]\nid X\n", "not valid OBO"),
    "plain.ttl.gz": ("not packed", "damaged"),
    "long.ttl": (PROLOGUE + f':a a skos:Concept ; skos:prefLabel "{"x" * 1001}" .', "limit of 1,000"),
    "picture.png": ("x", "Cannot tell the format"),
    "terms.csv": ("term,parent\noak,tree\n,tree\n", "row 3"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_failed_load_names_the_cause_and_leaves_nothing_behind(project, tmp_path, name):
    (bad := tmp_path / name).write_text(BAD[name][0], "utf-8")
    (good := tmp_path / "good.txt").write_text("birch")
    with pytest.raises(InputError, match=BAD[name][1]):
        project.load(good, bad)
    assert not any(stored(project).graphs.values())


def huge(path):
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)


def packed(path):
    path.write_bytes(gzip.compress(b" " * 2**24, 1) * 200)


def workbook(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("sheet.xml", "w") as sheet,
    ):
        for _ in range(MAX_BYTES // 2**24 + 1):
            sheet.write(b" " * 2**24)


def writing(text):
    return lambda path: path.write_text(text)


LAUGHS = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
PAST_LIMITS = {
    "huge.ttl": (huge, "300 MiB"),
    "packed.ttl.gz": (packed, "300 MiB"),
    "packed.xlsx": (workbook, "300 MiB"),
    "deep.ttl": (writing("<urn:a> <urn:p> " + "[ <urn:p> " * 100_000), "deeper"),
    "deep.jsonld": (writing('{"urn:p": ' * 100_000), "deeper"),
    "deep.ofn": (writing("Ontology(SubClassOf(<urn:a> " + "ObjectComplementOf(" * 100_000), "deeper"),
    "deep.rdf": (writing('<a xmlns="urn:x">' + "<a>" * 100_000), "deeper"),
    "laughs.rdf": (writing(f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]><r>&e10;</r>'), "amplification"),
}


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_input_past_a_limit_is_refused_within_a_memory_cap(tmp_path, name):
    make, cause = PAST_LIMITS[name]
    make(path := tmp_path / name)
    command = ["sh", "-c", 'ulimit -d 400000 && exec "$@"', "sh", sys.executable, "-m", "ontokom_kg", "scan", path]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_loading_a_file_again_adds_only_what_is_new(any_project, tmp_path):
    axiom = ":tree rdfs:subClassOf [ owl:unionOf ( :a [ owl:complementOf :b ] ) ] . [] owl:members ( :a :b ) ."
    any_project.load(turtle(tmp_path, TURTLE + axiom))
    size = len(stored(any_project).user)
    any_project.load(turtle(tmp_path, TURTLE + axiom + ":café rdfs:subClassOf [ owl:complementOf :b ] ."))
    assert len(stored(any_project).user) == size + 2


def test_a_file_may_add_to_concepts_that_the_store_has(project, tmp_path):
    project.load(turtle(tmp_path, concepts("a", "b")))
    project.load(turtle(tmp_path, ":a skos:broader :b .", "links.ttl"))
    assert states(project.scan()) == {"a": "linked", "b": "root"}


def written(folder, name, text):
    (path := folder / name).write_text(text, "utf-8")
    return path


def literals(path):
    return {(q.object.value, q.object.language) for q in rdf.read(path).quads if isinstance(q.object, ox.Literal)}


@pytest.mark.parametrize(
    "name", ["odd-language-tag.ttl", "xml-named-ttl.ttl", *(p.name for p in CASES.glob("obo-[!p]*"))]
)
def test_loose_files_give_their_concepts(tmp_path, name):
    found = {row["label"]: row["state"] for row in Project(tmp_path).scan(CASES / name)}
    assert (len(found), found["tool"], found["jig saw"]) == (3, "root", "unlinked")


def test_obo_graphs_json_is_named_for_what_it_is():
    with pytest.raises(InputError, match="is OBO Graphs JSON"):
        rdf.read(CASES / "obographs.json")


@pytest.mark.parametrize("suffix", [".ttl", ".nt", ".obo", ".json", ".ofn"])
@pytest.mark.parametrize("name", SAMPLES)
def test_the_content_tells_the_syntax_whatever_the_name_says(tmp_path, name, suffix):
    data = SAMPLES[name] if isinstance(SAMPLES[name], bytes) else SAMPLES[name].encode()
    (right := tmp_path / name).write_bytes(data)
    (wrong := tmp_path / f"misnamed{suffix}").write_bytes(data)
    assert set(rdf.read(wrong).quads) == set(rdf.read(right).quads)


def test_json_ld_names_an_undefined_key_and_a_mended_tag_keeps_its_capitals(project, tmp_path):
    (path := tmp_path / "a.jsonld").write_text(
        f"""{{"@id": "{EX}oak", "@type": "{OWL}Class", "broader": "tree",
        "{RDFS}label": {{"@value": "oak", "@language": "en_GB"}}}}"""
    )
    assert any(note.endswith("does not define: broader.") for note in project.load(path).notes)
    project.export(output=tmp_path / "out.nt")
    assert '"oak"@en-GB' in (tmp_path / "out.nt").read_text()


def test_literals_stay_as_written():
    assert len(rdf.read(CASES / "literals.ttl").quads) == 58
    spellings = {"007", "1.10", "1.1", "010", "10", "1.0E3", "PT36H", "2020-01-01T10:00:00.500+00:00"}
    assert spellings <= {text for text, _ in literals(CASES / "literals.ttl")}


@pytest.mark.parametrize(
    ("name", "prefix", "iri"),
    [("a.ttl", "", EX), ("a.rdf", "owl", OWL), ("functional.owl", "", EX), ("manchester.owl", "", EX)],
)
def test_the_files_own_prefixes_come_along(tmp_path, name, prefix, iri):
    assert rdf.read(written(tmp_path, name, SAMPLES[name])).prefixes[prefix] == iri


def xml(body):
    return f'<rdf:RDF xmlns:rdf="{RDF.iri}"\n  xmlns="urn:e:">\n<Thing rdf:about="urn:a">\n{body}\n</Thing></rdf:RDF>'


TAGGED = {
    "a.ttl": '<urn:a> <urn:p> "saw"@TAG, "@TAG" .',
    "a.rdf": xml('<p xml:lang="TAG">saw</p><p>@TAG</p>'),
    "a.jsonld": '{"@id": "urn:a", "undefined": 1, "_:p": 2, "urn:p": [{"@value": "saw", "@language": "TAG"}, "@TAG"]}',
    "a.ofn": 'Ontology(AnnotationAssertion(<urn:p> <urn:a> "saw"@TAG) AnnotationAssertion(<urn:p> <urn:a> "@TAG"))',
}


@pytest.mark.parametrize(("odd", "mended"), [("es-a", "es-x-a"), ("en_US", "en-us"), ("castellano", "und-x-castella")])
@pytest.mark.parametrize("name", TAGGED)
def test_an_odd_language_tag_is_mended_in_every_syntax(tmp_path, name, odd, mended):
    path = written(tmp_path, name, TAGGED[name].replace("TAG", odd))
    assert literals(path) == {("saw", mended), (f"@{odd}", None)}
    assert "mended" in rdf.read(path).notes[0]


def test_xml_literals_may_hold_comments_and_switch_the_language_off(tmp_path):
    body = '<p>jig<!-- or fret? --> saw</p><p xml:lang="">drill</p>'
    assert literals(written(tmp_path, "a.rdf", xml(body))) == {("jig saw", None), ("drill", None)}


PREAMBLE = '\n<?xml version="1.0"?>\n<!-- two\nlines -->\n'
WRONG_ON_LINE_9 = {
    "a.rdf": PREAMBLE + xml('<p>fine</p>\n<p rdf:resource="urn:b" rdf:nodeID="b"/>\n<p>fine</p>'),
    "tags.rdf": PREAMBLE + xml("\n<p>open</q>"),
    "a.owx": f'{PREAMBLE}<Ontology\n xmlns="{OWL}">\n<Declaration><Class IRI="urn:a"/></Declaration>\n\n'
    '<SubClassOf><Klass/></SubClassOf>\n<Declaration><Class IRI="urn:b"/></Declaration></Ontology>',
    "a.ofn": "Ontology(" + "\n" * 8 + "SubClassOf(unknown:a <urn:b>))",
    "a.omn": "Ontology: <urn:o>" + "\n" * 8 + "Class: ???",
    "a.ttl": '<urn:a> <urn:p> "a"@en_US .' + "\n" * 8 + "<urn:a> <urn:b> .",
}  # fmt: skip


@pytest.mark.parametrize("name", WRONG_ON_LINE_9)
def test_an_error_names_the_line_of_the_users_file(tmp_path, name):
    with pytest.raises(InputError, match=r"line 9\b"):
        rdf.read(written(tmp_path, name, WRONG_ON_LINE_9[name]))


def test_a_parsers_panic_is_an_input_error(tmp_path):
    text = "Ontology(SubClassOf(<urn:a> ObjectMinCardinality(99999999999999 <urn:p>)))"
    with pytest.raises(InputError, match="not valid functional syntax"):
        rdf.read(written(tmp_path, "a.ofn", text))


ANIMALS = ("Bird", "Cat", "Dog", "Puppy")
DISJOINT = {
    "a.owx": (CASES / "disjoint.owl").read_text(),
    "a.ofn": f"Prefix(:=<{EX}>) Ontology({' '.join(f'Declaration(Class(:{name}))' for name in ANIMALS)}"
    f' DisjointClasses(Annotation(<{RDFS}comment> "why") :Bird :Cat :Dog))',
    "a.omn": f"Prefix: : <{EX}>\nOntology: <{EX}>\n{' '.join(f'Class: {name}' for name in ANIMALS)}"
    "\nDisjointClasses: Bird, Cat, Dog",
}


@pytest.mark.parametrize("name", DISJOINT)
def test_three_disjoint_classes_stay_disjoint_in_every_pair(project, tmp_path, name):
    project.load(written(tmp_path, name, DISJOINT[name]))
    for pair in combinations(ANIMALS[:3], 2):
        with pytest.raises(CheckError, match="disjoint"):
            project.review_accept("Puppy", *pair)
    project.export(exported := tmp_path / "out.nt")
    text = exported.read_text()
    assert (text.count("#AllDisjointClasses"), text.count("#first"), text.count("#disjoint")) == (1, 3, 0)
    assert ('"why"' in text) == (name == "a.ofn")
