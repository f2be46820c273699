"""Watches passes, and sends one message for each that has news."""

import logging
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Self

from ontokom_kg.config import FILE, Config
from ontokom_kg.errors import OntokomError
from ontokom_kg.notify import delivery, news
from ontokom_kg.results import Table
from ontokom_kg.store.embedded import EmbeddedStore
from ontokom_kg.workspace import Workspace

MOST_UNSENT = 20
log = logging.getLogger(__name__)


@dataclass
class Told:
    """What has been said, and still holds."""

    problems: list[str] = field(default_factory=list)  # since the last good pass
    violations: list[str] = field(default_factory=list)
    unsent: list[str] = field(default_factory=list)  # lines that no address took


class Notifier:
    """Run a pass through `watch`, and then call `report`, or leave a `with` block. Without `notify`, it is silent."""

    def __init__(self, folder: Path, config: Config) -> None:
        self._addresses = config.notify if (folder / FILE).exists() else ()  # outside a project there is no pass
        self._title = f"Onto.KOM KG: {folder.resolve().name}"
        self._state = Workspace(folder, config, EmbeddedStore())  # for its state files, also when the store is down
        self._unsaved: Told | None = None  # on a full disk
        self._queued: list[str] = []
        self._violations: dict[str, str] | None = None
        for place in delivery.unknown(self._addresses) if self._addresses else ():
            log.warning("Address %d of `notify` is not one that Apprise knows. Check its form.", place)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None or isinstance(error, Exception):  # Ctrl-C is no news
            self.report(error)

    def watch(self, workspace: Workspace, run_pass: Callable[[Workspace], Table]) -> Table:
        """Runs the pass, on a reading that is also searched for news."""
        if not self._addresses:
            return run_pass(workspace)
        before = workspace.read()
        table = run_pass(replace(workspace, loaded=before))
        self._queued, self._violations = news.newly_queued(before, table), news.violations(before)
        return table

    def report(self, error: Exception | None = None) -> None:
        """Says what is new about the pass that has ended, perhaps with an error."""
        if not self._addresses:
            return
        old = self._unsaved or self._recall()
        told, lines = replace(old, problems=[]), []
        if error:
            cause, words = news.problem(error)
            told.problems = sorted({*old.problems, cause})
            if cause not in old.problems:
                lines.append(words)
        if self._queued:
            lines.append(f"New in the review queue ({len(self._queued):,}): {news.listed(self._queued)}.")
        if self._violations is not None:
            told.violations, known = list(self._violations), set(old.violations)
            if new := [words for key, words in self._violations.items() if key not in known]:
                lines.append(f"New violations ({len(new):,}): {news.listed(new)}. `ontokom validate` lists all.")
        self._queued, self._violations = [], None
        if old.unsent or lines:
            dated = [f"{datetime.now():%Y-%m-%d %H:%M}: {line}" for line in lines]
            told.unsent = [] if self._send([*old.unsent, *lines]) else [*old.unsent, *dated][-MOST_UNSENT:]
        if told != old or self._unsaved:
            self._save(told)

    def _send(self, lines: list[str]) -> bool:
        """Whether any address took the message."""
        failed = delivery.send(self._addresses, self._title, "\n".join(lines))
        for place in failed:
            log.warning("Address %d of `notify` did not take the message. Check it.", place)
        return len(failed) < len(self._addresses)

    def _recall(self) -> Told:
        try:
            return Told(**self._state.recall("notified"))
        except (OSError, TypeError):  # nothing yet, or a damaged file
            return Told()

    def _save(self, told: Told) -> None:
        try:
            self._state.remember("notified", asdict(told))
            self._unsaved = None
        except (OSError, OntokomError) as error:
            log.warning("%s", error)
            self._unsaved = told
