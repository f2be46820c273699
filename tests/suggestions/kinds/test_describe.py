"""What becomes of a term's texts when the master takes the term over, or has another concept with its label."""

import csv

import pytest

from ontokom_kg import InputError
from ontokom_kg.graph.names import OBO, OIO, SKOS
from ontokom_kg.store.terms import Literal
from tests.support import EX, concepts, ledger, stored, turtle
from tests.web.support import browsing
from tests.web.test_pages import fields, text
from tests.workflows.apply.test_apply import OBO_FILE, add_terms, append, triples

TREE = (
    concepts("animal", "dog", "cat", "lapdog", "car")
    + ":animal skos:narrower :dog, :cat . :dog skos:narrower :lapdog ."
)
FULL = "term,definition,synonyms,parent"
BEAGLE = "beagle,a hound,hare hound,dog"
TEXTS = {(SKOS.definition, "a hound"), (SKOS.altLabel, "hare hound")}


@pytest.fixture
def master(project, tmp_path):
    project.load(path := turtle(tmp_path, TREE))
    return path


def editor_adds(master, label, parent=""):
    place = f"; skos:broader :{parent}" if parent else ""
    append(master, f'\n:b1 a skos:Concept ; skos:prefLabel "{label}"@en {place} .\n')


@pytest.fixture
def adopted(project, master):
    add_terms(project, BEAGLE, header=FULL)
    editor_adds(master, "beagle")
    return project.load(master)


def texts(master):
    return {(p, o.value) for _, p, o in triples(master) if isinstance(o, Literal) and p != SKOS.prefLabel}


def applied(project, master):
    project.apply(master)
    return texts(master)


def waiting(project):
    return {(s.relation, text.value) for s in ledger(project) if s.pending for text in s.texts}


@pytest.mark.parametrize("loads_first", [False, True])
def test_what_a_list_fills_in_after_an_apply_goes_with_the_next(project, master, loads_first):
    add_terms(project, "beagle,dog")
    project.apply(master)
    add_terms(project, BEAGLE, header=FULL)
    if loads_first:
        project.load(master)
    assert applied(project, master) == TEXTS
    project.load(master)
    assert not project.review_list().rows and not project.apply(master).rows and not stored(project).links


@pytest.mark.parametrize("listed_later", [False, True])
def test_what_an_editor_changes_in_the_diff_comes_back_only_for_review(project, master, listed_later):
    if listed_later:
        add_terms(project, "beagle,dog")
        project.apply(master)
    add_terms(project, BEAGLE, header=FULL)
    if listed_later:
        project.load(master)
    project.apply(master)
    master.write_text(master.read_text().replace("a hound", "a small hound").replace("hare hound", "harrier"))
    edited = texts(master)
    project.load(master)
    assert applied(project, master) == edited
    assert waiting(project) == {(SKOS.scopeNote, "a hound"), (SKOS.altLabel, "hare hound")}


def test_texts_that_an_editors_concept_lacks_go_once_they_are_accepted(project, master, adopted):
    assert "They wait for review: beagle." in adopted.notes[-1]
    assert waiting(project) == TEXTS and not applied(project, master)
    project.review_describe("beagle")
    assert applied(project, master) == TEXTS
    project.load(master)
    assert {s.status for s in ledger(project)} == {"adopted"}
    assert not [row for row in project.validate() if row["origin"] == "ours"]
    with pytest.raises(InputError, match="No texts wait"):
        project.review_describe("beagle")


def test_undo_restores_the_term_and_rejected_texts_are_not_offered_again(project, master):
    add_terms(project, BEAGLE, header=FULL)
    before = stored(project).links, list(ledger(project))
    editor_adds(master, "beagle")
    project.undo(project.load(master).summary["run"])
    assert (stored(project).links, list(ledger(project))) == before
    run = project.load(master).summary["run"]
    project.review_describe("beagle", reject=True)
    project.undo(run)
    assert stored(project).links == before[0]
    project.load(master)
    assert not waiting(project) and not applied(project, master)


def test_accepted_texts_are_not_written_for_a_concept_that_has_gone(project, master, adopted):
    project.review_describe("beagle")
    master.write_text(master.read_text().partition("\n:b1")[0])
    assert not applied(project, master)


def test_a_sheet_decides_on_each_property(project, master, adopted, tmp_path):
    project.review_list().save(sheet := tmp_path / "queue.csv")
    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    with sheet.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"decision": "yes" if '"a hound"' in row["evidence"] else "no"} for row in rows)
    assert project.review_import(sheet).passed
    assert not waiting(project) and applied(project, master) == {(SKOS.definition, "a hound")}


def test_the_page_shows_the_texts_and_decides_on_them(project, master, adopted):
    with browsing(project) as client:
        page = f"/?concept={EX}b1"
        assert 'given a definition our term had "a hound"@en' in text(client, page)
        for action in ("accept", "reject"):
            form = {name: fields(client, page, name) for name in ("seen", "offered")}
            text(client, "/decide", concept=EX + "b1", action=action, **form)
    assert not waiting(project) and applied(project, master) == {(SKOS.altLabel, "hare hound")}


def test_texts_go_in_the_house_style(project, tmp_path):
    (master := tmp_path / "t.obo").write_text(OBO_FILE)
    project.load(master)
    add_terms(project, "bow saw,a saw in a frame,swede saw,saw", header=FULL)
    append(master, "\n[Term]\nid: T:4\nname: bow saw\nis_a: T:3\n")
    project.load(master)
    project.review_describe("bow saw")
    assert applied(project, master) >= {(OBO.IAO_0000115, "a saw in a frame"), (OIO.hasExactSynonym, "swede saw")}
    project.load(master)
    assert {s.status for s in ledger(project)} == {"adopted"}


@pytest.mark.parametrize(("parent", "is_adopted"), [("dog", True), ("animal", True), ("lapdog", True), ("cat", False)])
def test_a_namesake_is_the_term_only_in_line_with_its_reviewed_place(project, master, parent, is_adopted):
    add_terms(project, BEAGLE, header=FULL)
    editor_adds(master, "beagle", parent)
    project.load(master)
    assert bool(ledger(project).terms) != is_adopted
    assert [s.target for s in ledger(project) if s.kind == "merge"] == ([] if is_adopted else [EX + "b1"])


@pytest.mark.parametrize("is_same", [False, True])
def test_a_term_with_a_namesake_elsewhere_waits_for_the_verdict_on_their_merge(project, master, is_same):
    add_terms(project, "jaguar,a big cat,,cat", header=FULL)
    editor_adds(master, "jaguar", "car")
    assert "namesake" in project.apply(master).notes[0] and not texts(master)
    project.load(master)
    [term] = ledger(project).terms
    if is_same:
        project.review_merge(term)
        project.review_describe("jaguar")
    else:
        project.review_reject(term, EX + "b1")
    project.apply(master)
    project.load(master)
    [owner] = [s for s, p, _ in triples(master) if p == SKOS.definition]
    assert (owner == EX + "b1") == is_same and not ledger(project).terms
