"""Gives triples back the spelling that their files had. Stores write `"007"^^xsd:int` as 7, and `en-GB` as `en-gb`."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import pyoxigraph as ox

from ontokom_kg.graph.edits import Keyed, Quad, has_blank, keyed, to_triples
from ontokom_kg.graph.files import limits, rdf
from ontokom_kg.store.terms import STRING, Literal, Triple

# Where a language tag stands in the text of each syntax, after what to step over.
TAG = rb"(?P<tag>[A-Za-z]+(?:[-_][A-Za-z0-9]+)*)"
TAGGED = re.compile(rb"""(?:xml:lang=["']|"@language"\s*:\s*"|["']@)""" + TAG)
IN_TURTLE = re.compile(rb'"(?:[^"\\]++|\\.)*+"(?:@' + TAG + rb")?", re.DOTALL)
IN_MARKUP = re.compile(rb'(?:xml:lang="|(?<!\\)"@language": ")' + TAG)


@dataclass
class Spelling:
    literals: Keyed = field(default_factory=dict)
    tags: dict[bytes, bytes] = field(default_factory=dict)  # by their lower case
    prefixes: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, files: Iterable[Path]) -> "Spelling":
        spelling = cls()
        for path in files:
            document = rdf.read(path)
            for key, quads in keyed(_at_risk(to_triples(document.quads))).items():
                if _is_typed(key):
                    spelling.literals[key] = list(dict.fromkeys([*spelling.literals.get(key, ()), *quads]))
            tags = {tag.replace(b"_", b"-") for tag in TAGGED.findall(limits.content(path))}
            spelling.tags |= {tag.lower(): tag for tag in sorted(tags) if not tag.islower()}
            spelling.prefixes = document.prefixes | spelling.prefixes
        return spelling

    def restored(self, triples: Collection[Triple]) -> set[Triple]:
        """One stored triple can stand for several, such as the notations 1.10 and 1.1."""
        if not self.literals:
            return set(triples)
        found = {triple for triple in triples if not _is_typed((*triple, "")) and not has_blank((*triple, ""))}
        for key, quads in keyed(_at_risk(triples)).items():
            found.update(quad[:3] for quad in self.literals.get(key, quads))
        return found

    def with_tags(self, text: bytes, syntax: ox.RdfFormat) -> bytes:
        """Oxigraph's output, which has every language tag in lower case."""

        def respelled(found: re.Match[bytes]) -> bytes:
            tag = found["tag"]
            return found[0].removesuffix(tag) + self.tags[tag] if tag in self.tags else found[0]

        pattern = IN_MARKUP if syntax in (ox.RdfFormat.RDF_XML, ox.RdfFormat.JSON_LD) else IN_TURTLE
        return pattern.sub(respelled, text) if self.tags else text


def _is_typed(quad: Quad) -> bool:
    value = quad[2]
    return type(value) is Literal and not value.language and value.datatype != STRING


def _at_risk(triples: Iterable[Triple]) -> list[Quad]:
    """Those with a typed literal, and all those that the names of blank nodes depend on."""
    quads = ((s, p, o, "") for s, p, o in triples)
    return [quad for quad in quads if _is_typed(quad) or has_blank(quad)]
