"""Patches OBO."""

import re
from pathlib import Path

from ontokom_kg.graph.files.obo import stanzas as obo
from ontokom_kg.graph.files.obo import tags
from ontokom_kg.graph.files.obo.identifiers import Identifiers
from ontokom_kg.graph.files.obo.mapping import Mapping
from ontokom_kg.graph.files.patch import layout
from ontokom_kg.graph.files.patch.layout import NewStanza, Stanza, Text
from ontokom_kg.graph.files.patch.request import CannotPatch, Patch
from ontokom_kg.graph.names import OBO, OIO, OWL, RDF, RDFS, XSD
from ontokom_kg.graph.statements import Annotation, Some, Statement, Value, by_subject, folded
from ontokom_kg.store.terms import Literal, plain

# The order in which the OWL API writes a stanza's tags.
ORDER = (
    "id", "is_anonymous", "name", "namespace", "alt_id", "def", "comment", "subset", "synonym", "xref", "builtin",
    "is_a", "intersection_of", "union_of", "equivalent_to", "disjoint_from", "relationship", "property_value",
    "is_obsolete", "replaced_by", "consider", "created_by", "creation_date",
)  # fmt: skip
TEXTS = {predicate: tag for tag, predicate in tags.TEXTS.items() if tag in ORDER}
POINTERS = {predicate: tag for tag, predicate in tags.POINTERS.items()}
AXIOMS = {predicate: tag for tag, predicate in tags.BETWEEN_TERMS.items()}
SCOPES = {predicate: scope for scope, predicate in tags.SCOPES.items()}
AT_MOST_ONE = ("name", "def", "comment")
ESCAPES = {"\n": "n", "\t": "t", "\\": "\\"}
OBO_ID = re.compile(re.escape(OBO.iri) + r"(\w+(?=_\d+$)|[A-Za-z]+)_([\w.-]+)")


def patch_obo(text: Text, patch: Patch) -> None:
    header, *frames = obo.stanzas(text.content.removeprefix("\ufeff"))
    lines = dict(enumerate((line.span(1) for line in re.finditer(r"([^\r\n]*)(?:\r\n?|\n|\Z)", text.content)), start=1))
    mapping = Mapping(Path(), header, frames)
    writer = Writer(text, mapping.names, header, frames, patch)
    terms = [(mapping.names.iri(frame.values("id")[0]), frame) for frame in frames if frame.kind == "Term"]
    subjects = {subject for subject, _, _ in patch.removed}
    doomed = {
        clause.line
        for iri, term in terms
        if iri in subjects
        for clause in term.clauses
        if _said(mapping, term, clause) & patch.removed
    }
    homes, new = dict(reversed(terms)), []
    written = {subject: [writer.line(*pair) for pair in says] for subject, says in by_subject(patch.plain).items()}
    keys = {mapping.annotation_property(key): key for f in frames for c in f.clauses for key, _ in c.qualifiers}
    for annotation in patch.annotations:
        written.setdefault(annotation.statement[0], []).append(writer.qualified(annotation, keys))
    for subject in written:
        added = sorted(filter(None, written[subject]), key=_order)
        old = {c.line: f"{c.tag}: {c.value}" for c in homes[subject].clauses} if subject in homes else {}
        _check_counts(subject, [*added, *(line for number, line in old.items() if number not in doomed)])
        if not old:
            new.append(NewStanza(writer.id(subject), "", ["[Term]", f"id: {writer.id(subject)}", *added]))
        for line in added if old else ():
            above = max((number for number in old if _order(old[number]) <= _order(line)), default=max(old))
            text.insert(text.below(lines[above][1]), [line])
    stanzas = [
        Stanza(term.values("id")[0], "", lines[term.line][0], text.below(lines[term.clauses[-1].line][1]))
        for _, term in terms
    ]
    layout.add_stanzas(text, stanzas, new, end=len(text.content))
    for number in doomed:
        text.cut(*lines[number])


class Writer:
    """Turns statements into lines, with the file's own identifiers."""

    def __init__(
        self, text: Text, names: Identifiers, header: obo.Stanza, frames: list[obo.Stanza], patch: Patch
    ) -> None:
        self._names = names
        self._implied: list[tuple[str, Value]] = [(RDF.type, OWL.Class)]
        self._implied += [(OIO.hasOBONamespace, Literal(name)) for name in header.values("default-namespace")[:1]]
        self._ids = {names.iri(name): name for frame in frames for name in frame.values("id")}
        self._relations = {names.iri(name) for f in frames if f.kind == "Typedef" for name in f.values("id")}
        self._labels = {s: str(label) for s, p, label in (*patch.before, *patch.added) if p == RDFS.label}
        links = re.findall(r"^is_a:.*", text.content, re.MULTILINE)
        self._comments = layout.commonest(("!" in link for link in links), True)

    def id(self, iri: str) -> str:
        numbered = OBO_ID.fullmatch(iri)
        choices = [self._ids.get(iri), numbered and ":".join(numbered.groups())]
        choices += [layout.prefixed(iri, self._names.prefixes), layout.split(iri)[1]]
        return next((choice for choice in choices if choice and self._names.iri(choice) == iri), _escaped(iri, "!"))

    def line(self, predicate: str, value: Value) -> str:
        """The line that says it; empty where the stanza or the header already does."""
        if (predicate, value) in self._implied:
            return ""
        if isinstance(value, Some):
            return f"relationship: {self.id(value.relation)} {self._pointer(value.target)}"
        if isinstance(value, Literal):
            return self._text_line(predicate, value)
        if predicate in AXIOMS:
            return f"{AXIOMS[predicate]}: {self._pointer(value)}"
        if predicate in POINTERS:
            return f"{POINTERS[predicate]}: {self.id(value)}"
        if predicate in self._relations:
            return f"relationship: {self.id(predicate)} {self._pointer(value)}"
        return f"property_value: {self.id(predicate)} {self.id(value)}"

    def qualified(self, annotation: Annotation, keys: dict[str, str]) -> str:
        """The line of an annotated link, as in `is_a: T:1 {source="a book"} ! tool`. `keys` name the properties."""
        clause, mark, comment = self.line(*annotation.statement[1:]).partition(" ! ")
        qualifiers = [
            (keys.get(predicate) or self.id(predicate)) + '="' + _escaped(str(value), '"') + '"'
            for predicate, value in annotation.remarks
        ]
        return f"{clause} {{{', '.join(qualifiers)}}}{mark}{comment}"

    def _text_line(self, predicate: str, text: Literal) -> str:
        if text.language:
            raise CannotPatch(f"OBO cannot hold the language of {text.value!r}@{text.language}")
        quoted = '"' + _escaped(text.value, '"') + '"'
        if predicate in TEXTS:
            return f"{TEXTS[predicate]}: " + _escaped(text.value, '!{}"')
        if predicate == OBO.IAO_0000115:
            return f"def: {quoted} []"
        if predicate in SCOPES:
            return f"synonym: {quoted} {SCOPES[predicate]} []"
        if predicate == OWL.deprecated:
            return f"is_obsolete: {text.value}"
        return f"property_value: {self.id(predicate)} {quoted} {text.datatype.replace(XSD.iri, 'xsd:')}"

    def _pointer(self, iri: str) -> str:
        label = " ".join(self._labels.get(iri, "").split())
        return f"{self.id(iri)} ! {label}" if label and self._comments else self.id(iri)


def _said(mapping: Mapping, term: obo.Stanza, clause: obo.Clause) -> set[Statement]:
    """What the reader makes of one clause, beyond what the term's id says."""

    def statements(*clauses: obo.Clause) -> set[Statement]:
        mapping.quads.clear()
        mapping.add_stanza(term._replace(clauses=[*(c for c in term.clauses if c.tag == "id"), *clauses]))
        return set(folded([(plain(q.subject), plain(q.predicate), plain(q.object)) for q in mapping.quads]))

    return statements(clause) - statements()


def _check_counts(subject: str, lines: list[str]) -> None:
    for tag in AT_MOST_ONE:
        if sum(line.startswith(f"{tag}:") for line in lines) > 1:
            raise CannotPatch(f"OBO allows <{subject}> only one `{tag}`")


def _order(line: str) -> tuple[int, str]:
    tag, _, value = line.partition(":")
    return ORDER.index(tag) if tag in ORDER else len(ORDER), value.casefold()


def _escaped(text: str, special: str) -> str:
    return "".join("\\" + ESCAPES.get(c, c) if c in ESCAPES or c in special else c for c in text)
