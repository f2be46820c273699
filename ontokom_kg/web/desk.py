"""The vocabulary as the page sees it: kept in memory, so that a click never waits for a large one to be read."""

import threading
import time
from collections.abc import Callable
from typing import cast

from flask import current_app

from ontokom_kg.errors import OntokomError
from ontokom_kg.graph import checksum
from ontokom_kg.results import Table
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.workspace import Workspace

PATIENCE = 1.0  # seconds that a page waits for a fresh reading, if readings are that quick
REST = 5  # between readings, in multiples of what one costs


class Desk:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.problem = ""  # why the last reading failed
        self.lock = threading.RLock()
        self._vocabulary: Snapshot | None = None
        self._version: object = None
        self._reader: threading.Thread | None = None
        self._cost = self._fresh_until = 0.0

    def vocabulary(self) -> Snapshot:
        """At most a little out of date. The guard of a write catches what that would hide."""
        with self.lock:
            if self._vocabulary is None:
                self._read()
            elif time.monotonic() > self._fresh_until and not (self._reader and self._reader.is_alive()):
                self._reader = threading.Thread(target=self._refresh, daemon=True)
                self._reader.start()
        if self._reader and self._cost < PATIENCE:
            self._reader.join(PATIENCE)
        return cast(Snapshot, self._vocabulary)

    def write(self, action: Callable[[Snapshot], tuple[Table, Snapshot]]) -> Table:
        self.vocabulary()
        with self.lock:
            table, self._vocabulary = action(cast(Snapshot, self._vocabulary))
        return table

    def outdate(self) -> None:
        self._fresh_until = 0

    def _refresh(self) -> None:
        try:
            self._read()
        except OntokomError as error:
            self.problem = str(error)

    def _read(self) -> None:
        started, before = time.monotonic(), self._vocabulary
        version = checksum.version(self.workspace.dataset())
        if before is None or version != self._version:
            fresh = self.workspace.read(allow_empty=True)
            self._cost = time.monotonic() - started
            with self.lock:
                if self._vocabulary is before:  # else a decision was made meanwhile, which this reading may lack
                    self._vocabulary, self._version = fresh, version
        self.problem, self._fresh_until = "", time.monotonic() + REST * (time.monotonic() - started)


def desk() -> Desk:
    return current_app.config["DESK"]
