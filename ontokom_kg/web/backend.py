"""The vocabulary as the page sees it: kept in memory, so that a click never waits for a large one to be read.

It is read and written in threads of their own, so that the page goes on answering while the store hangs.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import wraps
from typing import Any, TypeVar

from flask import current_app

from ontokom_kg.errors import OntokomError, StoreError
from ontokom_kg.graph import checksum
from ontokom_kg.results import Table
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.workspace import Workspace

T = TypeVar("T")

# In seconds.
QUICK = 0.3  # a reading that even the next concept of a review waits for
PATIENCE = 3.0  # the least that other pages wait for the store
FIRST_PATIENCE = 30.0
WRITE_PATIENCE = 20.0
# In multiples of what the last reading took.
SLACK = 3  # how long the next may take
REST = 5  # between those that nobody waits for

OVERTAKEN = "Decisions came in while the vocabulary was being read again."
UNKNOWN = "It is not known yet whether this was written. Look at the runs once the store answers."


class Backend:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.passing = threading.Lock()  # held during a pass, be it the daemon's or the page's
        self._now: Snapshot | None = None
        self._version: Any = None  # of the store, when it was last found to be as `_now` has it
        self._has_written = False  # since then
        self._failure = ""
        self._state = threading.Condition()
        self._writing = threading.Lock()
        self._is_checking = False
        self._cost = 0.0
        self._asked = self._started = self._checked = self._rested = 0.0  # moments

    def vocabulary(self, hurried: bool = False) -> Snapshot:
        """As the store has it, unless `problem` says otherwise.

        If `hurried`, a large one may be a few seconds old. The guard of a write catches what that would hide.
        """
        asked = time.monotonic()
        with self._state:
            count = self.workspace.store.version()  # only the embedded store counts its writes
            if self._now and count is not None and count == self._version and not self._failure:
                return self._now
            waits = not hurried or not self._now or self._cost < QUICK or self._failure not in ("", OVERTAKEN)
            if waits or (asked > self._rested and not self._is_checking):
                self._asked = max(asked, self._asked)
                self._start_checking()
            while waits and self._checked < asked:
                if not self._state.wait(max(self._started + self._patience - time.monotonic(), QUICK)):
                    break
            if not self._now:
                raise StoreError(f"{self.problem} Load this page again in a moment.")
            return self._now

    @property
    def problem(self) -> str:
        """Why the vocabulary may be out of date; empty if it is not."""
        waited = time.monotonic() - self._started
        if self._is_checking and waited >= self._patience:
            return f"The store has not finished answering in {waited:.0f} s."
        return self._failure

    def write(self, action: Callable[[Snapshot], tuple[Table, Snapshot | None]]) -> Table:
        """Runs an action that may write. It gives its report and, if it knows, the vocabulary afterwards."""
        seen = self.vocabulary(hurried=True)
        patience = max(WRITE_PATIENCE, SLACK * self._cost)
        if not self._writing.acquire(timeout=self._patience):
            raise StoreError("Nothing was written, as the store is still busy with an earlier change. Try again.")
        future = in_background(lambda: self._write(action, seen))
        if not wait([future], patience).done:
            raise StoreError(f"The store has not finished in {patience:.0f} s. {UNKNOWN}")
        try:
            return future.result()
        except StoreError as error:
            raise StoreError(f"{error} {UNKNOWN}") from None

    def outdate(self) -> None:
        self._rested = 0

    @property
    def _patience(self) -> float:
        return max(PATIENCE, SLACK * self._cost) if self._now else FIRST_PATIENCE

    def _write(self, action: Callable[[Snapshot], tuple[Table, Snapshot | None]], seen: Snapshot) -> Table:
        try:
            with self._state:
                seen, version = self._now or seen, self._version
            table, after = action(seen)
            with self._state:
                self._now, self._has_written = after or self._now, True
                # The embedded store counts its writes. If ours is the only new one, there is nothing to read.
                is_ours = after and table.summary.get("run") and isinstance(version, int)
                self._version = version + 1 if is_ours else version
            return table
        finally:
            self._writing.release()

    def _start_checking(self) -> None:
        if not self._is_checking:
            self._is_checking, self._started = True, time.monotonic()
            threading.Thread(target=self._keep_checking, daemon=True).start()

    def _keep_checking(self) -> None:
        """Until a check has begun after the last request for one."""
        again = True
        while again:
            failure = "A bug; please report it with the log."
            try:
                failure = self._check()
            except OntokomError as error:
                failure = str(error)
            finally:
                with self._state:
                    ended = time.monotonic()
                    self._failure, self._checked = failure, self._started
                    self._rested, self._started = ended + REST * (ended - self._started), ended
                    self._is_checking = again = self._checked < self._asked and not failure
                    self._checked = self._checked if again else ended
                    self._state.notify_all()

    def _check(self) -> str:
        """Reads the vocabulary again if someone else has changed it. Returns what kept it from that."""
        version = checksum.version(self.workspace.dataset())
        with self._state:
            before = self._now
            if before and (version == self._version or self._differs_by_own_writes(version, before)):
                self._version, self._has_written = version, False
                return ""
        fresh = self.workspace.read(allow_empty=True)
        with self._state:
            self._cost = time.monotonic() - self._started
            if self._now and self._now is not before and not self._now.stored.runs <= fresh.stored.runs:
                return OVERTAKEN
            self._now, self._version, self._has_written = fresh, version, False
        return ""

    def _differs_by_own_writes(self, version: Any, now: Snapshot) -> bool:
        if not (self._has_written and isinstance(version, frozenset) and isinstance(self._version, frozenset)):
            return False
        users, links, runs = checksum.parts(version)
        ours = sum(map(len, now.facts.ours.values()))
        return (users, links, runs) == (checksum.parts(self._version)[0], ours, len(now.stored.runs))


def backend() -> Backend:
    return current_app.config["BACKEND"]


def in_background(job: Callable[[], T]) -> Future[T]:
    """Unlike an executor's, its thread does not keep the process from ending."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def once_per_snapshot(compute: Callable[[Snapshot], T]) -> Callable[[Snapshot], T]:
    """Keeps the result on the snapshot, as `cached_property` would."""

    @wraps(compute)
    def cached(now: Snapshot) -> T:
        name = f"{compute.__module__}.{compute.__name__}"
        if name not in vars(now):
            vars(now)[name] = compute(now)
        return vars(now)[name]

    return cached
