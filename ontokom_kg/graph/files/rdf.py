"""Reads RDF, OWL and OBO in any of their syntaxes. The content says which it is; the name only settles a doubt."""

import json
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import pyoxigraph as ox

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import limits, obo, owl, xml
from ontokom_kg.graph.files.document import Document, Keep, parse, with_tags_mended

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
    "XML": rb"\s*<(\?xml|!|(?i:html)>|[\w.:-]+\s+[\w.:-]+\s*=)",
    "functional syntax": rb"(\s|#.*\n)*+(Prefix|Ontology)\s*\(",
    "Manchester syntax": rb"(\s|#.*\n)*+(Prefix:\s*[\w.-]*:|Ontology:)",
    "OBO": rb"(\s|!.*\n)*+((format-version|data-version|ontology):|\[(Term|Typedef)\])",
    "JSON-LD": rb'\s*(\[\s*)?\{\s*"',
    "Turtle": rb"(\s|#.*\n)*+(@?(?i:prefix|base)\s|<|_:)",
}
OPENING_SIZE = 2**20
# These open alike.
TURTLE_FAMILY = {
    "Turtle": ox.RdfFormat.TURTLE,
    "N-Triples": ox.RdfFormat.N_TRIPLES,
    "N-Quads": ox.RdfFormat.N_QUADS,
    "TriG": ox.RdfFormat.TRIG,
}


def read(path: Path, keep: Keep = list) -> Document:
    """The file's quads and prefixes, with notes on what was mended or skipped."""
    data = limits.content(path)
    syntax = syntax_of(path, data)
    try:
        quads, notes, prefixes = _parsed(path, data, syntax, lambda quads: keep(limits.counted(path, quads)))
    except (SyntaxError, ValueError) as error:
        cause = " ".join(str(getattr(error, "msg", error)).split())[:300].rstrip(".")
        if syntax == "JSON-LD" and (remote := re.search(rb'"@(?:context|import)"\s*:\s*\[?\s*("[^"]+")', data)):
            cause += f". The remote context {json.loads(remote[1])} is not followed: put it into the file"
        raise InputError(f"{path} is not valid {syntax}: {cause}. Mend the file; nothing was read from it.") from None
    if not quads:
        raise InputError(f"{path} holds no triples. Give a file that holds a vocabulary.")
    return Document(quads, [f"{path.name}: {note}" for note in notes], prefixes)


def syntax_of(path: Path, data: bytes) -> str:
    """The name of the file's syntax: a key of OPENINGS or of TURTLE_FAMILY."""
    if (named := SYNTAXES.get(limits.suffix(path))) is None:
        raise InputError(f"Cannot tell the format of {path}. End its name with one of {', '.join(SYNTAXES)}.")
    start = data[:OPENING_SIZE].lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"")  # XML may come as UTF-16
    seen = next((name for name, opening in OPENINGS.items() if re.match(opening, start)), None)
    if seen == "Turtle" and named in TURTLE_FAMILY:
        return named
    return seen or named or "Turtle"


def _parsed(path: Path, data: bytes, syntax: str, keep: Keep) -> Document:
    # Without the folder, so that relative IRIs do not depend on where the file lies.
    base = "file:///" + quote(path.name.removesuffix(".gz"))
    if syntax == "XML":
        return xml.read(path, data, base, keep)
    if syntax not in TURTLE_FAMILY:
        limits.check_converted(path, data, syntax)
    if syntax == "OBO":
        return obo.read(path, limits.text(path, data)).kept(keep)
    if not data.isascii():
        data = limits.text(path, data).encode()
    limits.check_nesting(path, data)
    if syntax == "JSON-LD":
        if re.search(rb'"graphs"\s*:\s*\[', data) and b'"@id"' not in data and b'"@graph"' not in data:
            raise InputError(f"{path} is OBO Graphs JSON, which is not read. Give the ontology's .obo or .owl file.")
        return parse(data, ox.RdfFormat.JSON_LD, base, keep)
    data, notes = with_tags_mended(data)
    if syntax in TURTLE_FAMILY:
        document = _from_turtle_family(data, TURTLE_FAMILY[syntax], base, keep)
    else:
        document = owl.read(data, "ofn" if syntax == "functional syntax" else "omn", base).kept(keep)
    return document._replace(notes=notes + document.notes)


def _from_turtle_family(data: bytes, named: ox.RdfFormat, base: str, keep: Keep) -> Document:
    try:
        return parse(data, named, base, keep)
    except SyntaxError:
        for other in (ox.RdfFormat.TRIG, ox.RdfFormat.N_QUADS):  # between them they hold the whole family
            if other != named:
                with suppress(SyntaxError):
                    return parse(data, other, base, keep)
        raise
