import csv
import io
from pathlib import Path

import pytest

from ontokom_kg.corpus.terms import Term
from ontokom_kg.graph.names import bundled
from ontokom_kg.workflows.learn.gaps.labels import LabelStyle
from ontokom_kg.workflows.learn.gaps.recognition import Register

TEXT = Path(bundled("ontologies/example-text"))
QUICK = {"no_wordnet": True, "scorer": "nearest", "dimensions": 20, "epochs": 2}
VOCABULARY = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
<urn:i> a skos:Concept ; skos:prefLabel "Musical instruments"@en .
<urn:s> a skos:Concept ; skos:prefLabel "String instruments"@en ; skos:broader <urn:i> .
<urn:g> a skos:Concept ; skos:prefLabel "Guitars"@en ; skos:broader <urn:s> ; skos:hiddenLabel "harp"@fr .
<urn:f> a skos:Concept ; skos:prefLabel "Fiddles"@en ; skos:altLabel "Violins"@en ; skos:broader <urn:s> .
<urn:r> a skos:Concept ; skos:prefLabel "Reeds (music)"@en ; skos:broader <urn:i> .
<urn:t> a skos:Concept ; skos:prefLabel "Timpani"@en ; skos:hiddenLabel "kettle drum"@en ; skos:broader <urn:i> .
<urn:l> a skos:Concept ; skos:prefLabel "Lutes"@en ; owl:deprecated true .
"""


@pytest.fixture
def music(project, tmp_path):
    (tmp_path / "music.ttl").write_text(VOCABULARY)
    project.load(tmp_path / "music.ttl")
    return project


def missing(project, **options):
    return [row["term"] for row in project.terms(TEXT, missing=True, **options)]


def term(label, **facts):
    usual = {"score": 0, "occurrences": 10, "synonyms": [], "sentence": "", "source": "", "is_defined": False}
    return Term(label, **usual | {"is_name": False, "alone": 10, "plural": 0, "definite": 0} | facts)


def test_missing_terms_come_with_their_facts_and_the_most_needed_first(music, cli):
    code, out, _ = cli("-C", music.folder, "terms", TEXT, "--missing")
    rows = {row["term"]: row for row in csv.DictReader(io.StringIO(out), delimiter="\t")}
    needs = [float(row["need"]) for row in rows.values()]
    assert code == 0 and needs == sorted(needs, reverse=True)
    assert list(rows).index("Wind instruments") < 10 < list(rows).index("Rosewood")
    electric = rows["Electric guitars"]
    assert (electric["nearest"], electric["nearest_label"], electric["source"]) == ("urn:g", "Guitars", "strings.md")
    assert "electric guitar" in electric["sentence"] and int(electric["count"]) > 1


def test_what_is_there_under_any_name_is_not_missing(music):
    found = {label.lower().removesuffix("s") for label in missing(music)}
    assert not {"guitar", "violin", "reed", "kettledrum", "lute", "string instrument"} & found
    assert {"flute", "harp"} <= found  # a hidden label in another language hides nothing


def test_an_acronym_tells_a_concept_only_with_a_shared_word(music, tmp_path):
    (tmp_path / "more.csv").write_text("label,synonym\nDigital stage pianos,DSP\nFrequency modulation,FM\n")
    music.load(tmp_path / "more.csv")
    (tmp_path / "a.txt").write_text("We use a digital signal piano (DSP) here. We use a felt mallet (FM) there. " * 3)
    found = [row["term"] for row in music.terms(tmp_path / "a.txt", missing=True)]
    assert "Felt mallets" in found and "Digital signal pianos" not in found


def test_listing_writes_nothing(music):
    def state():
        return music.query("SELECT * { GRAPH ?g { ?s ?p ?o } } ORDER BY ?g ?s ?p ?o").rows, set(music.folder.iterdir())

    before = state()
    assert len(missing(music, top=5)) == 5
    assert state() == before


def test_learn_proposes_that_list_once_and_never_what_was_discarded(music):
    listed = missing(music, top=20)
    assert [row["label"] for row in music.learn(TEXT, top=20, **QUICK)] == listed
    assert list(dict.fromkeys(row["label"] for row in music.review_list())) == listed
    music.review_discard(listed[0])
    again = music.learn(TEXT, top=20, **QUICK)
    assert again.summary["proposed concepts"] == 0
    assert [row["label"] for row in again] == missing(music, top=20) == listed[1:]


def test_a_discarded_term_stays_away_in_another_spelling(music, tmp_path):
    (tmp_path / "new.txt").write_text("saxophone\n")
    assert "Saxophones" in missing(music)
    music.load(tmp_path / "new.txt")
    music.review_discard("saxophone")
    assert "Saxophones" not in missing(music)


def test_a_text_whose_terms_are_all_there_lacks_nothing(music, tmp_path):
    (tmp_path / "a.txt").write_text("We like guitars. We like fiddles. " * 3)
    assert not len(music.terms(tmp_path / "a.txt", missing=True))


def test_missing_needs_a_project_with_concepts(cli, project, tmp_path):
    assert "is not a project" in cli("-C", tmp_path, "terms", TEXT, "--missing")[2]
    assert "ontokom load" in cli("-C", project.folder, "terms", TEXT, "--missing")[2]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("The Sun", "Sun"),
        ("Earth (planet)", "Earth"),
        ("Supernovae", "supernova"),
        ("Hubble law", "Hubble's law"),
        ("Stars, binary", "binary star"),
        ("Formation of stars", "star formation"),
        ("Semi-major axis", "semimajor axis"),
        ("Very long baseline interferometry (VLBI)", "VLBI"),
        ("StringInstrument", "string instrument"),
    ],
)
def test_a_name_is_found_in_any_house_style(name, text):
    assert Register([(name, "concept")]).find(text) == "concept"


@pytest.mark.parametrize(("name", "text"), [("Galaxy clusters", "cluster galaxy"), ("Type II stars", "type I star")])
def test_another_name_is_not(name, text):
    assert not Register([(name, "concept")]).find(text)


@pytest.mark.parametrize(
    ("labels", "written"),
    [
        (["Red dwarf stars", "Comets", "Dark matter"], "Spiral galaxies"),
        (["Red Dwarf Star", "Comet", "Dark Matter"], "Spiral Galaxy"),
        (["red dwarf star", "comet", "Oort cloud"], "spiral galaxy"),
        (["RED DWARF STARS", "COMETS"], "SPIRAL GALAXIES"),
        (["RedDwarfStar", "Comet", "DarkMatter"], "SpiralGalaxy"),
    ],
)
def test_a_label_takes_the_vocabularys_case_and_number(labels, written):
    assert LabelStyle(labels).label(term("spiral galaxy", plural=4, plural_label="spiral galaxies")) == written


def test_only_what_is_counted_is_plural():
    label = LabelStyle(["Radiation belts", "Comets", "Dark matter", "Nebulae"]).label
    assert label(term("reflection nebula")) == "Reflection nebulae"
    assert label(term("flute", indefinite=3)) == "Flutes"
    assert label(term("asteroid belt", definite=9)) == "Asteroid belt"
    assert label(term("Crab Nebula", is_name=True)) == "Crab Nebula"
    assert label(term("ordinary matter", plural=3, plural_label="ordinary matters")) == "Ordinary matter"
    assert [label(term(each)) for each in ("helium", "mRNA")] == ["Helium", "mRNA"]
