"""Each kind of suggestion is reviewed with the same keys."""

from playwright.sync_api import expect

from ontokom_kg.graph.names import SKOS
from tests.suggestions.kinds.story import ANIMALS, BODY, add_terms, foreseen, queue, statuses
from tests.support import EX, turtle
from tests.web.support import serving


def test_a_merge_a_move_an_insertion_and_relations(reviewer, project, tmp_path):
    project.load(turtle(tmp_path, ANIMALS))
    add_terms(project, "hound,,", "river fish,,")
    queue(
        project,
        ("merge", "hound", "dog", {"confidence": 0.9}),
        ("parent", "hound", "mammal", {"confidence": 0.1}),
        ("move", "whale", "mammal", {"confidence": 0.8, "old": EX + "fish"}),
        ("parent", "river fish", "fish", {"confidence": 0.7}),
        ("relate", "orca", "sea", {"confidence": 0.6, "relation": SKOS.related}),
        ("relate", "orca", "dog", {"confidence": 0.5, "relation": SKOS.related}),
    )
    with serving(project) as url:
        me = reviewer(url, "A")
        me.open(then="hound")
        expect(me.page.locator(".pair b")).to_have_text(["hound", "dog"])
        me.press("1", then="whale")
        me.press("u", then="hound")
        me.press("Enter", then="whale")

        expect(me.page.locator(".pair b")).to_have_text(["fish", "mammal"])
        me.keys("ArrowRight")
        me.sees("cetacean", "#found :focus")
        me.press("Enter", then="river fish")

        me.keys("i", "Space")
        me.press("Enter", then="orca")
        me.sees('"river fish" is under "fish" and above "trout"', ".feedback")

        me.press("1", then="orca")
        me.press("r", then="Nothing waits")
        me.page.goto(url + "changes")
        me.sees("5 reviewed changes")
    assert [foreseen(project, name) for name in ("whale", "river fish", "trout")] == [
        {"cetacean"},
        {"fish"},
        {"river fish"},
    ]
    assert statuses(project, "urn:ontokom:concept:hound")["merge", "dog"] == "accepted"
    assert statuses(project, "orca") == {("relate", "sea"): "accepted", ("relate", "dog"): "rejected"}


def test_the_search_relates_classes_in_a_way_that_the_ontology_has(reviewer, project, tmp_path):
    project.load(turtle(tmp_path, BODY))
    with serving(project) as url:
        me = reviewer(url, "A")
        me.open("foot")
        me.page.locator("#like").select_option(label="Part of")
        me.page.keyboard.type("/leg")
        me.press("Enter")
        me.page.goto(f"{url}concept?iri={EX}foot")
        me.sees("Part of: leg")
