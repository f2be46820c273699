"""What is accepted and not yet in the master, to look at and to download."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, abort, render_template, request, send_file
from werkzeug import Response

from ontokom_kg.results import Table
from ontokom_kg.web.access import reviewers_workspace
from ontokom_kg.web.backend import backend
from ontokom_kg.web.messages import say_all
from ontokom_kg.workflows.apply.commands import export_changes
from ontokom_kg.workflows.review.queue import unapplied

pages = Blueprint("changes", __name__)
FORMATS = {"ru": "SPARQL Update", "kgcl": "KGCL", "ttl": "Turtle, the additions alone"}
PAGE = 500


@pages.get("/changes")
def page() -> str:
    now, start = backend().vocabulary(), max(request.args.get("start", 0, int), 0)
    changes = sorted(unapplied(now), key=lambda s: (s.reviewed, s.decided_at), reverse=True)
    return render_template(
        "changes.html",
        now=now,
        changes=changes[start : start + PAGE],
        following=start + PAGE if start + PAGE < len(changes) else None,
        reviewed=sum(s.reviewed for s in changes),
        unreviewed=sum(not s.reviewed for s in changes),
        formats=FORMATS,
    )


@pages.post("/changes")
def download() -> Response:
    """A POST, since the identifiers that new terms get in the file are recorded."""
    if (suffix := request.form["format"]) not in FORMATS:
        abort(400, f"Choose one of {', '.join(FORMATS)}.")
    name, unreviewed = f"changes.{suffix}", "unreviewed" in request.form
    workspace, body = reviewers_workspace(), io.BytesIO()

    def export(_: object) -> tuple[Table, None]:
        with TemporaryDirectory() as folder:
            table = export_changes(workspace, path := Path(folder, name), unreviewed)
            body.write(path.read_bytes())
        return table, None

    say_all(backend().write(export).notes)  # on what the file lacks
    body.seek(0)
    return send_file(body, "text/plain", as_attachment=True, download_name=name)
