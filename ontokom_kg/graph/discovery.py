"""Finds out which graphs a store has, which of them hold concepts, and which belong to which project."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ontokom_kg.config import LINKS_GRAPH, PROVENANCE_GRAPH
from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import VOCABULARY_GRAPH, digest
from ontokom_kg.store import Store
from ontokom_kg.store.terms import is_iri, is_valid, sparql

QUERIES = Path(__file__).parent / "queries"
JENA_DEFAULT = "urn:x-arq:DefaultGraph"  # reaches Fuseki's stored default graph, even behind a union default graph


@cache
def query_text(name: str) -> str:
    return (QUERIES / f"{name}.rq").read_text("utf-8")


def is_ours(graph: str) -> bool:
    """Whether this project or another one writes to the graph."""
    return graph.startswith((LINKS_GRAPH, PROVENANCE_GRAPH))


@dataclass
class Layout:
    """A store's graphs at one moment. As in the config, "default" is the default graph."""

    filled: set[str] = field(default_factory=set)  # those of JENA_DEFAULT and the links graph that hold a triple
    has_own_default: bool = False  # the default graph holds more than the named graphs do
    has_reasoner: bool = False  # the default graph holds inferred triples
    named: set[str] = field(default_factory=set)
    used: dict[str, set[str]] = field(default_factory=dict)  # by each provenance graph's runs

    def users_graphs(self, provenance: str) -> list[str]:
        """All that hold triples and are not ours."""
        named = sorted(name for name in self.named if not is_ours(name) and name != provenance)
        return ["default", *named] if self.has_own_default or JENA_DEFAULT in self.filled else named


def layout(store: Store, links: str = LINKS_GRAPH, with_names: bool = True) -> Layout:
    """Reads the layout in one request. Listing the names takes a server long, so `named` and `used` are optional."""
    parts = [query_text("filled").replace(f"<{LINKS_GRAPH}>", sparql(links))]
    if with_names:
        parts.append(query_text("neighbours"))
    union = " UNION ".join(f"{{\n{part}}}" for part in parts)
    found = Layout()
    for graph, fact, records in store.query(f"SELECT ?graph ?fact ?records WHERE {{ {union} }}").rows:
        names = {graph} if is_iri(graph) and is_valid(graph) else set()
        if fact.value == "filled":
            found.filled |= names
        elif fact.value == "named":
            found.named |= names
        elif fact.value == "used":
            found.used.setdefault(records, set()).update(map(_as_configured, names))
        elif fact.value == "inferred":
            found.has_reasoner = True
        else:
            found.has_own_default = True
    if with_names and not found.named:
        found.named = {name for (name,) in store.query(query_text("graphs")).rows if is_iri(name) and is_valid(name)}
    return found


def census(store: Store) -> dict[str, int]:
    """The user's graphs that hold concepts, the fullest first."""
    counts: dict[str, int] = {}
    for name, count in store.query(query_text("census")).rows:
        if int(count.value) and not is_ours(name or ""):
            counts.setdefault(_as_configured(name or "default"), int(count.value))
    return counts


def adopted_graphs(store: Store, found: Layout, provenance: str) -> list[str]:
    """The vocabulary's graphs on a server, for a project that names none. Other vocabularies may share the server.

    They are the graph that `load` fills and those that its runs worked on, or else the one vocabulary that is free.
    """
    present = found.users_graphs(provenance)
    ours = found.used.get(provenance, set())
    # An export that someone uploaded has runs too, and they claim nothing.
    theirs = {name for records, used in found.used.items() if records != provenance for name in used - {records}}
    known = ((ours - theirs) | {VOCABULARY_GRAPH}.intersection(present)) or ours
    if known:
        # While they are all empty, as during a reload, no other graph takes their place.
        names = known.intersection(present) or known
        return sorted(JENA_DEFAULT if name == "default" else name for name in names)
    free = [name for name in present if name not in theirs]
    if len(free) > 1:
        free = [name for name in census(store) if name in free]
    if "default" in free and provenance in found.used:  # outside Jena, a run has no name for the default graph
        return ["default"]
    if len(free) > 1:
        raise InputError(
            f"Several graphs hold concepts: {', '.join(free)}. Name this project's in ontokom.toml, "
            f'for example with graph = ["{free[0]}"].'
        )
    # With no graph at all, a query would see the union of the others' graphs.
    return free or ([VOCABULARY_GRAPH] if present else [])


def own_graphs(used_by: dict[str, set[str]], graphs: Sequence[str], crowded: bool) -> dict[str, str]:
    """Where a store holds several vocabularies, each gets graphs of ours to itself, found again by any later `init`."""
    used = used_by.get(PROVENANCE_GRAPH, set())
    suffix = ":" + digest(*sorted(graphs), size=8)
    apart = {"links_graph": LINKS_GRAPH + suffix, "provenance_graph": PROVENANCE_GRAPH + suffix}
    began_earlier = apart["provenance_graph"] in used_by
    return apart if began_earlier or (graphs and (used or crowded) and used.isdisjoint(graphs)) else {}


def _as_configured(name: str) -> str:
    return "default" if name == JENA_DEFAULT else name
