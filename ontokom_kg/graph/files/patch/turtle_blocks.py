"""Finds where a Turtle or N-Triples file says what. The file has been parsed before, so it is known to be valid."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urljoin

import pyoxigraph as ox

from ontokom_kg.graph.names import RDF
from ontokom_kg.store.terms import Triple, node, plain

IN_NAME = r"""(?:[^\s\ufeff;,.\[\](){}|<>"'#\\]++|\\.)"""
COMMENT = r"#[^\r\n]*+"
WORD = (
    r'<<|<[^<>]*+>|"""(?:[^"\\]++|\\.|"(?!""))*+"""|' r"'''(?:[^'\\]++|\\.|'(?!''))*+'''|"
    r'"(?:[^"\\]++|\\.)*+"|' r"'(?:[^'\\]++|\\.)*+'|>>|\{\||\|\}|"
    rf"(?:\.(?=\d))?{IN_NAME}++(?:\.++{IN_NAME}++)*+|[^\s\ufeff]"
)  # fmt: skip
TOKEN = re.compile(f"{COMMENT}|({WORD})")
TO_FULL_STOP = re.compile(rf"(?:[\s\ufeff]++|{COMMENT}|(?!\.(?!\d))(?>{WORD}))*+\.")
ESCAPE = re.compile(r"\\u(\w{4})|\\U(\w{8})")
ABSOLUTE = re.compile(r"[A-Za-z][\w+.-]*:")
DEPTH = {"[": 1, "(": 1, "<<": 1, "{|": 1, "]": -1, ")": -1, ">>": -1, "|}": -1}


class Scope(NamedTuple):
    """The prefixes and the base in force."""

    prefixes: dict[str, str]
    base: str

    def iri(self, name: str) -> str:
        """The IRI of a name. A blank node, a literal and a bracket stay as they are."""
        if name.startswith("<") and not name.startswith("<<"):
            iri = ESCAPE.sub(lambda code: chr(int(code[1] or code[2], 16)), name[1:-1])
            return resolved(self.base, iri)
        prefix, colon, local = name.partition(":")
        if colon and prefix in self.prefixes:
            return self.prefixes[prefix] + local.replace("\\", "")
        return RDF.type if name == "a" else name

    def triples(self, turtle: str) -> list[Triple]:
        """The triples of some statements, whose blank nodes keep their labels."""
        prologue = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in self.prefixes.items())
        return parsed(prologue + turtle, ox.RdfFormat.TURTLE, self.base)


class Object(NamedTuple):
    start: int
    end: int
    mark: int  # where the comma, semicolon or full stop after it stands


class Pair(NamedTuple):
    """A predicate, as written, with its objects."""

    predicate: str
    start: int
    objects: list[Object]


@dataclass
class Block:
    """A subject, as written, and all up to the full stop."""

    subject: str
    start: int
    end: int
    scope: Scope
    content: str = field(repr=False)  # of the whole file

    @cached_property
    def pairs(self) -> list[Pair]:
        """Read only when asked for, as a patch touches few of a file's blocks."""
        return _pairs(_words(self.content, self.start + len(self.subject)))

    @property
    def iri(self) -> str:
        return self.scope.iri(self.subject)

    @property
    def is_anonymous(self) -> bool:
        return self.subject.startswith(("[", "(", "_:", "<<"))


def resolved(base: str, iri: str) -> str:
    if ABSOLUTE.match(iri):
        return iri
    return base.partition("#")[0] + iri if iri[:1] in ("", "#") else urljoin(base, iri)


def parsed(document: str, syntax: ox.RdfFormat, base: str) -> list[Triple]:
    """The triples of a part of a file, with invalid IRIs mended as the whole file's reader mends them."""
    quads = ox.parse(document, syntax, base_iri=base, lenient=True)
    return [(plain(node(plain(q.subject))), plain(q.predicate), plain(node(plain(q.object)))) for q in quads]


def blocks(content: str, base: str) -> tuple[list[Block], Scope]:
    """The file's blocks, and the scope at its end."""
    found, scope = [], Scope({}, base)
    words = _words(content)
    while opening := next(words, None):
        word, start, end = opening
        directive = word.lower().removeprefix("@")
        if directive == "prefix":
            prefix, iri = next(words)[0].removesuffix(":"), scope.iri(next(words)[0])
            scope = scope._replace(prefixes=scope.prefixes | {prefix: iri})
        elif directive == "base":
            scope = scope._replace(base=scope.iri(next(words)[0]))
        elif directive == "version":
            next(words)
        elif word != ".":
            rest = TO_FULL_STOP.match(content, end)
            found.append(Block(word, start, rest.end() if rest else len(content), scope, content))
            words = _words(content, found[-1].end)
    return found, scope


def _pairs(words: Iterator[tuple[str, int, int]]) -> list[Pair]:
    """Reads up to a full stop."""
    pairs: list[Pair] = []
    in_pair, first, last = False, 0, 0
    for word, start, end in words:
        if word in (",", ";", "."):
            if first:
                pairs[-1].objects.append(Object(first, last, start))
            if word == ".":
                break
            in_pair, first = word == ",", 0
        elif in_pair:
            first, last = first or start, end
        else:
            pairs.append(Pair(word, start, []))
            in_pair = True
    return pairs


def _words(content: str, position: int = 0) -> Iterator[tuple[str, int, int]]:
    """The tokens with their spans, without comments. All between brackets is one word."""
    depth = start = 0
    for token in TOKEN.finditer(content, position):
        if token[1]:
            if not depth:
                start = token.start()
            depth += DEPTH.get(token[1], 0)
            if not depth:
                yield content[start : token.end()], start, token.end()
