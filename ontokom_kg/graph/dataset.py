"""A store seen as three parts: the user's graphs, our links and our provenance."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from ontokom_kg.config import LINKS_GRAPH, PROVENANCE_GRAPH, Config
from ontokom_kg.errors import InputError, StoreError
from ontokom_kg.graph import discovery
from ontokom_kg.graph.discovery import JENA_DEFAULT, QUERIES, is_ours, query_text
from ontokom_kg.graph.names import VOCABULARY_GRAPH
from ontokom_kg.store import USE_BASE, Graphs, Store
from ontokom_kg.store.terms import Term, sparql

__all__ = ["JENA_DEFAULT", "QUERIES", "Dataset", "graph_names", "is_ours", "query_text"]

PLACEHOLDER = re.compile(rf"(\(?)<(?:urn:ontokom:parameter:(\w+)|({LINKS_GRAPH}|{PROVENANCE_GRAPH}))>")


class Dataset:
    """Which graphs are which, as of one moment. `user` is empty when only the server's default graph will do."""

    def __init__(self, store: Store, config: Config) -> None:
        self.store, self.config = store, config
        self.provenance = config.provenance_graph
        self.links = config.links_graph
        usual = self.provenance.replace(PROVENANCE_GRAPH, LINKS_GRAPH)
        found = discovery.layout(store, usual, with_names=not config.graph)
        is_server = bool(config.server) and store.version() is None  # not a file that such a project reads into memory
        if is_server and found.has_reasoner:
            raise StoreError(f"{config.server} adds inferred links, which cannot be told from your own. {USE_BASE}")
        if usual not in (self.links, self.provenance) and usual in found.filled:
            target = "DEFAULT" if self.links == "default" else sparql(self.links)
            raise InputError(
                f"`links_graph` has changed, and earlier links are still in <{usual}>. Set it back, or move them with "
                f"this SPARQL update: ADD <{usual}> TO {target} ; DROP GRAPH <{usual}>"
            )
        if config.graph:
            named = list(config.graph)
        elif is_server:
            named = discovery.adopted_graphs(store, found, self.provenance)
        else:
            named = found.users_graphs(self.provenance)
        self.user = [name for name in named if name != "default"]
        if "default" in named and JENA_DEFAULT in found.filled:
            self.user.append(JENA_DEFAULT)
        elif "default" in named and self.user and found.has_own_default:
            raise InputError(
                "Only Fuseki can read its default graph together with named ones. Move the vocabulary into named "
                'graphs, or set graph = ["default"].'
            )
        # Then a link's place does not tell who made it, and only our records do.
        self.shared = not self.user or self.links in (*self.user, "default")

    def anew(self) -> "Dataset":
        return Dataset(self.store, self.config)

    def is_empty(self) -> bool:
        return not (self.user or _has_default_triples(self.store) or graph_names(self.store))

    @property
    def home(self) -> str:
        """The graph that `load` fills."""
        return self.config.graph[0] if self.config.graph else VOCABULARY_GRAPH

    def claimed_by_load(self, quads: Sequence[tuple[str, str, Any, str]], concepts: Collection[str]) -> set[str]:
        """The graphs that are this project's once a file's quads are added to a vocabulary with these concepts.

        Without `graph`, that vocabulary may be only another's upload. It counts if the file speaks of its concepts.
        """
        graphs = {graph for _, _, _, graph in quads if graph != "default" and not is_ours(graph)}
        if self.config.graph or any(s in concepts or o in concepts for s, _, o, _ in quads):
            graphs.update(self.user)
        return graphs

    @property
    def apart(self) -> Graphs:
        """The user's triples as the default graph, ours by name."""
        return Graphs(self.user, [self._links_name, self.provenance])

    @property
    def together(self) -> Graphs:
        """All triples as the default graph, and each graph by name."""
        names = list(dict.fromkeys([*self.user, self._links_name, self.provenance]))
        return Graphs(names if self.user or not _has_default_triples(self.store) else [], names)

    @property
    def _links_name(self) -> str:
        return LINKS_GRAPH if self.links == "default" else self.links

    def fill(self, name: str, **parameters: Term | Iterable[Term]) -> str:
        """A query file with its placeholder IRIs replaced by terms, and our graphs by the configured ones."""
        graphs = {LINKS_GRAPH: self._links_name, PROVENANCE_GRAPH: self.provenance}

        def replace(found: re.Match[str]) -> str:
            bracket, parameter, graph = found.groups()
            value: Any = graphs[graph] if graph else parameters[parameter]
            terms = [value] if isinstance(value, Term) else value
            return bracket + (", " if bracket else " ").join(map(sparql, terms))

        return PLACEHOLDER.sub(replace, query_text(name))

    def select(self, name: str, **parameters: Term | Iterable[Term]) -> list[tuple[Any, ...]]:
        return self.store.query(self.fill(name, **parameters), self.apart).rows


def graph_names(store: Store) -> list[str]:
    return sorted(discovery.layout(store).named)


def _has_default_triples(store: Store) -> bool:
    return bool(store.query("SELECT ?s WHERE { ?s ?p ?o } LIMIT 1").rows)
