"""Proves that a patched file differs from the old one by the wanted change alone."""

from collections.abc import Collection, Iterator
from typing import Any

from ontokom_kg.graph.blanks import stable_names
from ontokom_kg.graph.files.patch.request import CannotPatch, Patch
from ontokom_kg.graph.names import OIO, OWL, RDF, RDFS, local_name
from ontokom_kg.graph.statements import Some, Statement, folded, going
from ontokom_kg.store.terms import Literal, Triple, is_iri


def check(before: list[Triple], after: list[Triple], patch: Patch, syntax: str) -> None:
    """Raises `CannotPatch`, with one statement that is wrong, unless the difference is the patch."""
    gone = going(before, patch.removed)
    annotating = {statement for annotation in patch.annotations for statement in annotation.statements}
    wanted = _named([*folded([triple for triple in before if triple not in gone]), *patch.added, *annotating])
    found = _named(folded(after))
    extra, missing = found - wanted, wanted - found
    if syntax == "OBO":
        extra -= _of_new_stanzas(extra, patch)
    if syntax in ("OBO", "OWL/XML", "functional syntax"):
        extra -= set(_declarations([*patch.added, *annotating]))
        # An entity that was never declared is known only while an axiom uses it.
        missing -= set(_declarations([*patch.removed, *folded(gone)])) - set(patch.added)
    if extra:
        raise CannotPatch(f"the result would say {in_words(min(extra, key=repr))}, which it should not")
    if missing:
        raise CannotPatch(f"the result would not say {in_words(min(missing, key=repr))}")


def in_words(statement: Statement) -> str:
    subject, predicate, value = statement
    if isinstance(value, Some):
        return f"<{subject}> {local_name(value.relation)} some <{value.target}>"
    return f"<{subject}> {local_name(predicate)} " + (repr(value.value) if type(value) is Literal else f"<{value}>")


def _named(statements: list[Any]) -> set[Statement]:
    names = stable_names(statements)
    return {(names.get(s, s), p, names.get(o, o)) for s, p, o in statements} if names else set(statements)


def _of_new_stanzas(extra: set[Statement], patch: Patch) -> set[Statement]:
    """A stanza in OBO always says that it is a class, what its id is, and that it lies in a namespace."""
    new = {s for s, _, _ in patch.added} - {s for s, p, _ in patch.before if p == OIO.id}
    with_namespace = {s for s, p, _ in patch.added if p == OIO.hasOBONamespace}
    return {
        (s, p, o)
        for s, p, o in extra
        if s in new
        and (p == OIO.id or (p, o) == (RDF.type, OWL.Class) or (p == OIO.hasOBONamespace and s not in with_namespace))
    }


def _declarations(statements: Collection[Statement]) -> Iterator[Statement]:
    """In OBO and OWL's own syntaxes, an axiom says what kind of entity each of its names is."""
    for subject, predicate, value in statements:
        if predicate == RDFS.subClassOf:
            yield subject, RDF.type, OWL.Class
            if isinstance(value, Some):
                yield value.relation, RDF.type, OWL.ObjectProperty
                yield value.target, RDF.type, OWL.Class
            elif is_iri(value):
                yield str(value), RDF.type, OWL.Class
        elif predicate != RDF.type:
            yield predicate, RDF.type, OWL.AnnotationProperty
