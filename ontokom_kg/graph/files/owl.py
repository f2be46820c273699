"""Turns XML, OWL's own syntaxes and OBO into plain RDF/XML."""

import io
import re
from pathlib import Path
from typing import Any, Literal

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files.limits import MAX_NESTING
from ontokom_kg.graph.names import OWL, RDF, RDFS


def from_xml(path: Path, data: bytes) -> bytes:
    """libxml2 decodes, expands the file's own entities within bounds, and limits nesting; the RDF parsers do not."""
    from lxml import etree

    try:
        root = etree.fromstring(data.lstrip(), etree.XMLParser(resolve_entities="internal", no_network=True))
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
    if etree.QName(root).localname.lower() == "html":
        raise InputError(f"{path} is a web page, not RDF. Download the raw file.")
    if root.tag == f"{{{OWL.iri}}}Ontology":
        return converted(etree.tostring(_spelled_out(root), encoding="unicode"), "owx")
    return etree.tostring(root, encoding="utf-8")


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


def from_obo(text: str) -> bytes:
    import fastobo

    document, out = fastobo.loads(text.replace("\r\n", "\n").rstrip() + "\n"), io.BytesIO()
    if not any(clause.raw_tag() == "ontology" for clause in document.header):
        document.header.append(fastobo.header.OntologyClause("vocabulary"))
    if not any(clause.raw_tag() == "default-namespace" for clause in document.header):
        document.header.append(fastobo.header.DefaultNamespaceClause("vocabulary"))
    fastobo.dump_owl(document, out, format="ofn")
    functional = out.getvalue().decode()
    # fastobo shortens IRIs even where the short form is not valid, so they are spelled out again.
    prefixes = dict(re.findall(r"^Prefix\((\w+):=<(.*)>\)", functional, re.MULTILINE))
    tokens = re.compile(r'"(?:[^"\\]++|\\.)*+"|<[^>]*>|\b(\w+):(?!=)([^\s()]*)', re.DOTALL)
    return converted(tokens.sub(lambda m: f"<{prefixes[m[1]]}{m[2]}>" if m[1] in prefixes else m[0], functional), "ofn")


def converted(text: str, syntax: Literal["ofn", "omn", "owx"]) -> bytes:
    import pyhornedowl

    try:
        return pyhornedowl.open_ontology_from_string(text, syntax).save_to_string("rdf").encode()
    except ValueError as error:
        place = re.search(r"line_col: Pos\(\((\d+), (\d+)\)\)", str(error))
        raise ValueError(f"cannot parse line {place[1]}, column {place[2]}" if place else error) from None
