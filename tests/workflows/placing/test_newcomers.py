"""What a pass and `suggest` say of new concepts besides their parents."""

import pytest

from ontokom_kg.ranking.curation.learner import Learner
from tests.support import EX, edit, ledger

PINES = ("scots", "stone", "ponderosa", "bristlecone", "lodgepole")


def new(label, more=""):
    return f':{label.replace(" ", "-")} a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "{label}"@en {more} .'


def waiting(project, kind):
    return {(s.concept, s.target, s.old) for s in ledger(project) if s.kind == kind and s.pending}


@pytest.fixture
def without_pine(example):
    """The pines hang directly under "conifer"."""
    edit(example, delete=":pine ?p ?o")
    edit(example, "".join(f":{name}-pine skos:broader :conifer ." for name in PINES), "?pine skos:broader :pine")
    return example


def test_a_synonym_is_queued_as_a_merge_until_a_reviewer_says_no(example):
    edit(example, new("dumper truck"))
    [row] = [row for row in example.enrich() if row["label"] == "dumper truck"]
    assert (row["outcome"], row["reason"]) == ("queued", 'it may be "dump truck" again')
    assert (EX + "dumper-truck", EX + "dump-truck", "") in waiting(example, "merge")
    assert example.enrich().summary["run"] is None

    example.review_reject("dumper truck", "dump truck")
    example.enrich()
    assert (EX + "dumper-truck", EX + "dump-truck", "") not in waiting(example, "merge")
    assert not [s for s in ledger(example).of(EX + "dumper-truck") if s.held and EX + "dump-truck" in s.held.about]


def test_a_merge_goes_when_the_label_no_longer_bears_it_out(example):
    edit(example, new("dump trucks"))
    example.enrich()
    assert EX + "dump-trucks" in {concept for concept, *_ in waiting(example, "merge")}
    edit(example, ':dump-trucks skos:prefLabel "zeppelin mooring mast"@en', ":dump-trucks skos:prefLabel ?label")
    example.enrich()
    assert EX + "dump-trucks" not in {concept for concept, *_ in waiting(example, "merge")}


def test_siblings_are_queued_to_go_under_a_newly_placed_concept_and_old_slips_are_left(without_pine):
    edit(without_pine, ":norway-spruce skos:broader :truck", ":norway-spruce skos:broader ?parent")
    without_pine.enrich()
    edit(without_pine, new("pine", "; skos:broader :conifer"))
    table = without_pine.enrich()
    moves = {move for move in waiting(without_pine, "move") if move[1] == EX + "pine"}
    assert len(moves) >= 3
    assert moves <= {(f"{EX}{name}-pine", EX + "pine", EX + "conifer") for name in PINES}
    assert table.summary["moves queued"] == len(moves)
    assert EX + "norway-spruce" not in {concept for concept, *_ in waiting(without_pine, "move")}
    assert without_pine.enrich().summary["run"] is None


def test_suggest_puts_a_concept_between_two_and_a_leaf_above_none(without_pine):
    firsts = list(without_pine.suggest(term=["pine", "tow truck"], children=True, top=1))
    assert [row["parent_label"] for row in firsts] == ["conifer", "truck"]
    assert firsts[0]["child_label"].endswith(" pine")
    assert firsts[1]["child"] == firsts[1]["child_label"] == ""


def test_a_learner_is_trained_once_and_again_when_its_file_is_damaged(example, monkeypatch):
    trainings, adapted = [], Learner.adapted
    monkeypatch.setattr(Learner, "adapted", lambda *given: trainings.append(1) or adapted(*given))
    first = example.suggest(term="tow truck", children=True)
    assert not trainings
    [file] = (example.folder / "models" / "curation").glob("position-*")
    file.write_bytes(file.read_bytes()[:-100] + bytes(100))
    for _ in "first", "second":
        assert example.suggest(term="tow truck", children=True).rows[0][:4] == first.rows[0][:4]
        assert len(trainings) == 1


def test_a_merge_is_the_less_likely_the_more_new_concepts_were_no_duplicates(example):
    def chance():
        return next(row["confidence"] for row in example.audit(kind="merge", above=0) if row["label"] == "lorry")

    edit(example, new("lorry"))
    before = chance()
    others = [row for row in example.enrich(review_only=True) if row["label"] != "lorry"]
    for row in others:
        example.review_accept(row["concept"], row["parent"])
    assert len(others) >= 10
    assert chance() < 0.7 * before
