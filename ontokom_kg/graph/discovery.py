"""What `init` finds in a store: the graphs that hold concepts, and the graphs that other projects use."""

from collections.abc import Sequence

from ontokom_kg.config import LINKS_GRAPH, PROVENANCE_GRAPH
from ontokom_kg.graph.dataset import JENA_DEFAULT, is_ours, query_text
from ontokom_kg.graph.names import digest
from ontokom_kg.store import Store


def census(store: Store) -> dict[str, int]:
    """The user's graphs that hold concepts, the fullest first."""
    counts = {name: int(count.value) for name, count in store.query(query_text("census")).rows if int(count.value)}
    # With named graphs about, the default graph may be only their union.
    bare = counts.pop(None, 0)
    named = {"default" if name == JENA_DEFAULT else name: n for name, n in counts.items() if not is_ours(name)}
    return named or ({"default": bare} if bare > sum(counts.values()) else {})


def own_graphs(store: Store, graphs: Sequence[str], crowded: bool) -> dict[str, str]:
    """Where a store holds several vocabularies, each gets graphs of ours to itself, found again by any later `init`."""
    used = {"default" if name == JENA_DEFAULT else name for (name,) in store.query(query_text("neighbours")).rows}
    suffix = ":" + digest(*sorted(graphs), size=8)
    apart = {"links_graph": LINKS_GRAPH + suffix, "provenance_graph": PROVENANCE_GRAPH + suffix}
    earlier = store.query(query_text("neighbours").replace(PROVENANCE_GRAPH, apart["provenance_graph"])).rows
    return apart if earlier or (graphs and (used or crowded) and used.isdisjoint(graphs)) else {}
