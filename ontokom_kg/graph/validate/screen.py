"""Tells quickly whether triples fit shapes that use no more of SHACL Core than shapes/provenance.ttl does.

pySHACL takes half a second to start and half a millisecond a record, so it is asked only about what fails here.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from typing import Any

from ontokom_kg.graph.names import RDF, SH, XSD, local_name
from ontokom_kg.store.terms import Literal, Triple, is_iri

DECIMAL = re.compile(r"[0-9]+(\.[0-9]+)?")
MOMENT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z", re.ASCII)
NO_CONSTRAINTS = {"type", "path", "severity", "targetNode", "targetClass", "targetSubjectsOf"}


class Index:
    def __init__(self, triples: Iterable[Triple]) -> None:
        self.by_property: dict[str, dict[Any, list[Any]]] = defaultdict(dict)
        for s, p, o in triples:
            values = self.by_property[p].setdefault(s, [])
            if o not in values:
                values.append(o)

    def values(self, subject: Any, name: str) -> list[Any]:
        return self.by_property[name].get(subject, [])

    def subjects(self, name: str, value: Any) -> list[Any]:
        return [subject for subject, values in self.by_property[name].items() if value in values]

    def members(self, cell: Any) -> list[Any]:
        return [] if cell == RDF.nil else self.values(cell, RDF.first) + self.members(*self.values(cell, RDF.rest))


def surely_conforms(triples: Iterable[Triple], shapes: Index) -> bool:
    """False also where it cannot tell."""
    data = Index(triples)
    for shape in shapes.subjects(RDF.type, SH.NodeShape):
        targets = set(shapes.values(shape, SH.targetNode))
        for kind in shapes.values(shape, SH.targetClass):
            targets.update(data.subjects(RDF.type, kind))
        for name in shapes.values(shape, SH.targetSubjectsOf):
            targets.update(data.by_property[name])
        if not _fit(data, shapes, shape, targets):
            return False
    return True


def _fit(data: Index, shapes: Index, shape: str, focuses: set[Any]) -> bool:
    paths = shapes.values(shape, SH.path)
    if not paths:
        values = {focus: [focus] for focus in focuses}
    elif inverse := shapes.values(paths[0], SH.inversePath):
        values = {focus: data.subjects(inverse[0], focus) for focus in focuses}
    elif is_iri(paths[0]):
        values = {focus: data.values(focus, paths[0]) for focus in focuses}
    else:
        return False
    return all(
        _holds(data, shapes, constraint, setting, values)
        for name, settings in list(shapes.by_property.items())
        if shape in settings and (constraint := local_name(name)) not in NO_CONSTRAINTS
        for setting in settings[shape]
    )


def _holds(data: Index, shapes: Index, constraint: str, setting: Any, values: dict[Any, list[Any]]) -> bool:
    """`values` are those of each focus node."""
    every = set().union(*values.values())
    match constraint:
        case "property":
            return _fit(data, shapes, setting, every)
        case "minCount":
            return all(count >= int(setting.value) for count in set(map(len, values.values())))
        case "maxCount":
            return all(count <= int(setting.value) for count in set(map(len, values.values())))
        case "disjoint":
            return all(set(own).isdisjoint(data.values(focus, setting)) for focus, own in values.items())
        case "in":
            return every <= set(shapes.members(setting))
        case "class":
            return all(setting in data.values(value, RDF.type) for value in every)
        case "nodeKind":
            return setting == SH.IRI and all(map(is_iri, every))
        case "datatype":
            return all(_is_plainly(setting, value) for value in every)
        case "minInclusive":
            return all(_is_plainly(XSD.decimal, v) and Decimal(v.value) >= Decimal(setting.value) for v in every)
        case "maxInclusive":
            return all(_is_plainly(XSD.decimal, v) and Decimal(v.value) <= Decimal(setting.value) for v in every)
    return False


def _is_plainly(datatype: str, term: Any) -> bool:
    """Whether it is a literal of that type, spelled as we write it."""
    if type(term) is not Literal or term.language or term.datatype != datatype:
        return False
    if datatype == XSD.dateTime and MOMENT.fullmatch(term.value):
        try:
            return bool(datetime.fromisoformat(term.value))
        except ValueError:
            return False
    if datatype == XSD.decimal:
        return bool(DECIMAL.fullmatch(term.value.removeprefix("-")))
    return datatype == XSD.string or (datatype == XSD.integer and term.value.isascii() and term.value.isdigit())
