"""Loads files into a project."""

from collections.abc import Sequence
from pathlib import Path

from ontokom_kg.errors import InputError
from ontokom_kg.graph.read import states
from ontokom_kg.graph.write import load as loading
from ontokom_kg.results import Table
from ontokom_kg.workflows import reports
from ontokom_kg.workspace import Workspace


def load(workspace: Workspace, files: Sequence[Path]) -> Table:
    if not files:
        raise InputError("No file was given. Name one or more vocabularies or term lists.")
    workspace.progress("Loading", 0, 0)
    vocabulary, counts, notes = loading.load(workspace.dataset(), files)
    found = states.standings(vocabulary)
    workspace.new_roots(vocabulary, found)
    notes += map(str, states.hints(vocabulary, found))
    return Table(("file", "read", "of"), counts, reports.counts(found), notes)
