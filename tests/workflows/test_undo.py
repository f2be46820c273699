import pytest

from ontokom_kg import CheckError, InputError
from ontokom_kg.suggestions.write.change import Change, categorized
from tests.promises import assert_whole, links_in
from tests.support import EX, concepts, edit, link, states, stored, turtle, workspace

SMALL = concepts("top", "a", "b", "x", "y") + ":top skos:narrower :a, :b ."


@pytest.fixture
def small(project, tmp_path):
    project.load(turtle(tmp_path, SMALL))
    return project


def ours(project):
    assert_whole(data := stored(project))
    return {(child.removeprefix(EX), parent.removeprefix(EX)) for child, parent in links_in(data.links)}


def with_terms(project, folder, text):
    (path := folder / "terms.csv").write_text(text)
    return project.load(path)


@pytest.mark.parametrize("any_project", ["embedded", "ds"], indirect=True)
def test_last_takes_back_the_load_and_not_the_review_before_it(any_project, tmp_path):
    any_project.load(turtle(tmp_path, SMALL))
    any_project.review_accept("x", "a")
    before = stored(any_project)
    any_project.load(turtle(tmp_path, concepts("wrong") + ":wrong skos:note [ rdfs:label 'n' ] .", "wrong.ttl"))
    loaded = stored(any_project)
    undo = any_project.undo("last").summary["run"]
    assert (stored(any_project).user, stored(any_project).links) == (before.user, before.links)
    any_project.undo(undo)
    assert len(stored(any_project).user) == len(loaded.user)


def test_undoing_an_undo_brings_the_run_back_and_so_on(small):
    run = small.review_accept("x", "a", reviewer="first reviewer").summary["run"]
    decided, last = small.why("x").rows, run
    for stands in False, True, False, True:
        last = small.undo(last).summary["run"]
        assert bool(ours(small)) == stands
        assert bool(next(row for row in small.status() if row["run"] == run)["undone_by"]) != stands
    assert small.why("x").rows == decided
    assert small.undo("last").summary["undid"] == run


def test_a_run_keeps_what_it_did(small):
    run = link(small, ("x", "a"), ("y", "a")).run
    before = {triple for triple in stored(small).provenance if triple[0] == run.iri}
    small.undo(run.name)
    after = {triple for triple in stored(small).provenance if triple[0] == run.iri}
    assert [p.rpartition("#")[2] for _, p, _ in after ^ before] == ["undoneBy"]
    assert next(row["links"] for row in small.status() if row["run"] == run.name) == 2


@pytest.mark.parametrize(
    "later", [lambda p, **k: p.review_accept("x", "b", **k), lambda p, **k: p.review_top("x", **k)]
)
def test_a_withdrawn_link_does_not_come_back_over_a_later_decision(small, later):
    link(small, ("x", "a"))
    withdrawal = small.review_reject("x").summary["run"]
    later(small, reviewer="second reviewer")
    before = stored(small)
    with pytest.raises(CheckError, match="second reviewer accepted"):
        small.undo(withdrawal)
    assert stored(small) == before


@pytest.mark.parametrize("change", [":x skos:broader :b", ":a owl:deprecated true", ":a skos:broader :x"])
def test_a_link_does_not_come_back_against_the_vocabulary(small, change):
    small.review_accept("x", "a")
    undo = small.undo().summary["run"]
    edit(small, change)
    with pytest.raises(CheckError, match="cannot be under"):
        small.undo(undo)
    assert ours(small) == set()


def test_a_pass_that_is_undone_out_of_order_never_returns(small):
    first = link(small, ("x", "a"), ("y", "a")).run
    small.review_accept("x")
    assert "Left" in small.undo(first.name).notes[0]
    assert ours(small) == {("x", "a")}
    small.undo("last")
    assert ours(small) == set()


def test_earlier_categories_come_back(small):
    def categorize(members):
        with workspace(small) as it:
            it.commit(it.read(), lambda now: Change("categorize", terms=categorized(now, members)))
        return stored(small).links

    first = categorize({"one": [EX + "a"], "two": [EX + "b"]})
    assert categorize({"one": [EX + "a", EX + "b"]}) != first
    small.undo()
    assert stored(small).links == first


def test_a_term_list_stays_while_a_review_builds_on_it(small, tmp_path):
    run = with_terms(small, tmp_path, "term,parent\nnew,a\n").summary["run"]
    listed = stored(small).links
    review = small.review_accept("x", "new").summary["run"]
    with pytest.raises(CheckError, match=review):
        small.undo(run)
    small.undo(review)
    undo = small.undo(run).summary["run"]
    assert stored(small).links == set()
    small.undo(undo)
    assert stored(small).links == listed


def test_a_discarded_term_is_gone_is_not_added_again_and_comes_back_by_undo(small, tmp_path):
    text = "term,definition,parent\nSourdough bread,leavened,a\nrye loaf,,Sourdough bread\n"
    with_terms(small, tmp_path, text)
    before = stored(small).links
    assert "back in review" in small.review_discard("Sourdough bread").notes[0]
    assert "Sourdough bread" not in {row["label"] for row in small.scan()}
    assert {row["label"] for row in small.review_list()} == {"rye loaf"}
    small.export(out := tmp_path / "all.ttl")
    assert "sourdough" not in out.read_text().lower()
    assert "discarded" in with_terms(small, tmp_path, "term\nsourdough bread\n").notes[0]
    assert small.validate(strict=True).passed
    small.undo("last")
    assert stored(small).links == before


def test_only_a_term_of_ours_can_be_discarded(small):
    with pytest.raises(CheckError, match="vocabulary's own"):
        small.review_discard("x")
    assert states(small.scan())["x"] == "unlinked"


def test_the_first_load_can_be_undone_and_then_nothing_is_left(small):
    small.undo("last")
    assert stored(small).user == set()
    with pytest.raises(InputError, match="no run left"):
        small.undo("last")
