import pytest

from ontokom_kg import CheckError, InputError
from ontokom_kg.graph.names import SKOS
from ontokom_kg.graph.reasons import Reason
from ontokom_kg.workflows.review.decisions import choosing, decide
from tests.suggestions.kinds.story import ANIMALS, add_terms, foreseen, now, ours, parents, queue, statuses
from tests.support import EX, concepts, linking, stored, turtle, workspace

FROM_FISH = {"old": EX + "fish"}


def test_a_move_is_a_record_until_it_is_applied(animals, master):
    before = stored(animals).user
    assert "waits for `ontokom apply`" in animals.review_move("whale", "mammal").notes[0]
    assert (stored(animals).user, ours(animals), foreseen(animals, "whale")) == (before, set(), {"mammal"})
    assert animals.review_move("whale", "mammal").summary["run"] is None
    assert animals.status().summary["waiting for apply"] == 1
    animals.apply(master)
    animals.load(master)
    assert parents(stored(animals).user, "whale") == {"mammal"}
    assert statuses(animals, "whale") == {("move", "mammal"): "adopted"}
    assert animals.apply(master).summary["changes"] == 0


def test_two_moves_cannot_close_a_cycle(animals):
    animals.review_move("fish", "dog")
    with pytest.raises(CheckError, match="cycle"):
        animals.review_move("mammal", "trout")


def test_two_reviewers_cannot_close_a_cycle_at_once(animals):
    seen = now(animals)
    animals.review_move("fish", "dog")
    with workspace(animals) as it:
        table = decide(it, seen, [choosing(seen, EX + "mammal", "move", EX + "trout")], "bo")[0]
    assert "cycle" in table.notes[0] and foreseen(animals, "mammal") == {"animal"}


def test_a_move_that_relied_on_an_undone_one_goes_back_to_review(animals):
    first = animals.review_move("whale", "mammal").summary["run"]
    animals.review_move("fish", "orca")
    animals.undo(first)
    assert (foreseen(animals, "whale"), foreseen(animals, "fish")) == ({"fish"}, {"animal"})
    assert [(row["label"], row["kind"]) for row in animals.review_list()] == [("fish", "move")]


def test_no_link_is_asserted_that_makes_a_cycle_until_a_move_is_applied(project, tmp_path):
    project.load(turtle(tmp_path, ANIMALS.replace(":fish skos:broader :animal .", "")))
    project.review_move("whale", "mammal")
    with pytest.raises(CheckError, match="apply"):
        project.review_accept("fish", "orca")


def test_moving_again_starts_from_the_users_link(animals):
    animals.review_move("whale", "mammal")
    animals.review_move("whale", "cetacean")
    assert [(s.old, s.target) for s in now(animals).ledger if s.accepted] == [(EX + "fish", EX + "cetacean")]
    animals.review_move("whale", "fish")
    assert not any(s.accepted for s in now(animals).ledger)


def test_moving_from_a_link_of_ours_is_a_link_of_ours(animals):
    add_terms(animals, "seal,,fish")
    animals.review_move("seal", "mammal")
    assert parents(ours(animals), "seal") == {"mammal"}


def test_the_old_parent_is_asked_for_when_there_are_several(animals, master):
    animals.review_move("whale", "mammal", old="")
    assert foreseen(animals, "whale") == {"fish", "mammal"}
    with pytest.raises(InputError, match='"fish", "mammal"'):
        animals.review_move("whale", "cetacean")
    with pytest.raises(CheckError, match='not lie directly under "dog"'):
        animals.review_move("whale", "cetacean", old="dog")


def test_a_moved_top_concept_stops_being_one(animals, master):
    animals.review_move("place", "dog")
    animals.apply(master)
    animals.load(master)
    user = stored(animals).user
    assert [o for _, p, o in user if p == SKOS.hasTopConcept] == [EX + "animal"]
    assert statuses(animals, "place") == {("move", "dog"): "adopted"}


def test_a_class_may_move_between_disjoint_ones(body):
    body.review_move("paw", "arm")
    body.apply(master := body.folder.parent / "vocabulary.ttl")
    body.load(master)
    with pytest.raises(CheckError, match="disjoint"):
        body.review_move("paw", "leg", old="")
    body.review_move("paw", "leg")


@pytest.mark.parametrize(
    ("edited", "accepted", "queued"),
    [(":whale skos:broader :mammal", "adopted", "adopted"), (":whale skos:broader :dog", "pending", None)],
)
@pytest.mark.parametrize("is_accepted", [True, False])
def test_an_editors_own_move_comes_first(animals, tmp_path, edited, accepted, queued, is_accepted):
    queue(animals, ("move", "whale", "mammal", FROM_FISH))
    if is_accepted:
        animals.review_move("whale", "mammal")
    animals.load(turtle(tmp_path, ANIMALS.replace(":whale skos:broader :fish", edited)))
    assert statuses(animals, "whale").get(("move", "mammal")) == (accepted if is_accepted else queued)
    assert foreseen(animals, "whale") == {edited.rpartition(":")[2]}


def test_nothing_moves_without_being_named_and_a_rejection_is_kept(animals):
    queue(animals, ("move", "whale", "mammal", FROM_FISH), ("move", "whale", "cetacean", FROM_FISH))
    assert animals.review_accept(above=0.1).summary["accepted"] == 0
    with pytest.raises(InputError, match="review move"):
        animals.review_accept("whale")
    animals.review_reject("whale", "mammal")
    assert not queue(animals, ("move", "whale", "mammal", FROM_FISH)).run
    assert [row["parent_label"] for row in animals.review_list()] == ["cetacean"]


def test_a_move_passes_over_its_rivals_until_it_is_withdrawn(animals):
    queue(animals, ("move", "whale", "mammal", FROM_FISH), ("move", "whale", "cetacean", FROM_FISH))
    animals.review_move("whale", "mammal")
    assert not animals.review_list().rows
    animals.review_reject("whale")
    assert [row["parent_label"] for row in animals.review_list()] == ["cetacean"]


def test_a_move_under_a_new_term_waits_for_its_place(animals, master):
    add_terms(animals, "bony fish,,")
    animals.review_move("trout", "bony fish")
    assert animals.apply(master).summary["changes"] == 0
    animals.review_accept("bony fish", "fish")
    animals.apply(master)
    animals.load(master)
    assert [now(animals).label(iri) for iri in now(animals).own.path(EX + "trout")] == [
        "animal",
        "fish",
        "bony fish",
        "trout",
    ]
    assert statuses(animals, "trout") == {("move", "bony fish"): "adopted"}


def test_apply_makes_no_cycle_out_of_half_of_the_moves(animals, master):
    add_terms(animals, "sea mammal,,")
    animals.review_move("whale", "sea mammal")
    animals.review_move("fish", "orca")
    with pytest.raises(CheckError, match="cycle"):
        animals.apply(master)


def test_a_link_that_was_planned_before_a_move_closes_no_cycle(project, tmp_path):
    project.load(turtle(tmp_path, ANIMALS + concepts("creature")))
    seen = now(project)
    project.review_move("fish", "creature")
    with workspace(project) as it:
        outcome = it.commit(seen, linking(("creature", "trout")))
    assert [s.held.reason for s in outcome.blocked] == [Reason.CYCLE] and not ours(project)


def test_a_merge_waits_with_the_moves_away_from_its_concept(animals, master):
    add_terms(animals, "dolphin,,")
    animals.review_move("orca", "dolphin")
    animals.review_merge("whale", "cetacean")
    assert 'Left the merge of "whale"' in animals.apply(master).notes[0]
    animals.review_accept("dolphin", "cetacean")
    assert animals.apply(master).summary["changes"] == 3


def test_why_tells_a_path_that_waits_from_the_present_one(project, tmp_path):
    project.load(turtle(tmp_path, ANIMALS))
    project.review_move("whale", "mammal")
    summary = project.why("whale").summary
    assert (summary["state"], summary["path after apply"]) == ("linked: under fish", "animal > mammal > whale")
