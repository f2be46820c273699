"""The write path, on every store."""

from dataclasses import replace

import pytest

from ontokom_kg import InputError, Project, StoreError
from ontokom_kg.config import LINKS_GRAPH, PROVENANCE_GRAPH
from ontokom_kg.graph.names import OK, RDFS, SKOS, VOCABULARY_GRAPH, local_name
from ontokom_kg.graph.reasons import Reason
from ontokom_kg.suggestions.record import Status, Suggestion
from ontokom_kg.suggestions.write.change import Change, categorized
from tests.promises import accepted_in, assert_whole, links_in
from tests.support import EX, classes, concepts, edit, editing, link, linking, states, stored, turtle, workspace

SMALL = concepts("top", "a", "b", "x", "y", "z") + ":a skos:broader :top . :b skos:broader :a .\n"


@pytest.fixture
def small(any_project, tmp_path):
    any_project.load(turtle(tmp_path, SMALL))
    return any_project


def ours(project):
    data = stored(project)
    assert_whole(data)
    return {(child.removeprefix(EX), parent.removeprefix(EX)) for child, parent in links_in(data.links)}


def test_a_link_is_written_with_its_record_and_a_pending_one_is_a_record_alone(small):
    before = stored(small).user
    link(small, ("x", "a"))
    link(small, ("y", "a"), status=Status.PENDING)
    assert ours(small) == {("x", "a")}
    assert stored(small).user == before
    assert [row["status"] for row in small.why("y")] == ["pending"]
    assert small.validate(strict=True).passed


def test_the_same_change_again_writes_nothing(small):
    link(small, ("x", "a"))
    before = stored(small)
    assert link(small, ("x", "a")).run is None
    assert stored(small) == before


def test_no_cycle_gets_through_even_within_one_batch(small):
    outcome = link(small, ("x", "y"), ("y", "z"), ("z", "x"), ("top", "b"))
    assert ours(small) == {("x", "y"), ("y", "z")}
    assert [suggestion.held.reason for suggestion in outcome.blocked] == [Reason.CYCLE] * 2


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        (":top skos:related :x .", "related"),
        (":y skos:broader :x ; skos:related :a .", "related"),
        (":b owl:deprecated true .", "deprecated"),
        (':x owl:deprecated "true" .', "deprecated"),
        (":x skos:inScheme :one . :top skos:topConceptOf :other .", "scheme"),
        (":x skos:broader :b .", "already"),
    ],
)
def test_a_forbidden_link_is_held_back_with_the_reason(project, tmp_path, extra, reason):
    project.load(turtle(tmp_path, SMALL + extra))
    [blocked] = link(project, ("x", "b")).blocked
    assert reason in blocked.held.words(local_name)
    assert ours(project) == set()


@pytest.mark.parametrize(
    "disjointness", [":c owl:disjointWith :a .", "[] a owl:AllDisjointClasses ; owl:members (:a :y :c) ."]
)
def test_a_link_against_a_disjointness_is_held_back(any_project, tmp_path, disjointness):
    axioms = ":b rdfs:subClassOf :a . :x owl:equivalentClass [ owl:intersectionOf (:c [ a owl:Restriction ]) ] ."
    any_project.load(turtle(tmp_path, classes("a", "b", "c", "x", "y", "z") + axioms + disjointness))
    [blocked] = link(any_project, ("x", "b"), ("z", "b")).blocked
    assert '"a" and "c", which are disjoint' in blocked.held.words(local_name)
    assert stored(any_project).links == {(EX + "z", RDFS.subClassOf, EX + "b")}


def test_old_faults_block_nothing(small):
    edit(small, ":top skos:broader :b . :b skos:related :a")
    assert not link(small, ("x", "b")).blocked
    report = small.validate()
    assert report.passed
    assert {row["origin"] for row in report} == {"before"}
    assert not small.validate(strict=True).passed


def test_the_users_own_shapes_block_only_new_violations(project, tmp_path):
    shape = "PREFIX sh: <http://www.w3.org/ns/shacl#> :Few sh:targetClass skos:Concept ; sh:property"
    rules = "[ sh:path [ sh:inversePath skos:broader ] ; sh:maxCount 1 ], [ sh:path skos:note ; sh:minCount 1 ] ."
    project.load(turtle(tmp_path, SMALL))
    strict = Project(project.folder, shapes=[str(turtle(tmp_path, shape + rules, "shapes.ttl"))])
    [blocked] = link(strict, ("x", "a"), ("y", "b")).blocked
    assert "MaxCount" in blocked.held.detail
    assert ours(project) == {("y", "b")}


@pytest.mark.parametrize(
    ("insert", "delete"),
    [
        (":top skos:broader :x", ""),
        (":x skos:narrower :top", ""),
        (":b owl:deprecated true", ""),
        (":x owl:deprecated true", ""),
        (":top skos:related :x", ""),
        ("", ":b ?p ?o"),
        ("", ":x ?p ?o"),
    ],
)
def test_an_edit_between_reading_and_writing_is_caught_inside_the_update(small, insert, delete):
    with workspace(small) as it:
        stale = it.read()
        it.store.update(editing(insert, delete))
        it.commit(stale, linking(("x", "b"), ("y", "a")))
    assert ours(small) == {("y", "a")}


def test_a_second_instance_neither_doubles_a_link_nor_closes_a_cycle(small):
    with workspace(small) as it:
        stale = it.read()
        it.commit(stale, linking(("x", "y"), ("z", "a")))
        it.commit(stale, linking(("y", "x"), ("z", "a")))
    assert ours(small) == {("x", "y"), ("z", "a")}


class Wrapped:
    def __init__(self, store, update):
        self.query, self.version, self.update = store.query, store.version, update


@pytest.mark.parametrize("arrives", [True, False])
def test_a_lost_reply_is_settled_by_reading_back(small, arrives):
    with workspace(small) as it:

        def update(text):
            for _ in range(2 * arrives):
                it.store.update(text)
            raise StoreError("no reply")

        wrapped = replace(it, store=Wrapped(it.store, update))
        vocabulary = wrapped.read()
        if arrives:
            assert wrapped.commit(vocabulary, linking(("x", "a"))).run
        else:
            with pytest.raises(StoreError):
                wrapped.commit(vocabulary, linking(("x", "a")))
    assert ours(small) == ({("x", "a")} if arrives else set())


def test_what_commit_hands_back_is_what_a_fresh_reading_gives(small):
    with workspace(small) as it:
        after = it.commit(it.read(), linking(("x", "a"), ("y", "x"))).now
        fresh = it.read()
    assert (after.structure, after.links.parents) == (fresh.structure, fresh.links.parents)
    assert [after.stamp(iri) for iri in after.concepts] == [fresh.stamp(iri) for iri in fresh.concepts]


def test_undo_removes_its_runs_links_alone_and_leaves_a_persons_copy(small):
    first = link(small, ("x", "a"), ("y", "a")).run
    link(small, ("z", "a"))
    edit(small, ":y skos:broader :a")
    small.undo(first.name)
    assert ours(small) == {("z", "a")}
    assert [states(small.scan())[name] for name in "xyz"] == ["unlinked", "linked", "linked"]
    assert small.undo(first.name).notes == ["That run was undone already."]


@pytest.mark.parametrize("way", ["undo", "reject", "hand"])
def test_after_a_link_is_taken_back_only_a_review_places_its_concept(small, way):
    link(small, ("x", "a"))
    {
        "undo": small.undo,
        "reject": lambda: small.review_reject("x"),
        "hand": lambda: edit(small, delete=":x ?p :a", graph=LINKS_GRAPH),
    }[way]()
    link(small, ("x", "a"), ("x", "b"))
    assert ours(small) == set()
    small.review_accept("x", "a")
    assert ours(small) == {("x", "a")}


@pytest.mark.parametrize(
    ("own", "written"),
    [
        (":a skos:broader :top .", {"broader"}),
        (":top skos:narrower :a .", {"narrower"}),
        (":a skos:broader :top . :top skos:narrower :a .", {"broader", "narrower"}),
    ],
)
def test_links_follow_the_vocabularys_convention(project, tmp_path, own, written):
    project.load(turtle(tmp_path, concepts("top", "a", "x") + own))
    link(project, ("x", "a"))
    assert {p.removeprefix(SKOS.iri) for _, p, _ in stored(project).links} == written
    assert ours(project) == {("x", "a")}
    project.undo()
    assert stored(project).links == set()


def test_links_can_go_into_the_users_graph_and_are_still_known_as_ours(small):
    before = stored(small).user
    shared = Project(small.folder, links_graph=VOCABULARY_GRAPH)
    link(shared, ("x", "a"))
    assert (EX + "x", SKOS.broader, EX + "a") in stored(shared).graphs[VOCABULARY_GRAPH]
    assert ours(shared) == {("x", "a")}
    with workspace(shared) as it:
        assert (EX + "x", EX + "a") not in it.read().own
    shared.undo()
    assert stored(shared).graphs[VOCABULARY_GRAPH] == before


def test_another_links_graph_is_refused_until_the_earlier_links_have_moved(small):
    link(small, ("x", "a"))
    shared = Project(small.folder, links_graph=VOCABULARY_GRAPH)
    with pytest.raises(InputError, match="earlier links") as refusal:
        shared.scan()
    with workspace(small) as it:
        it.store.update(str(refusal.value).partition("update: ")[2])
    assert ours(shared) == {("x", "a")}
    with pytest.raises(InputError, match="no link would be read"):
        Project(small.folder, links_graph="default", graph=[VOCABULARY_GRAPH]).scan()


def test_a_concept_that_is_placed_joins_its_parents_category(small):
    with workspace(small) as it:
        it.commit(it.read(), lambda _: Change("categorize", terms=categorized(_, {"first": [EX + "a", EX + "b"]})))
    before = stored(small).links
    assert link(small, ("x", "a")).now.category_of[EX + "x"].endswith("first")
    small.undo()
    assert stored(small).links == before
    small.undo()
    assert stored(small).links == set()


def test_records_of_a_later_format_are_refused(small):
    run = link(small, ("x", "a")).run
    assert accepted_in(stored(small).provenance)[EX + "x", EX + "a"][OK.decidedIn] == run.iri
    edit(small, f"<{run.iri}> ok:formatVersion 3", "?run ok:formatVersion ?v", PROVENANCE_GRAPH)
    with pytest.raises(InputError, match="format 3"):
        small.scan()


def test_undoing_a_confirmation_does_not_bring_back_a_link_that_was_deleted_by_hand(small):
    link(small, ("x", "a"))
    small.review_accept("x")
    edit(small, delete=":x ?p :a", graph=LINKS_GRAPH)
    small.undo()
    assert ours(small) == set()


def test_a_record_that_is_written_again_keeps_no_old_number(small):
    for number in 0.5, 1, 0.0001, -0.00001, 0.12345:
        change = Change("enrich", [Suggestion(EX + "x", EX + "a", confidence=abs(number), score=-10 * number)])
        with workspace(small) as it:
            it.commit(it.read(), lambda _, change=change: change)
        assert_whole(stored(small))
