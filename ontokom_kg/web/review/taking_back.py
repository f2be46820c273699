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


def begin() -> None:
    """Notes that this browser tries to write, which counts as in vain until it has `succeeded`."""
    session["in vain"] = True


def succeeded(run: str = "") -> None:
    """`run` is the decision that was written."""
    session["in vain"] = False
    if run:
        _keep([*_names(), run][-KEPT:])


def forget(run: str) -> None:
    _keep([name for name in _names() if name != run])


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


def _keep(names: list[str]) -> None:
    @after_this_request
    def set_cookie(response: Response) -> Response:
        response.set_cookie(COOKIE, "|".join(names), YEAR, httponly=True, samesite="Lax")
        return response


def _names() -> list[str]:
    return request.cookies.get(COOKIE, "").split("|")
