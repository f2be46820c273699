"""The page served from this process, and reviewers who work in it."""

import html
import re
from contextlib import contextmanager

from playwright.sync_api import expect
from prometheus_client import CollectorRegistry

from ontokom_kg import Project
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.write.change import Change
from ontokom_kg.web.app import create_app
from ontokom_kg.web.backend import Backend
from ontokom_kg.web.servers import lending_store, serving_page
from tests.promises import links_in
from tests.support import EX, stored, workspace


@contextmanager
def browsing(project, **settings):
    """A client without a browser."""
    with workspace(Project(project.folder, **settings)) as it, lending_store(it):
        yield create_app(Backend(it), CollectorRegistry()).test_client()


def text(client, path, /, **form):
    """The words of a page's main part. A form is posted."""
    response = client.post(path, data=form, follow_redirects=True) if form else client.get(path, follow_redirects=True)
    main = re.sub(r"</?a\b[^>]*>", "", response.text.split("<main>")[-1])
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", main)).split())


def fields(client, path, name):
    return [html.unescape(value) for value in re.findall(f'name="{name}" value="([^"]*)"', client.get(path).text)]


@contextmanager
def serving(project, **settings):
    """Gives the page's address."""
    project = Project(project.folder, port=0, **settings)
    with workspace(project) as it, lending_store(it), serving_page(Backend(it), CollectorRegistry()) as url:
        yield url


def suggest(project, *suggestions):
    with workspace(project) as it:
        it.commit(it.read(), lambda _: Change("enrich", suggestions))


def queue(project, children, parents=("a", "b"), **fields):
    """The first child has 90%, and each next one five points less."""
    suggest(
        project,
        *(
            Suggestion(EX + child, EX + parent, rank=rank, confidence=round(0.9 - place / 20, 2) / rank, **fields)
            for place, child in enumerate(children)
            for rank, parent in enumerate(parents, 1)
        ),
    )


def our_links(project):
    return {(child.removeprefix(EX), parent.removeprefix(EX)) for child, parent in links_in(stored(project).links)}


class Reviewer:
    """A browser with its own cookies. It notes each fault of the page's script, and each request."""

    def __init__(self, browser, url, name):
        self.url, self.page, self.faults, self.requests = url, browser.new_page(), [], []
        self.page.set_default_timeout(20_000)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.goto(url + "terms")
        self.page.locator("#reviewer").fill(name)  # and no Enter

    def open(self, concept="", then=None):
        self.page.goto(f"{self.url}?concept={EX}{concept}" if concept else self.url)
        self.sees(then or concept, "h1")

    def press(self, key, then=""):
        """A key that loads a page, whose heading should be `then`."""
        with self.page.expect_navigation():
            self.page.keyboard.press(key)
        self.sees(then, "h1")

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def sees(self, text, where="main"):
        expect(self.page.locator(where).first).to_contain_text(text, timeout=20_000)
