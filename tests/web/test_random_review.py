"""Two reviewers press whatever their pages offer, however old those pages are."""

import html
import random
import re

import pytest

from ontokom_kg.graph.names import SKOS
from tests.promises import assert_no_cycle, assert_whole, links_in
from tests.suggestions.kinds.story import ANIMALS, add_terms, queue
from tests.support import EX, stored, turtle
from tests.web.support import browsing

TERMS = ["hound", "river fish", "lake", "blorp"]
OLD = ["animal", "fish", "mammal", "whale", "cetacean", "orca", "dog", "trout", "sea"]


def controls(page, pattern):
    found = re.findall(rf'name="({pattern})" value="([^"]*)"', page)
    return [(name, html.unescape(value)) for name, value in found]


def press(rng, client, page):
    """One of the page's buttons, with some of its boxes ticked."""
    if (runs := controls(page, "run")) and rng.random() < 0.25:
        return client.post("/take-back", data=dict(runs + controls(page, "concept")[:1]), follow_redirects=True)
    if not (buttons := controls(page, "choice|action")):
        return client.get("/", follow_redirects=True)
    boxes = [box for box in controls(page, "ticked|child") if rng.random() < 0.15]
    form = {}
    for name, value in *controls(page[page.index('class="review"') :], "concept|seen|offered|standing"), *boxes:
        form.setdefault(name, []).append(value)
    return client.post("/decide", data=form | dict([rng.choice(buttons)]), follow_redirects=True)


@pytest.mark.parametrize("seed", range(2))
def test_the_page_says_that_nothing_was_written_just_when_that_is_so(project, tmp_path, seed):
    rng = random.Random(seed)
    project.load(turtle(tmp_path, ANIMALS))
    add_terms(project, *(f"{term},," for term in TERMS))
    places = [(rng.choice(["parent", "parent", "merge"]), t, other) for t in TERMS for other in rng.sample(OLD, 3)]
    moves = [("move", name, rng.choice(["mammal", "orca"]), {"old": EX + "fish"}) for name in ("whale", "trout")]
    relations = [("relate", *rng.sample(OLD, 2), {"relation": SKOS.related}) for _ in range(3)]
    queue(project, *places, *moves, *relations)

    with browsing(project) as first:
        clients, store = [first, first.application.test_client()], first.application.config["BACKEND"].workspace.store
        pages = [client.get("/", follow_redirects=True).text for client in clients]
        for _ in range(30):
            who, version = rng.randrange(2), store.version()
            reply = press(rng, clients[who], pages[rng.randrange(2) if rng.random() < 0.3 else who])
            pages[who] = reply.text
            assert reply.status_code == 200
            feedback = html.unescape(reply.text.split('class="bar feedback"')[1].split("</div>")[0])
            assert ('class="message"' in feedback) == (store.version() != version), feedback
        runs = re.findall(r'href="(/runs/[^"]*)"', first.get("/runs").text)
        concepts = [f"/concept?iri={iri}" for iri in (EX + "whale", "urn:ontokom:concept:hound")]
        for path in "/tree", "/changes", "/bulk?percent=0", "/bulk/discard?percent=100", *concepts, *runs:
            assert first.get(path).status_code == 200, path
    assert_whole(data := stored(project))
    assert_no_cycle(links_in(data.user | data.links))
