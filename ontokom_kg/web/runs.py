"""What was written when, how far its confidence can be trusted, and the daemon's switch."""

from collections.abc import Sequence

from flask import Blueprint, flash, redirect, render_template, request, url_for
from markupsafe import Markup
from werkzeug import Response

from ontokom_kg.plot import Point, precision_plot
from ontokom_kg.suggestions import training_set
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.web.access import reviewer
from ontokom_kg.web.desk import desk
from ontokom_kg.workflows import reports
from ontokom_kg.workflows import undo as undoing

pages = Blueprint("runs", __name__)
PAGE, FEWEST = 30, 5
Curve = Sequence[tuple[float, float, int]]


@pages.get("/runs")
def page() -> str:
    workspace, vocabulary = desk().workspace, desk().vocabulary()
    start, runs = max(request.args.get("start", 0, int), 0), list(reports.runs(vocabulary))
    curves = {
        "On links hidden from this vocabulary": (workspace.recall("pass") or {}).get("curve", []),
        "On first suggestions that were reviewed": _reviewed(vocabulary),
    }
    return render_template(
        "runs.html",
        runs=runs[start : start + PAGE],
        following=start + PAGE if start + PAGE < len(runs) else None,
        plots={title: _plot(curve, workspace.config.precision) for title, curve in curves.items()},
        pulse=workspace.recall("daemon") or {},
        late=reports.overdue(workspace),
        paused=workspace.recall("paused"),
    )


@pages.post("/undo")
def undo() -> Response:
    table = desk().write(lambda now: undoing.undo(desk().workspace, now, request.form["run"], reviewer()))
    flash(
        " ".join(table.notes)
        or f"Undid {table.summary['undid']}, and removed {table.summary['links removed']:,} links."
    )
    return redirect(url_for(".page"), 303)


@pages.post("/pause")
def pause() -> Response:
    desk().workspace.remember("paused", request.form["paused"] == "yes")
    return redirect(url_for(".page"), 303)


def _reviewed(vocabulary: Snapshot) -> Curve:
    from ontokom_kg.ranking.precision import precision_curve

    firsts = [(s, is_right) for s, is_right in training_set.verdicts(vocabulary) if s.rank == 1]
    return precision_curve([s.confidence for s, _ in firsts], [is_right for _, is_right in firsts])


def _plot(curve: Curve, wanted: float) -> Markup | None:
    from ontokom_kg.ranking.precision import interval

    points = [Point(level, share, *interval(share, count)) for level, share, count in sorted(curve) if count >= FEWEST]
    return Markup(precision_plot(points, wanted)) if len(points) > 1 else None
