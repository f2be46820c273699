"""One concept at a time: its suggestions, and the decision on them."""

from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import quote

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from werkzeug import Response

from ontokom_kg.graph.read.states import State, standing
from ontokom_kg.graph.validate.link_rules import objection
from ontokom_kg.results import Table
from ontokom_kg.suggestions.kinds import KINDS, kind_of
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.web.access import reviewer
from ontokom_kg.web.desk import desk
from ontokom_kg.web.tree import matches, path_labels
from ontokom_kg.workflows import undo, wording
from ontokom_kg.workflows.review import decisions as review
from ontokom_kg.workflows.review.queue import choices, unreviewed, waiting

pages = Blueprint("reviewing", __name__)
SIBLINGS, SHOWN, FOUND = 6, 9, 8


class Option(NamedTuple):
    """A parent as the reviewer sees it."""

    iri: str
    label: str
    definition: str
    path: list[str]
    unlinked: bool
    siblings: list[str]
    more_siblings: int
    suggestion: Suggestion | None
    asserted: bool
    objection: str


def _option(vocabulary: Snapshot, concept: str, parent: str, suggestion: Suggestion | None = None) -> Option:
    siblings = vocabulary.links.children.get(parent, frozenset()) - {concept}
    asserted = bool(suggestion and vocabulary.holds(suggestion))
    obstacle = None if asserted else objection(vocabulary, concept, parent)
    return Option(
        iri=parent,
        label=vocabulary.label(parent),
        definition=vocabulary.concepts[parent].definition if parent in vocabulary.concepts else "",
        path=path_labels(vocabulary, parent)[:-1],
        unlinked=standing(vocabulary, parent).state is State.UNLINKED,
        siblings=sorted(map(vocabulary.label, islice(siblings, 500)), key=str.casefold)[:SIBLINGS],
        more_siblings=max(len(siblings) - SIBLINGS, 0),
        suggestion=suggestion,
        asserted=asserted,
        objection=obstacle.words(vocabulary.label) if obstacle else "",
    )


def _mode() -> dict[str, Any]:
    """Which of the two queues the reviewer is in, as URL parameters."""
    return {"asserted": 1} if request.values.get("asserted") else {}


@pages.get("/")
def page() -> str:
    vocabulary, mode = desk().vocabulary(), _mode()
    queues = waiting(vocabulary), unreviewed(vocabulary)
    queue = queues[bool(mode)]
    shown: dict[str, Any] = {"mode": mode, "counts": list(map(len, queues)), "last": session.get("last")}
    iri = request.args.get("concept", "")
    if iri not in vocabulary.concepts or (iri not in queue and not request.args.get("any")):
        iri = queue[0] if queue else ""
    if not iri:
        return render_template("review.html", concept=None, **shown)
    place = queue.index(iri) if iri in queue else -1
    offered = [s for s in choices(vocabulary, iri) if s.kind == "parent"][:SHOWN]
    return render_template(
        "review.html",
        concept=vocabulary.concepts[iri],
        held=next((wording.held(vocabulary, s) for s in offered if s.held), ""),
        is_term=iri in vocabulary.terms or iri in vocabulary.proposed,
        options=[_option(vocabulary, iri, s.target, s) for s in offered],
        seen=vocabulary.stamp(iri),
        place=place + 1,
        following=queue[(place + 1) % len(queue)] if queue else "",
        preceding=queue[place - 1] if queue else "",
        **shown,
    )


@pages.get("/search")
def search() -> str:
    vocabulary, concept = desk().vocabulary(), request.args["concept"]
    found = [iri for iri in matches(vocabulary, request.args["q"], FOUND + 1) if iri != concept]
    return render_template("found.html", options=[_option(vocabulary, concept, iri) for iri in found[:FOUND]])


@pages.post("/decide")
def decide() -> Response:
    form = request.form
    concept, action = form["concept"], form.get("action", "accept")
    vocabulary = desk().vocabulary()
    if action in KINDS and not KINDS[action].takes_target:
        accepted = [review.named(vocabulary, concept, kind=action)]
    else:
        parents = dict.fromkeys([*form.getlist("ticked"), *form.getlist("parent")] if action == "accept" else [])
        accepted = [review.named(vocabulary, concept, parent) for parent in parents]
    if not accepted and action != "reject":
        abort(400, "Choose a parent first.")
    # Links of ours that were shown and not chosen are withdrawn.
    shown = form.getlist("standing") or (form.getlist("offered") if action == "reject" else [])
    rejected = [review.named(vocabulary, concept, parent) for parent in shown]
    table = _write([review.Decision(concept, form["seen"], accepted, rejected)])
    if table.passed:
        done = " and ".join(kind_of(s).words(vocabulary, s) for s in accepted) or "turned down"
        flash(f'"{vocabulary.label(concept)}" is {done}.'[:300])
    return redirect(url_for(".page", concept=form.get("following") if table.passed else concept, **_mode()), 303)


@pages.post("/take-back")
def take_back() -> Response:
    *earlier, (run, concept) = session.get("last") or abort(400, "There is no decision to take back.")
    desk().write(lambda now: undo.undo(desk().workspace, now, run, reviewer()))
    session["last"] = earlier
    flash("Took back your last decision.")
    return redirect(url_for(".page", concept=concept, **_mode()), 303)


@pages.route("/bulk", methods=["GET", "POST"])
def bulk() -> str | Response:
    vocabulary, percent = desk().vocabulary(), request.values.get("above", 80.0, float)
    decisions = review.above(vocabulary, percent / 100)
    if request.method == "POST" and request.form.get("count", type=int) == len(decisions):
        flash(f"Accepted {_write(decisions).summary['accepted']:,} suggestions.")
        return redirect(url_for(".page"), 303)
    if request.method == "POST":
        flash("The queue has changed. Look at the new count.", "problem")
    weakest = [choices(vocabulary, decision.concept)[0] for decision in reversed(decisions[-10:])]
    return render_template("bulk.html", percent=percent, count=len(decisions), weakest=weakest, label=vocabulary.label)


@pages.post("/reviewer")
def rename() -> Response:
    response = redirect(url_for(".page"), 303)
    response.set_cookie("reviewer", quote(request.form["name"][:100]), 365 * 86_400, httponly=True, samesite="Lax")
    return response


def _write(decisions: list[review.Decision]) -> Table:
    table = desk().write(lambda now: review.decide(desk().workspace, now, decisions, reviewer()))
    for note in table.notes[:3]:
        flash(note[:400], "problem")
    if table.summary["run"]:
        session["last"] = [*session.get("last", [])[-9:], (table.summary["run"], decisions[0].concept[:200])]
    return table
