"""What a file holds, and the parsing of RDF's own syntaxes, with odd IRIs and language tags mended."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import pyoxigraph as ox

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files.limits import QUOTED
from ontokom_kg.store.terms import node, plain

MAX_SUBTAG = 8  # characters, by BCP 47
TAGGED = re.compile(b"(" + QUOTED.pattern + rb")(?:@([\w-]+))?", re.DOTALL)

Keep = Callable[[Iterable[ox.Quad]], Collection[ox.Quad]]
"""Takes a file's quads as they are parsed. After a fault that can be mended, it is called again with all of them."""


class Document(NamedTuple):
    """Each literal keeps its text and datatype as written. Oxigraph's terms hold a language tag in lower case."""

    quads: Collection[ox.Quad]
    notes: list[str]
    prefixes: dict[str, str]  # the file's own; "" is the prefix of `:name`

    def kept(self, keep: Keep) -> "Document":
        return self._replace(quads=keep(self.quads))


def parse(data: bytes, syntax: ox.RdfFormat, base: str, keep: Keep = list) -> Document:
    """Parses RDF, or raises SyntaxError."""

    def parsed(lenient: bool, keep: Keep = list) -> Document:
        parser = ox.parse(data, syntax, base_iri=base, rename_blank_nodes=True, lenient=lenient)
        return Document(keep(parser), [], parser.prefixes)

    if syntax == ox.RdfFormat.JSON_LD:
        # Its strict parser drops an odd triple in silence. The lenient one also keeps keys that no context defines.
        strict, lenient = parsed(lenient=False), parsed(lenient=True)
        if len(strict.quads) == len(lenient.quads):
            return strict.kept(keep)
        document = _mended(lenient._replace(quads=list(filter(_can_be_mended, lenient.quads))))
        if keys := sorted({quad.predicate.value for quad in lenient.quads if ":" not in quad.predicate.value}):
            document.notes.append(f"left out the keys that its @context does not define: {', '.join(keys[:10])}.")
        return document.kept(keep)
    try:
        return parsed(lenient=False, keep=keep)
    except SyntaxError as error:
        # Published files hold the odd IRI with a space in it. An IRI that runs over lines is a syntax error.
        try:
            document = _mended(parsed(lenient=True))
        except (SyntaxError, ValueError):
            raise error from None
        if not document.notes:
            raise
        return document.kept(keep)


def _can_be_mended(quad: ox.Quad) -> bool:
    try:
        _mended_quad(quad)
    except ValueError:
        return False
    return True


def _mended(document: Document) -> Document:
    quads = list(map(_mended_quad, document.quads))
    changed = sum(old != new for old, new in zip(document.quads, quads, strict=True))
    notes = [f"mended an invalid IRI or language tag in {changed:,} triples."] if changed else []
    return Document(quads, notes, document.prefixes)


def _mended_quad(quad: ox.Quad) -> ox.Quad:
    try:
        return ox.Quad(*map(_mended_term, quad))
    except (InputError, TypeError):
        raise ValueError(f"{quad} is not valid") from None


def _mended_term(term: Any) -> Any:
    if type(term) is ox.Literal and term.language is not None:
        tag = well_formed(term.language)
        return term if tag == term.language else ox.Literal(term.value, language=tag)
    if type(term) is ox.NamedNode and re.search("[\n<]", term.value.strip()):
        raise ValueError(f"{term.value!r} is not an IRI")
    return node(plain(term))


@lru_cache(maxsize=1024)
def well_formed(tag: str) -> str | None:
    """The language tag in a form that every store takes: what BCP 47 forbids becomes private, so es-a is es-x-a."""
    subtags = re.findall(r"[A-Za-z0-9]+", tag)
    if not subtags:
        return None
    for kept in range(min(len(subtags), MAX_SUBTAG), 0, -1):
        private = [subtag[:MAX_SUBTAG] for subtag in subtags[kept:]]
        candidate = "-".join([*subtags[:kept], "x", *private] if private else subtags)
        try:
            ox.Literal("", language=candidate)
        except ValueError:
            continue
        return candidate
    return "-".join(["und", "x", *(subtag[:MAX_SUBTAG] for subtag in subtags)])


def with_tags_mended(data: bytes) -> tuple[bytes, list[str]]:
    """Mends the language tags in Turtle and OWL's text syntaxes, whose parsers stop at an odd one."""
    written = {tag.decode() for tag in set(re.findall(rb"@(?<=[\"']@)([\w-]+)", data))}
    odd = {tag.encode(): well_formed(tag) for tag in written if well_formed(tag) != tag}
    met = {}

    def mend(match: re.Match[bytes]) -> bytes:
        text, tag = match.groups()
        if tag not in odd:
            return match[0]
        met[tag.decode()] = mended = odd[tag] or "und"
        return text + b"@" + mended.encode()

    if odd:
        data = TAGGED.sub(mend, data)
    return data, [f"mended the invalid language tag {old} to {new}." for old, new in met.items()]
