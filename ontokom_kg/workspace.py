"""What every workflow works with: the settings, the open store, the encoder, and the project's small state files."""

import gc
import getpass
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ontokom_kg import config as settings
from ontokom_kg.config import Config
from ontokom_kg.errors import InputError
from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.files.copies import Copies
from ontokom_kg.graph.read.contents import Contents
from ontokom_kg.graph.read.kept import KeptReading
from ontokom_kg.graph.read.states import Standing, State, require_concepts
from ontokom_kg.safe_writing import replacing
from ontokom_kg.store import Store
from ontokom_kg.store.connect import connect
from ontokom_kg.store.embedded import EmbeddedStore
from ontokom_kg.suggestions import snapshot
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.write.commit import Outcome, Plan, commit
from ontokom_kg.types import Encoder, Encoders, Progress, quiet


@dataclass
class Workspace:
    folder: Path
    config: Config
    store: Store
    progress: Progress = quiet
    file: Path | None = None  # set when the work is on one file, and nothing is kept
    notes: list[str] = field(default_factory=list)  # on reading that file
    loaded: Snapshot | None = None  # that file's vocabulary
    contents: Contents | None = None  # and its triples, where they are needed and the store does not have them
    kept: KeptReading | None = None
    _dataset: Dataset | None = None
    _encoders: dict[str, Encoders] = field(default_factory=dict)

    def dataset(self, fresh: bool = True) -> Dataset:
        """Unless `fresh`, the graphs are taken to be those that the last reading found."""
        if fresh or not self._dataset or self._dataset.store is not self.store:
            self._dataset = Dataset(self.store, self.config)
        return self._dataset

    def read(self, allow_empty: bool = False, queue: bool = True) -> Snapshot:
        self.progress("Reading the vocabulary", 0, 0)
        found = self.loaded or snapshot.read(self.dataset(), queue, set(self.recall("exported") or ()), self.kept)
        if not allow_empty:
            require_concepts(found, "the store", "Add some with `ontokom load FILE`.")
        return found

    def commit(self, seen: Snapshot, plan: Plan, dry_run: bool = False) -> Outcome:
        outcome = commit(self.dataset(fresh=False), seen, plan, dry_run)
        if outcome.run and self.kept:
            self.kept.follow(outcome.delta.subjects())
        return outcome

    @property
    def copies(self) -> Copies:
        return Copies(self.folder / "loaded")

    def encoder(self, language: str) -> Encoder:
        return self.encoders(language).text

    def encoders(self, language: str) -> Encoders:
        """The encoder and the guesser that the settings ask for."""
        if language not in self._encoders:
            from ontokom_kg.vectors.choice import chosen_encoder, chosen_guesser

            config = self.config
            self._encoders[language] = Encoders(chosen_encoder(config, language), chosen_guesser(config, language))
        return self._encoders[language]

    @property
    def person(self) -> str:
        try:
            return self.config.reviewer or getpass.getuser()
        except (KeyError, OSError):  # a container's user may have no name
            return "unknown"

    def recall(self, name: str) -> Any:
        """What `remember` kept, or None. Nothing here is a decision: those live in the store."""
        path = self.folder / "state" / f"{name}.json"
        try:
            return None if self.file else json.loads(path.read_text("utf-8"))
        except (FileNotFoundError, ValueError):
            return None

    def remember(self, name: str, value: Any) -> None:
        if not self.file:
            (self.folder / "state").mkdir(exist_ok=True)
            with replacing(self.folder / "state" / f"{name}.json") as draft:
                draft.write_text(json.dumps(value), "utf-8")

    def _may_remember(self) -> bool:
        state = self.folder / "state"
        return bool(self.file) or os.access(state if state.exists() else self.folder, os.W_OK)

    def jot(self, name: str, value: Any) -> None:
        """As `remember`, for what is no great loss. A full disk must not fail a run that is already written."""
        with suppress(OSError, InputError):
            self.remember(name, value)

    def note_exported(self, suggestions: Iterable[str]) -> list[str]:
        """Remembers the IRIs of unreviewed suggestions whose links leave in an export. Returns notes for the user."""
        known = set(self.recall("exported") or ())
        new = set(suggestions) - known
        if new and not self._may_remember():
            return [
                f"The project is read-only, so it has no note that {len(new):,} unreviewed links are in this file. "
                "To put them into the master, use `ontokom apply --unreviewed`, or they will count as an editor's."
            ]
        if new:
            self.remember("exported", sorted(known | new))
        return []

    def followed(self, outcome: Outcome) -> None:
        """Forgets what the last pass saw, where a run of ours has since taken concepts or links away on purpose."""
        if outcome.run and outcome.change.edit.removes:
            self.jot("pass", (self.recall("pass") or {}) | {"linked": []})
            if not outcome.now.concepts:
                self.jot("roots", None)

    def new_roots(self, now: Snapshot, states: dict[str, Standing], keep: bool = True) -> set[str]:
        """The roots that `learn` made, or that were not there when the project first saw the vocabulary."""
        learning = {iri for iri, run in now.ledger.runs.items() if run.kind == "learn"}
        roots = {iri for iri, (state, _) in states.items() if state is State.ROOT}
        learned = {iri for iri in roots if iri in now.ledger.terms and now.ledger.terms[iri].run in learning}
        if (known := self.recall("roots")) is None:
            known = sorted(roots - learned)
            if states and keep:
                self.jot("roots", known)
        return roots.difference(known)


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """A vocabulary is millions of small objects. Searching them for cycles at the usual rate triples a reading."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def opened(folder: Path, progress: Progress, file: str | Path | None = None, **flags: Any) -> Iterator[Workspace]:
    """The project's workspace or, for work on one file, an empty one in memory."""
    config = settings.read(folder, **flags)
    if file is not None:
        in_project = (folder / settings.FILE).exists() and flags.get("graph") is None
        # A project's graphs are those of its store, and mean nothing in a file.
        defaults = {key: Config.model_fields[key].default for key in ("graph", "links_graph") if in_project}
        workspace = Workspace(folder, config.model_copy(update=defaults), EmbeddedStore(), progress, Path(file))
    elif (folder / settings.FILE).exists():
        workspace = Workspace(folder, config, connect(folder, config), progress)
        if type(store := workspace.store) is EmbeddedStore and store.path:  # and not read-only
            workspace.kept = KeptReading(store, store.path)
    else:
        raise InputError(f"{folder.resolve()} is not a project. Run `ontokom init` there, or name one with -C DIR.")
    try:
        with _collecting_seldom():
            yield workspace
    finally:
        workspace.store.close()  # which a daemon may have swapped for another
        if workspace.kept:
            workspace.kept.leave_note()
