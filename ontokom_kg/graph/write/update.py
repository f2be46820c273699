"""The guarded update: it writes all of a delta if the facts that it relies on are unchanged, and else nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ontokom_kg.errors import StoreError
from ontokom_kg.graph import checksum
from ontokom_kg.graph.blanks import is_blank
from ontokom_kg.graph.checksum import Check
from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.edits import NO_EDIT, Edit, Quad, to_oxigraph
from ontokom_kg.graph.names import OK, OWL, PROV, RDF, RDFS, XSD
from ontokom_kg.graph.read.properties import DECLARATIONS
from ontokom_kg.graph.statements import Some, folded
from ontokom_kg.store.terms import Term, Triple, is_valid, sparql

SHORT = {"ok": OK.iri, "prov": PROV.iri}
HAS_BLANK = "?s ?p ?o FILTER(isBlank(?s) || isBlank(?o))"
RESTRICTION = (
    f"?s <{RDFS.subClassOf}> ?blank . ?blank a <{OWL.Restriction}> ; <{OWL.onProperty}> ?p ; <{OWL.someValuesFrom}> ?o"
)
MANY = 200  # resources, from which a template is worth an operation of its own
BULK = 20_000  # triples, from which a store's loader is far quicker than its SPARQL parser


class Cleared(NamedTuple):
    """Resources whose provenance goes for some properties alone."""

    resources: Sequence[str] = ()
    properties: Sequence[str] = ()


class Delta(NamedTuple):
    added: Sequence[Triple]  # to our links graph
    removed: Sequence[Triple]
    provenance: Sequence[Triple]
    forgotten: Sequence[str] = ()  # resources whose provenance goes, before the new provenance comes
    retracted: Sequence[Triple] = ()  # single triples of provenance that go
    edit: Edit = NO_EDIT  # of the user's graphs
    cleared: Cleared = Cleared()

    def subjects(self) -> set[str] | None:
        """All that the delta says something about, or None if it may bear on what is read of others."""
        users = (quad[:3] for quad in (*self.edit.adds, *self.edit.removes))
        triples = [*self.added, *self.removed, *self.provenance, *self.retracted, *users]
        subjects = {*self.forgotten, *self.cleared.resources, *(s for s, _, _ in triples)}
        if any(p in DECLARATIONS or is_blank(o) for _, p, o in triples) or not all(map(is_valid, subjects)):
            return None
        return subjects


def send(dataset: Dataset, run: str, delta: Delta, checks: Sequence[Check]) -> bool:
    """Whether the run is in the store. A failed guard looks like success, and a lost reply like failure."""
    question = f"SELECT ?p WHERE {{ {_inside(dataset.provenance, f'{sparql(run)} ?p ?o')} }} LIMIT 1"
    try:
        if _is_bulk(delta):
            records = [(*triple, dataset.provenance) for triple in delta.provenance]
            dataset.store.add(to_oxigraph([*delta.edit.adds, *records]))
        else:
            dataset.store.update(_text(dataset, run, delta, checks))
    except StoreError:
        if not dataset.store.query(question).rows:
            raise
        return True
    return bool(dataset.store.query(question).rows)


def same_runs(dataset: Dataset, runs: Iterable[str]) -> Check:
    """Holds while nobody has written another run."""
    pattern = _inside(
        dataset.provenance, f"?s ?p ?o ; {sparql(RDF.type)} {sparql(OK.Run)} FILTER(?o = {sparql(OK.Run)})"
    )
    return Check(f"SELECT ?s ?p ?o WHERE {{ {pattern} }}", checksum.checksum((run, RDF.type, OK.Run) for run in runs))


def _is_bulk(delta: Delta) -> bool:
    """Many new triples that change nothing else need no guard."""
    edit = delta.edit
    others = (
        delta.added,
        delta.removed,
        delta.forgotten,
        delta.cleared.resources,
        delta.retracted,
        edit.removes,
        edit.rewritten,
    )
    return len(edit.adds) > BULK and not any(others)


def _text(dataset: Dataset, run: str, delta: Delta, checks: Sequence[Check]) -> str:
    """The first operation tests the guard and leaves a mark; the others need the mark, and the last removes it."""
    records, edit = dataset.provenance, delta.edit
    mark = _inside(records, f"{sparql(run)} ok:writing true")
    checks = [*checks, *(_same_blanks(edit, graph) for graph in edit.rewritten)]
    tests = [
        f"{{ SELECT (true AS ?holds{number}) WHERE {{ {{ {checksum.summed(check.query)[1]} }} "
        f"FILTER(?checksum = {check.expected}) }} }}"
        for number, check in enumerate(checks)
    ]
    using = [f"USING {sparql(name)}" for name in dataset.user]
    using += [f"USING NAMED {sparql(name)}" for name in dataset.together.named if dataset.user]
    repeated = _inside(records, f"{sparql(run)} a ok:Run")
    operations = [
        f"INSERT {{ {mark} }} {' '.join(using)} WHERE {{ {' '.join(tests)} FILTER NOT EXISTS {{ {repeated} }} }}"
    ]
    some = f"FILTER(?p IN ({', '.join(map(sparql, delta.cleared.properties))}))"
    for resources, condition in (delta.forgotten, ""), (delta.cleared.resources, some):
        if resources:
            pattern, values = _inside(records, "?it ?p ?o"), " ".join(map(sparql, resources))
            where = f"VALUES ?it {{ {values} }} {pattern} {mark} {condition}"
            operations.append(f"DELETE {{ {pattern} }} WHERE {{ {where} }}")
    provenance, alike = _said_alike(delta.provenance, among=set(delta.cleared.resources))
    for resources, said in alike.items():
        template = _inside(records, " . ".join(f"?it {_short(p)} {_short(o)}" for p, o in said))
        operations.append(
            f"INSERT {{ {template} }} WHERE {{ VALUES ?it {{ {' '.join(map(sparql, resources))} }} {mark} }}"
        )
    # A blank node can only be deleted by its pattern. One that is added goes first too, lest it be there twice.
    restrictions = [
        f"({sparql(concept)} {sparql(value.relation)} {sparql(value.target)})"
        for concept, _, value in folded([*delta.removed, *delta.added])
        if isinstance(value, Some)
    ]
    if restrictions:
        pattern, values = _inside(dataset.links, RESTRICTION), " ".join(restrictions)
        operations.append(f"DELETE {{ {pattern} }} WHERE {{ VALUES (?s ?p ?o) {{ {values} }} {pattern} {mark} }}")
    for graph in edit.rewritten:
        operations.append(f"DELETE {{ {_inside(graph, '?s ?p ?o')} }} WHERE {{ {mark} {_inside(graph, HAS_BLANK)} }}")

    def blocks(links: Iterable[Triple], provenance: Iterable[Triple], users: Iterable[Quad]) -> str:
        graphs: dict[str, list[Triple]] = defaultdict(list, {dataset.links: list(links), records: list(provenance)})
        for s, p, o, graph in users:
            graphs[graph].append((s, p, o))
        return " ".join(_inside(graph, _turtle(triples)) for graph, triples in graphs.items() if triples)

    ceded = _ceded(dataset, edit)
    added = [triple for triple in delta.added if triple not in ceded]
    removed = [triple for triple in (*delta.removed, *ceded) if not any(map(is_blank, triple))]
    operations.append(
        f"DELETE {{ {mark} {blocks(removed, delta.retracted, edit.deleted)} }}\n"
        f"INSERT {{ {blocks(added, provenance, edit.inserted)} }} WHERE {{ {mark} }}"
    )
    return "".join(f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in SHORT.items()) + " ;\n".join(operations)


def _said_alike(
    triples: Sequence[Triple], among: Collection[str]
) -> tuple[list[Triple], dict[tuple[str, ...], list[tuple[str, Term]]]]:
    """Sets apart what is said alike of many resources, such as who decided and when. The rest comes first."""
    subjects = defaultdict(list)
    for s, p, o in triples:
        if s in among:
            subjects[p, o].append(s)
    common = {said: tuple(resources) for said, resources in subjects.items() if len(resources) >= MANY}
    alike = defaultdict(list)
    for said, resources in common.items():
        alike[resources].append(said)
    return [triple for triple in triples if triple[0] not in among or triple[1:] not in common], alike


def _ceded(dataset: Dataset, edit: Edit) -> set[Triple]:
    """What is to leave our links graph because the user's default graph gets it.

    Some servers show our links in the default graph, so a plan takes the two for one graph, and moves no triple.
    """
    is_apart = dataset.links != "default" and not dataset.user
    return {quad[:3] for quad in edit.adds} if is_apart else set()


def _same_blanks(edit: Edit, graph: str) -> Check:
    rows = [(s, p, o) for s, p, o, name in edit.blanks if name == graph]
    return Check(f"SELECT ?s ?p ?o WHERE {{ {_inside(graph, HAS_BLANK)} }}", checksum.checksum(rows))


def _inside(graph: str, pattern: str) -> str:
    return f"{pattern} ." if graph == "default" else f"GRAPH {sparql(graph)} {{ {pattern} }}"


def _turtle(triples: Iterable[Triple]) -> str:
    """Compact, since a pass can write a hundred thousand triples and parsing them is most of its cost."""
    lines, subject = [], None
    for s, p, o in triples:
        verb = "a" if p == RDF.type else _short(p)
        lines.append(f" ; {verb} {_short(o)}" if s == subject else f" .\n{_short(s)} {verb} {_short(o)}")
        subject = s
    return "".join(lines).removeprefix(" .\n")


def _short(term: Term) -> str:
    if is_blank(term):
        return str(term)
    if not isinstance(term, str):
        is_bare = term.datatype == XSD.decimal and term.value.replace(".", "", 1).isdigit() and "." in term.value[:-1]
        return term.value if is_bare else sparql(term)
    for prefix, namespace in SHORT.items():
        if term.startswith(namespace) and term[len(namespace) :].isalpha():
            return f"{prefix}:{term[len(namespace) :]}"
    return sparql(term)
