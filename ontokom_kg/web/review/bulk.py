"""Many decisions at once. The page lists each, and only those that it listed and that are ticked are written."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from werkzeug import Response

from ontokom_kg.errors import InputError
from ontokom_kg.suggestions.kinds import kind_of
from ontokom_kg.suggestions.policy import is_unhindered
from ontokom_kg.suggestions.record import Status, Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.write.change import Change
from ontokom_kg.web.access import reviewer
from ontokom_kg.web.backend import backend
from ontokom_kg.web.messages import counted, say
from ontokom_kg.web.review.choice import Choice
from ontokom_kg.web.review.deciding import write
from ontokom_kg.web.review.page import show
from ontokom_kg.web.review.queue import Filter, this_browser
from ontokom_kg.workflows import wording
from ontokom_kg.workflows.review.decisions import Decision

pages = Blueprint("bulk", __name__)
MOST_ROWS = 2000
MAX_FORM = 8 * 2**20


class Row(NamedTuple):
    suggestion: Suggestion  # to accept
    first: Suggestion | None  # the concept's best
    caution: str = ""  # why it does not come ticked
    objection: str = ""  # why it cannot be ticked


def _sure(now: Snapshot, shown: Filter, confidence: float) -> list[Row]:
    """The first suggestions that reach the confidence."""
    rows = []
    for concept in shown.concepts(now):
        first = shown.first(now, concept)
        if first and first.is_weighed and first.confidence >= confidence:
            rows.append(Row(first, first, _caution(now, shown, first)))
    return rows


def _caution(now: Snapshot, shown: Filter, suggestion: Suggestion) -> str:
    kind = kind_of(suggestion)
    if suggestion.status is Status.UNDONE:
        return "it was taken back"
    if kind.settles and now.was_overruled(suggestion.concept):
        return "an earlier suggestion was rejected or taken back"
    if not kind.is_routine and not shown.kind:
        return f'the queue is not filtered by "{kind.name}"'
    return "" if is_unhindered(suggestion) else wording.held(now, suggestion)


def _unsure(now: Snapshot, shown: Filter, confidence: float) -> list[Row]:
    """The discarding of each term of ours whose first suggestion is at most so sure."""
    terms = [iri for iri in shown.concepts(now) if iri in now.terms or iri in now.proposed]
    rows = [Row(Choice("discard", term).suggestion(now), shown.first(now, term)) for term in terms]
    return [row for row in rows if not row.first or row.first.confidence <= confidence]


class Way(NamedTuple):
    title: str
    condition: str
    noun: str
    done: str
    percent: float  # to start with
    rows: Callable[[Snapshot, Filter, float], list[Row]]


WAYS = {
    "accept": Way(
        "Accept all above a confidence", "First suggestions of at least", "suggestion", "Accepted", 80, _sure
    ),
    "discard": Way("Discard new terms", "Terms whose first suggestion has at most", "term", "Discarded", 20, _unsure),
}


@pages.get("/bulk", defaults={"action": "accept"})
@pages.get("/bulk/<any(discard):action>")
def page(action: str) -> str:
    now, shown, way = backend().vocabulary(), Filter.of_request(), WAYS[action]
    percent = _percent(request.args.get("percent", str(way.percent)))
    found = way.rows(now, shown, percent / 100)
    unticked = _unticked(action)
    rows = [row._replace(caution="you unticked it") if row.suggestion.concept in unticked else row for row in found]
    rows = _tried(now, rows[:MOST_ROWS])
    return render_template(
        "review/bulk.html",
        now=now,
        action=action,
        way=way,
        shown=shown,
        percent=percent,
        ticked=[row for row in reversed(rows) if not row.caution and not row.objection],
        others=[row for row in reversed(rows) if row.caution or row.objection],
        more=len(found) - len(rows),
        Choice=Choice,
    )


@pages.post("/bulk/<any(accept, discard):action>")
def decide_all(action: str) -> Response:
    request.max_content_length = request.max_form_memory_size = MAX_FORM
    now, shown, way = backend().vocabulary(hurried=True), Filter.of_request(), WAYS[action]
    percent, choices = _percent(request.form["percent"]), list(map(Choice.read, request.form.getlist("ticked")))
    _unticked(action).update(request.form.getlist("came ticked"))
    _unticked(action).difference_update(choice.concept for choice in choices)
    decisions = [Decision(c.concept, c.seen, [c.suggestion(now)], above=percent / 100) for c in reversed(choices)]
    if "count" in request.form:
        pass
    elif percent != _percent(request.form["counted"]):
        say(f"Nothing was written, as that list was not for {percent:g}%. This one is.", "problem")
    elif not choices:
        say("Nothing was written, as nothing is ticked.", "problem")
    elif write(decisions, f"{way.done} {counted(len(choices), way.noun)}."):
        return show("", shown)
    return redirect(url_for(".page", action=action, percent=f"{percent:g}", **shown.parameters), 303)  # type: ignore[arg-type]


def _unticked(action: str) -> set[str]:
    """The concepts that this browser has unticked. A list that is shown again must not tick them anew."""
    return current_app.extensions.setdefault("unticked", {}).setdefault((this_browser(), action), set())


def _percent(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 100:
            return float(f"{float(text):g}")  # as the page will show it
    raise InputError("Give a confidence from 0 to 100.")


def _tried(now: Snapshot, rows: list[Row]) -> list[Row]:
    """With what a rule would refuse, such as the second of two links that make a cycle together."""
    in_order = sorted(rows, key=lambda row: bool(row.caution))
    change = Change("review", [row.suggestion.decided(Status.ACCEPTED, reviewer()) for row in in_order])
    blocked = backend().workspace.commit(now, lambda _: change, dry_run=True).blocked
    objections = {s.concept: wording.held(now, s) for s in blocked}
    return [row._replace(objection=objections.get(row.suggestion.concept, "")) for row in rows]
