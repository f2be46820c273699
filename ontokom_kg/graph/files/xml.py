"""Reads RDF/XML and OWL/XML. Their parsers get a plain copy of the XML, and errors name the line of the original."""

import io
import re
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import owl
from ontokom_kg.graph.files.document import Document, Keep, parse
from ontokom_kg.graph.files.limits import MAX_NESTING, check_converted
from ontokom_kg.graph.names import OWL, RDF, RDFS

WEB_PAGE = re.compile(rb"[^<]*+(<[?!][^>]*+>\s*+)*+<html\b", re.IGNORECASE)


def read(path: Path, data: bytes, base: str, keep: Keep) -> Document:
    from lxml import etree

    if WEB_PAGE.match(data):  # few are well-formed XML, so this comes before parsing
        raise InputError(f"{path} is a web page, not RDF. Download the raw file.")
    root = _tree(path, data)
    if root.tag == f"{{{OWL.iri}}}Ontology":
        check_converted(path, data, "OWL/XML")
        copy = etree.tostring(_spelled_out(root), encoding="utf-8")
        return owl.read(copy, "owx", base, line_at=partial(_line_at, root, copy)).kept(keep)
    copy = etree.tostring(root, encoding="utf-8")
    prefixes = {prefix or "": iri for prefix, iri in root.nsmap.items()}
    del root  # it is ten times as large as the file
    try:
        return parse(copy, ox.RdfFormat.RDF_XML, base, keep)._replace(prefixes=prefixes)
    except SyntaxError as error:
        line = _line_at(_tree(path, data), copy, _offset_of_error(copy, base))
        raise ValueError(f"line {line}: {error.msg}") from None


def _tree(path: Path, data: bytes) -> Any:
    """libxml2 decodes, expands the file's own entities within bounds, and limits nesting; the RDF parsers do not."""
    from lxml import etree

    parser = etree.XMLParser(resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True)
    # Blank lines may not precede the declaration. Behind it, they still count as lines.
    data = re.sub(rb"\A(?:\xef\xbb\xbf)?(\s+)(<\?xml[^>]*>)", rb"\2\1", data, count=1)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if external := re.search(rb"<!ENTITY[^>\"']*(?:SYSTEM|PUBLIC)\s+([^>]+)>", data):
            place = external[1].decode(errors="replace")
            raise InputError(
                f"{path} uses the external entity {place}, which is not followed. Put its text in."
            ) from None
        if "depth" in str(error):
            raise InputError(
                f"{path} nests elements deeper than the limit of {MAX_NESTING}. Name the inner nodes."
            ) from None
        raise


class _TagByTag(io.BytesIO):
    """Hands a parser one tag at a time, so that the position tells how far it has come."""

    def read(self, size: int | None = -1) -> bytes:
        start = self.tell()
        chunk = super().read(size)
        chunk = chunk[: chunk.find(b">") + 1] or chunk
        self.seek(start + len(chunk))
        return chunk


def _offset_of_error(copy: bytes, base: str) -> int:
    """Where Oxigraph stops, which its errors for RDF/XML do not say."""
    stream = _TagByTag(copy)
    with suppress(SyntaxError):
        for _ in ox.parse(stream, ox.RdfFormat.RDF_XML, base_iri=base):
            pass
    return stream.tell()


def _line_at(root: Any, copy: bytes, offset: int) -> int:
    """The line, in the user's file, of the last element that opens before this offset of the copy."""
    opened = copy.count(b"<", 0, offset) - copy.count(b"</", 0, offset + 1)
    return max(element.sourceline or 1 for element in islice(root.iter("*"), max(opened, 1)))


def _spelled_out(root: Any) -> Any:
    """Does for OWL/XML what horned-owl leaves undone: relative IRIs, typed plain literals, missing declarations."""

    def absolute(iri: str) -> str:
        return iri if re.match(r"[A-Za-z][\w+.-]*:", iri) else (root.base or "").rstrip("#" * iri.startswith("#")) + iri

    for element in root.iter(f"{{{OWL.iri}}}*"):
        if "IRI" in element.attrib and not element.tag.endswith("}Prefix"):
            element.set("IRI", absolute(element.get("IRI")))
        if element.tag.endswith("}IRI"):
            element.text = absolute((element.text or "").strip())
        if element.tag.endswith("}Literal"):
            element.text = element.text or ""
            if element.get("datatypeIRI") == RDF.PlainLiteral:
                del element.attrib["datatypeIRI"]
    # In RDF, only a declaration says what kind of thing a name is.
    kinds = (f"{{{OWL.iri}}}{kind}" for kind in ("Class", "ObjectProperty", "DataProperty", "AnnotationProperty"))
    for tag, name, iri in sorted({(entity.tag, *item) for entity in root.iter(*kinds) for item in entity.items()}):
        if not iri.startswith((OWL.iri, RDFS.iri, "owl:", "rdfs:")):
            root.append(declaration := root.makeelement(f"{{{OWL.iri}}}Declaration"))
            declaration.append(root.makeelement(tag, {name: iri}))
    return root
