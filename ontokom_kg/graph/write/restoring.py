"""Decides the graph of each triple in a file that has graphs of its own, or that holds our records."""

import pyoxigraph as ox

from ontokom_kg.config import LINKS_GRAPH, PROVENANCE_GRAPH
from ontokom_kg.errors import InputError
from ontokom_kg.graph.dataset import Dataset, is_ours
from ontokom_kg.graph.read.contents import links_among
from ontokom_kg.graph.records import Ledger, is_record
from ontokom_kg.store import DEFAULT_GRAPH, GraphName
from ontokom_kg.store.terms import plain


def graph(name: str) -> GraphName:
    return DEFAULT_GRAPH if name == "default" else ox.NamedNode(name)


def sorted_out(quads: list[ox.Quad]) -> list[ox.Quad]:
    """An export in one graph, as the backup that it stands for. Else our unreviewed links would become the user's."""
    triples = [(plain(quad.subject), plain(quad.predicate), plain(quad.object)) for quad in quads]
    records = set(filter(is_record, triples))
    links = links_among(set(triples) - records, Ledger.read(records))
    ours = dict.fromkeys(links, graph(LINKS_GRAPH)) | dict.fromkeys(records, graph(PROVENANCE_GRAPH))
    pairs = zip(quads, triples, strict=True)
    return [ox.Quad(q.subject, q.predicate, q.object, ours.get(triple, q.graph_name)) for q, triple in pairs]


def placed(dataset: Dataset, quads: list[ox.Quad], named: set[str]) -> list[ox.Quad]:
    """Each quad in the graph where it is to be stored. A file's graphs stay, unless that would hide them all."""
    chosen = dataset.config.graph
    kept = named if not chosen or named.intersection(chosen) else set(filter(is_ours, named))
    targets: dict[object, GraphName] = {graph(name): graph(name) for name in kept}
    # A backup's links and records become this project's, whatever its own pair of graphs was called.
    endings = {name.removeprefix(LINKS_GRAPH).removeprefix(PROVENANCE_GRAPH) for name in named if is_ours(name)}
    if dataset.provenance not in named:
        if len(endings) > 1:
            raise InputError(
                "The file holds several projects' records. Set `provenance_graph` and `links_graph` to one."
            )
        for ending in endings:
            targets[graph(PROVENANCE_GRAPH + ending)] = graph(dataset.provenance)
            targets[graph(LINKS_GRAPH + ending)] = graph(dataset.links)
    elif dataset.provenance == PROVENANCE_GRAPH:
        targets[graph(LINKS_GRAPH)] = graph(dataset.links)
    home = graph(dataset.home)
    return [ox.Quad(q.subject, q.predicate, q.object, targets.get(q.graph_name, home)) for q in quads]
