"""Starts a project."""

from contextlib import closing
from pathlib import Path
from typing import Any

from ontokom_kg import config as settings
from ontokom_kg.errors import InputError
from ontokom_kg.graph import discovery
from ontokom_kg.results import Table
from ontokom_kg.safe_writing import replacing
from ontokom_kg.store.connect import connect, create, remote
from ontokom_kg.types import Progress
from ontokom_kg.workflows import reports
from ontokom_kg.workspace import Workspace


def init(folder: Path, progress: Progress, **flags: Any) -> Table:
    """Nothing is made until the store has answered."""
    if (folder / settings.FILE).exists():
        raise InputError(
            f"{folder.resolve()} is a project already. Edit its {settings.FILE}, or choose another folder."
        )
    config = settings.read(folder, **flags)
    if config.store and not (config.query_url or config.update_url):
        flags |= remote(config).located()
        config = settings.read(folder, **flags)
    keys = {"store", "query_url", "update_url", "user", "graph", *flags} - {*settings.SECRETS, "notify"}
    chosen = config.model_dump(include=keys, exclude_defaults=True)
    census, notes, remarks = {}, [], []
    if config.server:
        with closing(connect(folder, config)) as store:
            census = discovery.census(store)
            if census and not config.graph:
                chosen["graph"] = [next(iter(census))]
            others = [name for name in census if name not in chosen.get("graph", ())]
            if others:
                remarks.append(f"These graphs hold concepts too, and are left alone: {', '.join(others)}")
                remarks.append("If they are parts of the same vocabulary, add them to `graph`.")
            # A graph that is still empty cannot tell whether another project is about to start beside it.
            crowded = bool(others) or not census
            chosen = discovery.own_graphs(store, chosen.get("graph", ()), crowded) | chosen
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make {folder}: {error.strerror}. Choose another folder.") from None
    if not config.server:
        create(folder)
    summary: dict[str, Any] = {
        "config": str(folder / settings.FILE),
        "store": config.server or "embedded",
    }
    if census:
        config = settings.read(folder, **(chosen | {key: flag for key, flag in flags.items() if flag is not None}))
        with closing(connect(folder, config)) as store:
            workspace = Workspace(folder, config, store, progress)
            found = reports.scan(workspace, workspace.read(allow_empty=True))
        summary |= {"graph": ", ".join(config.graph)} | found.summary
        remarks += found.notes
    with replacing(folder / settings.FILE) as draft:
        draft.write_text(settings.commented(chosen, remarks), "utf-8")
    notes.append("Next: `ontokom enrich --dry-run`." if summary.get("concepts") else "Next: `ontokom load FILE`.")
    return Table(("graph", "concepts") if census else (), list(census.items()), summary, remarks + notes)
