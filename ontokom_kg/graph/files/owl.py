"""Reads OWL's own syntaxes through horned-owl: functional, Manchester and OWL/XML."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import Any, Literal

import pyoxigraph as ox

from ontokom_kg.graph.files.document import Document, parse
from ontokom_kg.graph.names import OWL, RDF

STAND_IN = "urn:ontokom:disjoint:"


def read(
    data: bytes, syntax: Literal["ofn", "omn", "owx"], base: str, line_at: Callable[[int], int] | None = None
) -> Document:
    """Raises ValueError for bad input. If `data` is a copy, `line_at` gives the original's line for a byte's offset."""
    import pyhornedowl

    try:
        ontology = pyhornedowl.open_ontology_from_string(data.decode(), syntax)
        has_groups = b"DisjointClasses" in data and _disguise_disjoint_groups(ontology)
        converted = ontology.save_to_string("rdf").encode()
    except ValueError as error:
        raise ValueError(_explained(str(error), line_at or (lambda offset: data.count(b"\n", 0, offset) + 1))) from None
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's panic is no Exception, and cannot be imported
            raise
        raise ValueError(f"its parser gave up ({error})") from None
    quads, notes, _ = parse(converted, ox.RdfFormat.RDF_XML, base)
    if has_groups:
        quads = list(_with_disjoint_groups(quads))
    return Document(quads, notes, dict(iter(ontology.prefix_mapping)))


def _explained(message: str, line_at: Callable[[int], int]) -> str:
    """Words for horned-owl's error, which is a dump of a Rust value."""
    stated = re.search(r'ValidityError\("(.*)", \w+', message)
    cause = stated[1] if stated else "cannot parse this"
    place = re.search(r"Byte(?:Position|Span)\((\d+)[.\d]*\)\)$", message)
    if place:
        return f"line {line_at(int(place[1]))}: {cause}"
    return cause if stated else message


def _disguise_disjoint_groups(ontology: Any) -> bool:
    """Turns each group of three or more disjoint classes into the disjoint union of a stand-in. Says if there was one.

    horned-owl writes a group as its first class against each other one, but keeps the whole list of a union.
    """
    import pyhornedowl.model as model

    groups = [
        axiom
        for axiom in ontology.get_axioms()
        if isinstance(axiom.component, model.DisjointClasses) and len(axiom.component.first) > 2
    ]
    for number, axiom in enumerate(groups):
        stand_in = model.IRI.parse(f"{STAND_IN}{number}")
        ontology.remove_axiom(axiom.component)
        ontology.add_axiom(model.DisjointUnion(model.Class(stand_in), axiom.component.first))
        for annotation in axiom.ann:
            ontology.add_axiom(model.AnnotationAssertion(stand_in, annotation))
    return bool(groups)


def _with_disjoint_groups(quads: Collection[ox.Quad]) -> Iterator[ox.Quad]:
    """The quads, with an `owl:AllDisjointClasses` in place of each stand-in."""
    groups: dict[Any, ox.BlankNode] = {}
    for quad in quads:
        if not (type(quad.subject) is ox.NamedNode and quad.subject.value.startswith(STAND_IN)):
            yield quad
            continue
        group = groups.setdefault(quad.subject, ox.BlankNode())
        if quad.predicate.value == OWL.disjointUnionOf:
            yield ox.Quad(group, ox.NamedNode(RDF.type), ox.NamedNode(OWL.AllDisjointClasses))
            yield ox.Quad(group, ox.NamedNode(OWL.members), quad.object)
        else:
            yield ox.Quad(group, quad.predicate, quad.object)
