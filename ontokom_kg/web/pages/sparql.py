"""Read-only SPARQL: a box on the page, and an endpoint for other clients."""

import threading
from pathlib import Path

import pyoxigraph as ox
from flask import Blueprint, Response, abort, render_template, request, url_for

from ontokom_kg.errors import OntokomError, StoreError
from ontokom_kg.store import Answer, Graphs, bounded
from ontokom_kg.store.terms import is_valid
from ontokom_kg.web.backend import backend
from ontokom_kg.web.messages import for_page
from ontokom_kg.workflows import query
from ontokom_kg.workspace import Workspace

pages = Blueprint("sparql", __name__)
ROWS = 500
EXAMPLE = """SELECT ?concept ?parent ?confidence WHERE {
  [] ok:status ok:Accepted ; ok:child ?concept ; ok:parent ?parent ; ok:confidence ?confidence
}
LIMIT 20"""
RESULTS = ("application/sparql-results+json", "application/sparql-results+xml", "application/json")
GRAPHS = ("text/turtle", "application/rdf+xml", "application/n-triples", "application/ld+json")
_slots = threading.BoundedSemaphore(2)  # so that queries never take all of the page's threads


def scratch(workspace: Workspace) -> Path:
    (folder := workspace.folder / "state" / "snapshots").mkdir(parents=True, exist_ok=True)
    return folder


def _ask(text: str, graphs: Graphs | None = None) -> tuple[str, bytes]:
    workspace = backend().workspace
    if not _slots.acquire(timeout=2):
        abort(503, "Too many queries are running. Try again in a moment.")
    try:
        with query.prepared(text, workspace.dataset().together) as (text, usual):
            return bounded.ask(workspace.store, text, graphs or usual, scratch(workspace))
    finally:
        _slots.release()


@pages.route("/query", methods=["GET", "POST"])
def box() -> str:
    text, named, concept = (request.form.get(name, "") for name in ("text", "named", "concept"))
    table, failure = None, ""
    try:
        if named:
            text = query.named_query(backend().workspace.dataset(), backend().vocabulary(), named, concept, None)
        if text:
            media, body = _ask(text)
            try:
                table = query.answered(Answer.parse(media, body))
            except (ValueError, SyntaxError):
                raise StoreError("The store cut its answer short. Narrow the query.") from None
    except OntokomError as error:
        failure = for_page(str(error))
    shown = {"text": text or EXAMPLE, "concept": concept, "table": table, "failure": failure}
    public = backend().workspace.config.public_url
    address = f"{public.rstrip('/')}/sparql" if public else url_for(".endpoint", _external=True)
    return render_template("query.html", names=query.NAMED, most=ROWS, address=address, **shown)


@pages.route("/sparql", methods=["GET", "POST"])
def endpoint() -> Response:
    if "update" in request.values or request.mimetype == "application/sparql-update":
        abort(403, "This endpoint is read-only.")
    direct = request.mimetype == "application/sparql-query"
    text = request.get_data(as_text=True) if direct else request.values.get("query")
    graphs = Graphs(request.values.getlist("default-graph-uri"), request.values.getlist("named-graph-uri"))
    if not text or not all(map(is_valid, (*graphs.default, *graphs.named))):
        abort(400, "Send a query in the `query` parameter, and name any graphs by full IRIs.")
    media, body = _ask(text, graphs if graphs.default else None)
    offered = RESULTS if media.endswith("json") else GRAPHS
    wanted = request.accept_mimetypes.best_match(offered, offered[0])
    if wanted.endswith("results+xml"):
        body = (
            ox.parse_query_results(body, ox.QueryResultsFormat.JSON).serialize(format=ox.QueryResultsFormat.XML) or b""
        )
    elif offered is GRAPHS and wanted != media:
        triples = ox.parse(body, ox.RdfFormat.from_media_type(media))
        body = ox.serialize(triples, format=ox.RdfFormat.from_media_type(wanted)) or b""
    return Response(body, mimetype=wanted)
