"""Runs any SHACL shapes in pySHACL."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import rdflib

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import rdf
from ontokom_kg.graph.names import SH, XSD, local_name
from ontokom_kg.graph.validate.finding import Finding
from ontokom_kg.store.terms import Literal, Triple, is_iri, node, plain


def read_shapes(paths: Iterable[Path]) -> rdflib.Graph:
    graph = rdflib.Graph()
    for path in paths:
        triples = [tuple(map(plain, quad.triple)) for quad in rdf.read(path).quads]
        if not any(p.startswith(SH.iri) for _, p, _ in triples):
            raise InputError(f"{path} holds no SHACL shape. Give a file of shapes.")
        graph += graph_of(triples)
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
        _, report, _ = pyshacl.validate(graph_of(triples), shacl_graph=shapes, inplace=True, advanced=advanced)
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


def graph_of(triples: Iterable[tuple[Any, ...]]) -> rdflib.Graph:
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
