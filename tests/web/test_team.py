"""Two reviewers, the browser's Back button and bulk acceptance write nothing that nobody saw and chose."""

import signal

import pytest
from playwright.sync_api import expect

from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.web import backend
from tests.support import EX, concepts, ledger, link, stored, turtle
from tests.web.support import our_links, queue, serving, suggest

WAITING = ["one", "two", "three", "four"]
VOCABULARY = (
    concepts("top", "a", "b", "far", "farther", "old", "older", "kept", *WAITING)
    + ":top skos:narrower :a, :b, :far, :farther, :older . :old owl:deprecated true ."
)
on_both_stores = pytest.mark.parametrize("any_project", ["embedded", "ds"], indirect=True)


@pytest.fixture
def queued(any_project, tmp_path):
    any_project.load(turtle(tmp_path, VOCABULARY))
    queue(any_project, WAITING)
    return any_project


@pytest.fixture
def team(queued, reviewer):
    with serving(queued) as url:
        yield reviewer(url, "A"), reviewer(url, "B")


@on_both_stores
def test_the_second_to_decide_is_told_who_was_first_and_loses_nothing(queued, team):
    a, b = team
    a.open(then="one")
    b.open(then="two")  # and not the concept that A has
    b.press("1", then="three")
    b.open("one")
    b.sees("A has this concept open too")
    a.press("1", then="three")
    before = stored(queued)
    b.press("1", then="one")
    b.sees('Nothing was written. Left "one" as it is: meanwhile A accepted it as under "a"', ".feedback")
    expect(b.page.locator("[data-key=u]")).to_have_count(0)
    assert stored(queued) == before
    assert {s.concept: s.reviewer for s in ledger(queued) if s.accepted} == {EX + "one": "A", EX + "two": "B"}


@on_both_stores
def test_taking_back_comes_over_no_later_decision_and_reports_only_what_happened(queued, team):
    a, b = team
    link(queued, ("kept", "a"))
    a.open("kept")
    b.open("kept")
    a.press("r")
    b.press("r")
    b.sees("meanwhile A rejected it", ".feedback")
    b.press("t")
    before = stored(queued)
    a.press("u", then="kept")
    a.sees('Nothing was undone. Left "kept" as it is: meanwhile B accepted it as a top concept', ".feedback")
    assert (stored(queued), our_links(queued)) == (before, set())

    queued.undo()
    b.press("u")
    expect(b.page.locator(".feedback")).to_have_text("That run was undone already.")


@on_both_stores
def test_back_and_a_double_click_decide_no_other_concept(queued, team):
    a, _ = team
    a.open(then="one")
    a.keys("Shift+Digit1", "Shift+Digit2")
    a.press("Enter", then="two")
    a.page.go_back()
    a.sees("one", "h1")
    a.press("Enter", then="one")
    a.sees("Nothing was written", ".feedback")

    a.open("two")
    with a.page.expect_navigation():
        a.page.locator(".number").first.click()
    a.page.evaluate("addEventListener('submit', () => sessionStorage.submitted = true)")
    a.page.locator(".number").first.hover()
    a.page.mouse.down(click_count=2)  # the second half, which lands on the next page
    a.page.mouse.up(click_count=2)
    assert a.page.evaluate("sessionStorage.submitted") is None
    a.sees("three", "h1")
    assert our_links(queued) == {("one", "a"), ("one", "b"), ("two", "a")}


@on_both_stores
def test_bulk_acceptance_writes_what_it_listed_or_nothing(queued, team):
    a, b = team
    a.page.goto(a.url + "bulk?percent=85")
    a.sees("Accept the 2 ticked")
    b.open("one")
    b.press("2")
    suggest(queued, Suggestion(EX + "kept", EX + "a", confidence=0.99))  # so the count is the same again
    a.press("y")
    a.sees('meanwhile B accepted it as under "b"')

    a.page.locator("[name=percent]").fill("95")
    with a.page.expect_navigation():
        a.page.locator("button.main").click()
    a.sees("that list was not for 95%")
    assert our_links(queued) == {("one", "b")}

    suggest(
        queued,
        Suggestion(EX + "three", EX + "four", confidence=0.98),
        Suggestion(EX + "four", EX + "three", confidence=0.97),
    )
    a.page.reload()
    a.sees("Not possible: it would make a cycle")
    a.sees("Accept the 2 ticked")
    a.press("y")
    a.sees("Accepted 2 suggestions", ".feedback")
    assert our_links(queued) == {("one", "b"), ("kept", "a"), ("three", "four")}

    a.press("u")
    a.page.goto(a.url + "bulk?percent=99")
    a.sees("Held back: it was taken back")
    a.page.locator("[data-all]").check()
    a.sees("Accept the 1 ticked")
    a.press("y")
    assert our_links(queued) == {("one", "b"), ("kept", "a")}


@on_both_stores
def test_enter_writes_only_what_is_first_or_ticked(queued, team):
    a, _ = team
    link(queued, ("kept", "a"))
    before = stored(queued)
    a.open("one")
    a.page.keyboard.type("/old")
    a.sees("older", "#found")
    a.press("Enter", then="one")
    a.sees('"old" is deprecated', ".feedback")

    a.open("kept")
    a.keys("Shift+Digit1")
    a.press("Enter", then="kept")
    a.sees("No link is ticked", ".feedback")
    assert stored(queued) == before

    a.open("one")
    a.page.keyboard.type("/far")
    a.press("Enter", then="two")
    assert ("one", "far") in our_links(queued)
    a.press("u", then="one")
    expect(a.page.locator(".card h2")).to_have_text(["a", "b"])
    expect(a.page.locator(".confidence b")).to_have_text(["90%", "45%"])


@pytest.mark.parametrize("any_project", ["ds"], indirect=True)
def test_while_fuseki_hangs_the_page_answers_and_claims_nothing(queued, team, fuseki, monkeypatch):
    a, b = team
    a.open("one")
    b.open("one")
    with monkeypatch.context() as hasty:
        for name in "PATIENCE", "WRITE_PATIENCE":
            hasty.setattr(backend, name, 0.5)
        fuseki.process.send_signal(signal.SIGSTOP)
        try:
            for one, key, words in (a, "1", "not known yet whether this was written"), (b, "2", "Nothing was written"):
                with one.page.expect_navigation():
                    one.keys(key)
                one.sees(words)
            b.open("one")
            b.sees("The store has not finished answering", "#outdated")
        finally:
            fuseki.process.send_signal(signal.SIGCONT)
    b.press("2", then="one")
    b.sees('meanwhile A accepted it as under "a"', ".feedback")
    b.page.reload()
    expect(b.page.locator("#outdated")).to_have_count(0)
    assert our_links(queued) == {("one", "a")}


@pytest.mark.parametrize("any_project", ["embedded"], indirect=True)
def test_taking_back_survives_a_restart(queued, reviewer):
    with serving(queued) as url:
        a = reviewer(url, "A")
        a.open("one")
        a.press("1", then="two")
    with serving(queued) as a.url:
        a.open("two")
        a.press("u", then="one")
    assert our_links(queued) == set()
