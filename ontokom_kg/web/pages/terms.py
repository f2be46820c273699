"""New terms, pasted or uploaded. They are loaded as a term list, and ranked by a pass that asserts nothing."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.utils import secure_filename

from ontokom_kg.errors import CheckError, InputError, OntokomError
from ontokom_kg.graph.files.sheets import SUFFIXES
from ontokom_kg.results import Table
from ontokom_kg.suggestions.journal import journal_of
from ontokom_kg.web import hierarchy
from ontokom_kg.web.access import reviewers_workspace
from ontokom_kg.web.backend import Backend, backend, in_background
from ontokom_kg.workflows.load.command import load
from ontokom_kg.workflows.load.term_lists.reading import ListOptions
from ontokom_kg.workflows.placing.enrich import enrich
from ontokom_kg.workflows.review.queue import choices
from ontokom_kg.workflows.undo import find_run
from ontokom_kg.workspace import Workspace

pages = Blueprint("terms", __name__)
MAX_UPLOAD = 8 * 2**20
LISTED, SUGGESTIONS = 500, 3


@pages.get("/terms")
def page() -> str:
    return render_template("terms.html", suffixes=SUFFIXES)


@pages.post("/terms")
def add() -> Response | tuple[str, int]:
    request.max_content_length = request.max_form_memory_size = MAX_UPLOAD
    text, workspace = request.form.get("text", ""), reviewers_workspace()
    try:
        name, data = _list(text)
        table = backend().write(lambda _: (_loaded(workspace, name, data), None))
    except (InputError, CheckError) as error:
        return render_template("terms.html", suffixes=SUFFIXES, text=text, notes=[str(error)]), 400
    if not (run := table.summary.get("run")):
        notes = ["Nothing was added.", *table.notes]
        return render_template("terms.html", suffixes=SUFFIXES, text=text, notes=notes), 200
    _passes()[run] = table.notes, in_background(partial(_ranked, backend()))
    return redirect(url_for(".added", name=run), 303)


@pages.get("/terms/<name>")
def added(name: str) -> str:
    notes, ranking = _passes().get(name, ((), None))
    is_ranking = bool(ranking and not ranking.done())
    now = backend().vocabulary()
    run = find_run(now.ledger, name)
    terms = hierarchy.by_label(now, (step.iri for step in journal_of(now.ledger, run).terms))
    return render_template(
        "added.html",
        now=now,
        run=run,
        notes=notes,
        is_ranking=is_ranking,
        failure=ranking.result() if ranking and not is_ranking else "",
        count=len(terms),
        rows=[(term, choices(now, term)[:SUGGESTIONS]) for term in terms[:LISTED]],
    )


def _passes() -> dict[str, tuple[Sequence[str], Future[str]]]:
    """For each load from this page, its notes and the pass that it started."""
    return current_app.extensions.setdefault("passes", {})


def _list(text: str) -> tuple[str, bytes]:
    """The name and the content of the term list that was sent."""
    file = request.files.get("file")
    if bool(file) == bool(text.strip()):
        raise InputError("Paste some terms or choose a file, but not both.")
    if not file:
        return "pasted.txt", text.encode()
    name = Path(file.filename or "")
    if name.suffix.lower() not in SUFFIXES:
        raise InputError(f"{name.name} is no term list. Its name should end with one of {', '.join(SUFFIXES)}.")
    return (secure_filename(name.stem)[:100] or "terms") + name.suffix.lower(), file.read()


def _loaded(workspace: Workspace, name: str, data: bytes) -> Table:
    with TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(data)
        try:
            return load(workspace, [path], None, ListOptions())
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None


def _ranked(backend: Backend) -> str:
    """Runs a pass, and returns why it failed, if it did."""
    try:
        with backend.passing:
            enrich(replace(backend.workspace), review_only=True)
    except OntokomError as error:
        return str(error)
    return ""
