"""Patches OWL/XML."""

import re
from typing import Any

from ontokom_kg.graph.files.patch import axioms, layout
from ontokom_kg.graph.files.patch.axioms import ENTITIES, Axiom
from ontokom_kg.graph.files.patch.layout import NewStanza, Stanza, Text, commonest
from ontokom_kg.graph.files.patch.markup import XML_LANG, Markup, children, escaped
from ontokom_kg.graph.files.patch.request import Patch
from ontokom_kg.graph.names import OWL, RDF
from ontokom_kg.store.terms import STRING, Literal

# The element that a name becomes, in each place of an axiom.
ARGUMENTS = {
    "SubClassOf": ("Class", "Class"),
    "ObjectSomeValuesFrom": ("ObjectProperty", "Class"),
    "Annotation": ("AnnotationProperty", "IRI"),
    "AnnotationAssertion": ("AnnotationProperty", "IRI", "IRI"),
    "ClassAssertion": ("Class", "NamedIndividual"),
    "ObjectPropertyAssertion": ("ObjectProperty", "NamedIndividual", "NamedIndividual"),
    "DataPropertyAssertion": ("DataProperty", "NamedIndividual", "Literal"),
}
HEADER = ("Prefix", "Import", "Annotation")


def patch_owl_xml(text: Text, patch: Patch) -> None:
    markup = Markup(text)
    syntax = Syntax(markup)
    found = {top: syntax.axiom(top) for top in children(markup.root) if _tag(top) not in HEADER}
    stanzas = [
        Stanza(axioms.subject(axiom), axioms.kind(axiom), text.above(span.start), text.below(span.end))
        for top, axiom in found.items()
        for span in [markup.spans[top]]
    ]
    new = [
        NewStanza(axioms.subject(axiom), axioms.kind(axiom), syntax.lines(axiom, markup.indent))
        for axiom in axioms.to_add(patch)
    ]
    layout.add_stanzas(text, stanzas, new, markup.end, gap=0, by_kind=True)
    removed = axioms.to_remove(patch)
    for top, axiom in found.items():
        if axiom in removed:
            markup.cut(top)


class Syntax:
    """Reads and writes axioms with the file's own prefixes, base and datatypes."""

    def __init__(self, markup: Markup) -> None:
        self._markup, root = markup, markup.root
        self._prefixes = {top.get("name"): top.get("IRI") for top in children(root) if _tag(top) == "Prefix"}
        self._owl = f"{root.prefix}:" if root.prefix else ""
        entities = [element for element in markup.spans if _tag(element) in ENTITIES]
        self._namespaces = layout.spellings(
            (self._iri(entity), markup.attributes(entity).get("IRI", "") or entity.get("abbreviatedIRI", ""))
            for entity in entities
        )
        # The datatype that the file writes, as it writes it, for text with and without a language.
        literals = [e for e in root.iter(f"{{{OWL.iri}}}Literal") if self.axiom(e).datatype == STRING]
        self._datatypes = {
            tagged: commonest(
                (markup.attributes(e).get("datatypeIRI") for e in literals if (XML_LANG in e.attrib) == tagged), None
            )
            for tagged in (True, False)
        }

    def axiom(self, element: Any) -> Any:
        """The axiom of an element, or the part of one."""
        tag = _tag(element)
        if tag == "Literal":
            datatype = element.get("datatypeIRI", STRING)
            is_text = datatype in (RDF.PlainLiteral, RDF.langString)
            return Literal(
                element.text or "", element.get(XML_LANG, "").lower() or None, STRING if is_text else datatype
            )
        if tag in (*ENTITIES, "IRI", "AbbreviatedIRI"):
            return (tag, self._iri(element)) if _tag(element.getparent()) == "Declaration" else self._iri(element)
        return (tag, *(self.axiom(child) for child in children(element) if _tag(child) != "Annotation"))

    def lines(self, axiom: Axiom, indent: str) -> list[str]:
        name, *arguments = axiom
        inner = indent + self._markup.step
        lines = [f"{indent}<{self._owl}{name}>"]
        annotations = len(axiom) - len(axioms.bare(axiom))  # they come first, and take no place
        for place, argument in enumerate(arguments, start=-annotations):
            if isinstance(argument, Literal):
                lines.append(inner + self._literal(argument))
            elif isinstance(argument, str):
                lines.append(inner + self._name(ARGUMENTS[name][place], argument))
            elif name == "Declaration":
                lines.append(inner + self._name(*argument))
            else:
                lines += self.lines(argument, inner)
        return [*lines, f"{indent}</{self._owl}{name}>"]

    def _iri(self, element: Any) -> str:
        written = element.get("IRI", element.get("abbreviatedIRI", element.text or "")).strip()
        if "abbreviatedIRI" in element.attrib or _tag(element) == "AbbreviatedIRI":
            prefix, _, local = written.rpartition(":") if ":" not in written else written.partition(":")
            return self._prefixes.get(prefix, "") + local
        if re.match(r"[A-Za-z][\w+.-]*:", written):
            return written
        # The OWL API joins them as they are, and does not resolve.
        base = self._markup.root.base or ""
        return (base.rstrip("#") if written.startswith("#") else base) + written

    def _name(self, tag: str, iri: str) -> str:
        namespace, local = layout.split(iri)
        usual, short = self._namespaces.get(namespace), layout.prefixed(iri, self._prefixes)
        is_abbreviated = usual is None or (usual.endswith(":") and usual[:-1] in self._prefixes)
        if short and is_abbreviated:
            attribute, written = "abbreviatedIRI", short
        else:
            attribute, written = "IRI", escaped(iri) if is_abbreviated else f"{usual}{escaped(local)}"
        if tag != "IRI":
            return f'<{self._owl}{tag} {attribute}="{written}"/>'
        tag = self._owl + ("IRI" if attribute == "IRI" else "AbbreviatedIRI")
        return f"<{tag}>{written}</{tag}>"

    def _literal(self, literal: Literal) -> str:
        datatype = self._datatypes[bool(literal.language)] if literal.datatype == STRING else escaped(literal.datatype)
        attributes = f' xml:lang="{self._markup.text.language_tag(literal.language)}"' if literal.language else ""
        attributes += f' datatypeIRI="{datatype}"' if datatype else ""
        return f"<{self._owl}Literal{attributes}>{escaped(literal.value)}</{self._owl}Literal>"


def _tag(element: Any) -> str:
    return element.tag.rpartition("}")[2]
