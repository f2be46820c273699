"""Which decision a reviewer would take back. The browser keeps the names of its runs, so they outlive a restart."""

from typing import NamedTuple

from flask import after_this_request, request, session
from werkzeug import Response

from ontokom_kg.graph.names import RUN
from ontokom_kg.suggestions.journal import journal_of
from ontokom_kg.suggestions.record import Run
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.web.access import reviewer

COOKIE = "ontokom_runs"
KEPT = 50  # runs
YEAR = 365 * 86_400


class Last(NamedTuple):
    run: Run
    concepts: list[str]


def remember(run: str | None) -> None:
    """Notes this browser's latest try at a decision. None means that it wrote nothing."""
    session["in vain"] = not run
    names = [*_names()[-KEPT:], run]

    @after_this_request
    def keep(response: Response) -> Response:
        if run:
            response.set_cookie(COOKIE, "|".join(map(str, names)), YEAR, httponly=True, samesite="Lax")
        return response


def offered(now: Snapshot) -> Last | None:
    """Nothing right after a try that failed, since the key that should take back that one would hit an earlier one."""
    if session.pop("in vain", False):
        return None
    runs = (now.ledger.runs.get(RUN + name) for name in reversed(_names()))
    run = next((run for run in runs if run and run.stands and run.person == reviewer()), None)
    if not run:
        return None
    decided = (s for _, s in journal_of(now.ledger, run).steps if s and s.reviewer and s.decided_in == run.iri)
    return Last(run, list(dict.fromkeys(s.concept for s in decided)))


def _names() -> list[str]:
    return request.cookies.get(COOKIE, "").split("|")
