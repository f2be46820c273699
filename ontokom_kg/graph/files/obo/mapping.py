"""Turns OBO's stanzas into triples, by the mapping to OWL that the OBO 1.4 format defines.

A clause that bears on the hierarchy must be sound. Any other is read as far as it goes, or skipped with a note.
"""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import limits, owl
from ontokom_kg.graph.files.document import Document
from ontokom_kg.graph.files.obo import stanzas as syntax
from ontokom_kg.graph.files.obo import tags
from ontokom_kg.graph.files.obo.identifiers import Identifiers, ontology_iri
from ontokom_kg.graph.files.obo.stanzas import Clause, Stanza, unescaped, unquoted
from ontokom_kg.graph.names import BUILT_IN, OBO, OIO, OWL, RDF, RDFS, XSD
from ontokom_kg.store.terms import node

Annotations = list[tuple[str, Any]]
TRUE = ox.Literal(True)
LINES_NAMED = 5


def read(path: Path, text: str) -> Document:
    """Raises ValueError, with the line, for what cannot be read without a wrong hierarchy."""
    header, *stanzas = syntax.stanzas(text)
    mapping = Mapping(path, header, stanzas)
    for stanza in (header, *stanzas):
        mapping.add_stanza(stanza)
    notes = []
    if skipped := mapping.skipped:
        lines = ", ".join(map(str, skipped[:LINES_NAMED])) + (", …" if len(skipped) > LINES_NAMED else "")
        notes.append(f"skipped what could not be read, in {len(skipped):,} places: line {lines}.")
    return Document(mapping.declared_quads(), notes, {"obo": OBO.iri, "oboInOwl": OIO.iri} | mapping.names.prefixes)


class Mapping:
    """Collects the triples of one file."""

    def __init__(self, path: Path, header: Stanza, stanzas: list[Stanza]) -> None:
        self.path, self.names = path, Identifiers(header, stanzas)
        self.quads: list[ox.Quad] = []
        self.skipped: list[int] = []
        self.node = cache(node)
        self.named = cache(lambda identifier: node(self.names.iri(identifier)))
        self.property_kinds: dict[Any, str] = {}
        self.default_namespace = header.values("default-namespace")[:1]
        self.metadata_tags = _flagged(stanzas, "is_metadata_tag")
        self.class_level = _flagged(stanzas, "is_class_level")

    def declared_quads(self) -> list[ox.Quad]:
        """The quads, with the declarations that an OWL parser needs to tell the kinds of property apart."""
        for name, kind in self.property_kinds.items():
            if not name.value.startswith(BUILT_IN):
                self.add(name, RDF.type, self.node(kind))
        return list(dict.fromkeys(self.quads))

    def add_stanza(self, stanza: Stanza) -> None:
        if stanza.kind and stanza.kind not in tags.STANZAS:
            self.skipped.append(stanza.line)
            return
        subject, kind = self._declare(stanza)
        for clause in stanza.clauses:
            tag = tags.OLDER.get(clause.tag, clause.tag)
            try:
                self._add_clause(subject, kind, clause._replace(tag=tag) if tag != clause.tag else clause)
            except (ValueError, InputError) as error:
                if (tag or clause.value.split()[0]) in tags.HIERARCHY:
                    raise ValueError(f"line {clause.line}: {error}") from None
                self.skipped.append(clause.line)
        if kind == OWL.Class:
            self._add_definition(subject, stanza, "intersection_of", OWL.intersectionOf)
            self._add_definition(subject, stanza, "union_of", OWL.unionOf)

    def _declare(self, stanza: Stanza) -> tuple[Any, str]:
        """Says what the stanza is about. Returns that resource and its type."""
        ids = [clause for clause in stanza.clauses if clause.tag == "id"]
        if len({clause.value for clause in ids}) > bool(stanza.kind):
            raise ValueError(f"line {ids[bool(stanza.kind)].line}: an id needs a heading of its own, such as [Term]")
        if not stanza.kind:
            subject = self.node(ontology_iri(self.names.ontology))
            self.add(subject, RDF.type, self.node(OWL.Ontology))
            return subject, OWL.Ontology
        if not ids:
            raise ValueError(f"line {stanza.line}: this [{stanza.kind}] has no id")
        try:
            [identifier] = _identifiers(ids[0], 1)
            subject = self.named(identifier)
        except (ValueError, InputError) as error:
            raise ValueError(f"line {ids[0].line}: {error}") from None
        kind = tags.STANZAS[stanza.kind]
        if kind == OWL.ObjectProperty and identifier in self.metadata_tags:
            kind = OWL.AnnotationProperty
        self.add(subject, RDF.type, self.node(kind))
        self.annotate(subject, OIO.id, ox.Literal(unescaped(identifier)))
        if stanza.kind == "Typedef":
            self.property_kinds[subject] = kind
            if identifier in self.names.published:
                self.annotate(subject, OIO.shorthand, ox.Literal(identifier))
        if self.default_namespace and not stanza.values("namespace"):
            self.annotate(subject, OIO.hasOBONamespace, ox.Literal(unescaped(self.default_namespace[0])))
        return subject, kind

    def _add_clause(self, subject: Any, kind: str, clause: Clause) -> None:
        if not clause.tag:
            raise ValueError("a colon is missing after the tag")
        about = [
            (self.annotation_property(key), ox.Literal(text))
            for key, text in clause.qualifiers
            if key not in tags.LOGICAL
        ]
        if kind == OWL.Ontology:
            done = self._add_header_clause(subject, clause)
        elif kind == OWL.Class:
            done = self._add_term_clause(subject, clause, about)
        elif kind == OWL.NamedIndividual:
            done = self._add_instance_clause(subject, clause, about)
        else:
            done = self._add_typedef_clause(subject, clause, about)
        if not done and clause.tag != "id":
            self._add_annotation(subject, clause, about)

    # Each of the next four says whether the clause was one of its own.

    def _add_header_clause(self, ontology: Any, clause: Clause) -> bool:
        tag, value = clause.tag, clause.value
        if tag == "import":
            self.add(ontology, OWL.imports, self.node(ontology_iri(unescaped(value))))
        elif tag == "data-version":
            name = self.names.ontology
            self.add(ontology, OWL.versionIRI, self.node(f"{OBO.iri}{name}/{unescaped(value)}/{name}.owl"))
        elif tag in tags.DECLARATIONS:
            name, description, *scope = syntax.words(value)
            parent, describing = tags.DECLARATIONS[tag]
            self.property_kinds[self.named(name)] = self.property_kinds[self.node(parent)] = OWL.AnnotationProperty
            self.add(self.named(name), RDFS.subPropertyOf, self.node(parent))
            self.annotate(self.named(name), describing, ox.Literal(unquoted(description)))
            if scope and scope[0] in tags.SCOPES:
                self.annotate(self.named(name), OIO.hasScope, self.node(tags.SCOPES[scope[0]]))
        elif tag == "owl-axioms":
            axioms = unescaped(value).encode()
            limits.check_nesting(self.path, axioms)
            quads = owl.read(axioms, "ofn", ontology.value).quads
            self.quads += [quad for quad in quads if quad.object != self.node(OWL.Ontology)]
        else:
            return tag in ("ontology", "idspace")
        return True

    def _add_term_clause(self, term: Any, clause: Clause, about: Annotations) -> bool:
        if clause.tag == "relationship":
            relation, target = _identifiers(clause, 2)
            if relation in self.metadata_tags:
                self.annotate(term, self.names.iri(relation), self.named(target), about)
            else:
                self.add(self._narrowed(term, clause), RDFS.subClassOf, self._expression(clause), about)
        elif clause.tag in tags.BETWEEN_TERMS:
            [target] = _identifiers(clause, 1)
            self.add(self._narrowed(term, clause), tags.BETWEEN_TERMS[clause.tag], self.named(target), about)
        else:
            return clause.tag in ("intersection_of", "union_of")
        return True

    def _add_typedef_clause(self, relation: Any, clause: Clause, about: Annotations) -> bool:
        tag = clause.tag
        if tag in tags.OF_TYPEDEFS:
            [target] = _identifiers(clause, 1)
            self.add(relation, tags.OF_TYPEDEFS[tag], self.named(target), about)
        elif tag in tags.CHARACTERISTICS and _is_true(clause.value):
            self.add(relation, RDF.type, self.node(tags.CHARACTERISTICS[tag]), about)
        elif tag == "transitive_over":
            [second] = _identifiers(clause, 1)
            self.add(relation, OWL.propertyChainAxiom, self._list([relation, self._relation(second)]), about)
        elif tag in ("holds_over_chain", "equivalent_to_chain"):
            chain = [self._relation(name) for name in _identifiers(clause, 2)]
            self.add(relation, OWL.propertyChainAxiom, self._list(chain), about)
        else:
            return False
        return True

    def _add_instance_clause(self, instance: Any, clause: Clause, about: Annotations) -> bool:
        if clause.tag == "instance_of":
            [kind] = _identifiers(clause, 1)
            self.add(instance, RDF.type, self.named(kind), about)
        elif clause.tag == "relationship":
            relation, target = _identifiers(clause, 2)
            self.add(instance, self._relation(relation).value, self.named(target), about)
        else:
            return False
        return True

    def _add_annotation(self, subject: Any, clause: Clause, about: Annotations) -> None:
        tag, value = clause.tag, clause.value
        if not value:
            return
        if tag == "def" or tag in tags.SYNONYMS:
            text, words, references = syntax.text_and_references(value)
            about += [(OIO.hasDbXref, ox.Literal(reference.name)) for reference in references]
            if tag == "def":
                self.annotate(subject, OBO.IAO_0000115, ox.Literal(text), about)
                return
            scope = words.pop(0).upper() if words and words[0].upper() in tags.SCOPES else tags.SYNONYMS[tag]
            about += [(OIO.hasSynonymType, self.named(word)) for word in words]
            self.annotate(subject, tags.SCOPES[scope], ox.Literal(text), about)
        elif tag == "xref":
            name, description = syntax.reference(value)
            if description:
                about.append((RDFS.label, ox.Literal(description)))
            self.annotate(subject, OIO.hasDbXref, ox.Literal(name), about)
        elif tag == "property_value":
            name, target, *rest = syntax.words(value)
            if rest or target.startswith('"'):
                datatype = self.named(rest[0] if rest else "xsd:string")
                self.annotate(subject, self.names.iri(name), ox.Literal(unquoted(target), datatype=datatype), about)
            else:
                self.annotate(subject, self.names.iri(name), self.named(target), about)
        elif tag == "is_obsolete":
            if _is_true(value):
                self.annotate(subject, OWL.deprecated, TRUE, about)
        elif tag in tags.POINTERS:
            self.annotate(subject, tags.POINTERS[tag], self.named(value), about)
        elif tag.startswith("is_") and value in ("true", "false"):
            self.annotate(subject, self.annotation_property(tag), ox.Literal(value == "true"), about)
        else:
            self.annotate(subject, self.annotation_property(tag), ox.Literal(unescaped(value)), about)

    def _add_definition(self, term: Any, stanza: Stanza, tag: str, operator: str) -> None:
        """All the stanza's clauses with this tag make one class, to which the term is equivalent."""
        members = []
        for clause in stanza.clauses:
            if clause.tag == tag:
                try:
                    members.append(self._expression(clause))
                except (ValueError, InputError) as error:
                    raise ValueError(f"line {clause.line}: {error}") from None
        if members:
            self.add(term, OWL.equivalentClass, self._combined(operator, members))

    def _expression(self, clause: Clause) -> Any:
        """The class that `TARGET` or `RELATION TARGET {qualifiers}` stands for."""
        *relation, target = _identifiers(clause, 1, 2)
        if not relation:
            return self.named(target)
        name, filler, qualifiers = relation[0], self.named(target), dict(clause.qualifiers)
        if "0" in (qualifiers.get("cardinality"), qualifiers.get("maxCardinality")):
            outside = self._blank(OWL.Class, [(OWL.complementOf, filler)])
            return self._restriction(name, [(OWL.allValuesFrom, outside)])
        parts = [
            [(bound, ox.Literal(qualifiers[key], datatype=self.node(XSD.nonNegativeInteger))), (OWL.onClass, filler)]
            for key, bound in tags.CARDINALITIES.items()
            if qualifiers.get(key, "").isdecimal()
        ]
        if not parts and qualifiers.get("all_only") == "true":
            parts = [[(OWL.allValuesFrom, filler)]]
            if qualifiers.get("all_some") == "true":
                parts.append([(OWL.someValuesFrom, filler)])
        if not parts:
            parts = [[(OWL.hasValue if name in self.class_level else OWL.someValuesFrom, filler)]]
        restrictions = [self._restriction(name, part) for part in parts]
        return restrictions[0] if len(parts) == 1 else self._combined(OWL.intersectionOf, restrictions)

    def _narrowed(self, term: Any, clause: Clause) -> Any:
        """The term, or those of its members that a clause with `gci_relation` and `gci_filler` speaks of."""
        qualifiers = dict(clause.qualifiers)
        if "gci_relation" not in qualifiers or "gci_filler" not in qualifiers:
            return term
        filler = self.named(qualifiers["gci_filler"])
        condition = self._restriction(qualifiers["gci_relation"], [(OWL.someValuesFrom, filler)])
        return self._combined(OWL.intersectionOf, [term, condition])

    def annotation_property(self, tag: str) -> str:
        """The annotation property of a tag or a qualifier."""
        return tags.TEXTS.get(tag) or (self.names.iri(tag) if ":" in tag else OIO.iri + tag)

    def _relation(self, name: str) -> Any:
        self.property_kinds.setdefault(self.named(name), OWL.ObjectProperty)
        return self.named(name)

    def _restriction(self, relation: str, pairs: Annotations) -> ox.BlankNode:
        return self._blank(OWL.Restriction, [(OWL.onProperty, self._relation(relation)), *pairs])

    def _combined(self, operator: str, members: list[Any]) -> ox.BlankNode:
        return self._blank(OWL.Class, [(operator, self._list(members))])

    def _list(self, members: list[Any]) -> Any:
        rest = self.node(RDF.nil)
        for member in reversed(members):
            cell = ox.BlankNode()
            self.add(cell, RDF.first, member)
            self.add(cell, RDF.rest, rest)
            rest = cell
        return rest

    def _blank(self, kind: str, pairs: Annotations) -> ox.BlankNode:
        blank = ox.BlankNode()
        for name, value in [(RDF.type, self.node(kind)), *pairs]:
            self.quads.append(ox.Quad(blank, self.node(name), value))
        return blank

    def annotate(self, subject: Any, name: str, value: Any, about: Sequence[tuple[str, Any]] = ()) -> None:
        self.property_kinds.setdefault(self.node(name), OWL.AnnotationProperty)
        self.add(subject, name, value, about)

    def add(self, subject: Any, name: str, value: Any, about: Sequence[tuple[str, Any]] = ()) -> None:
        """Adds a triple, and an `owl:Axiom` for what is said `about` it."""
        self.quads.append(ox.Quad(subject, self.node(name), value))
        if about:
            triple = [(OWL.annotatedSource, subject), (OWL.annotatedProperty, self.node(name))]
            axiom = self._blank(OWL.Axiom, [*triple, (OWL.annotatedTarget, value)])
            for key, remark in about:
                self.annotate(axiom, key, remark)


def _flagged(stanzas: list[Stanza], tag: str) -> set[str]:
    """The relations whose typedef says that the tag is true."""
    typedefs = (stanza for stanza in stanzas if stanza.kind == "Typedef" and "true" in stanza.values(tag))
    return {name for typedef in typedefs for name in typedef.values("id")}


def _identifiers(clause: Clause, *counts: int) -> list[str]:
    """The identifiers of a clause that takes one of these numbers of them."""
    found = syntax.words(re.split(r"(?<!\\)!", clause.value)[0])
    if len(found) not in counts or any(word.startswith(('"', "{")) or word.endswith(":") for word in found):
        wanted = "one identifier" if counts == (1,) else "a relation and an identifier"
        raise ValueError(f"{clause.tag} takes {wanted}, not {clause.value!r}")
    return found


def _is_true(value: str) -> bool:
    if value.lower() not in ("true", "false"):
        raise ValueError(f"{value!r} is neither true nor false")
    return value.lower() == "true"
