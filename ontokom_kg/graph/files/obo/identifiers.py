"""The IRIs that an OBO file's identifiers stand for."""

import re

from ontokom_kg.graph.files.obo.stanzas import Stanza, reference, unescaped
from ontokom_kg.graph.names import OBO, PREFIXES

KNOWN_PREFIXES = {
    **{prefix: PREFIXES[prefix] for prefix in ("rdf", "rdfs", "owl", "xsd", "skos", "dcterms", "oboInOwl")},
    "dc": "http://purl.org/dc/elements/1.1/",
}
URL = re.compile(r"[A-Za-z][\w+.-]*://|(?:urn|mailto|file):")
RELATION_ONTOLOGIES = ("BFO:", "RO:")


class Identifiers:
    def __init__(self, header: Stanza, stanzas: list[Stanza]) -> None:
        self.ontology = next(filter(None, header.values("ontology")), "vocabulary")
        spaces = (value.split() for value in header.values("idspace"))
        self.prefixes = {space[0]: unescaped(space[1]) for space in spaces if len(space) > 1}
        self.published = dict(filter(None, (_published(stanza) for stanza in stanzas if stanza.kind == "Typedef")))

    def iri(self, identifier: str) -> str:
        identifier = unescaped(self.published.get(identifier, identifier))
        if URL.match(identifier):
            return identifier
        prefix, colon, local = identifier.partition(":")
        if not colon:
            return f"{self.ontology if URL.match(self.ontology) else OBO.iri + self.ontology}#{identifier}"
        return (self.prefixes.get(prefix) or KNOWN_PREFIXES.get(prefix) or f"{OBO.iri}{prefix}_") + local


def ontology_iri(name: str) -> str:
    """The IRI of an ontology that is named in `ontology` or `import`."""
    if URL.match(name):
        return name
    return OBO.iri + (name if name.endswith((".owl", ".obo")) else f"{name}.owl")


def _published(typedef: Stanza) -> tuple[str, str] | None:
    """A relation's shorthand, such as part_of, with the identifier in its `xref`, such as BFO:0000050."""
    shorthand = next(iter(typedef.values("id")), ":")
    names = [reference(value).name for value in typedef.values("xref")]
    names = [name for name in names if re.fullmatch(r"[^\s:]+:\S+", name)]
    if ":" in shorthand or not names:
        return None
    return shorthand, min(names, key=lambda name: not name.startswith(RELATION_ONTOLOGIES))
