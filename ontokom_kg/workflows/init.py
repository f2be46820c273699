"""Starts a project."""

from pathlib import Path
from typing import Any, NamedTuple

from ontokom_kg import config as settings
from ontokom_kg.config import PROVENANCE_GRAPH, Config
from ontokom_kg.errors import InputError, StoreError
from ontokom_kg.graph import discovery
from ontokom_kg.results import Table
from ontokom_kg.safe_writing import replacing
from ontokom_kg.store import Store
from ontokom_kg.store.connect import create, remote
from ontokom_kg.types import Progress
from ontokom_kg.workflows import reports
from ontokom_kg.workspace import Workspace


class _Survey(NamedTuple):
    """What a server holds."""

    census: dict[str, int]
    chosen: dict[str, Any]  # the settings that follow from it
    remarks: list[str]


def init(folder: Path, progress: Progress, **flags: Any) -> Table:
    """Nothing is made until the store has answered."""
    if (folder / settings.FILE).exists():
        raise InputError(
            f"{folder.resolve()} is a project already. Edit its {settings.FILE}, or choose another folder."
        )
    config = settings.read(folder, **flags)
    if config.store and not (config.query_url or config.update_url):
        flags |= remote(folder, config).located()
        config = settings.read(folder, **flags)
    keys = {"store", "query_url", "update_url", "user", "graph", *flags} - {*settings.SECRETS, "notify"}
    chosen = config.model_dump(include=keys, exclude_defaults=True)
    summary: dict[str, Any] = {"config": str(folder / settings.FILE), "store": config.server or "embedded"}
    census: dict[str, int] = {}
    notes: list[str] = []
    remarks: list[str] = []
    if config.server:
        store = remote(folder, config)
        census, found, remarks = _survey(store, config)
        chosen = found | chosen
        if census:
            config = settings.read(folder, **(chosen | {key: flag for key, flag in flags.items() if flag is not None}))
            workspace = Workspace(folder, config, store, progress)
            vocabulary = workspace.read(allow_empty=True)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make {folder}: {error.strerror}. Choose another folder.") from None
    if config.server:
        try:
            store.require_transactions()
            summary["writes"] = "allowed, after a trial"
        except StoreError as error:  # it can still be read, and is tried again before a write
            summary["writes"] = "none"
            notes.append(str(error))
    else:
        create(folder)
    if census:
        scan = reports.scan(workspace, vocabulary)
        summary |= {"graph": ", ".join(config.graph)} | scan.summary
        remarks += scan.notes
    with replacing(folder / settings.FILE) as draft:
        draft.write_text(settings.commented(chosen, remarks), "utf-8")
    notes.append("Next: `ontokom enrich --dry-run`." if summary.get("concepts") else "Next: `ontokom load FILE`.")
    return Table(("graph", "concepts") if census else (), list(census.items()), summary, remarks + notes)


def _survey(store: Store, config: Config) -> _Survey:
    census, remarks = discovery.census(store), []
    graphs = list(config.graph or list(census)[:1])
    others = [name for name in census if name not in graphs]
    if others:
        remarks.append(f"These graphs hold concepts too, and are left alone: {', '.join(others)}")
        remarks.append("If they are parts of the same vocabulary, add them to `graph`.")
    used_by = discovery.layout(store).used
    # A graph that is still empty cannot tell whether another project is about to start beside it.
    ours = discovery.own_graphs(used_by, graphs, crowded=bool(others) or not census)
    if not config.graph and ours.get("provenance_graph", PROVENANCE_GRAPH) in used_by:
        remarks.append(
            "This folder joins a project that the server already has, and shares its vocabulary, queue and runs. "
            "For another vocabulary, start again in a new folder with --graph IRI."
        )
    return _Survey(census, ({"graph": graphs} if graphs else {}) | ours, remarks)
