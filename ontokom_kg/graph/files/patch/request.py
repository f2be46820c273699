"""What a patcher is asked to do, and how it says that it cannot."""

from typing import NamedTuple

from ontokom_kg.graph.statements import Annotation, Statement


class Patch(NamedTuple):
    """What to change in a file."""

    added: list[Statement]  # none of which the file has
    removed: set[Statement]  # all of which it has
    before: set[Statement]  # all that it has
    base: str  # of its relative IRIs
    annotations: list[Annotation]  # new ones, on statements that it has or gets

    @property
    def plain(self) -> list[Statement]:
        """The added statements without an annotation. OBO and OWL's syntaxes write the others with theirs."""
        annotated = {annotation.statement for annotation in self.annotations}
        return [statement for statement in self.added if statement not in annotated]


class CannotPatch(Exception):
    """The file's syntax or layout has no room for the change."""
