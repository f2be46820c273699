"""Splits an OBO file into stanzas and clauses, and a clause's value into its parts, as leniently as real files need."""

import re
from collections.abc import Iterator
from typing import NamedTuple

QUOTED = r'"(?:[^"\\]++|\\.)*+"'
QUALIFIER = rf'([^\s=,{{}}"]++)\s*+=\s*+({QUOTED}|[^,{{}}"]*+)'
# A value ends at its {qualifiers} or its ! comment, unless they are quoted or escaped.
VALUE_END = re.compile(rf"{QUOTED}|\\.|(?P<end>\{{(?:\s*+{QUALIFIER}\s*+,?)++\}}(?=\s*+(?:!|$))|(?<!\S)!)")
CLAUSE = re.compile(r"([^\s:]+)\s*:\s*(.*)")
HEADING = re.compile(r"\[\s*(\w+)\s*\]\s*(?:!.*)?")
ESCAPES = {"n": "\n", "t": "\t", "W": " "}
# A text ends at the quote before the scope or the list of references, so a quote within it does no harm.
TEXT = re.compile(r'"((?:[^\\]|\\.)*?)"\s*+((?:[^\s"\[]++\s*+){0,2})(?:\[(.*))?')
REFERENCE = re.compile(rf'((?:[^,"\\]++|\\.)++)({QUOTED})?')
DESCRIBED = re.compile(rf'((?:[^"\\]++|\\.)++)({QUOTED})')


class Clause(NamedTuple):
    line: int
    tag: str  # "" for a line that has none
    value: str  # still escaped
    qualifiers: list[tuple[str, str]]


class Stanza(NamedTuple):
    line: int
    kind: str  # "" for the header
    clauses: list[Clause]

    def values(self, tag: str) -> list[str]:
        return [clause.value for clause in self.clauses if clause.tag == tag]


class Reference(NamedTuple):
    name: str
    description: str


def stanzas(text: str) -> list[Stanza]:
    """The header, and then each stanza."""
    found = [Stanza(1, "", [])]
    for number, line in _lines(text):
        if heading := HEADING.fullmatch(line):
            found.append(Stanza(number, heading[1].capitalize(), []))
        elif clause := CLAUSE.fullmatch(line):
            found[-1].clauses.append(Clause(number, clause[1], *_value_and_qualifiers(clause[2])))
        else:
            found[-1].clauses.append(Clause(number, "", line, []))
    return found


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that say something, with their numbers."""
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), start=1):
        line = line.strip()
        if line and not line.startswith("!"):
            yield number, line


def _value_and_qualifiers(rest: str) -> tuple[str, list[tuple[str, str]]]:
    if "!" in rest or "{" in rest:
        for token in VALUE_END.finditer(rest):
            if token["end"]:
                qualifiers = [(key, unquoted(value.strip())) for key, value in re.findall(QUALIFIER, token["end"])]
                return rest[: token.start()].rstrip(), qualifiers
    return rest, []


def unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), text) if "\\" in text else text


def unquoted(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] == text[-1] == '"'
    return unescaped(text[1:-1] if is_quoted else text)


def words(value: str) -> list[str]:
    """The identifiers and quoted texts of a value. A text keeps its quotes."""
    return re.findall(rf"{QUOTED}|(?:[^\s\\]++|\\.)++", value)


def text_and_references(value: str) -> tuple[str, list[str], list[Reference]]:
    """The parts of `"text" WORD WORD [references]`, as in a definition or a synonym. The quotes may be missing."""
    if parts := TEXT.fullmatch(value):
        listed = REFERENCE.findall((parts[3] or "").removesuffix("]"))
        references = [Reference(unescaped(name.strip()), unquoted(about)) for name, about in listed if name.strip()]
        return unescaped(parts[1]), parts[2].split(), references
    if opening := re.match(QUOTED, value):
        return unquoted(opening[0]), value[opening.end() :].split()[:1], []
    return unescaped(value.removesuffix("[]").strip('" ')), [], []


def reference(value: str) -> Reference:
    """The parts of an `xref`, whose name may hold spaces."""
    if parts := DESCRIBED.fullmatch(value):
        return Reference(unescaped(parts[1].strip()), unquoted(parts[2]))
    return Reference(unescaped(value), "")
