"""Runs the bundled shapes, each in the quickest way that gives pySHACL's answer."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, NamedTuple

import pyoxigraph as ox

from ontokom_kg.graph.names import OK, RDF, SH, bundled, local_name
from ontokom_kg.graph.read.facts import Facts
from ontokom_kg.graph.validate import paths, screen
from ontokom_kg.graph.validate.finding import Finding
from ontokom_kg.graph.validate.suspects import without_ordinary
from ontokom_kg.store.terms import Triple, is_iri, node, plain

FILES = ("concepts", "hierarchy", "provenance")
QUESTIONS = """PREFIX sh: <http://www.w3.org/ns/shacl#>
SELECT ?shape ?severity ?message ?query WHERE {
  ?shape sh:sparql [ sh:message ?message ; sh:select ?query ] OPTIONAL { ?shape sh:severity ?severity }
} ORDER BY ?shape"""


class Question(NamedTuple):
    """A SPARQL constraint."""

    shape: str
    severity: str
    message: str
    query: str


@cache
def _read(name: str) -> tuple[list[Question], list[Any]]:
    """A file's SPARQL constraints, and the triples of its other shapes."""
    store = ox.Store()
    store.load(path=bundled(f"shapes/{name}.ttl"))
    results: Any = store.query(QUESTIONS)
    questions = [
        Question(local_name(shape.value), local_name(plain(severity) or SH.Violation).lower(), text.value, query.value)
        for shape, severity, text, query in results
    ]
    store.update(f"DELETE WHERE {{ ?shape <{SH.sparql}> ?constraint }}")
    return questions, [tuple(map(plain, quad.triple)) for quad in store]


def ask(facts: Facts, files: Sequence[str] = FILES, warnings: bool = True) -> list[Finding]:
    """What the SPARQL constraints find."""
    questions = [q for name in files for q in _read(name)[0] if warnings or q.severity != "warning"]
    store = _store(facts, [question.query for question in questions if question.shape not in paths.ANSWERS])
    findings = []
    for shape, severity, message, query in questions:
        if shape in paths.ANSWERS:
            pairs = set(paths.ANSWERS[shape](facts))
        else:
            rows: Any = store.query(query)
            pairs = {(plain(row["value"]), plain(row["other"])) for row in rows}
        findings += [Finding(severity, shape, focus, other, message) for focus, other in sorted(pairs, key=str)]
    return findings


def _store(facts: Facts, queries: Collection[str]) -> ox.Store:
    """With what the queries may find fault with. A parent that is not in it can look undescribed."""
    named = set(re.findall(r"\w:(\w+)", " ".join(queries)))
    relations = (relation for _, relation in facts.pairs(OK.relation))  # which a query takes from a record
    named.update(map(local_name, filter(is_iri, relations)))
    asked = [name for name in facts.user if local_name(name) in named or (queries and name == RDF.type)]
    facts = without_ordinary(Facts({name: facts.user[name] for name in asked}, {}))
    lines = (f"{node(s)} <{p}> {node(o)} .\n" for s, p, o in facts.triples(asked))
    store = ox.Store()
    store.bulk_extend(ox.parse("".join(lines), ox.RdfFormat.N_TRIPLES, lenient=True))
    return store


def check_records(triples: Collection[Triple]) -> list[Finding]:
    """What the shapes find wrong with our records among the triples."""
    start = OK.iri
    if not (ours := {s for s, p, o in triples if p.startswith(start) or (type(o) is str and o.startswith(start))}):
        return []
    ours |= {o for s, p, o in triples if s in ours and p.endswith("#wasAssociatedWith") and type(o) is str}
    records, shapes = [triple for triple in triples if triple[0] in ours], _read("provenance")[1]
    if screen.surely_conforms(records, screen.Index(shapes)):
        return []
    from ontokom_kg.graph.validate import shacl

    return shacl.check(records, shacl.graph_of(shapes))
