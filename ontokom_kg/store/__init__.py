"""Speaks SPARQL and knows no concepts."""

import json
from collections.abc import Collection, Sequence
from typing import IO, Any, NamedTuple, Protocol

import pyoxigraph

from ontokom_kg.errors import StoreError
from ontokom_kg.store.terms import XSD, Literal, from_json, plain

USE_BASE = (
    "Serve the dataset that lies under the reasoner as a service of its own, and set `store` to that: "
    "docs/servers.md shows how."
)
VIRTUOSO_ASK = "__ASK_RETVAL"  # it answers ASK as a SELECT, with one row or none


class PassingError(StoreError):
    """A failure that another try may not meet."""


class NoAnswerError(PassingError):
    """We stopped waiting, and the server may still be at work."""


class Graphs(NamedTuple):
    """What a query sees. With no default graphs named, it sees the store's own dataset."""

    default: Sequence[str] = ()
    named: Sequence[str] = ()


class Answer(NamedTuple):
    """Rows of terms (see `terms`). ASK gives one cell; CONSTRUCT and DESCRIBE give subject, predicate, object."""

    variables: list[str]
    rows: list[tuple[Any, ...]]

    @classmethod
    def of_truth(cls, truth: bool) -> "Answer":
        return cls(["ask"], [(Literal(str(truth).lower(), None, XSD + "boolean"),)])

    @classmethod
    def of_triples(cls, triples: list[tuple[Any, ...]]) -> "Answer":
        return cls(["subject", "predicate", "object"], triples)

    @classmethod
    def parse(cls, media: str, body: bytes) -> "Answer":
        """From JSON results, RDF/XML or Turtle."""
        if not media.endswith("json"):
            quads = pyoxigraph.parse(body, pyoxigraph.RdfFormat.from_media_type(media), lenient=True)
            return cls.of_triples([tuple(map(plain, quad.triple)) for quad in quads])
        results = json.loads(body)
        if "boolean" in results:
            return cls.of_truth(results["boolean"])
        names = results["head"]["vars"]
        if names == [VIRTUOSO_ASK]:
            return cls.of_truth(bool(results["results"]["bindings"]))
        return cls(
            names, [tuple([from_json(row.get(name)) for name in names]) for row in results["results"]["bindings"]]
        )


WHOLE = Graphs()
GraphName = pyoxigraph.NamedNode | pyoxigraph.DefaultGraph
DEFAULT_GRAPH = pyoxigraph.DefaultGraph()


class Store(Protocol):
    def query(self, text: str, graphs: Graphs = WHOLE) -> Answer: ...

    def stream(self, text: str, graphs: Graphs, out: IO[bytes]) -> str:
        """Write a query's answer as JSON results or RDF into an empty buffer, and return its media type."""

    def update(self, text: str) -> None:
        """Apply an update as one transaction. It may be sent twice, so it must be safe to repeat."""

    def add(self, quads: Collection[pyoxigraph.Quad], home: GraphName = DEFAULT_GRAPH) -> None:
        """Add all the quads or none, with blank nodes of their own. Those of the default graph go to `home`."""

    def version(self) -> int | None:
        """A number that changes with every write, or None when others can write unseen."""

    def close(self) -> None: ...
