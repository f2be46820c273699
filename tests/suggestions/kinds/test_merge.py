import pytest

from ontokom_kg import CheckError, InputError, Project
from ontokom_kg.graph.names import DCT, OIO, OWL, RDFS, SKOS
from ontokom_kg.graph.statements import Some, folded
from ontokom_kg.suggestions.record import Status
from ontokom_kg.workflows.review.decisions import choosing, decide
from tests.java import PASSWORD, USER
from tests.suggestions.kinds.story import (
    ANIMALS,
    BODY,
    add_terms,
    foreseen,
    now,
    ours,
    parents,
    queue,
    short,
    statuses,
    synonyms,
)
from tests.support import EX, classes, stored, turtle, workspace


def test_a_term_becomes_a_synonym_and_then_the_masters(animals, master):
    add_terms(animals, "hound,doggy;Dog,")
    animals.review_merge("hound", "dog")
    assert synonyms(ours(animals), "dog") == {"hound", "doggy"} and not now(animals).terms
    assert animals.review_merge("hound", "dog").summary["run"] is None
    animals.apply(master)
    animals.load(master)
    assert (synonyms(stored(animals).user, "dog"), ours(animals)) == ({"hound", "doggy"}, set())
    assert 'merged into "dog"' in add_terms(animals, "hound,doggy;Dog,mammal").notes[0]
    assert not now(animals).terms


def test_a_merge_of_a_term_is_undone_redone_and_rejected(animals):
    add_terms(animals, "hound,doggy,mammal", "beagle,,hound")
    before = ours(animals)
    animals.review_merge("hound", "dog")
    after = ours(animals)
    assert parents(after, "beagle") == {"dog"}
    undone = animals.undo().summary["run"]
    assert ours(animals) == before
    animals.undo(undone)
    assert ours(animals) == after
    animals.review_reject("hound")
    assert (synonyms(ours(animals), "dog"), synonyms(ours(animals), "hound")) == (set(), {"doggy"})


def test_a_term_comes_back_when_its_target_is_deprecated(animals, tmp_path):
    add_terms(animals, "hound,doggy,")
    animals.review_merge("hound", "dog")
    animals.load(turtle(tmp_path, ANIMALS + ":dog owl:deprecated true ."))
    assert (synonyms(ours(animals), "dog"), synonyms(ours(animals), "hound")) == (set(), {"doggy"})
    assert [row["label"] for row in animals.review_list()] == ["hound"]


def test_merges_follow_their_targets(animals, master):
    add_terms(animals, "leviathan,,", "great fish,,", "beluga,,whale")
    animals.review_merge("leviathan", "great fish")
    animals.review_merge("great fish", "whale")
    animals.review_merge("whale", "cetacean")
    assert synonyms(ours(animals), "cetacean") == {"leviathan", "great fish"}
    assert foreseen(animals, "orca") == foreseen(animals, "beluga") == {"cetacean"}
    with pytest.raises(CheckError, match='"whale" is merged'):
        animals.review_merge("cetacean", "whale")
    animals.apply(master)
    animals.load(master)
    user = stored(animals).user
    assert synonyms(user, "cetacean") == {"leviathan", "great fish", "whale", "Wal"}
    assert (parents(user, "orca"), parents(user, "whale"), parents(user, "cetacean")) == (
        {"cetacean"},
        set(),
        {"mammal"},
    )
    assert {(short(s), short(o)) for s, p, o in user if p == SKOS.related} == {("sea", "cetacean"), ("cetacean", "sea")}
    assert {p for s, p, _ in user if s == EX + "whale"} >= {OWL.deprecated, DCT.isReplacedBy}
    assert {s.status for s in now(animals).ledger} == {"adopted"} and not ours(animals)


def test_a_child_that_its_parent_is_merged_into_takes_its_place(animals, master):
    with pytest.raises(CheckError, match="cycle"):
        animals.review_merge("fish", "orca")
    animals.review_merge("whale", "orca")
    animals.review_merge("place", "sea")
    animals.apply(master)
    animals.load(master)
    assert (foreseen(animals, "orca"), now(animals).tops) == ({"fish"}, {EX + "animal", EX + "sea"})
    assert not [row for row in animals.validate() if row["severity"] == "violation"]


def test_a_relation_that_skos_would_forbid_is_not_handed_over(project, tmp_path):
    project.load(master := turtle(tmp_path, ANIMALS + ":whale skos:related :mammal ."))
    project.review_move("orca", "trout")
    project.review_merge("whale", "cetacean")
    project.apply(master)
    project.load(master)
    assert now(project).related[EX + "cetacean"] == {EX + "sea"} and foreseen(project, "orca") == {"trout"}


def test_restrictions_are_handed_over_in_a_graph_and_the_apply_is_undone(tmp_path, fuseki, monkeypatch):
    monkeypatch.setenv("ONTOKOM_PASSWORD", PASSWORD)
    project = Project(tmp_path / "remote")
    project.init(store=fuseki.emptied("ds"), user=USER)
    project.load(turtle(tmp_path, BODY))
    before = set(folded(stored(project).user))
    project.review_merge("hand", "paw")
    project.review_relate("foot", "leg")
    project.apply()
    parts = {(short(s), short(o.target)) for s, _, o in folded(stored(project).user) if isinstance(o, Some)}
    assert parts == {("paw", "arm"), ("finger", "paw"), ("foot", "leg")} and not ours(project)
    assert statuses(project, EX + "hand") == {("merge", "paw"): "adopted"}
    project.undo()
    assert set(folded(stored(project).user)) == before
    assert statuses(project, EX + "hand") == {("merge", "paw"): "accepted"} and len(ours(project)) == 4


def test_a_merge_competes_with_parents_and_is_never_taken_by_surprise(animals):
    add_terms(animals, "hound,,")
    queue(animals, ("merge", "hound", "dog"), ("parent", "hound", "mammal", {"confidence": 0.8}))
    assert animals.review_accept(above=0.5).summary["accepted"] == 0
    with pytest.raises(InputError, match="review merge"):
        animals.review_accept("hound")
    animals.review_accept("hound", "mammal")
    assert not animals.review_list().rows
    animals.undo()
    animals.review_merge("hound")
    assert synonyms(ours(animals), "dog") == {"hound"}


def test_a_verdict_holds_for_both_directions(animals):
    queue(animals, ("merge", "whale", "cetacean"))
    animals.review_reject("whale")
    assert not queue(animals, ("merge", "cetacean", "whale")).run


def test_a_merge_neither_cuts_off_a_branch_nor_makes_a_class_unsatisfiable(project, tmp_path):
    links = ":car rdfs:subClassOf :vehicle . :auto rdfs:subClassOf :vehicle ; owl:disjointWith :boat ."
    links += ":duck rdfs:subClassOf :boat, :car ."
    project.load(turtle(tmp_path, classes("vehicle", "car", "auto", "motor", "boat", "duck") + links))
    with pytest.raises(CheckError, match='"motor" has no place yet'):
        project.review_merge("auto", "motor")
    with pytest.raises(CheckError, match="disjoint"):
        project.review_merge("auto", "car")
    assert project.review_merge("motor", "auto").passed


def test_a_pass_cannot_accept_a_merge(animals):
    assert queue(animals, ("merge", "whale", "cetacean", {"status": Status.ACCEPTED})).blocked
    assert not now(animals).heirs


def test_a_link_that_a_definition_implies_stops_a_merge_and_a_move(project, tmp_path):
    definition = ":paw owl:equivalentClass [ owl:intersectionOf ( :organ [ owl:onProperty :partOf ] ) ] ."
    project.load(turtle(tmp_path, BODY + definition))
    for change in (project.review_merge, project.review_move):
        with pytest.raises(CheckError, match="follows from other axioms"):
            change("paw", "foot")


@pytest.mark.parametrize("name", ["backup.nq", "export.ttl"])
def test_what_is_accepted_outlives_an_export(body, tmp_path, name):
    add_terms(body, "mitt,glove,")
    body.review_merge("mitt", "hand")
    body.review_relate("foot", "leg")
    body.review_move("paw", "limb")
    body.export(tmp_path / name)
    (restored := Project(tmp_path / "restored")).init()
    restored.load(tmp_path / name)
    assert set(folded(ours(restored))) == set(folded(ours(body))) and foreseen(restored, "paw") == {"limb"}
    restored.review_reject("foot", "leg")
    restored.review_reject("mitt", "hand")
    assert synonyms(ours(restored), "mitt") == {"glove"} and not synonyms(ours(restored), "hand")
    assert not any(s == EX + "foot" for s, _, _ in ours(restored))


def test_a_term_is_not_lost_with_a_target_that_is_discarded_in_the_same_run(animals):
    add_terms(animals, "hound,,", "cur,,")
    hound, cur = map((seen := now(animals)).find, ["hound", "cur"])
    with workspace(animals) as it:
        decide(it, seen, [choosing(seen, hound, "merge", cur), choosing(seen, cur, "discard")], "bo")
    assert now(animals).terms == {hound}


def test_the_masters_own_way_of_deprecating_is_followed(project, tmp_path):
    retired = classes("fin", "wing") + "".join(
        f":{name} rdfs:subClassOf oboInOwl:ObsoleteClass ; oboInOwl:replacedBy :limb ." for name in ("fin", "wing")
    )
    project.load(master := turtle(tmp_path, BODY + retired))
    project.review_merge("paw", "foot")
    project.apply(master)
    project.load(master)
    said = {(p, o) for s, p, o in stored(project).user if s == EX + "paw"}
    assert said >= {(RDFS.subClassOf, OIO.ObsoleteClass), (OIO.replacedBy, EX + "foot")}
    assert statuses(project, EX + "paw") == {("merge", "foot"): "adopted"}


@pytest.mark.parametrize("any_project", ["embedded", "ds"], indirect=True)
def test_synonyms_keep_their_languages(any_project, master, tmp_path):
    any_project.load(master)
    (tmp_path / "terms.csv").write_text("term@en,term@pt-BR\nhound,cão\n", "utf-8")
    any_project.load(tmp_path / "terms.csv")
    any_project.review_merge("hound", "dog")
    any_project.apply(master)
    any_project.load(master)
    names = {
        (o.value, o.language.lower()) for s, p, o in stored(any_project).user if (s, p) == (EX + "dog", SKOS.altLabel)
    }
    assert (names, ours(any_project)) == ({("hound", "en"), ("cão", "pt-br")}, set())
