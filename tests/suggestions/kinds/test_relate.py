import pyoxigraph as ox
import pytest

from ontokom_kg import CheckError, InputError, Project
from ontokom_kg.graph.names import NOTE, RDFS, SKOS, VOCABULARY_GRAPH
from ontokom_kg.graph.statements import Some, folded
from ontokom_kg.store.terms import plain
from tests.owlapi import check
from tests.suggestions.kinds.story import ANIMALS, BODY, add_terms, now, ours, queue, statuses
from tests.support import EX, stored, turtle

FOOT = EX + "foot", RDFS.subClassOf, Some(EX + "partOf", EX + "leg")


def test_a_relation_is_asserted_as_the_vocabulary_writes_it(animals, master):
    queue(animals, ("relate", "sea", "trout", {"relation": SKOS.related}))
    animals.review_relate("trout", "sea")
    assert ours(animals) == {(EX + "trout", SKOS.related, EX + "sea"), (EX + "sea", SKOS.related, EX + "trout")}
    assert not animals.review_list().rows
    with pytest.raises(CheckError, match="already"):
        animals.review_relate("sea", "trout")
    animals.apply(master)
    animals.load(master)
    assert (ours(animals), statuses(animals, "trout")) == (set(), {("relate", "sea"): "adopted"})


def test_skos_rules_hold_both_ways(animals):
    with pytest.raises(CheckError, match="SKOS forbids"):
        animals.review_relate("orca", "fish")
    animals.review_relate("trout", "dog")
    with pytest.raises(CheckError, match="SKOS forbids"):
        animals.review_move("trout", "dog")


def test_an_editors_move_sends_a_relation_back_to_review(animals, tmp_path):
    animals.review_relate("trout", "dog")
    animals.load(turtle(tmp_path, ANIMALS + ":trout skos:broader :dog ."))
    assert (ours(animals), statuses(animals, "trout")) == (set(), {("relate", "dog"): "pending"})


def test_a_terms_relation_is_no_part_of_its_description(animals):
    add_terms(animals, "seal,,")
    animals.review_relate("seal", "sea")
    animals.review_discard("seal")
    assert ours(animals) == set()


@pytest.mark.parametrize("any_project", ["embedded", "ds"], indirect=True)
def test_a_restriction_is_asserted_once_and_taken_back(any_project, tmp_path):
    any_project.load(turtle(tmp_path, BODY))
    any_project.review_relate("foot", "leg", relation="part of")
    assert any_project.review_relate("foot", "leg").summary["run"] is None
    assert (folded(ours(any_project)), len(ours(any_project))) == ([FOOT], 4)
    undone = any_project.undo().summary["run"]
    assert ours(any_project) == set()
    any_project.undo(undone)
    assert len(ours(any_project)) == 4
    any_project.apply(tmp_path / "vocabulary.ttl")
    any_project.load(tmp_path / "vocabulary.ttl")
    assert FOOT in folded(stored(any_project).user) and ours(any_project) == set()


def test_among_the_users_triples_a_restriction_waits(project, tmp_path):
    project = Project(project.folder, links_graph=VOCABULARY_GRAPH)
    project.load(master := turtle(tmp_path, BODY))
    project.review_relate("foot", "leg")
    assert FOOT not in folded(stored(project).user)
    project.apply(master)
    project.load(master)
    assert [s.status for s in now(project).ledger] == ["adopted"]


def test_an_unknown_relation_is_refused_with_the_known_ones(body):
    with pytest.raises(InputError, match="part of <"):
        body.review_relate("foot", "leg", relation="near")


def test_a_relation_is_known_by_the_name_that_an_obo_file_gives_it(project, tmp_path):
    terms = "".join(f"[Term]\nid: XO:{number}\nname: {name}\n\n" for number, name in enumerate(("foot", "leg")))
    (path := tmp_path / "body.obo").write_text(terms + "[Typedef]\nid: part_of\nname: part of\nxref: BFO:0000050\n")
    project.load(path)
    (row,) = project.review_relate("foot", "leg", relation="part_of")
    assert row["relation"].endswith("BFO_0000050")


def test_protege_sees_a_restriction_with_its_notes_and_no_waiting_move(body, tmp_path, java):
    add_terms(body, "mitt,,")
    body.review_merge("mitt", "hand")
    body.review_relate("foot", "leg", reviewer="bo")
    body.review_move("paw", "limb")
    body.export(tmp_path / "view.owl", protege=True)
    original, view = check.load(tmp_path / "vocabulary.ttl", tmp_path / "view.owl")
    axiom = f"SubClassOf(<{EX}foot> ObjectSomeValuesFrom(<{EX}partOf> <{EX}leg>))"
    assert (view.axioms - original.axioms, view.unparsed, view.violations) == ({axiom}, set(), set())
    assert original.axioms <= view.axioms and "bo" in view.notes[axiom][NOTE.reviewer]


def test_changes_of_every_kind_are_exported_as_an_update(body, tmp_path):
    body.review_relate("foot", "leg")
    body.review_merge("hand", "paw")
    body.review_move("foot", "limb")
    body.export(tmp_path / "changes.ru", changes=True)
    stores = ox.Store(), ox.Store()
    stores[0].load(path=(master := tmp_path / "vocabulary.ttl"))
    for _ in range(2):
        stores[0].update((tmp_path / "changes.ru").read_text())
    body.apply(master)
    stores[1].load(path=master)
    updated, patched = ([tuple(map(plain, quad.triple)) for quad in store] for store in stores)
    assert (set(folded(updated)), len(updated)) == (set(folded(patched)), len(patched)) and FOOT in folded(updated)
