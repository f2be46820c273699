"""Speaks SPARQL and knows no concepts."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import pyoxigraph


class Graphs(NamedTuple):
    """What a query sees. With no default graphs named, it sees the store's own dataset."""

    default: Sequence[str] = ()
    named: Sequence[str] = ()


class Answer(NamedTuple):
    """Rows of terms (see `terms`). ASK gives one cell; CONSTRUCT and DESCRIBE give subject, predicate, object."""

    form: str  # "select", "ask" or "graph"
    variables: list[str]
    rows: list[tuple[Any, ...]]


WHOLE = Graphs()


class Store(Protocol):
    def query(self, text: str, graphs: Graphs = WHOLE) -> Answer: ...

    def update(self, text: str) -> None:
        """Apply an update as one transaction. It may be sent twice, so it must be safe to repeat."""

    def add(self, quads: Iterable[pyoxigraph.Quad]) -> None:
        """Add all the quads or none."""

    def version(self) -> int | None:
        """A number that changes with every write, or None when others can write unseen."""

    def close(self) -> None: ...
