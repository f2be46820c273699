"""A whole review in Chromium, by keyboard alone."""

from playwright.sync_api import expect

from tests.promises import assert_whole
from tests.running import Daemon
from tests.support import EX, concepts, ledger, link, states, stored, turtle
from tests.web.support import our_links, queue

HOSTILE = "=<img src=x onerror=\"document.title='run'\"> & 'q' {{7*7}}"
WAITING = ["first", "several", "searched", "stepped", "summit", "refused", "regretted", "skipped", "bulk"]


def test_a_whole_review_by_keyboard(reviewer, project, tmp_path):
    text = concepts("top", "a", "b", "far", "near", "kept", "wrong", *WAITING)
    text += ":top skos:narrower :a, :b, :odd, :far . :near skos:broader :b ."
    project.load(turtle(tmp_path, f'{text} :odd a skos:Concept ; skos:prefLabel """{HOSTILE}"""@en .'))
    queue(project, WAITING, ["a", "b", "odd"], evidence=HOSTILE)
    link(project, ("kept", "a"), ("wrong", "a"))

    with Daemon(project.folder, "serve") as server:
        me = reviewer(server.url, "the tester")
        page, press = me.page, me.press
        page.on("console", lambda message: me.faults.append(message.text))

        me.open(then="first")
        expect(page.locator(".card h2 label").nth(2)).to_have_text(HOSTILE)
        press("Enter", then="several")
        me.keys("Shift+Digit2", "Shift+Digit3")
        press("Enter", then="searched")
        me.sees(HOSTILE, ".feedback")
        page.keyboard.type("/<img")
        expect(page.locator("#found b")).to_have_text(HOSTILE)
        me.keys("Control+a")
        page.keyboard.type("far")
        press("Enter", then="stepped")
        for keys, focused in (
            (["ArrowDown", "ArrowLeft"], "top"),
            (["ArrowRight"], HOSTILE),
            (["ArrowDown", "ArrowDown", "ArrowRight"], "near"),
        ):
            me.keys(*keys)
            expect(page.locator("#found :focus b")).to_have_text(focused)
        press("Enter", then="summit")
        press("t", then="refused")
        press("r", then="regretted")
        press("1", then="skipped")
        press("u", then="regretted")
        press("2", then="skipped")
        press("s", then="bulk")
        press("b", then="skipped")
        press("a", then="Accept all above a confidence")
        me.keys("Control+a")
        page.keyboard.type("50")
        press("Enter", then="Accept all above a confidence")
        me.sees("Accept the 2 ticked")
        press("y", then="refused")
        press("w", then="kept")
        press("Enter", then="wrong")
        press("r", then="Every asserted link has been reviewed")

        for path in f"tree?concept={EX}several", f"concept?iri={EX}several", "changes":
            page.goto(server.url + path)
            me.sees(HOSTILE)
        page.goto(f"{server.url}query")
        page.locator("textarea").fill(f"SELECT ?label {{ <{EX}odd> skos:prefLabel ?label }}")
        with page.expect_navigation():
            me.keys("Control+Enter")
        expect(page.locator("td")).to_have_text(HOSTILE)
        assert [url for url in me.requests if not url.startswith(server.url)] == []

        assert_whole(stored(project))
        assert our_links(project) == {
            *((child, "a") for child in ("first", "skipped", "bulk", "kept")),
            *(("several", "b"), ("several", "odd"), ("searched", "far"), ("stepped", "near"), ("regretted", "b")),
        }
        found = states(project.scan())
        assert [found[name] for name in ("summit", "refused", "wrong")] == ["top", "unlinked", "unlinked"]
        assert {record.reviewer for record in ledger(project) if record.accepted} == {"the tester"}
