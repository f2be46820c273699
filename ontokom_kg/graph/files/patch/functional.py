"""Patches OWL's functional syntax."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from ontokom_kg.graph.files.patch import axioms, layout
from ontokom_kg.graph.files.patch.axioms import Axiom
from ontokom_kg.graph.files.patch.layout import NewStanza, Stanza, Text, commonest
from ontokom_kg.graph.files.patch.request import Patch
from ontokom_kg.graph.names import PREFIXES, RDF, RDFS
from ontokom_kg.store.terms import STRING, Literal

NAME = r'<[^>]*+>|[^\s\ufeff()"<#]++'
TOKEN = re.compile(
    rf'#[^\n]*+|(?P<opening>\w++)\s*+\(|(?P<closing>\))|"(?P<text>(?:[^"\\]++|\\.)*+)"'
    rf"(?:\s*+@(?P<language>[\w-]++)|\s*+\^\^\s*+(?P<datatype>{NAME}))?|(?P<name>{NAME})",
    re.DOTALL,
)
PREFIX = re.compile(r"\bPrefix\s*\(\s*([^\s:]*):\s*=\s*<([^>]*)>")
# Protégé heads the axioms of each class so.
HEADING = re.compile(r"^# Class: (\S+) \(.*\)\s+", re.MULTILINE)
HEADER = ("Import", "Annotation")


class Placed(NamedTuple):
    axiom: Axiom
    start: int
    end: int


def patch_functional(text: Text, patch: Patch) -> None:
    syntax = Syntax(text)
    found, closing = syntax.axioms()
    indent = commonest((text.indent(one.start) or "" for one in found), "")
    frames = _frames(text, syntax, found)
    classes = {s for s, p, _ in patch.added if p == RDFS.subClassOf}
    loose, framed = [], defaultdict(list)
    for axiom in axioms.to_add(patch):
        about = axioms.subject(axiom)
        if axiom[0] != "Declaration" and frames and (about in frames or about in classes):
            framed[about].append(axiom)
        else:
            loose.append(NewStanza(about, axioms.kind(axiom), [indent + syntax.written(axiom)]))
    new_frames = []
    for about, new in framed.items():
        new.sort(key=_order)
        if about in frames:
            for axiom in new:
                earlier = [old for old in frames[about][1] if _order(old.axiom) <= _order(axiom)]
                position = text.below(earlier[-1].end) if earlier else text.above(frames[about][1][0].start)
                text.insert(position, [indent + syntax.written(axiom)])
        else:
            name = syntax.written(about)
            label = next((" ".join(str(axiom[3]).split()) for axiom in new if axiom[1] == RDFS.label), name)
            lines = [f"# Class: {name} ({label})", "", *(indent + syntax.written(axiom) for axiom in new)]
            new_frames.append(NewStanza(about, "", lines))
    stanzas = [Stanza(axioms.subject(a), axioms.kind(a), text.above(s), text.below(e)) for a, s, e in found]
    layout.add_stanzas(text, stanzas, loose, text.above(closing), gap=0, by_kind=True)
    layout.add_stanzas(text, [stanza for stanza, _ in frames.values()], new_frames, text.above(closing))
    removed = axioms.to_remove(patch)
    for axiom, start, end in found:
        if axiom in removed:
            text.cut(start, end)


class Syntax:
    """Reads and writes axioms with the file's own prefixes."""

    def __init__(self, text: Text) -> None:
        self._text = text
        self._prefixes = dict(PREFIX.findall(text.content))
        self._types_strings = text.content.count('"^^xsd:string)') > text.content.count('")')
        self._namespaces: dict[str, str] = {}

    def axioms(self) -> tuple[list[Placed], int]:
        """The ontology's axioms, and where its closing bracket stands."""
        found, closing = [], 0
        names: dict[str, str] = {}
        unclosed: list[tuple[int, list[Any]]] = [(0, [""])]
        for token in TOKEN.finditer(self._text.content):
            if token["name"]:
                if token["name"] not in names:
                    names[token["name"]] = self.iri(token["name"])
                unclosed[-1][1].append(names[token["name"]])
            elif token["text"] is not None:
                unclosed[-1][1].append(self._literal(token))
            elif token["opening"]:
                unclosed.append((token.start(), [token["opening"]]))
            elif token["closing"] and len(unclosed) > 1:
                start, parts = unclosed.pop()
                closing = token.start()
                if parts[0] in HEADER:
                    continue
                if unclosed[-1][1][0] == "Ontology":
                    found.append(Placed(tuple(parts), start, token.end()))
                else:
                    unclosed[-1][1].append(tuple(parts))
        self._namespaces = layout.spellings((iri, name.removesuffix(">")) for name, iri in names.items())
        return found, closing

    def iri(self, name: str) -> str:
        if name.startswith("<"):
            return name[1:-1]
        prefix, _, local = name.partition(":")
        return self._prefixes.get(prefix, PREFIXES.get(prefix, prefix + ":")) + local

    def written(self, part: Any) -> str:
        if isinstance(part, Literal):
            quoted = '"' + re.sub(r'["\\]', r"\\\g<0>", part.value) + '"'
            if part.language:
                return f"{quoted}@{self._text.language_tag(part.language)}"
            is_bare = part.datatype == STRING and not self._types_strings
            return quoted if is_bare else f"{quoted}^^{self.written(part.datatype)}"
        if isinstance(part, tuple):
            return f"{part[0]}({' '.join(map(self.written, part[1:]))})"
        in_full = self._namespaces.get(layout.split(part)[0], "").startswith("<")
        return (not in_full and layout.prefixed(part, self._prefixes)) or f"<{part}>"

    def _literal(self, token: re.Match[str]) -> Literal:
        value = re.sub(r'\\(["\\])', r"\1", token["text"])
        datatype = self.iri(token["datatype"]) if token["datatype"] else STRING
        language = token["language"] and token["language"].lower()
        return Literal(value, language, STRING if datatype == RDF.PlainLiteral else datatype)


def _frames(text: Text, syntax: Syntax, found: list[Placed]) -> dict[str, tuple[Stanza, list[Placed]]]:
    """The classes that have a heading, each with the axioms that follow it without an empty line."""
    starts = {heading.end(): heading for heading in HEADING.finditer(text.content)}
    members: dict[re.Match[str], list[Placed]] = {}
    current: list[Placed] = []
    for one in found:
        if one.start in starts:
            current = members[starts[one.start]] = [one]
        elif current and text.content.count("\n", current[-1].end, one.start) <= 1:
            current.append(one)
        else:
            current = []
    frames = {}
    for heading, placed in members.items():
        iri = syntax.iri(heading[1])
        frames[iri] = Stanza(iri, "", heading.start(), text.below(placed[-1].end)), placed
    return frames


def _order(axiom: Axiom) -> tuple[bool, str, bool, str]:
    """Protégé's order within a frame: annotations by their property, then named parents, then restrictions."""
    is_annotation = axiom[0] == "AnnotationAssertion"
    second = axioms.bare(axiom)[1] if is_annotation else axiom[-1]
    return not is_annotation, axiom[0], isinstance(second, tuple), str(second)
