import json
import re
import shutil
from pathlib import Path

import nltk.data
import pytest
from filelock import FileLock

from ontokom_kg import Project
from ontokom_kg.corpus.relations import wordnet
from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import bundled
from ontokom_kg.workflows.learn.draft import Draft
from ontokom_kg.workflows.learn.options import Options
from tests.owlapi import check

TEXT = Path(bundled("ontologies/example-text"))
QUICK = {"no_wordnet": True, "encoder": "none", "scorer": "nearest"}
ROUGH = "A piccolo is an instrument with a high, shrill voice. A flute is an instrument with a soft, warm voice. "
ROUGH += "We like instruments such as the piccolo and the flute. "
GLOVE = Options(vectors="glove")
SKOS = "PREFIX skos: <http://www.w3.org/2004/02/skos/core#> "


def links(table):
    return {(row["label"], row["parent_label"]): row["source"] for row in table if row["parent"]}


def redundant(project):
    return ask(project, "SELECT ?c { ?c skos:broader ?p ; skos:broader/skos:broader+ ?p }")


def ask(project, query):
    return [tuple(row) for row in project.query(SKOS + query).rows]


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("learned"))
    project.init()
    return project, project.learn(TEXT, encoder="none", scorer="nearest")


def test_wordnet_gives_evidence(with_wordnet, learned):
    assert any("wordnet" in row["evidence"] for row in learned[0].review_list(asserted=True))


def test_a_draft_has_links_from_the_text_and_is_valid(learned):
    project, table = learned
    found = links(table)
    assert found["electric guitar", "guitar"] == "head word" and found["piccolo", "flute"] == "definition"
    assert found["trombone", "brass instrument"] == "pattern"
    assert not len(project.validate(strict=True)) and not redundant(project)


def test_a_seed_records_its_sentence_and_document(learned):
    assert "kind of flute that sounds an octave higher. [winds.md]" in str(learned[0].why("piccolo").rows)


def test_every_concept_is_in_one_category(learned):
    project, table = learned
    members = ask(project, "SELECT ?c { ?k a skos:Collection ; skos:member ?c }")
    assert sorted(iri for (iri,) in members) == sorted({row["concept"] for row in table})


def test_the_same_text_again_redoes_no_stage_and_adds_nothing(learned):
    project, table = learned
    stages = {path: path.stat().st_mtime_ns for path in (project.folder / "learned").rglob("*.npz")}
    again = project.learn(TEXT, encoder="none", scorer="nearest")
    assert (again.rows, again.summary["run"]) == (table.rows, None)
    assert len(stages) > 8 and stages == {path: path.stat().st_mtime_ns for path in stages}


def test_the_report_has_every_part_and_loads_nothing(learned):
    page = Path(learned[1].summary["report"]).read_text("utf-8")
    assert page.count("<svg") == 5 and "electric guitar → guitar" in page
    assert page.count("<details") == page.count("</details>") and page.count("<div") == page.count("</div>")
    assert not re.search(r"<script|<link|src=|url\(|href=\"[^#]", page)


def test_a_users_text_stays_text_in_the_report(project, tmp_path):
    shutil.copytree(TEXT, corpus := tmp_path / "corpus")
    (corpus / 'a"><b>.txt').write_text('A zither is a string instrument with "><img src=x> on it. ' * 9 + "\n<b>\0")
    (corpus / "b.txt").write_text('A zither is a string instrument with "><img src=x> on it. ' * 9)
    table = project.learn(corpus, **QUICK)
    page = Path(table.summary["report"]).read_text("utf-8")
    assert "&lt;img src=x&gt;" in page and "a&#34;&gt;&lt;b&gt;.txt" in page and not re.search("<img|<b>", page)
    assert table.summary["unreadable"] == 1


def test_owl_classes_have_the_same_iris_and_load_in_the_owl_api(learned, project, tmp_path):
    table = project.learn(TEXT, model="owl", encoder="none", scorer="nearest")
    assert {row["concept"] for row in table} == {row["concept"] for row in learned[1]}
    assert project.validate(strict=True).passed and not ask(project, "SELECT ?c { ?c skos:broader ?p }")
    project.export(tmp_path / "classes.owl", protege=True)
    learned[0].export(tmp_path / "concepts.owl", protege=True)
    for loaded in check.load(tmp_path / "classes.owl", tmp_path / "concepts.owl"):
        assert not loaded.unparsed and not loaded.violations
        assert any(re.search(r"SubClassOf.*:piccolo\b.*:flute\b", axiom) for axiom in loaded.axioms)
    with pytest.raises(InputError, match="not SKOS"):
        project.learn(TEXT, model="skos")


def test_terms_that_a_vocabulary_lacks_are_only_proposed(project, tmp_path):
    (tmp_path / "mine.ttl").write_text(
        f'{SKOS} <urn:i> a skos:Concept ; skos:prefLabel "Instruments"@en . '
        '<urn:g> a skos:Concept ; skos:prefLabel "Guitars"@en ; skos:broader <urn:i> .'
    )
    project.load(tmp_path / "mine.ttl")
    assert project.learn(TEXT, **QUICK).summary["new concepts"] == 0
    states = {row["label"]: row["state"] for row in project.scan()}
    assert states["Electric guitars"] == "proposed" and states["Guitars"] != "proposed"
    assert ask(project, "SELECT ?c { ?c a skos:Concept } ORDER BY ?c") == [("urn:g",), ("urn:i",)]
    project.review_accept("Electric guitars", "Guitars")
    assert len(ask(project, "SELECT ?c { ?c skos:broader <urn:g> }")) == 1


def test_more_text_grows_the_draft_and_replaces_a_link_that_became_redundant(project, tmp_path):
    (extra := tmp_path / "extra.txt").write_text(ROUGH * 5)
    assert ("piccolo", "instrument") in links(project.learn(extra, top=9, **QUICK))
    found = links(project.learn(TEXT, **QUICK))
    assert ("piccolo", "flute") in found and not {("piccolo", "instrument"), ("flute", "instrument")} & found.keys()
    assert not redundant(project)
    second = next(row["run"] for row in project.status() if row["kind"] == "learn")
    project.undo(second)
    assert project.query("SELECT ?category { ?category skos:member/skos:prefLabel 'piccolo'@en }").rows
    assert project.why("piccolo").summary["path"] == "instrument > piccolo"


def test_a_rejected_seed_does_not_come_back(project):
    project.learn(TEXT, **QUICK)
    project.review_reject("piccolo", "flute")
    assert ("piccolo", "flute") not in links(project.learn(TEXT, **QUICK))


def test_without_wordnet_the_run_goes_on_and_says_how_to_get_it(project, monkeypatch):
    monkeypatch.setattr(wordnet, "FOLDERS", ())
    monkeypatch.setattr(nltk.data, "path", [])
    wordnet.open_wordnet.cache_clear()
    table = project.learn(TEXT, **QUICK | {"no_wordnet": False})
    assert {"head word", "definition"} <= set(links(table).values()) <= {"head word", "definition", "pattern"}
    assert any("wordnet-base" in note for note in table.notes)


def test_an_interrupted_run_resumes_to_the_same_vectors(tmp_path):
    def interrupt(stage, done, total):
        if (stage, done) == ("Training GloVe", 12):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        _ = Draft([TEXT], tmp_path / "a", GLOVE, interrupt).words
    seen = []
    resumed = Draft([TEXT], tmp_path / "a", GLOVE, lambda *step: seen.append(step)).words
    assert [done for stage, done, _ in seen if stage == "Training GloVe"] == list(range(13, 31))
    assert resumed.name == Draft([TEXT], tmp_path / "b", GLOVE).words.name


def test_a_changed_file_or_setting_redoes_what_depends_on_it(tmp_path):
    shutil.copytree(TEXT, corpus := tmp_path / "corpus")

    def draft(**options):
        return Draft([corpus], tmp_path / "stages", Options(**options))

    first = draft().words.name
    tagged = (tmp_path / "stages/tagged/000000.npz").stat().st_mtime_ns
    assert draft(vectors="glove", epochs=2).words.name != first
    assert (tmp_path / "stages/tagged/000000.npz").stat().st_mtime_ns == tagged
    (corpus / "more.txt").write_text("A zither is a string instrument. " * 9)
    assert "zither" in [term.label for term in draft().terms]


def test_pretrained_vectors_skip_the_training(learned, project):
    table = project.learn(TEXT, vectors=learned[0].folder / "learned/vectors/words.npz", categories=3, **QUICK)
    assert table.summary["categories"] == 3 and not (project.folder / "learned/vectors").exists()


def test_a_folder_of_the_users_is_never_emptied(project):
    (mine := project.folder / "learned/text/notes.txt").parent.mkdir(parents=True)
    mine.write_text("Mine.")
    with pytest.raises(InputError, match="holds other files"):
        project.terms(TEXT)
    assert mine.read_text() == "Mine."


def test_a_second_run_at_once_is_refused(project):
    with FileLock(project.folder / "learned/.lock"), pytest.raises(InputError, match="Another"):
        project.terms(TEXT)


def test_terms_needs_no_project_and_leaves_nothing(cli, tmp_path):
    code, out, _ = cli("-C", tmp_path, "terms", TEXT, "--top", 20)
    header, *rows = (line.split("\t") for line in out.splitlines())
    assert (code, header[:3], len(rows), list(tmp_path.iterdir())) == (0, ["term", "score", "count"], 20, [])
    assert "string instrument" in [row[0] for row in rows]


@pytest.mark.parametrize(
    ("flags", "hint"),
    [
        (["--top", "0"], "above 0"),
        (["--vectors", "glvoe"], "glove, word2vec"),
        (["--clustering", "ward"], "hierarchical or kmeans"),
        (["--scorer", "best"], "no scorer"),
        (["--encoding", "klingon"], "no encoding"),
        (["--wordnet-folder", "nowhere"], "data.noun"),
        (["--report", "nowhere/report.html"], "no folder"),
        (["--min-count", "9999"], "--min-count"),
        (["--categories", "9999"], "categories"),
    ],
)
def test_bad_flags_write_nothing(cli, project, flags, hint):
    code, _, err = cli("-C", project.folder, "learn", TEXT, *flags)
    assert code == 2 and hint in err
    assert not ask(project, "SELECT * { ?s ?p ?o }")


@pytest.mark.parametrize(("content", "hint"), [(None, "no files"), ("", "No text"), ("1 2 3", "No noun phrase")])
def test_a_corpus_with_nothing_in_it(cli, tmp_path, content, hint):
    if content is not None:
        (tmp_path / "a.txt").write_text(content)
    code, _, err = cli("terms", tmp_path)
    assert code == 2 and hint in err


def test_categorize_a_vocabulary_and_a_concept_placed_later_joins_its_parent(cli, example, tmp_path):
    assert cli("-C", example.folder, "categorize", "--categories", 2, "-o", tmp_path / "out.json")[0] == 0
    category = {row["label"].lower(): row["category"] for row in json.loads((tmp_path / "out.json").read_text("utf-8"))}
    assert category["tree"] == category["oak"] != category["truck"] == category["car"]
    assert example.categorize(categories=2).summary["run"] is None
    (tmp_path / "new.txt").write_text("zibble\n")
    example.load(tmp_path / "new.txt")
    example.review_accept("zibble", "truck")
    query = 'SELECT ?n { ?k skos:prefLabel ?n ; skos:member/skos:prefLabel ?l FILTER(STR(?l) = "zibble") }'
    assert ask(example, query) == [(category["truck"],)]
