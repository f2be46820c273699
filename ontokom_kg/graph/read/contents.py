"""All the triples of a dataset, sorted into the user's, our links and our provenance."""

from collections import defaultdict
from typing import NamedTuple

from ontokom_kg.config import LINKS_GRAPH
from ontokom_kg.graph.dataset import JENA_DEFAULT, Dataset
from ontokom_kg.store import WHOLE, Graphs
from ontokom_kg.store.terms import Triple

NOWHERE = "urn:ontokom:graph:empty"


class Contents(NamedTuple):
    graphs: dict[str, set[Triple]]  # as stored; "" is the default graph
    user: set[Triple]
    links: set[Triple]
    provenance: set[Triple]


def read(dataset: Dataset, additions: bool = False) -> Contents:
    """With `additions`, the user's graphs are read only if our links lie among them, and then hold those too."""
    links_graph = LINKS_GRAPH if dataset.links == "default" else dataset.links
    users = [] if additions and not dataset.shared else dataset.user
    names = [name for name in dict.fromkeys([*users, links_graph, dataset.provenance]) if name != JENA_DEFAULT]
    scope = Graphs([JENA_DEFAULT if JENA_DEFAULT in users else NOWHERE], names) if dataset.user else WHOLE
    graphs = defaultdict(set)
    for s, p, o, graph in dataset.store.query(dataset.fill("everything", graphs=names), scope).rows:
        graphs[graph or ""].add((s, p, o))
    provenance = graphs[dataset.provenance]
    graphs[""] -= provenance  # some servers show every graph in the default one
    user = set().union(*(graphs[name] for name in ("", *users)))
    links = set() if links_graph in dataset.user else set(graphs[links_graph])
    return Contents(dict(graphs), user, links, provenance)
