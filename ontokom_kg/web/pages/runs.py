"""What was written when, each run with what it changed and its undo, and the daemon's switch."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from ontokom_kg.errors import CheckError
from ontokom_kg.graph.files.copies import name_of
from ontokom_kg.results import Table
from ontokom_kg.suggestions.journal import journal_of
from ontokom_kg.suggestions.record import Run
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.web.access import reviewer
from ontokom_kg.web.backend import backend
from ontokom_kg.web.messages import counted, say, undo_run
from ontokom_kg.web.pages.plots import plots
from ontokom_kg.workflows import reports
from ontokom_kg.workflows.undo import find_run, undo

pages = Blueprint("runs", __name__)
PAGE, STEPS = 30, 500


@pages.get("/runs")
def page() -> str:
    workspace, now = backend().workspace, backend().vocabulary()
    start, runs = max(request.args.get("start", 0, int), 0), now.ledger.history()
    return render_template(
        "runs.html",
        now=now,
        runs=[(run, _about(now, run)) for run in runs[start : start + PAGE]],
        following=start + PAGE if start + PAGE < len(runs) else None,
        plots=plots(workspace, now),
        pulse=workspace.recall("daemon") or {},
        late=reports.overdue(workspace),
        paused=workspace.recall("paused"),
    )


@pages.get("/runs/<name>")
def one(name: str) -> str:
    now, start = backend().vocabulary(), max(request.args.get("start", 0, int), 0)
    run = find_run(now.ledger, name)
    journal = journal_of(now.ledger, run)
    steps = sorted(journal.steps, key=lambda step: (not step.either.accepted, now.label(step.either.concept)))
    decided = {step.either.concept for step in steps}
    return render_template(
        "run.html",
        now=now,
        run=run,
        files=_files(run),
        journal=journal,
        steps=steps[start : start + STEPS],
        following=start + STEPS if start + STEPS < len(steps) else None,
        queued=list(dict.fromkeys(s.concept for s in now.ledger if s.run == run.iri and s.concept not in decided)),
    )


@pages.get("/runs/<name>/undo")
def ask(name: str) -> str:
    """Tries the undo without writing, and says what it would do."""
    now = backend().vocabulary()
    run = find_run(now.ledger, name)
    try:
        trial, after = undo(backend().workspace, now, name, reviewer(), dry_run=True)
    except CheckError as error:
        return render_template("undo.html", now=now, run=run, notes=[str(error)], is_possible=False)
    return render_template(
        "undo.html",
        now=now,
        run=run,
        notes=trial.notes,
        is_possible=not run.undone_by,
        counts=_counts(trial),
        deleted=sorted(map(now.label, now.concepts.keys() - after.concepts.keys())),
        restored=sorted(map(after.label, after.concepts.keys() - now.concepts.keys())),
    )


@pages.post("/undo")
def undo_now() -> Response:
    if (table := undo_run(request.form["run"])) is not None:
        say(" ".join([f"Undid {table.summary['undid']}.", *(f"{line}." for line in _counts(table))]))
    return redirect(url_for(".page"), 303)


@pages.post("/pause")
def pause() -> Response:
    backend().workspace.remember("paused", request.form["paused"] == "yes")
    return redirect(url_for(".page"), 303)


def _counts(undone: Table) -> list[str]:
    counts = {name: count for name, count in undone.summary.items() if isinstance(count, int) and count}
    return [f"{name.capitalize()}: {count:,}" for name, count in counts.items()]


def _files(run: Run) -> list[str]:
    return [name for name in (*map(name_of, run.loaded), run.file) if name]


def _about(now: Snapshot, run: Run) -> list[str]:
    """The files or the concepts that a run was about."""
    if files := _files(run):
        return files
    if run.links > STEPS:  # too large to unpack for a list
        return [counted(run.links, "link")]
    journal = journal_of(now.ledger, run)
    concepts = [*(step.either.concept for step in journal.steps), *(step.iri for step in journal.terms)]
    return [now.label(iri) for iri in dict.fromkeys(concepts)]
