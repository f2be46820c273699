"""One concept at a time, and the lookups for a target that was not suggested."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from ontokom_kg.graph.read.states import OPEN, standing
from ontokom_kg.suggestions.kinds import KINDS, PLACE
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.web import hierarchy
from ontokom_kg.web.backend import backend
from ontokom_kg.web.review import options, queue, taking_back
from ontokom_kg.web.review.choice import Choice
from ontokom_kg.web.review.queue import Filter, after, reservations
from ontokom_kg.web.search import Hit, search
from ontokom_kg.workflows import wording

pages = Blueprint("review", __name__)
FOUND, NEAR = 8, 200


def show(concept: str, shown: Filter, **more: str) -> Response:
    """Each concept has an address of its own, so that the browser's Back never leads to another."""
    return redirect(url_for("review.page", concept=concept or None, **shown.parameters, **more), 303)  # type: ignore[arg-type]


@pages.get("/")
def page() -> str | Response:
    iri, shown = request.args.get("concept", ""), Filter.of_request()
    now = backend().vocabulary(hurried=bool(iri))
    if (usable := shown.usable(now)) != shown:
        return show(iri, usable)
    concepts = shown.concepts(now)
    if not iri and (first := reservations().take_first(concepts)):
        return show(first, shown)
    frame = {
        "now": now,
        "shown": shown,
        "concepts": concepts,
        "counts": (len(queue.waiting(now)), len(queue.unreviewed(now))),
        "kinds": KINDS,
        "sources": queue.sources(now, bool(shown.asserted)),
        "last": taking_back.offered(now),
    }
    if iri not in now.concepts:
        return render_template("review/page.html", concept=None, is_gone=bool(iri), **frame)
    first_choice = shown.first(now, iri)
    waiting, decided = options.open_topics(now, iri), options.decided_topics(now, iri)
    topic = request.args.get("topic") or (options.topic_of(first_choice) if first_choice else [*decided, PLACE[0]][0])
    offered = options.options(now, iri, topic)
    return render_template(
        "review/page.html",
        concept=now.concepts[iri],
        is_placed=standing(now, iri).state not in OPEN,
        holder="" if reservations().take_first([iri]) else reservations().holder(iri),
        held=next((wording.held(now, o.suggestion) for o in offered if o.suggestion.held), ""),
        options=offered,
        other_topics={
            "Also waiting": [other for other in waiting if other != topic],
            "Decided": [other for other in decided if other not in (topic, *waiting)],
        },
        ways=options.ways(now, iri, offered),
        insertions=options.insertions,
        Choice=Choice,
        **frame,
    )


@pages.get("/skip")
def skip() -> Response:
    now, concept = backend().vocabulary(hurried=True), request.args["concept"]
    shown = Filter.of_request().usable(now)
    concepts = shown.concepts(now)
    if request.args.get("back"):
        concepts = concepts[::-1]
    return show(reservations().take_first(after(concepts, concept)), shown)


@pages.get("/search")
def found() -> str:
    now = backend().vocabulary(hurried=True)
    hits, total = search(now, request.args["q"], FOUND)
    return _listed(now, "", hits, total)


@pages.get("/step")
def step() -> str:
    """The parents or the children of a choice's target. Above the top lies the top level."""
    now, target = backend().vocabulary(hurried=True), Choice.read(request.args["like"]).target
    if request.args["to"] == "down":
        title, near = f"Under {now.label(target)}", hierarchy.children(now, target)
    elif near := hierarchy.parents(now, target):
        title = f"Above {now.label(target)}"
    else:
        title, near = "The top level", [iri for iri in hierarchy.roots(now) if standing(now, iri).state != "unlinked"]
    near = list(filter(now.is_live, near))
    return _listed(now, title, [Hit(iri, now.label(iri), is_exact=False) for iri in near[:NEAR]], len(near))


def _listed(now: Snapshot, title: str, hits: list[Hit], total: int) -> str:
    like = Choice.read(request.args["like"])
    own = like._replace(target=like.concept).suggestion(now)  # with any target, as nothing is known of this one
    aimed = [own._replace(target=hit.iri) for hit in hits]
    rows = [(hit, options.option(now, now.ledger.same(s) or s)) for hit, s in zip(hits, aimed, strict=True)]
    return render_template("review/found.html", now=now, title=title, rows=rows, more=total - len(hits))
