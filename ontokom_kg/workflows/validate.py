"""`validate`: the shapes and the reasoner, on the user's triples as their files spelled them, and on ours."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ontokom_kg.graph.validate import report
from ontokom_kg.results import Table
from ontokom_kg.suggestions.snapshot import read_whole
from ontokom_kg.workflows.export import spelling_of
from ontokom_kg.workspace import Workspace


def validate(workspace: Workspace, shapes: Sequence[Path], reason: bool, strict: bool) -> Table:
    now, shapes = workspace.read(), [*map(Path, workspace.config.shapes), *shapes]
    workspace.progress("Validating", 0, 0)
    if not (data := workspace.contents):
        data, ledger = read_whole(workspace.dataset(fresh=False))
        if shapes or reason:  # our own shapes do not mind how a store spells a literal
            data = data._replace(user=spelling_of(workspace, ledger).restored(data.user))
    table = report.validate(now, data, shapes, reason, strict)
    return replace(table, notes=[*workspace.notes, *table.notes])
