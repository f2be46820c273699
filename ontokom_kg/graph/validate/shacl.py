"""Runs SHACL: the SPARQL constraints of our own shapes in Oxigraph, which is far quicker, and the rest in pySHACL."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pyoxigraph as ox
import rdflib

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import rdf
from ontokom_kg.graph.names import OK, SH, XSD, bundled, local_name
from ontokom_kg.store.terms import Literal, Triple, is_iri, node, plain

BUNDLED = ("concepts", "hierarchy", "provenance")
QUESTIONS = """PREFIX sh: <http://www.w3.org/ns/shacl#>
SELECT ?shape ?severity ?message ?query WHERE {
  ?shape sh:sparql [ sh:message ?message ; sh:select ?query ] OPTIONAL { ?shape sh:severity ?severity }
} ORDER BY ?shape"""


class Finding(NamedTuple):
    severity: str  # "violation", "warning" or "info"
    shape: str
    focus: str
    other: Any
    message: str  # may hold {?value} for the focus and {?other}

    @property
    def key(self) -> tuple[str, str, Any]:
        return self.shape, self.focus, self.other

    def explained(self, label: Callable[[str], str]) -> str:
        terms = {"value": self.focus, "other": self.other}
        named = {name: label(term) if is_iri(term) else str(term) for name, term in terms.items()}
        return re.sub(r"\{\?(value|other)\}", lambda found: f'"{named[found[1]]}"', self.message)


@cache
def _bundled(name: str) -> tuple[list[tuple[Any, ...]], rdflib.Graph]:
    """A file's SPARQL constraints, and its other shapes."""
    store = ox.Store()
    store.load(path=bundled(f"shapes/{name}.ttl"))
    results: Any = store.query(QUESTIONS)
    questions = [tuple(map(plain, row)) for row in results]
    store.update(f"DELETE WHERE {{ ?shape <{SH.sparql}> ?constraint }}")
    return questions, _graph(tuple(map(plain, quad.triple)) for quad in store)


def ask(triples: Iterable[Triple], files: Sequence[str] = BUNDLED, warnings: bool = True) -> list[Finding]:
    """What the SPARQL constraints of the bundled shapes find."""
    store = ox.Store()
    store.extend(ox.Quad(*map(node, triple)) for triple in triples)
    findings = []
    for shape, severity, message, query in (question for name in files for question in _bundled(name)[0]):
        if severity == SH.Warning and not warnings:
            continue
        rows: Any = store.query(query.value)
        level, name = local_name(severity or SH.Violation).lower(), local_name(shape)
        findings += [Finding(level, name, plain(row["value"]), plain(row["other"]), message.value) for row in rows]
    return findings


def check_records(triples: Collection[Triple]) -> list[Finding]:
    """What the bundled shapes find wrong with our records among the triples."""
    ours = {s for s, p, o in triples if p.startswith(OK.iri) or (type(o) is str and o.startswith(OK.iri))}
    ours |= {o for s, p, o in triples if s in ours and p.endswith("#wasAssociatedWith") and type(o) is str}
    return check([triple for triple in triples if triple[0] in ours], _bundled("provenance")[1]) if ours else []


def read_shapes(paths: Iterable[Path]) -> rdflib.Graph:
    graph = rdflib.Graph()
    for path in paths:
        triples = [tuple(map(plain, quad.triple)) for quad in rdf.read(path).quads]
        if not any(p.startswith(SH.iri) for _, p, _ in triples):
            raise InputError(f"{path} holds no SHACL shape. Give a file of shapes.")
        graph += _graph(triples)
    return graph


def missing_imports(shapes: rdflib.Graph, paths: Iterable[Path]) -> list[str]:
    """What the shapes import, apart from SHACL itself and the files that they were read from."""
    given = {path.name for path in paths}
    known = {SH.iri, *map(str, shapes.subjects(rdflib.RDF.type, rdflib.OWL.Ontology))}
    imports = set(map(str, shapes.objects(None, rdflib.OWL.imports))) - known
    return sorted(iri for iri in imports if local_name(iri) not in given)


def check(triples: Iterable[Triple], shapes: rdflib.Graph, advanced: bool = False) -> list[Finding]:
    """With `advanced`, SHACL's advanced features run too: SPARQL targets, rules and functions."""
    import pyshacl

    try:
        _, report, _ = pyshacl.validate(_graph(triples), shacl_graph=shapes, inplace=True, advanced=advanced)
        if isinstance(report, Exception):
            raise report
    except Exception as error:  # rdflib's SPARQL parser raises the bare class, as for an unknown prefix
        raise InputError(
            f"The shapes cannot be run: {str(error).partition(chr(10))[0]} Mend the shapes file."
        ) from None

    def value(result: Any, name: str) -> Any:
        term = report.value(result, rdflib.URIRef(SH.iri + name))
        if isinstance(term, rdflib.Literal):
            return Literal(str(term))
        return term and ("_:" if isinstance(term, rdflib.BNode) else "") + str(term)

    findings = []
    for result in report.objects(None, rdflib.URIRef(SH.result)):
        path, shape = value(result, "resultPath"), value(result, "sourceShape")
        constraint = local_name(value(result, "sourceConstraintComponent")).removesuffix("ConstraintComponent")
        name = " ".join([*(local_name(part) for part in (shape, path) if is_iri(part)), constraint])
        message = str(value(result, "resultMessage") or constraint)
        severity = local_name(value(result, "resultSeverity")).lower()
        findings.append(Finding(severity, name, str(value(result, "focusNode")), value(result, "value"), message))
    return findings


def _graph(triples: Iterable[tuple[Any, ...]]) -> rdflib.Graph:
    @cache
    def term(value: Any) -> Any:
        if isinstance(value, Literal):
            typed = None if value.language or value.datatype == XSD.string else rdflib.URIRef(value.datatype)
            return rdflib.Literal(value.value, node(value).language, typed, normalize=False)
        text = str(value)
        return rdflib.BNode(text[2:]) if text.startswith("_:") else rdflib.URIRef(text)

    graph = rdflib.Graph()
    graph.addN((term(s), term(p), term(o), graph) for s, p, o in triples)
    return graph
