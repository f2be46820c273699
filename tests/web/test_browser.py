"""A whole review in Chromium, by keyboard alone."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from ontokom_kg.suggestions.change import Change
from ontokom_kg.suggestions.record import Suggestion
from tests.promises import assert_whole, links_in
from tests.running import Daemon
from tests.support import EX, concepts, ledger, link, states, stored, turtle, workspace

HOSTILE = "=<img src=x onerror=\"document.title='run'\"> & 'q' {{7*7}}"
WAITING = ["first", "several", "searched", "summit", "refused", "regretted", "skipped", "bulk"]
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.mark.parametrize("any_project", ["embedded", "ds"], indirect=True)
def test_a_whole_review_by_keyboard(browser, any_project, tmp_path):
    project = any_project
    text = concepts("top", "a", "b", "far", "kept", "wrong", *WAITING) + ":top skos:narrower :a, :b, :odd, :far ."
    project.load(turtle(tmp_path, f'{text} :odd a skos:Concept ; skos:prefLabel """{HOSTILE}"""@en .'))
    pending = [
        Suggestion(EX + child, EX + parent, rank=rank, confidence=(0.9 - place / 20) / rank, evidence=HOSTILE)
        for place, child in enumerate(WAITING)
        for rank, parent in enumerate(["a", "b", "odd"], 1)
    ]
    with workspace(project) as it:
        it.commit(it.read(), lambda _: Change("enrich", pending))
    link(project, ("kept", "a"), ("wrong", "a"))

    with Daemon(project.folder, "serve", ONTOKOM_REVIEWER="the tester") as server:
        page, requests, faults = browser.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))

        def press(key, then):
            with page.expect_navigation():
                page.keyboard.press(key)
            expect(page.locator("h1").first).to_have_text(then)

        page.goto(server.url)
        expect(page.locator(".options label").nth(2)).to_have_text(HOSTILE)
        press("Enter", then="several")
        page.keyboard.press("Shift+Digit2")
        page.keyboard.press("Shift+Digit3")
        press("Enter", then="searched")
        expect(page.locator(".feedback")).to_contain_text(HOSTILE)
        page.keyboard.type("/<img")
        expect(page.locator("#found b")).to_have_text(HOSTILE)
        page.keyboard.press("Control+a")
        page.keyboard.type("far")
        press("Enter", then="summit")
        press("t", then="refused")
        press("r", then="regretted")
        press("1", then="skipped")
        press("u", then="regretted")
        press("2", then="skipped")
        press("s", then="bulk")
        press("b", then="skipped")
        press("a", then="Accept all above a confidence")
        page.keyboard.press("Control+a")
        page.keyboard.type("50")
        press("Enter", then="Accept all above a confidence")
        expect(page.locator("button.main")).to_contain_text("Accept 2 suggestions")
        press("y", then="refused")
        press("w", then="kept")
        press("Enter", then="wrong")
        press("r", then="Every asserted link has been reviewed")

        page.goto(f"{server.url}tree?concept={EX}several")
        expect(page.locator(".tree")).to_contain_text(HOSTILE)
        expect(page.locator(".tree .mark").first).to_have_text("reviewed")
        page.goto(f"{server.url}query")
        page.locator("textarea").fill(f"SELECT ?label {{ <{EX}odd> skos:prefLabel ?label }}")
        with page.expect_navigation():
            page.keyboard.press("Control+Enter")
        expect(page.locator("td")).to_have_text(HOSTILE)
        assert (faults, [url for url in requests if not url.startswith(server.url)]) == ([], [])

        data = stored(project)
        assert_whole(data)
        assert {(child.removeprefix(EX), parent.removeprefix(EX)) for child, parent in links_in(data.links)} == {
            *((child, "a") for child in ("first", "skipped", "bulk", "kept")),
            *(("several", "b"), ("several", "odd"), ("searched", "far"), ("regretted", "b")),
        }
        assert [states(project.scan())[name] for name in ("summit", "refused", "wrong")] == [
            "top",
            "unlinked",
            "unlinked",
        ]
        assert {record.reviewer for record in ledger(project) if record.accepted} == {"the tester"}
