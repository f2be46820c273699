"""Runs passes on a schedule beside the page, and outlives whatever goes wrong in one."""

import gc
import logging
import re
import signal
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from cronsim import CronSim, CronSimError
from dateutil.tz import tzlocal
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from ontokom_kg.errors import CheckError, InputError, OntokomError
from ontokom_kg.graph import checksum
from ontokom_kg.notify.notifier import Notifier
from ontokom_kg.web.backend import Backend
from ontokom_kg.web.servers import lending_store, serving_page
from ontokom_kg.workflows.placing.enrich import enrich
from ontokom_kg.workspace import Workspace

Timetable = Callable[[datetime], datetime]
UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
MAX_BACK_OFF = 60
LEAST_GRACE, MOST_GRACE, WORKING_GRACE = (timedelta(seconds=seconds) for seconds in (5, 900, 120))
log = logging.getLogger(__name__)


def timetable(every: str | None, schedule: str | None) -> Timetable:
    """Tells when the pass after a given moment is due."""
    if (every is None) == (schedule is None):
        raise InputError('Give either --every, such as 15m, or --schedule, such as "0 6 * * *".')
    if schedule is not None:
        try:
            next(CronSim(schedule, datetime.now()))
        except (CronSimError, StopIteration) as error:
            raise InputError(
                f'"{schedule}" is no cron schedule: {error}. Give five fields, such as "0 6 * * *".'
            ) from None
        return lambda after: _next_by_cron(schedule, after)
    parts = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([smhd])", str(every).strip())
    if not parts or not float(parts[1]):
        raise InputError(f'"{every}" is no length of time. Give a number and a unit, such as 5s, 15m, 1h or 1d.')
    return lambda after: after + timedelta(seconds=float(parts[1]) * UNITS[parts[2]])


def _next_by_cron(schedule: str, after: datetime) -> datetime:
    """The first moment of a schedule in local time that lies ahead, also where daylight saving repeats an hour."""
    moments = (moment.astimezone(UTC) for moment in CronSim(schedule, after.astimezone(tzlocal())))
    return next(moment for moment in moments if moment > after)


class _Terminated(BaseException):
    """Ends a pass wherever it is, which is safe: a write is one transaction."""


def run(workspace: Workspace, due_after: Timetable | None, review_only: bool = False) -> None:
    """Serve the page and, given a timetable, run passes, until SIGTERM."""

    def terminate(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise _Terminated

    workspace.kept = None  # it serves one thread, and the backend keeps a reading of its own
    registry, backend = CollectorRegistry(), Backend(workspace)
    ProcessCollector(registry=registry)
    with suppress(_Terminated), ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, terminate))
        keep_store = stack.enter_context(lending_store(workspace))
        log.info("The review page is at %s", stack.enter_context(serving_page(backend, registry)))
        passes = due_after and Passes(backend, due_after, review_only, registry)
        wake = datetime.now(UTC)
        while True:
            keep_store()
            if passes and datetime.now(UTC) >= wake:
                wake = passes.run_one()
            # In short steps, since the clock jumps when a laptop wakes.
            time.sleep(min(max((wake - datetime.now(UTC)).total_seconds(), 0), 1) if passes else 1)
    log.info("Stopped")


class Passes:
    def __init__(self, backend: Backend, due_after: Timetable, review_only: bool, registry: CollectorRegistry) -> None:
        self.backend, self.due_after, self.review_only = backend, due_after, review_only
        self.pulse: dict[str, Any] = backend.workspace.recall("daemon") or {}
        self.notifier = Notifier(backend.workspace.folder, backend.workspace.config)
        self.number = self.failures = 0
        self.settled: object = None  # the store's version when a pass last found nothing to do
        self.beat = 0.0
        options: dict[str, Any] = {"namespace": "ontokom", "registry": registry}
        self.passes = Counter("passes", "Passes, by how they ended", ["outcome"], **options)
        self.links = Counter("links", "Links asserted or found deleted, and concepts queued", ["outcome"], **options)
        self.waiting = Gauge("waiting_for_review", "Concepts in the review queue at the last pass", **options)
        self.last_good = Gauge("last_good_pass_timestamp_seconds", "When the last good pass ended", **options)
        self.seconds = Histogram("pass_seconds", "How long passes take", buckets=(0.1, 1, 10, 60, 600), **options)

    def run_one(self) -> datetime:
        """One pass and its log line. Returns when to run the next."""
        started, again, trace = datetime.now(UTC), False, False
        failure: Exception | None = None
        self.number += 1
        try:
            outcome, words = self._attempt()
        except OntokomError as error:
            outcome, words = "skipped" if isinstance(error, CheckError) else "failed", str(error)
            failure, again = error, not isinstance(error, CheckError | InputError)
        except Exception as error:
            outcome, words, trace = "failed", f"A bug; please report it: {error!r}", True
            failure = error
            log.exception("pass %d failed", self.number)
        now, good = datetime.now(UTC), outcome not in ("failed", "skipped")
        took = (now - started).total_seconds()
        self._record(now, outcome, "" if good else words)  # first, so that the health check agrees with the log
        if not trace:
            level = logging.INFO if good else logging.WARNING
            log.log(
                level, "pass %d %s in %.2f s%s", self.number, outcome, took, words and f": {' '.join(words.split())}"
            )
        self.passes.labels(outcome).inc()
        self.seconds.observe(took)
        if outcome != "paused":
            self.notifier.report(failure)
        self.failures = self.failures + 1 if again else 0
        return (
            now + timedelta(seconds=min(2 ** min(self.failures - 1, 10), MAX_BACK_OFF))
            if again
            else self.due_after(now)
        )

    def _attempt(self) -> tuple[str, str]:
        workspace = self.backend.workspace
        if workspace.recall("paused"):
            return "paused", ""
        version = checksum.version(workspace.dataset())
        if version == self.settled:
            return "idle", ""
        run_pass = partial(enrich, review_only=self.review_only)
        with self.backend.passing:
            table = self.notifier.watch(replace(workspace, progress=self._working), run_pass)
        facts = table.summary
        for name in ("asserted", "queued", "vanished"):
            self.links.labels(name).inc(facts[name])
        self.waiting.set(facts["waiting for review"])
        self.settled = None if facts["run"] else version
        self.backend.outdate()
        gc.collect()
        counts = ", ".join(f"{name} {value}" for name, value in facts.items() if value is not None)
        return "done", " ".join([f"{counts}.", *table.notes])

    def _working(self, stage: str, done: int, total: int) -> None:
        """A pass that is training is slow, not overdue."""
        if total and time.monotonic() - self.beat > 10:
            self.beat = time.monotonic()
            self._save(self.pulse | {"due": _stamp(datetime.now(UTC) + WORKING_GRACE)})

    def _record(self, now: datetime, outcome: str, problem: str) -> None:
        following = self.due_after(now)
        due = _stamp(following + min(max(following - now, LEAST_GRACE), MOST_GRACE))
        self.pulse |= {"last problem": problem, "due": self.pulse.get("due", due) if problem else due}
        if not problem and outcome != "paused":
            self.pulse["last good pass"] = _stamp(now)
            self.last_good.set(now.timestamp())
        self._save(self.pulse)

    def _save(self, pulse: dict[str, Any]) -> None:
        try:
            self.backend.workspace.remember("daemon", pulse)
        except (OSError, OntokomError) as error:
            log.warning("%s", error)


def _stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")
