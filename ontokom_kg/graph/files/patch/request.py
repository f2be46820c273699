"""What a patcher is asked to do, and how it says that it cannot."""

from typing import NamedTuple

from ontokom_kg.graph.statements import Statement


class Patch(NamedTuple):
    """What to change in a file."""

    added: list[Statement]  # none of which the file has
    removed: set[Statement]  # all of which it has
    before: set[Statement]  # all that it has
    base: str  # of its relative IRIs


class CannotPatch(Exception):
    """The file's syntax or layout has no room for the change."""
