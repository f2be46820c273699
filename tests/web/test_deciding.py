"""A decision is what the reviewer saw and meant, whatever an editor or a colleague does meanwhile."""

import re

import pytest
from playwright.sync_api import expect

from ontokom_kg.suggestions.record import Suggestion
from tests.suggestions.kinds.story import add_terms, foreseen
from tests.support import EX, concepts, edit, link, turtle
from tests.web.support import browsing, fields, our_links, queue, serving, suggest, text

WAITING = ["x", "y", "z"]
VOCABULARY = (
    concepts("top", "a", "b", "c", "leaf", *WAITING) + ":top skos:narrower :a, :b, :c . :b skos:narrower :leaf ."
)


@pytest.fixture
def queued(project, tmp_path):
    project.load(turtle(tmp_path, VOCABULARY))
    queue(project, WAITING, ["a", "b", "c"])
    return project


def form_of(client, concept):
    names = "concept", "label", "seen", "offered", "standing"
    form = {name: fields(client, f"/?concept={concept}", name) for name in names}
    return form | {"concept": concept}


def rename(project, name, label):
    edit(project, f':{name} skos:prefLabel "{label}"@en .', delete=f":{name} skos:prefLabel ?label")


def test_what_was_unticked_is_not_ticked_again_when_a_bulk_list_comes_back(queued):
    with browsing(queued) as client:
        path = "/bulk?percent=0"
        form = {name: fields(client, path, name) for name in ("ticked", "came ticked")} | {"percent": 0, "counted": 0}
        form["ticked"] = [choice for choice in form["ticked"] if EX + "z" not in choice]
        link(queued, ("x", "b"))
        for page in text(client, "/bulk/accept", **form), text(client, "/bulk/accept", count="", **form):
            assert "Accept the 1 ticked" in page
            assert 'z under "a" Held back: you unticked it' in page
        assert "Accept the 2 ticked" in text(client.application.test_client(), path)


def test_a_concept_that_was_renamed_needs_another_look(queued):
    with browsing(queued) as client:
        form = form_of(client, EX + "x")
        rename(queued, "x", r"two\nlines")
        assert 'it has been renamed "two lines"' in text(client, "/decide", **form)
        assert our_links(queued) == set()
        text(client, "/decide", **form_of(client, EX + "x"))
    assert our_links(queued) == {("x", "a")}


def test_a_branch_is_named_as_in_the_search_and_no_decision_is_lost_with_it(queued):
    edit(queued, ':a skos:prefLabel "Société"@fr .')
    add_terms(queued, "blorp,,")
    with browsing(queued) as client:
        assert "1 of 3 x" in text(client, "/?branch=societe")
        form = form_of(client, EX + "x")
        rename(queued, "a", "other")
        page = text(client, "/decide?branch=a", **form)
        assert 'not filtered by branch. No concept is called "a"' in page
        assert our_links(queued) == {("x", "a")}
        assert "2 of 2 z" in text(client, f"/skip?concept={EX}y&branch=a")

        term = "urn:ontokom:concept:blorp"
        discard = fields(client, f"/?concept={term}", "choice")[-1]
        assert '"blorp" is discarded' in text(client, "/decide?branch=blorp", choice=discard, **form_of(client, term))


def test_a_step_from_a_merge_says_that_it_merges(queued):
    suggest(queued, Suggestion(EX + "x", EX + "leaf", kind="merge", confidence=0.01))
    with browsing(queued) as client:
        *_, parent, merge = fields(client, f"/?concept={EX}x", "offered")
        up = [client.get("/step", query_string={"like": like, "to": "up"}).text for like in (parent, merge)]
    assert [re.findall("x will be (.*?)<", page) for page in up] == [[], ["merged into &#34;b&#34;"]]


def test_a_move_that_was_accepted_can_be_found_and_withdrawn(queued):
    suggest(queued, Suggestion(EX + "leaf", EX + "a", kind="move", old=EX + "b", confidence=0.9))
    with browsing(queued) as client:
        page = text(client, "/decide", **form_of(client, EX + "leaf"))
        assert '"leaf" is moved from "b" to "a". This change waits' in page
        assert "Decided: move" in text(client, f"/?concept={EX}leaf&topic=relate")
        assert "no longer moved" in text(client, "/decide", action="reject", **form_of(client, EX + "leaf"))
    assert foreseen(queued, "leaf") == {"b"}


def test_no_key_accepts_what_was_not_meant(queued, reviewer):
    with serving(queued) as url:
        me = reviewer(url, "A")
        me.open("x")
        me.keys("Numpad1")  # End, as Num Lock is off
        me.page.keyboard.type("/top")
        expect(me.page.locator("#found b")).to_have_text("top")
        me.page.locator("#search").dispatch_event("keydown", {"key": "Enter", "isComposing": True})
        me.keys("Escape", "ArrowDown", "Shift+Digit2", "Shift+Digit3")
        me.press("Enter", then="y")
        me.keys("ArrowDown", "ArrowDown", "i")
        me.press("Enter", then="z")
    assert our_links(queued) == {("x", "b"), ("x", "c"), ("y", "b")}


def test_the_page_gives_no_advice_for_the_terminal(queued):
    queued.review_reject("x", "a")
    with browsing(queued) as client:
        answer = text(client, "/terms", text="term,parent\nx,a\n")
    assert "Accepting it in the review makes it" in answer and "ontokom review" not in answer


def test_the_page_says_what_a_download_lacks(queued, tmp_path):
    (path := tmp_path / "terms.csv").write_text("term,code,parent\nnew,7,a\n")
    queued.load(path)
    with browsing(queued) as client:
        assert "'new'" in client.post("/changes", data={"format": "kgcl"}).text
        assert "KGCL has no command for these statements" in text(client, "/changes")
