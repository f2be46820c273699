"""The draft as one tree, and what a second `learn` does to it."""

import re
import shutil
from pathlib import Path

import pytest

from ontokom_kg import Project
from ontokom_kg.suggestions.queueing import may_be_suggested
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.write.change import Change
from tests.support import workspace
from tests.workflows.learn.test_learn import QUICK, TEXT, ask

MORE = """The kettledrum, also called the timpano, is loud. A timpano stands at the back. We tune the timpano.
Kettledrums are also called timpanos. The timpano has a pedal. A timpano is heavy.
The mouthpiece is a part of the tuba. A tuba consists of a mouthpiece and a tube.
The part of the tuba called the mouthpiece is deep.
"""
BIRDS = """A finch is a songbird with a thick bill. A wren is a songbird with a short tail.
A songbird is a bird that learns its song. A gull is a seabird with long wings. A tern is a seabird with a forked tail.
A seabird is a bird that feeds at sea. Finches and wrens sing. Gulls and terns nest on the shore.
"""


@pytest.fixture(scope="module")
def drafted(tmp_path_factory):
    shutil.copytree(TEXT, corpus := tmp_path_factory.mktemp("text") / "corpus")
    (corpus / "more.txt").write_text(MORE)
    project = Project(tmp_path_factory.mktemp("drafted"))
    project.init()
    return project, corpus, project.learn(corpus, **QUICK)


@pytest.fixture
def draft(drafted, tmp_path):
    return Project(shutil.copytree(drafted[0].folder, tmp_path / "copy"))


def labels(project, pattern):
    return {label for (label,) in ask(project, f"SELECT ?l {{ ?c a skos:Concept ; skos:prefLabel ?l {pattern} }}")}


def firsts(project):
    rows = reversed([row for row in project.review_list() if row["kind"] == "parent"])
    return {row["label"]: row["parent_label"] for row in rows}


def test_first_suggestions_make_one_tree_under_a_small_top_level(draft, tmp_path):
    tops, placed = labels(draft, "; skos:topConceptOf/a skos:ConceptScheme"), labels(draft, "; skos:broader ?p")
    assert "instrument" in tops and 2 < len(tops) < 10
    suggested = firsts(draft)
    assert suggested.keys() >= labels(draft, "") - tops - placed
    table, seen = draft.review_list(), tops | placed
    for at, row in enumerate(table):
        if row["kind"] == "parent" and row["label"] not in seen:
            seen.add(row["label"])
            table.rows[at] = ("accept", *table.rows[at][1:])
    table.save(tmp_path / "sheet.tsv")
    assert draft.review_import(tmp_path / "sheet.tsv").passed
    assert labels(draft, "; skos:broader*/skos:topConceptOf ?s") == labels(draft, "")


def test_a_bulk_acceptance_takes_the_first_suggestions(draft):
    merging = {row["label"] for row in draft.review_list() if row["kind"] == "merge"}
    assert draft.review_accept(above=0).passed
    assert labels(draft, "") - labels(draft, "; skos:broader|skos:topConceptOf ?p") <= merging


def test_a_sure_suggestion_of_the_ranker_passes_a_faint_seed(draft):
    (sure, _), (unsure, topic), *_ = ((child, parent) for child, parent in firsts(draft).items() if " and " in parent)
    with workspace(draft) as it:
        now = it.read()
        ranked = [
            Suggestion(now.find(child), now.find("piccolo"), confidence=confidence)
            for child, confidence in ((sure, 0.9), (unsure, 0.5))
        ]
        it.commit(now, lambda _: Change("enrich", ranked))
    assert (firsts(draft)[sure], firsts(draft)[unsure]) == ("piccolo", topic)


def test_no_merge_with_a_topic_is_suggested(draft):
    child, topic = next((child, parent) for child, parent in firsts(draft).items() if " and " in parent)
    with workspace(draft) as it:
        now = it.read()
    merges = [Suggestion(now.find(child), now.find(target), kind="merge") for target in (topic, "piccolo")]
    assert [may_be_suggested(now, merge) for merge in merges] == [False, True]


def test_top_concepts_are_reviewed_as_asserted_links_are(draft, tmp_path):
    table = draft.review_list(asserted=True)
    tops = [at for at, row in enumerate(table) if row["parent_label"] == "a top concept" and row["evidence"]]
    names = [table.rows[at][1] for at in tops]
    assert set(names) == labels(draft, "; skos:topConceptOf ?s")
    for at, verdict in zip(tops, ("accept", "reject"), strict=False):
        table.rows[at] = (verdict, *table.rows[at][1:])
    table.save(tmp_path / "sheet.tsv")
    imported = draft.review_import(tmp_path / "sheet.tsv")
    assert imported.passed and not imported.notes
    draft.review_accept(names[2])
    assert labels(draft, "; skos:topConceptOf ?s") == set(names) - {names[1]}
    assert {row["label"] for row in draft.review_list(asserted=True)}.isdisjoint(names[:3])


def test_a_definition_is_a_clause_and_a_mere_use_is_an_example(drafted):
    texts = dict(ask(drafted[0], "SELECT ?l ?d { ?c skos:prefLabel ?l ; skos:definition ?d }"))
    assert texts["reed"] == "a thin blade of cane that vibrates in a stream of air"
    assert "trumpet" in labels(drafted[0], "; skos:example ?e") - texts.keys()


def test_no_seed_is_certain(drafted):
    confidences = {row["confidence"] for row in drafted[0].review_list(asserted=True) if row["parent"]}
    assert len(confidences) > 3 and max(confidences) < 1


def test_stated_synonyms_and_parts_wait_for_review_and_stay_decided(draft, drafted):
    waiting = {(row["kind"], frozenset((row["label"], row["parent_label"]))) for row in draft.review_list()}
    assert ("merge", frozenset(("timpano", "kettledrum"))) in waiting and "timpano" in labels(draft, "")
    assert ("relate", frozenset(("mouthpiece", "tuba"))) in waiting
    draft.review_merge("timpano", "kettledrum")
    draft.review_reject("mouthpiece", "tuba")
    page = Path(draft.learn(drafted[1], **QUICK).summary["report"]).read_text("utf-8")
    assert "timpano" not in labels(draft, "") and not re.search(r"[>·] ?timpano ?[<·]", page)
    assert ("mouthpiece", "tuba") not in {(row["label"], row["parent_label"]) for row in draft.review_list()}


def test_the_report_and_the_summary_agree_with_the_store(drafted):
    project, _, table = drafted
    page, concepts = Path(table.summary["report"]).read_text("utf-8"), labels(project, "")
    asserted = len(ask(project, "SELECT * { ?c skos:broader ?p }"))
    assert re.search(rf"{len(concepts)} concepts in \d+ categories, with\s+{asserted} links", page)
    assert set(re.findall(r'<span[^>]* title="[^"]*">([^<]*)</span>', page)) == concepts
    assert sum(count for name, count in table.summary.items() if name.endswith(" links")) == asserted


def test_more_text_loses_no_decision(draft, drafted, tmp_path):
    under_topic = {child: parent for child, parent in firsts(draft).items() if " and " in parent}
    (kept, topic), (refused, wrong), *_ = under_topic.items()
    draft.review_accept(kept)
    draft.review_reject(refused, wrong)
    draft.review_accept("guitar", "instrument")
    draft.review_top("flute")
    draft.review_discard("gong")
    draft.review_reject("instrument")

    (birds := tmp_path / "birds.txt").write_text(BIRDS * 4)
    draft.learn(drafted[1], birds, **QUICK)
    found = ask(draft, "SELECT ?l ?m { ?c skos:prefLabel ?l ; skos:broader/skos:prefLabel ?m }")
    assert ("finch", "songbird") in found and (kept, topic) in found and "gong" not in labels(draft, "")
    assert [parent for child, parent in found if child in ("guitar", "flute", refused)] == ["instrument"]
    tops = labels(draft, "; skos:topConceptOf ?s")
    assert {"flute", topic} <= tops and "instrument" not in tops
    assert [row["status"] for row in draft.why(refused) if row["parent_label"] == wrong] == ["rejected"]
    assert draft.learn(drafted[1], birds, **QUICK).summary["run"] is None


def test_topics_that_a_new_draft_leaves_empty_go_and_undo_brings_them_back(draft, drafted, tmp_path):
    before, suggested = labels(draft, "; skos:topConceptOf ?s"), firsts(draft)
    run = draft.learn(drafted[1], categories=1, **QUICK).summary["run"]
    tops = labels(draft, "; skos:topConceptOf ?s")
    assert before - tops and labels(draft, "").isdisjoint(before - tops)
    draft.undo(run)
    assert labels(draft, "; skos:topConceptOf ?s") == before and firsts(draft) == suggested


def test_undoing_the_pass_after_a_draft_names_the_run_that_wrote_the_draft(draft, drafted):
    run = drafted[2].summary["run"]
    assert any(f"ontokom undo {run}" in note for note in draft.undo("last").notes)
    assert draft.undo("last").summary["undid"] == run
