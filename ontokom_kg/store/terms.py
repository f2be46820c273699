"""RDF terms as plain values: an IRI is a string, a blank node a string that starts with `_:`.

Servers hold IRIs that no strict library accepts, and one of those must not stop us from reading the rest.
"""

import re
from functools import lru_cache
from sys import intern
from typing import Any, NamedTuple
from urllib.parse import quote

import pyoxigraph as ox

from ontokom_kg.errors import InputError

XSD = "http://www.w3.org/2001/XMLSchema#"
STRING = XSD + "string"


class Literal(NamedTuple):
    value: str
    language: str | None = None
    datatype: str = STRING

    def __str__(self) -> str:
        return self.value


Term = str | Literal
Triple = tuple[str, str, Term]
_recent_literal = lru_cache(maxsize=64)(Literal)  # an answer can repeat one in each of a million rows


def is_iri(term: object) -> bool:
    return type(term) is str and not term.startswith("_:")


def is_valid(iri: str) -> bool:
    try:
        ox.NamedNode(iri)
    except ValueError:
        return False
    return True


def plain(node: Any) -> Any:
    """The plain value of one of Oxigraph's terms. A quoted triple, and None, stay as they are."""
    kind = type(node)
    if kind is ox.NamedNode:
        return intern(node.value)  # one string for each IRI halves the room that a vocabulary takes
    if kind is ox.Literal:
        if language := node.language:
            return Literal(node.value, intern(language))
        return _recent_literal(node.value, None, intern(node.datatype.value))
    return str(node) if kind is ox.BlankNode else node


def from_json(cell: dict[str, Any] | None) -> Any:
    """The plain value of a cell in SPARQL's JSON results."""
    if cell is None:
        return None
    kind, value = cell["type"], cell["value"]
    if kind == "uri":
        return value
    if kind == "bnode":
        return "_:" + value.encode().hex()  # servers label blank nodes in ways that Turtle forbids
    if kind == "triple":
        return ox.Triple(*(node(from_json(value[part])) for part in ("subject", "predicate", "object")))
    language = cell.get("xml:lang")
    return Literal(value, language) if language else Literal(value, None, cell.get("datatype", STRING))


def node(term: Any) -> Any:
    """Oxigraph's term for a plain value, with the common faults of published IRIs and language tags mended."""
    try:
        if type(term) is Literal:
            if term.language:
                return ox.Literal(term.value, language=term.language.replace("_", "-"))
            return ox.Literal(term.value, datatype=node(term.datatype))
        if type(term) is not str:
            return term
        if term.startswith("_:"):
            return ox.BlankNode(term[2:])
        try:
            return ox.NamedNode(term)
        except ValueError:
            return ox.NamedNode(_escaped(term))
    except ValueError as error:
        raise InputError(f"{term!r} is not valid RDF: {error}. Mend it in the vocabulary.") from None


def _escaped(iri: str) -> str:
    start, mark, fragment = re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", iri.strip()).partition("#")
    return mark.join(
        re.sub(r'[\x00-\x20<>"{}|\\^`\[\]#]', lambda bad: quote(bad[0]), part) for part in (start, fragment)
    )


def sparql(term: Term) -> str:
    """A term as SPARQL text. Whatever it holds, it stays one term."""
    try:
        return str(ox.NamedNode(term) if isinstance(term, str) else node(term))
    except ValueError as error:
        raise InputError(f"{term!r} is not a valid IRI: {error}.") from None
