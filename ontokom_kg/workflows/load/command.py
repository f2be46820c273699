"""`load`. All files are read and checked first, so that a failure leaves nothing behind."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ontokom_kg.errors import InputError
from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.edits import to_oxigraph
from ontokom_kg.graph.files import limits, rdf, sheets
from ontokom_kg.graph.files.copies import About, key_of
from ontokom_kg.graph.files.document import Keep
from ontokom_kg.graph.names import PREFIXES
from ontokom_kg.graph.read import states
from ontokom_kg.graph.read.contents import Contents
from ontokom_kg.graph.read.hints import find_hints
from ontokom_kg.results import Table
from ontokom_kg.store import DEFAULT_GRAPH
from ontokom_kg.store.spool import Spool
from ontokom_kg.store.terms import node
from ontokom_kg.suggestions.journal import Journal
from ontokom_kg.suggestions.ledger import Ledger, run_triples
from ontokom_kg.suggestions.record import Run
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.write.change import Change
from ontokom_kg.suggestions.write.commit import Outcome, new_run, new_run_name
from ontokom_kg.types import Progress
from ontokom_kg.workflows import reports, wording
from ontokom_kg.workflows.load import arrivals, backups, vocabularies
from ontokom_kg.workflows.load.arrivals import Arrival
from ontokom_kg.workflows.load.term_lists import changes, reading
from ontokom_kg.workflows.load.term_lists.reading import Listed, ListOptions
from ontokom_kg.workflows.load.vocabularies import File, Mode
from ontokom_kg.workspace import Workspace, opened


def load(workspace: Workspace, paths: Sequence[Path], mode: Mode, options: ListOptions) -> Table:
    if not paths:
        raise InputError("No file was given. Name one or more vocabularies or term lists.")
    if options.language and not any(map(_is_list, paths)):
        raise InputError("--language is for term lists. A vocabulary's labels name their own languages.")
    now = workspace.read(allow_empty=True)
    workspace.progress("Loading", 0, 0)
    arrived, terms, rows, notes = _read(paths, now, options, keep=Spool)
    summary: dict[str, Any] = {}
    if arrived:
        now, outcome = _load_vocabularies(workspace, now, arrived, terms, mode)
        if outcome:
            workspace.followed(outcome)
            summary, remarks = wording.what_changed(outcome)
            notes += remarks
        elif [run.kind for run in now.ledger.runs.values()] == ["load"]:
            summary["run"] = now.ledger.history()[0].name
    if terms:
        outcome, remarks = _load_terms(workspace, now, terms)
        now, notes = outcome.now, notes + remarks
        summary |= {"run": outcome.run.name} if outcome.run else {}
    found = states.standings(now)
    workspace.new_roots(now, found)
    notes += map(str, find_hints(workspace.dataset(), now, found))
    return Table(("file", "read", "of"), rows, reports.counts(found) | summary, notes)


@contextmanager
def opened_file(
    folder: Path, progress: Progress, file: str | Path, whole: bool = False, encoding: str = "", **flags: Any
) -> Iterator[Workspace]:
    """A workspace in memory that holds one file. Its store has only what may still be asked of it.

    With `whole`, the workspace has all of the file's triples, in its `contents` or else in its store.
    """
    with opened(folder, progress, file, **flags) as workspace:
        _load_alone(workspace, Path(file), whole, encoding)
        yield workspace


def _load_alone(workspace: Workspace, path: Path, whole: bool, encoding: str) -> None:
    now = workspace.read(allow_empty=True)
    workspace.progress(f"Reading {path.name}", 0, 0)
    arrived, terms, _, notes = _read([path], now, ListOptions(encoding=encoding), keep=list)
    if terms:
        outcome, remarks = _load_terms(workspace, now, terms)
        now, notes = outcome.now, notes + remarks
    else:
        now = arrivals.checked(arrived, now)
        if arrived[0].runs or arrived[0].has_graphs:
            backups.restore(workspace.dataset(), arrived[0].quads)
            now = workspace.read()
        elif whole:
            triples = arrived[0].triples(arrived[0].quads)
            workspace.contents = Contents({workspace.dataset().home: triples}, triples, set(), set())
        else:
            _add(workspace.dataset(), arrivals.for_hints(arrived[0], set(map(node, now.concepts))))
    workspace.dataset()  # it has other graphs now
    workspace.loaded, workspace.notes = now, notes


def _is_list(path: Path) -> bool:
    return limits.suffix(path) in sheets.SUFFIXES


def _read(
    paths: Sequence[Path], now: Snapshot, options: ListOptions, keep: Keep
) -> tuple[list[Arrival], list[Listed], list[Any], list[str]]:
    if options.encoding and not any(map(_is_list, paths)):
        raise InputError("--encoding is for term lists. Save a vocabulary with the UTF-8 encoding.")
    arrived, terms, rows, notes = [], [], [], []
    for path in paths:
        if _is_list(path):
            listed, remarks = reading.read(path, options)
            terms.append(listed)
            rows.append((str(path), len(listed.entries), "terms"))
        else:
            arrived.append(arrival := arrivals.read(path, now, keep))
            remarks = arrival.notes
            rows.append((str(path), len(arrival.quads), "triples"))
        notes += remarks
    return arrived, terms, rows, notes


def _load_vocabularies(
    workspace: Workspace, now: Snapshot, arrived: list[Arrival], terms: Sequence[Listed], mode: Mode
) -> tuple[Snapshot, Outcome | None]:
    """The vocabulary afterwards, and what changed if there was one before."""
    alone, copies, dataset = arrivals.checked(arrived, now), workspace.copies, workspace.dataset()
    files = [File(arrival, arrival.path.read_bytes(), arrival.about(alone, now)) for arrival in arrived]
    restored = [file for file in files if _is_backup(workspace, now, file)]
    if restored and len(files) + len(terms) > 1:
        raise InputError(f"{restored[0].arrival.path} holds runs and decisions. Load it by itself.")
    if restored:
        copies.keep(restored[0].name, restored[0].data, About(is_backup=True))
        backups.restore(dataset, restored[0].arrival.quads)
        now = workspace.read()
        # Any unreviewed link may have gone into the master since the backup was taken.
        workspace.note_exported(s.iri for s in now.ledger if s.accepted and not s.reviewed)
        return now, None
    if not now.ledger.runs and dataset.is_empty() and not any(arrival.has_graphs for arrival in arrived):
        if terms:  # a fault in a list must show before anything is written
            _adding(workspace, alone, terms, arrived)
        run = _load_first(workspace, now, files)
        return workspace.read() if terms else replace(alone, ledger=Ledger(runs={run.iri: run})), None

    def plan(current: Snapshot) -> Change:
        change = vocabularies.loading(workspace.dataset(), copies, current, files, mode)
        return replace(change, person=workspace.person)

    if terms:
        _adding(workspace, workspace.commit(now, plan, dry_run=True).now, terms, arrived)
    outcome = workspace.commit(now, plan)
    copies.discard(vocabularies.outdated(outcome.now.ledger))
    # The config may leave some of a file's graphs out, and a new subproperty gives meaning to triples not yet read.
    if any(arrival.has_graphs for arrival in arrived) or outcome.now.facts.hierarchy != now.facts.hierarchy:
        outcome = outcome._replace(now=workspace.read(allow_empty=True))
    return outcome.now, outcome


def _is_backup(workspace: Workspace, now: Snapshot, file: File) -> bool:
    key, runs = key_of(file.name, file.data), file.arrival.runs
    if runs and key in workspace.copies and workspace.copies.about(key).is_backup and now.ledger.runs:
        if runs != now.ledger.runs.keys():
            raise InputError(backups.OTHER_RUNS)
        return True
    return backups.is_backup(now.ledger, file.arrival.quads, runs)


def _load_first(workspace: Workspace, now: Snapshot, files: Sequence[File]) -> Run:
    """Into an empty store the quads go as they are, with nothing to compare or to guard."""
    dataset = workspace.dataset()
    for file in files:
        workspace.copies.keep(file.name, file.data, file.about)
    change = Change("load", loaded=[key_of(file.name, file.data) for file in files], person=workspace.person)
    run = new_run(new_run_name(), change, dataset, now)._replace(journal=Journal().packed())
    quads = to_oxigraph((*triple, dataset.provenance) for triple in run_triples(run))
    _add(dataset, Spool.joined([quads, *(file.arrival.quads for file in files)]))
    return run


def _add(dataset: Dataset, quads: Collection[Any]) -> None:
    dataset.store.add(quads, DEFAULT_GRAPH if dataset.home == "default" else node(dataset.home))


def _adding(
    workspace: Workspace, now: Snapshot, terms: Sequence[Listed], arrived: Sequence[Arrival] = ()
) -> tuple[Change, list[str]]:
    @cache
    def prefixes() -> dict[str, str]:
        copies = workspace.copies
        kept = [copies.path(key) for key in (*copies.backups(), *vocabularies.current(now.ledger)) if key in copies]
        paths = [*kept, *(arrival.path for arrival in arrived)]
        return PREFIXES | {prefix: start for path in paths for prefix, start in rdf.read(path).prefixes.items()}

    return changes.adding(now, terms, workspace.person, prefixes)


def _load_terms(workspace: Workspace, now: Snapshot, terms: Sequence[Listed]) -> tuple[Outcome, list[str]]:
    notes: list[str] = []

    def plan(current: Snapshot) -> Change:
        change, notes[:] = _adding(workspace, current, terms)
        return change

    outcome = workspace.commit(now, plan)
    for link in outcome.blocked:
        notes.append(f"{link.evidence}: the parent waits for review, as {wording.held(outcome.now, link)}.")
    return outcome, notes
