"""An edit of the user's own graphs, which only `load`, `apply` and their undoing make."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import pyoxigraph as ox

from ontokom_kg.graph.blanks import is_blank, stable_names
from ontokom_kg.graph.dataset import JENA_DEFAULT, Dataset
from ontokom_kg.store import WHOLE
from ontokom_kg.store.terms import STRING, Literal, Term, Triple, is_valid, node, plain, sparql

Quad = tuple[str, str, Term, str]
"""A triple, and its graph's IRI or "default"."""

Keyed = dict[Quad, list[Quad]]
"""Quads as they are written, under a key that is the same however a store respells them."""

FEW_SUBJECTS = 2000  # up to here, asking for each is quicker than reading a whole graph


def from_oxigraph(quads: Iterable[ox.Quad]) -> list[Quad]:
    def name(graph: object) -> str:
        return "default" if type(graph) is ox.DefaultGraph else plain(graph)

    return [(plain(quad.subject), plain(quad.predicate), plain(quad.object), name(quad.graph_name)) for quad in quads]


def to_triples(quads: Iterable[ox.Quad]) -> list[Triple]:
    return [(plain(quad.subject), plain(quad.predicate), plain(quad.object)) for quad in quads]


def to_oxigraph(quads: Iterable[Quad]) -> list[ox.Quad]:
    return [ox.Quad(node(s), node(p), node(o), None if g == "default" else node(g)) for s, p, o, g in quads]


def has_blank(quad: Quad) -> bool:
    return is_blank(quad[0]) or is_blank(quad[2])


@dataclass(frozen=True)
class Edit:
    """Blank nodes have their stable names. SPARQL cannot name one, so a graph's are all written anew if need be."""

    adds: Sequence[Quad] = ()
    removes: Sequence[Quad] = ()
    blanks: Sequence[Quad] = ()  # all that the user's graphs hold with a blank node; read only if the edit has one

    def __bool__(self) -> bool:
        return bool(self.adds or self.removes)

    @cached_property
    def rewritten(self) -> list[str]:
        """The graphs in which a stored blank node goes, or is named by a new triple."""
        nodes = {(term, quad[3]) for quad in self.blanks for term in (quad[0], quad[2]) if is_blank(term)}
        changed = (*self.adds, *self.removes) if nodes else ()
        return sorted({g for s, _, o, g in changed if (s, g) in nodes or (o, g) in nodes})

    @property
    def kept_blanks(self) -> list[Quad]:
        removed = set(self.removes)
        return [quad for quad in self.blanks if quad not in removed]

    @property
    def deleted(self) -> list[Quad]:
        return [quad for quad in self.removes if not has_blank(quad)]

    @property
    def inserted(self) -> list[Quad]:
        return [*self.adds, *(quad for quad in self.kept_blanks if quad[3] in self.rewritten)]


NO_EDIT = Edit()


def keyed(quads: Iterable[Quad]) -> Keyed:
    """Blank nodes get their stable names, in the keys and in the quads."""
    quads = list(quads)
    subjects, values = {quad[0] for quad in quads}, {quad[2] for quad in quads}
    canon = _canonical([o for o in values if type(o) is Literal and (o.language or o.datatype != STRING)])
    odd = {*filter(is_blank, subjects), *filter(is_blank, values), *canon}
    found: Keyed = {quad: [quad] for quad in quads if quad[0] not in odd and quad[2] not in odd}
    quads = [quad for quad in quads if quad[0] in odd or quad[2] in odd]
    by_graph = defaultdict(list)
    for s, p, o, graph in filter(has_blank, quads):
        by_graph[graph].append((s, p, canon.get(o, o)))
    names = {graph: stable_names(triples) for graph, triples in by_graph.items()}
    for s, p, o, graph in quads:
        if graph in names:
            s, o = names[graph].get(s, s), names[graph].get(o, o)  # type: ignore[arg-type]
        spellings = found.setdefault((s, p, canon.get(o, o), graph), [])
        if (s, p, o, graph) not in spellings:
            spellings.append((s, p, o, graph))
    return found


def _canonical(literals: Collection[Literal]) -> dict[Term, Literal]:
    """Those that Oxigraph respells. What another store has made of one comes to the same."""
    canon: dict[Term, Literal] = {
        text: text._replace(language=text.language.lower())
        for text in literals
        if text.language and not text.language.islower()
    }
    typed, store, says = [text for text in literals if not text.language], ox.Store(), ox.NamedNode("urn:says")
    store.extend(ox.Quad(ox.NamedNode(f"urn:{number}"), says, node(text)) for number, text in enumerate(typed))
    return canon | {typed[int(quad.subject.value[4:])]: plain(quad.object) for quad in store}


def in_store(dataset: Dataset, quads: Collection[Quad], whole: bool = False) -> Keyed:
    """What the store says about the subjects of these quads and perhaps more; with `whole`, all of their graphs."""
    subjects: dict[str, set[str]] = defaultdict(set)
    for s, _, _, graph in quads:
        subjects[graph].add(s)
    with_blanks = any(map(has_blank, quads))
    if with_blanks:
        subjects = {"default" if name == JENA_DEFAULT else name: set() for name in dataset.user} | subjects
    parts = []
    for graph, iris in subjects.items():
        few = not (whole or with_blanks) and len(iris) <= FEW_SUBJECTS
        values = f"VALUES ?s {{ {' '.join(map(sparql, filter(is_valid, iris)))} }} " if few else ""
        stored_as = JENA_DEFAULT if graph == "default" and JENA_DEFAULT in dataset.user else graph
        pattern = "?s ?p ?o" if stored_as == "default" else f"GRAPH {sparql(stored_as)} {{ ?s ?p ?o }}"
        parts.append(f"{{ {values}{pattern} BIND({sparql(Literal(graph))} AS ?graph) }}")
    if not parts:
        return {}
    rows = dataset.store.query(f"SELECT ?s ?p ?o ?graph WHERE {{ {' UNION '.join(parts)} }}", WHOLE).rows
    return keyed((s, p, o, graph.value) for s, p, o, graph in rows)


def towards(stored: Keyed, wanted: Keyed, unwanted: Iterable[Quad], again: Collection[Quad] = ()) -> Edit:
    """The edit after which the store has all that is wanted, and none of the other unwanted keys.

    The keys in `again` are added though the store has them.
    """
    adds = [quad for key, quads in wanted.items() if key not in stored or key in again for quad in quads]
    removes = [quad for key in unwanted if key not in wanted for quad in stored.get(key, ())]
    if not any(map(has_blank, (*adds, *removes))):
        return Edit(adds, removes)
    return Edit(adds, removes, [quad for key, quads in stored.items() if has_blank(key) for quad in quads])


def edit_of(dataset: Dataset, adds: Iterable[Quad], removes: Iterable[Quad]) -> Edit:
    """The edit that adds and removes these quads, as far as the store needs it."""
    wanted, unwanted = keyed(adds), keyed(removes)
    # Where our links lie in the user's graph, adding one again is what makes it theirs.
    again = {key for key in wanted if dataset.shared and not has_blank(key)}
    return towards(in_store(dataset, [*wanted, *unwanted]), wanted, unwanted, again)
