"""How a record of our provenance becomes triples, and triples a record. `suggestions/` says which fields there are."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import StrEnum
from sys import intern
from typing import Any, NamedTuple

from ontokom_kg.graph.names import OK, PROV, RUN, XSD
from ontokom_kg.store.terms import Literal, Term, Triple
from ontokom_kg.types import DECIMALS

FORMAT = 2
SUGGESTION, MODEL = "urn:ontokom:suggestion:", "urn:ontokom:model:"

Values = dict[str, list[str]]
"""What is said about one resource, by property."""


class Field(NamedTuple):
    property: str
    write: Callable[[Any], Term]
    read: Callable[[str], Any]
    many: bool = False  # the field is a sorted tuple


def resource(name: str, many: bool = False) -> Field:
    return Field(name, str, intern, many)


def text(name: str, datatype: str = XSD.string, many: bool = False) -> Field:
    return Field(name, lambda value: Literal(value, None, datatype), str, many)


def tagged(name: str) -> Field:
    """Texts, each stored as its language tag, a space and itself."""

    def read(stored: str) -> Literal:
        tag, _, value = stored.partition(" ")
        return Literal(value, tag or None)

    return Field(name, lambda text: Literal(f"{text.language or ''} {text.value}"), read, many=True)


def integer(name: str) -> Field:
    return Field(name, lambda value: Literal(str(value), None, XSD.integer), int)


def number(name: str) -> Field:
    return Field(name, decimal, float)


def flag(name: str) -> Field:
    return Field(name, lambda _: Literal("true", None, XSD.boolean), lambda value: value == "true")


def choice(name: str, terms: type[StrEnum]) -> Field:
    """One of an enumeration, whose values are names in our ontology."""
    return Field(name, lambda term: OK.iri + term, lambda iri: terms(iri.removeprefix(OK.iri)))


def decimal(value: float) -> Literal:
    """Not a double: NaN would pass sh:maxInclusive. TDB2 cannot delete a decimal spelled otherwise, such as 0.50."""
    return Literal(str(round(float(value), DECIMALS) + 0.0), None, XSD.decimal)


def written(iri: str, record: Any, fields: Mapping[str, Field]) -> Iterator[Triple]:
    """A triple for each value of the record's fields. An empty field has none."""
    for name, field in fields.items():
        value = getattr(record, name)
        if field.many:
            yield from ((iri, field.property, field.write(item)) for item in value)
        elif value is not None and value is not False and value != "":
            yield iri, field.property, field.write(value)


def parsed(values: Values, fields: Mapping[str, Field]) -> dict[str, Any]:
    """The keywords of a record."""
    return {
        name: tuple(map(read, sorted(values[key]))) if many else read(values[key][0])
        for name, (key, _, read, many) in fields.items()
        if key in values
    }


def by_subject(triples: Iterable[Triple]) -> dict[str, Values]:
    found: dict[str, Values] = defaultdict(dict)
    for s, p, o in triples:
        found[s].setdefault(p, []).append(str(o))
    return dict(found)


def is_record(triple: Triple) -> bool:
    """Whether a triple belongs in the provenance graph."""
    s, p, o = triple
    about_a_concept = p.startswith(OK.iri) or o == OK.Proposal or (p == PROV.wasGeneratedBy and str(o).startswith(RUN))
    return about_a_concept or str(s).startswith((RUN, SUGGESTION, MODEL))
