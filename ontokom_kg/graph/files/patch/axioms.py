"""Statements as OWL's axioms, for the two syntaxes that write those.

An axiom is a tuple in the shape of the functional syntax, such as ("SubClassOf", child, parent). Only one that is to be
added has its annotations, before the other arguments.
"""

from collections.abc import Iterable
from typing import Any

from ontokom_kg.graph.files.patch.request import Patch
from ontokom_kg.graph.names import OWL, RDF, RDFS
from ontokom_kg.graph.statements import Some, Statement

Axiom = tuple[Any, ...]
ENTITIES = ("Class", "ObjectProperty", "DataProperty", "AnnotationProperty", "NamedIndividual", "Datatype")
DECLARED = {OWL.Class: "Class", OWL.NamedIndividual: "NamedIndividual", OWL.AnnotationProperty: "AnnotationProperty"}
ASSERTIONS = ("AnnotationAssertion", "ObjectPropertyAssertion", "DataPropertyAssertion", "ClassAssertion")


def to_add(patch: Patch) -> list[Axiom]:
    """The new axioms, and a declaration for each annotation property that is new to the file, as OWL 2 DL asks."""
    axioms = _axioms(patch.plain, patch)
    for annotation in patch.annotations:
        name, *arguments = _axioms([annotation.statement], patch)[0]
        axioms.append((name, *(("Annotation", *remark) for remark in annotation.remarks), *arguments))
    known = {predicate for _, predicate, _ in patch.before}
    known |= {s for s, p, o in (*patch.before, *patch.added) if o == OWL.AnnotationProperty and p == RDF.type}
    used = {axiom[1] for axiom in map(bare, axioms) if axiom[0] == "AnnotationAssertion"}
    new = sorted(name for name in used - known if not name.startswith((RDFS.iri, OWL.iri)))
    return [*(("Declaration", ("AnnotationProperty", name)) for name in new), *axioms]


def to_remove(patch: Patch) -> set[Axiom]:
    return set(_axioms(patch.removed, patch))


def bare(axiom: Axiom) -> Axiom:
    """The axiom without its annotations."""
    return tuple(part for part in axiom if type(part) is not tuple or part[0] != "Annotation")


def kind(axiom: Axiom) -> str:
    """What files group axioms by."""
    return f"Declaration {axiom[1][0]}" if axiom[0] == "Declaration" else axiom[0]


def subject(axiom: Axiom) -> str:
    """What an axiom is about; empty if that has no name."""
    if axiom[0] == "Declaration":
        return axiom[1][1]
    about = bare(axiom)[2:3] if axiom[0] in ASSERTIONS else bare(axiom)[1:2]
    return about[0] if about and isinstance(about[0], str) else ""


def _axioms(statements: Iterable[Statement], patch: Patch) -> list[Axiom]:
    axioms: list[Axiom] = []
    for about, predicate, value in statements:
        if predicate == RDF.type and isinstance(value, str) and value in DECLARED:
            axioms.append(("Declaration", (DECLARED[value], about)))
        elif predicate == RDF.type:
            axioms.append(("ClassAssertion", value, about))
        elif predicate == RDFS.subClassOf:
            axioms.append(("SubClassOf", about, ("ObjectSomeValuesFrom", *value) if isinstance(value, Some) else value))
        elif (predicate, RDF.type, OWL.ObjectProperty) in patch.before:
            axioms.append(("ObjectPropertyAssertion", predicate, about, value))
        elif (predicate, RDF.type, OWL.DatatypeProperty) in patch.before:
            axioms.append(("DataPropertyAssertion", predicate, about, value))
        else:
            axioms.append(("AnnotationAssertion", predicate, about, value))
    return axioms
