"""Writes triples as one RDF file, in an order that keeps diffs small."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from ontokom_kg.errors import InputError
from ontokom_kg.graph.blanks import is_blank, stable_names
from ontokom_kg.graph.files.spelling import Spelling
from ontokom_kg.graph.names import OK, OWL, PREFIXES, RDF, XSD
from ontokom_kg.graph.records import decimal
from ontokom_kg.safe_writing import replacing
from ontokom_kg.store.terms import Literal, is_valid, node

FORMATS = {
    ".ttl": ox.RdfFormat.TURTLE,
    ".rdf": ox.RdfFormat.RDF_XML,
    ".owl": ox.RdfFormat.RDF_XML,
    ".xml": ox.RdfFormat.RDF_XML,
    ".jsonld": ox.RdfFormat.JSON_LD,
    ".json": ox.RdfFormat.JSON_LD,
    ".nt": ox.RdfFormat.N_TRIPLES,
    ".nq": ox.RdfFormat.N_QUADS,
    ".trig": ox.RdfFormat.TRIG,
}
CARDINALITY = re.compile(re.escape(OWL.iri) + r"\w*[cC]ardinality")
NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def rdf_format(path: Path) -> ox.RdfFormat:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"Cannot write RDF as {path}. End the name with one of {', '.join(FORMATS)}.")
    return FORMATS[path.suffix.lower()]


def keeps_graphs(path: Path) -> bool:
    return rdf_format(path) in (ox.RdfFormat.N_QUADS, ox.RdfFormat.TRIG)


def write(path: Path, statements: Iterable[tuple[Any, ...]], spelling: Spelling | None = None) -> int:
    """Returns the number of triples written."""
    text, count = serialised(statements, rdf_format(path), spelling)
    with replacing(path) as draft:
        draft.write_bytes(text)
    return count


def serialised(
    statements: Iterable[tuple[Any, ...]], syntax: ox.RdfFormat, spelling: Spelling | None = None
) -> tuple[bytes, int]:
    """Triples, or triples with a graph's name, as sorted text; and how many there were."""
    statements, spelling = list(statements), spelling or Spelling()
    names = stable_names(statements)
    rows = [(names.get(s, s), p, _restored(p, names.get(o, o), spelling), *graph) for s, p, o, *graph in statements]
    rows.sort(key=lambda row: (row[3:], is_blank(row[0]), row[0], row[1] != RDF.type, row[1], repr(row[2])))
    quads = [ox.Quad(*map(node, row if row[-1] != "" else row[:3])) for row in rows]
    text = ox.serialize(quads, format=syntax, prefixes=_prefixes(rows, spelling)) or b""
    if syntax == ox.RdfFormat.JSON_LD:
        text = json.dumps(json.loads(text), indent=1, ensure_ascii=False).encode() + b"\n"
    elif syntax == ox.RdfFormat.RDF_XML:
        if NOT_IN_XML.search(text):
            raise InputError("The vocabulary holds a control character, which XML cannot. Export it as .ttl.")
        if re.search(rb"<\w+:[\s>/]", text):
            raise InputError("A property's name ends in nothing that XML allows, such as digits. Export it as .ttl.")
        text = text.replace(b"\r", b"&#13;")  # a reader would turn it into a line feed
    return spelling.with_tags(text, syntax), len(rows)


def _restored(predicate: str, value: Any, spelling: Spelling) -> Any:
    """The embedded store respells numbers, but OWL is particular about cardinalities, and TDB2 about decimals."""
    is_integer = type(value) is Literal and value.datatype == XSD.integer
    if is_integer and not spelling.literals and CARDINALITY.fullmatch(predicate):
        return value._replace(datatype=XSD.nonNegativeInteger)
    if type(value) is Literal and value.datatype == XSD.decimal and predicate.startswith(OK.iri):
        return decimal(float(value.value))
    return value


def _prefixes(rows: list[tuple[Any, ...]], spelling: Spelling) -> dict[str, str]:
    """The user's, and of ours only those in use, so that a file of plain SKOS does not open with ours."""
    iris = {term.datatype if type(term) is Literal else str(term) for row in rows for term in row[1:3]}
    theirs = {prefix: start for prefix, start in spelling.prefixes.items() if is_valid(start)}
    free = {prefix: start for prefix, start in PREFIXES.items() if start not in theirs.values()}
    return {prefix: start for prefix, start in free.items() if any(iri.startswith(start) for iri in iris)} | theirs
