"""Reads RDF and OWL in any of their syntaxes."""

import json
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import pyoxigraph as ox

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import limits, owl
from ontokom_kg.store.terms import node, plain

SYNTAXES = {
    ".ttl": "Turtle",
    ".n3": "Turtle",
    ".nt": "N-Triples",
    ".nq": "N-Quads",
    ".trig": "TriG",
    ".jsonld": "JSON-LD",
    ".json": "JSON-LD",
    ".ofn": "functional syntax",
    ".omn": "Manchester syntax",
    ".obo": "OBO",
    # These names are used for several syntaxes.
    **dict.fromkeys([".owl", ".owx", ".rdf", ".rdfs", ".xml", ".skos"], ""),
}
OPENINGS = {
    "XML": rb"\xff\xfe|\xfe\xff|\s*<(\?xml|!|[\w.:-]+\s+[\w.:-]+\s*=)",
    "functional syntax": rb"(\s|#.*\n)*+(Prefix|Ontology)\s*\(",
    "Manchester syntax": rb"(\s|#.*\n)*+(Prefix|Ontology):",
    "OBO": rb"\s*(format-version:|\[Term\])",
    "JSON-LD": rb"\s*(\[\s*)?\{",
    "Turtle": rb"",
}
PARSERS = {
    "Turtle": ox.RdfFormat.TURTLE,
    "N-Triples": ox.RdfFormat.N_TRIPLES,
    "N-Quads": ox.RdfFormat.N_QUADS,
    "TriG": ox.RdfFormat.TRIG,
    "JSON-LD": ox.RdfFormat.JSON_LD,
}


class Document(NamedTuple):
    quads: list[ox.Quad]
    notes: list[str]


def read(path: Path) -> Document:
    if (syntax := SYNTAXES.get(limits.suffix(path))) is None:
        raise InputError(f"Cannot tell the format of {path}. End its name with one of {', '.join(SYNTAXES)}.")
    data = limits.content(path).removeprefix(b"\xef\xbb\xbf")
    syntax = syntax or next(name for name, opening in OPENINGS.items() if re.match(opening, data))
    try:
        document = _parse(path, *_as_rdf(path, data, syntax))
    except (SyntaxError, ValueError) as error:
        cause = " ".join(str(getattr(error, "msg", error)).split())[:300].rstrip(".")
        if syntax == "JSON-LD" and (remote := re.search(rb'"@(?:context|import)"\s*:\s*\[?\s*("[^"]+")', data)):
            cause += f". The remote context {json.loads(remote[1])} is not followed: put it into the file"
        raise InputError(f"{path} is not valid {syntax}: {cause}. Mend the file; nothing was read from it.") from None
    if not document.quads:
        raise InputError(f"{path} holds no triples. Give a file that holds a vocabulary.")
    return document


def _as_rdf(path: Path, data: bytes, syntax: str) -> tuple[bytes, ox.RdfFormat]:
    if syntax == "XML":
        return owl.from_xml(path, data), ox.RdfFormat.RDF_XML
    text = limits.text(path, data)
    if syntax == "OBO":
        return owl.from_obo(text), ox.RdfFormat.RDF_XML
    limits.check_nesting(path, data)
    if syntax not in PARSERS:
        return owl.converted(text, "ofn" if syntax == "functional syntax" else "omn"), ox.RdfFormat.RDF_XML
    return data, PARSERS[syntax]


def _parse(path: Path, data: bytes, syntax: ox.RdfFormat) -> Document:
    # Without the folder, so that relative IRIs do not depend on where the file lies.
    base = "file:///" + quote(path.name.removesuffix(".gz"))

    def parsed(lenient: bool) -> list[ox.Quad]:
        return list(ox.parse(data, syntax, base_iri=base, rename_blank_nodes=True, lenient=lenient))

    try:
        return Document(parsed(lenient=False), [])
    except SyntaxError as error:
        # Published files hold the odd IRI with a space in it. An IRI that runs over lines is a syntax error.
        try:
            quads = parsed(lenient=True)
            mended = [ox.Quad(*(node(plain(term)) for term in quad)) for quad in quads]
        except (SyntaxError, InputError):
            raise error from None
        changed = [new for old, new in zip(quads, mended, strict=True) if old != new]
        if not changed or any(re.search("%0A|%3C", str(quad)) for quad in changed):
            raise
    return Document(mended, [f"{path.name}: mended an invalid IRI or language tag in {len(changed):,} triples."])
