"""Puts the accepted changes into the master, which is a file or the vocabulary's graph, or writes them out."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from ontokom_kg.errors import InputError
from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.edits import Edit, edit_of
from ontokom_kg.graph.files import changes, limits
from ontokom_kg.graph.files.copies import name_of
from ontokom_kg.graph.files.patch import MasterFile
from ontokom_kg.graph.names import RDF
from ontokom_kg.graph.read.contents import Contents
from ontokom_kg.graph.statements import SOURCES, folded, going
from ontokom_kg.results import Table
from ontokom_kg.safe_writing import replacing
from ontokom_kg.suggestions.snapshot import Snapshot, read_whole
from ontokom_kg.suggestions.write.change import Change
from ontokom_kg.suggestions.write.commit import Outcome
from ontokom_kg.workflows.apply.foresight import with_file
from ontokom_kg.workflows.apply.outgoing import Outgoing, outgoing
from ontokom_kg.workflows.apply.report import report
from ontokom_kg.workflows.load.vocabularies import current
from ontokom_kg.workspace import Workspace


def to_file(workspace: Workspace, path: Path, dry_run: bool, unreviewed: bool) -> Table:
    """The project follows at the next load, as the change may yet be amended or dropped in version control."""
    seen = workspace.read()
    workspace.progress(f"Patching {path.name}", 0, 0)
    limits.content(path)  # refuses a file that is missing, empty or too large
    master = MasterFile(path, path.read_bytes())
    planned = []

    def plan(now: Snapshot) -> Change:
        ready = outgoing(with_file(workspace, now, master), master.triples, unreviewed)
        planned.append((ready, master.patched(ready.added, ready.removed)))
        return _record(workspace, now, ready, file=path.name)

    change = plan(seen)
    if dry_run or planned[-1][1] == master.data:
        return report(seen, planned[-1][0], {"file": str(path)}, dry_run)
    # The record comes first: a link that has left must never pass for an editor's own.
    with replacing(path) as draft:
        outcome = workspace.commit(seen, lambda now: change if now is seen else plan(now))
        ready, data = planned[-1]
        draft.write_bytes(data)
        if path.read_bytes() != master.data:
            raise InputError(f"{path} was changed while it was being patched, so it was left as it is. Try again.")
    advice = f"Look at the diff, and then run `ontokom load {path}`."
    return report(outcome.before, ready, {"file": str(path), "run": _name(outcome)}, notes=[advice])


def to_graph(workspace: Workspace, dry_run: bool, unreviewed: bool) -> Table:
    seen = workspace.read()
    if not workspace.config.server and (files := sorted(map(name_of, current(seen.ledger)))):
        raise InputError(f"This vocabulary's master is a file. Name it: `ontokom apply {files[0]}`.")
    planned = []

    def plan(now: Snapshot) -> Change:
        dataset = workspace.dataset()
        data = read_whole(dataset)[0]
        planned.append(ready := outgoing(_in_step(workspace, now), data.user, unreviewed))
        if not ready.added and not ready.removed:
            return Change("apply")
        return replace(_record(workspace, now, ready), edit=_edit(dataset, data, ready))

    outcome = workspace.commit(seen, plan, dry_run)
    if outcome.run:
        workspace.followed(outcome)
    graphs = sorted({quad[3] for quad in (*outcome.change.edit.adds, *outcome.change.edit.removes)})
    return report(outcome.before, planned[-1], {"graph": ", ".join(graphs) or None, "run": _name(outcome)}, dry_run)


def export_changes(workspace: Workspace, path: Path, unreviewed: bool) -> Table:
    changes.check_name(path)
    planned = []
    with replacing(path) as draft:

        def plan(now: Snapshot) -> Change:
            dataset = workspace.dataset()
            data = read_whole(dataset)[0]
            ready = outgoing(_in_step(workspace, now), data.user, unreviewed)
            # A master that is a file has no graph's name.
            graphs = set(_homes(dataset, data, ready).values()) - {"default"} if workspace.config.server else set()
            if len(graphs) > 1 and path.suffix.lower() == ".ru":
                raise InputError("The changes belong to several graphs. Set `graph` to one, or use `ontokom apply`.")
            planned.append((ready, changes.write(draft, ready.added, ready.removed, min(graphs, default=""))))
            return replace(_record(workspace, now, ready, file=path.name), kind="export")

        outcome = workspace.commit(workspace.read(), plan)
    ready, notes = planned[-1]
    return report(outcome.before, ready, {"file": str(path), "run": _name(outcome)}, notes=notes)


def _in_step(workspace: Workspace, now: Snapshot) -> Snapshot:
    """With our records as the next pass would leave them, since editors may have worked on the graph."""
    return workspace.commit(now, lambda _: Change("reconcile"), dry_run=True).now


def _record(workspace: Workspace, now: Snapshot, ready: Outgoing, file: str = "") -> Change:
    """What we must know when the changes come back: the terms' identifiers, and which links nobody reviewed."""
    given = now.ledger.identifiers
    unseen = {s.concept for s in ready.suggestions if not s.reviewed}
    unseen |= {given[iri] for iri in unseen if iri in given}  # a term that the master already has
    leaving = [s for s in now.ledger if s.concept in unseen and s.accepted and not s.reviewed]
    return Change(
        "apply",
        [s._replace(exported=True) for s in leaving],
        identifiers={final: term for term, final in ready.identifiers.items() if given.get(final) != term},
        file=file,
        person=workspace.person,
    )


def _edit(dataset: Dataset, data: Contents, ready: Outgoing) -> Edit:
    homes = _homes(dataset, data, ready)
    graphs, gone = _user_graphs(dataset, data), going(data.user, set(folded(ready.removed)))
    return edit_of(
        dataset,
        adds=[(*triple, homes[triple[0]]) for triple in ready.added],
        removes=[(*t, name or "default") for t in gone for name in graphs if t in data.graphs[name]],
    )


def _homes(dataset: Dataset, data: Contents, ready: Outgoing) -> dict[str, str]:
    """The graph for each subject of the changes: the one that declares it or, for a new one, its neighbour."""
    known: dict[str, str] = {}
    for name in _user_graphs(dataset, data):
        known |= {s: name or "default" for s, p, _ in data.graphs[name] & data.user if p == RDF.type}
    usual = next((name for name, _ in Counter(known.values()).most_common(1)), dataset.home)
    # Terms come after their parents, and labels after their terms.
    for term, final in ready.identifiers.items():
        above = (ready.identifiers.get(s.target, s.target) for s in ready.suggestions if s.concept == term)
        known.setdefault(final, next((known[target] for target in above if target in known), usual))
    # An annotation goes where its statement is.
    known |= {s: known[o] for s, p, o in ready.added if p in SOURCES and o in known}
    for subject, _, value in ready.added:
        known.setdefault(str(value), known.setdefault(subject, usual))
    return {subject: known.get(subject, usual) for subject, _, _ in (*ready.added, *ready.removed)}


def _user_graphs(dataset: Dataset, data: Contents) -> list[str]:
    """Their names in the contents, where the default graph has none."""
    return [name for name in ("", *dataset.user) if name in data.graphs]


def _name(outcome: Outcome) -> str | None:
    return outcome.run.name if outcome.run else None
