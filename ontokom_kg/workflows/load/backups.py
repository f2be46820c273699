"""Restores a backup, or an export in one graph, together with our records."""

from collections.abc import Collection

import pyoxigraph as ox

from ontokom_kg.config import LINKS_GRAPH, PROVENANCE_GRAPH
from ontokom_kg.errors import InputError
from ontokom_kg.graph.dataset import Dataset, is_ours
from ontokom_kg.graph.edits import Quad, edit_of, from_oxigraph, to_oxigraph
from ontokom_kg.graph.names import RUN
from ontokom_kg.graph.records import is_record
from ontokom_kg.suggestions.ledger import Ledger
from ontokom_kg.suggestions.snapshot import among, ledger_of

OTHER_RUNS = "The file holds runs and decisions, and this project has others. Load it into a new project."


def is_backup(ledger: Ledger, quads: Collection[ox.Quad], runs: set[str]) -> bool:
    """Whether the file's records are to be restored. A master that took in an export of this project has some too."""
    if not runs:
        return False
    decisions = {iri for iri, run in ledger.runs.items() if not run.loaded and not run.undoes}
    if any(isinstance(name, ox.NamedNode) and is_ours(name.value) for name in {quad.graph_name for quad in quads}):
        if runs != ledger.runs.keys() and (decisions or not runs.isdisjoint(ledger.runs)):
            raise InputError(OTHER_RUNS)
        return True
    if runs <= ledger.runs.keys():
        return False
    if decisions:
        raise InputError(OTHER_RUNS)
    return True


def restore(dataset: Dataset, quads: Collection[ox.Quad]) -> None:
    rows = from_oxigraph(quads)
    if not any(map(is_ours, {graph for _, _, _, graph in rows})):
        rows = _sorted_out(rows)
    rows = placed(dataset, rows)
    dataset.store.add(to_oxigraph(rows if dataset.is_empty() else edit_of(dataset, rows, ()).adds))


def without_records(quads: list[Quad]) -> list[Quad]:
    has_records = any(subject.startswith(RUN) for subject in {quad[0] for quad in quads})
    return [quad for quad in quads if not is_record(quad[:3])] if has_records else quads


def _sorted_out(quads: list[Quad]) -> list[Quad]:
    """An export in one graph, as the backup that it stands for. Else our unreviewed links would become the user's."""
    triples = {quad[:3] for quad in quads}
    records = set(filter(is_record, triples))
    links = among(triples - records, ledger_of(list(records))[0])
    ours = dict.fromkeys(links, LINKS_GRAPH) | dict.fromkeys(records, PROVENANCE_GRAPH)
    return [(s, p, o, ours.get((s, p, o), graph)) for s, p, o, graph in quads]


def placed(dataset: Dataset, quads: list[Quad]) -> list[Quad]:
    """Each quad in the graph where it is to be stored. A file's graphs stay, unless that would hide them all."""
    named, chosen = {graph for _, _, _, graph in quads} - {"default"}, dataset.config.graph
    kept = named if not chosen or named.intersection(chosen) else set(filter(is_ours, named))
    targets = {name: name for name in kept}
    # A backup's links and records become this project's, whatever its own pair of graphs was called.
    endings = {name.removeprefix(LINKS_GRAPH).removeprefix(PROVENANCE_GRAPH) for name in named if is_ours(name)}
    if dataset.provenance not in named:
        if len(endings) > 1:
            raise InputError(
                "The file holds several projects' records. Set `provenance_graph` and `links_graph` to one."
            )
        for ending in endings:
            targets |= {PROVENANCE_GRAPH + ending: dataset.provenance, LINKS_GRAPH + ending: dataset.links}
    elif dataset.provenance == PROVENANCE_GRAPH:
        targets[LINKS_GRAPH] = dataset.links
    home = dataset.home
    return [(s, p, o, targets.get(graph, home)) for s, p, o, graph in quads]
