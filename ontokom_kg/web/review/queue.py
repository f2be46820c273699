"""The queue as one reviewer sees it: filtered, and without what is in other hands."""

import secrets
import threading
import time
from collections.abc import Iterable
from typing import NamedTuple

from flask import current_app, request, session

from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import folded
from ontokom_kg.graph.read.states import OPEN, standing
from ontokom_kg.suggestions.kinds import kind_of
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.web.access import reviewer
from ontokom_kg.web.backend import once_per_snapshot
from ontokom_kg.web.messages import say
from ontokom_kg.web.search import plain, search
from ontokom_kg.workflows.review import queue

RESERVED_FOR = 300  # seconds that a concept stays with the browser that shows it

waiting = once_per_snapshot(queue.waiting)
unreviewed = once_per_snapshot(queue.unreviewed)


class Filter(NamedTuple):
    asserted: str = ""  # the links that nobody reviewed, in place of what waits
    kind: str = ""
    branch: str = ""  # a label or an IRI
    source: str = ""
    text: str = ""

    @classmethod
    def of_request(cls) -> "Filter":
        return cls(*(request.args.get(name, "").strip() for name in cls._fields))

    @property
    def parameters(self) -> dict[str, str]:
        return {name: value for name, value in self._asdict().items() if value}

    def usable(self, now: Snapshot) -> "Filter":
        """Without a branch that names no concept, as after an editor has renamed it. The reviewer is told."""
        try:
            if self.branch:
                _branch(now, self.branch)
        except InputError as error:
            say(f"The queue is not filtered by branch. {error}", "problem")
            return self._replace(branch="")
        return self

    def first(self, now: Snapshot, concept: str) -> Suggestion | None:
        """The suggestion that has put the concept into this queue."""
        if self.asserted:
            offered = [s for s in queue.choices(now, concept) if now.holds(s) and not s.reviewed]
        else:
            offered = open_choices(now, concept)
        return next((s for s in offered if self.kind in ("", s.kind)), None)

    def concepts(self, now: Snapshot) -> list[str]:
        found = unreviewed(now) if self.asserted else waiting(now)
        if self.text:
            words = plain(self.text).split()
            texts = {iri: plain(" ".join((now.label(iri), *now.concepts[iri].synonyms))) for iri in found}
            found = [iri for iri in found if all(word in texts[iri] for word in words)]
        if self.source:
            found = [iri for iri in found if self.source in _sources(now, iri)]
        if self.kind:
            found = [iri for iri in found if self.first(now, iri)]
        if self.branch:
            branch = now.links.below(_branch(now, self.branch))
            found = [iri for iri in found if iri in branch or ((s := self.first(now, iri)) and s.target in branch)]
        return found


def _branch(now: Snapshot, name: str) -> str:
    """The concept with that name as it is typed or else, as in the search, in any language and without accents."""
    if name.strip(" <>") in now.concepts or folded(name) in now.by_name:
        return now.find(name)
    named = [hit.iri for hit in search(now, name, most=2)[0] if hit.is_exact]
    if len(named) != 1:
        raise InputError(f'{"More than one" if named else "No"} concept is called "{name}". Find it in the tree.')
    return named[0]


def open_choices(now: Snapshot, concept: str) -> list[Suggestion]:
    """What could be accepted. A concept that has its place needs none of the other places that were suggested."""
    offered = [s for s in queue.choices(now, concept) if not now.holds(s)]
    if concept in now.concepts and standing(now, concept).state in OPEN:
        return offered
    return [s for s in offered if s.returned or not kind_of(s).settles]


def sources(now: Snapshot, asserted: bool) -> dict[str, str]:
    """What a queue can be filtered by, each with its title."""
    concepts = unreviewed(now) if asserted else waiting(now)
    titles = {}
    for name in sorted({name for concept in concepts for name in _sources(now, concept)}):
        run = now.ledger.runs.get(name)
        titles[name] = f"{run.kind} of {run.at[:16].replace('T', ' ')}, {run.person or 'unattended'}" if run else name
    return titles


def _sources(now: Snapshot, concept: str) -> set[str]:
    """Where the concept came from, which for a term of ours is a run, and where its suggestions came from."""
    term, records = now.ledger.terms.get(concept), now.ledger.suggestions[concept].values()
    origin = (term.proposed_in or term.run) if term else "vocabulary"
    return {origin, *(s.source or "ranking" for s in records if s.pending or s.accepted)}


class Reservation(NamedTuple):
    concept: str
    person: str
    until: float


class Reservations:
    """Which browser has which concept before it."""

    def __init__(self) -> None:
        self._by_browser: dict[str, Reservation] = {}
        self._lock = threading.Lock()

    def take_first(self, concepts: Iterable[str]) -> str:
        """Gives this browser the first of the concepts that no other has, in place of its last; "" if there is none."""
        is_known = "browser" in session  # a client that keeps no cookies, such as a monitor, reserves nothing
        browser = this_browser()
        with self._lock:
            moment = time.monotonic()
            self._by_browser.pop(browser, None)
            self._by_browser = {key: one for key, one in self._by_browser.items() if one.until > moment}
            taken = {one.concept for one in self._by_browser.values()}
            concept = next((concept for concept in concepts if concept not in taken), "")
            if is_known:
                self._by_browser[browser] = Reservation(concept, reviewer(), moment + RESERVED_FOR)
        return concept

    def holder(self, concept: str) -> str:
        with self._lock:
            return next((one.person for one in self._by_browser.values() if one.concept == concept), "")


def this_browser() -> str:
    return session.setdefault("browser", secrets.token_hex(8))


def reservations() -> Reservations:
    return current_app.extensions.setdefault("reservations", Reservations())


def after(concepts: list[str], concept: str) -> list[str]:
    """The queue once round, from behind the concept."""
    start = concepts.index(concept) + 1 if concept in concepts else 0
    return concepts[start:] + concepts[:start]
