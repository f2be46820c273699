"""Patches RDF/XML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pyoxigraph as ox
from lxml import etree

from ontokom_kg.graph.files.patch import layout
from ontokom_kg.graph.files.patch.layout import NewStanza, Text, commonest
from ontokom_kg.graph.files.patch.markup import Markup, children, escaped, language
from ontokom_kg.graph.files.patch.request import CannotPatch, Patch
from ontokom_kg.graph.files.patch.turtle_blocks import parsed, resolved
from ontokom_kg.graph.names import OWL, RDF
from ontokom_kg.graph.statements import Some, Value, by_subject, going
from ontokom_kg.store.terms import STRING, Literal, Triple

ROOT, DESCRIPTION, TYPE, ABOUT, ID, RESOURCE, DATATYPE, PARSE_TYPE = (
    f"{{{RDF.iri}}}{name}"
    for name in ("RDF", "Description", "type", "about", "ID", "resource", "datatype", "parseType")
)
XML_NAME = re.compile(r"[^\W\d][\w.-]*\Z")


def patch_rdf_xml(text: Text, patch: Patch) -> None:
    markup = Markup(text)
    if markup.root.tag != ROOT:
        raise CannotPatch("its root element is not rdf:RDF")
    writer = Writer(markup, patch.base)
    nodes = defaultdict(list)
    for element in _nodes(markup.root):
        nodes[writer.subject(element)].append(element)
    stanzas = [
        layout.stanza(text, iri, writer.kind(top), markup.spans[top].start, markup.spans[top].end)
        for top in children(markup.root)
        if (iri := writer.subject(top))
    ]
    new, grown = [], set()
    for subject, says in by_subject(patch.added).items():
        roomy = [node for node in nodes[subject] if len(children(node)) and _closes_on_own_line(markup, node)]
        if roomy:
            grown.add(home := max(roomy, key=lambda node: (bool(writer.kind(node)), len(node))))
            for predicate, value in says:
                _extend(markup, home, predicate, value, writer)
        else:
            kind = str(dict(says).get(RDF.type, "")) or next(map(writer.kind, nodes[subject]), "")
            new.append(NewStanza(subject, kind, layout.heading(text, stanzas, subject) + writer.node(subject, says)))
    new += [NewStanza(one.statement[0], OWL.Axiom, writer.node("", one.says)) for one in patch.annotations]
    layout.add_stanzas(text, stanzas, new, markup.end)
    if patch.removed:
        _remove(markup, nodes, grown, patch)


class Writer:
    """Writes elements with the file's own prefixes, entities and relative IRIs."""

    def __init__(self, markup: Markup, base: str) -> None:
        self._markup, self._base = markup, base
        examples = [
            (self._iri(element, element.get(name)), markup.attributes(element)[name.rpartition("}")[2]])
            for element in markup.spans
            for name in element.attrib
            if name in (ABOUT, RESOURCE, DATATYPE)
        ]
        self._namespaces = layout.spellings(examples)
        typed = [top for top in children(markup.root) if self.kind(top)]
        self._names_types = commonest((top.tag != DESCRIPTION for top in typed), True)
        strings = (e for e in markup.spans if not len(e) and e.text and e.text.strip() and not language(e))
        self._types_strings = commonest((e.get(DATATYPE) for e in strings if e.get(DATATYPE, STRING) == STRING), None)
        self._place = layout.usual_places(list(dict.fromkeys(map(_iri_of_tag, children(top)))) for top in typed)
        self._rdf = next(prefix for prefix, iri in markup.root.nsmap.items() if iri == RDF.iri) or "rdf"

    def subject(self, node: Any) -> str:
        """A node element's IRI; empty for a blank node."""
        if ID in node.attrib:
            return self._iri(node, "#" + node.get(ID))
        return self._iri(node, node.get(ABOUT)) if ABOUT in node.attrib else ""

    def kind(self, node: Any) -> str:
        if node.tag != DESCRIPTION:
            return _iri_of_tag(node)
        return next((self._iri(child, child.get(RESOURCE, "")) for child in node.iterchildren(TYPE)), "")

    def node(self, subject: str, says: list[tuple[str, Value]]) -> list[str]:
        """The lines of a node element. Without a subject it is a blank node."""
        root, indent = self._markup.root, self._markup.indent
        kind = dict(says).get(RDF.type)
        if isinstance(kind, str) and self._names_types:
            says = [pair for pair in says if pair != (RDF.type, kind)]
        else:
            kind = RDF.Description
        name, declaration = _name(kind, root)
        about = f" {self._attribute('about', subject)}" if subject else ""
        lines = [f"{indent}<{name}{declaration}{about}>"]
        for predicate, value in sorted(says, key=lambda pair: self._place(pair[0])):
            lines += self.property(predicate, value, root, indent + self._markup.step)
        return [*lines, f"{indent}</{name}>"]

    def property(self, predicate: str, value: Value, above: Any, indent: str) -> list[str]:
        name, declaration = _name(predicate, above)
        opening = f"{indent}<{name}{declaration}"
        if isinstance(value, Some):
            inner, step = indent + self._markup.step, self._markup.step
            restriction, owl = _name(OWL.Restriction, above)
            return [
                f"{opening}>",
                f"{inner}<{restriction}{owl}>",
                *self.property(OWL.onProperty, value.relation, above, inner + step),
                *self.property(OWL.someValuesFrom, value.target, above, inner + step),
                f"{inner}</{restriction}>",
                f"{indent}</{name}>",
            ]
        if not isinstance(value, Literal):
            return [f"{opening} {self._attribute('resource', value)}/>"]
        if value.language:
            if value.language != language(above).lower():
                opening += f' xml:lang="{self._markup.text.language_tag(value.language)}"'
        elif value.datatype != STRING or self._types_strings or language(above):
            opening += f" {self._attribute('datatype', value.datatype)}"
        return [f"{opening}>{escaped(value.value)}</{name}>"]

    def _attribute(self, name: str, iri: str) -> str:
        namespace, local = layout.split(iri)
        return f'{self._rdf}:{name}="{self._namespaces.get(namespace, escaped(namespace))}{escaped(local)}"'

    def _iri(self, element: Any, reference: str) -> str:
        return resolved(element.base or self._base, reference)


def _name(iri: str, above: Any) -> tuple[str, str]:
    """An element's name, and the declaration that it needs if the file has no prefix for it."""
    for prefix, namespace in above.nsmap.items():
        if iri.startswith(namespace) and XML_NAME.match(local := iri.removeprefix(namespace)):
            return f"{prefix}:{local}" if prefix else local, ""
    if not (found := XML_NAME.search(iri)):
        raise CannotPatch(f"XML has no name for <{iri}>")
    return found[0], f' xmlns="{escaped(iri[: found.start()])}"'


def _iri_of_tag(element: Any) -> str:
    return element.tag.removeprefix("{").replace("}", "", 1)


def _nodes(above: Any) -> Iterator[Any]:
    """The node elements at any depth, which alternate with property elements."""
    for node in children(above):
        yield node
        for inner in node.iterchildren("*"):
            if len(inner) and inner.get(PARSE_TYPE, "Collection") == "Collection":
                yield from _nodes(inner)


def _closes_on_own_line(markup: Markup, node: Any) -> bool:
    return markup.text.indent(markup.spans[node].closing) is not None


def _extend(markup: Markup, node: Any, predicate: str, value: Value, writer: Writer) -> None:
    """Adds a property after the last of its name, or else after all."""
    properties = children(node)
    last = ([child for child in properties if _iri_of_tag(child) == predicate] or properties)[-1]
    indent = markup.indent_of(last) or markup.indent_of(node) + markup.step
    markup.text.insert(markup.text.below(markup.spans[last].end), writer.property(predicate, value, node, indent))


def _remove(markup: Markup, nodes: dict[str, list[Any]], grown: set[Any], patch: Patch) -> None:
    def triples(element: Any, opening: str = "", closing: str = "") -> list[Triple]:
        inner = etree.tostring(element, encoding="unicode", with_tail=False)
        lang = f' xml:lang="{language(element)}"' if language(element) else ""
        document = f'<rdf:RDF xmlns:rdf="{RDF.iri}"{lang}>{opening}{inner}{closing}</rdf:RDF>'
        return parsed(document, ox.RdfFormat.RDF_XML, element.base or patch.base)

    owners = {node: subject for subject, _, _ in patch.removed for node in nodes[subject]}
    blanks = {node: triples(node) for node in nodes[""] if node.getparent() is markup.root}
    properties = {
        child: triples(child, f'<rdf:Description rdf:about="{escaped(subject)}">', "</rdf:Description>")
        for node, subject in owners.items()
        for child in children(node)
    }
    gone = going([triple for piece in (blanks | properties).values() for triple in piece], patch.removed)
    for node, said in blanks.items():
        if said and gone.issuperset(said):
            markup.cut(node, with_gap=True)
    for node, subject in owners.items():
        doomed = [child for child in children(node) if any(t in gone for t in properties[child] if t[0] == subject)]
        is_emptied = doomed and len(doomed) == len(node) and node not in grown
        says_no_more = node.tag == DESCRIPTION or (subject, RDF.type, _iri_of_tag(node)) in patch.removed
        if is_emptied and says_no_more and len(node.attrib) == 1 and node.getparent() is markup.root:
            markup.cut(node, with_gap=True)
        else:
            for child in doomed:
                markup.cut(child)
