"""Writes a listed term's texts in the vocabulary's own properties."""

from collections import defaultdict
from collections.abc import Mapping

from ontokom_kg.graph.files.sheets.entries import Text
from ontokom_kg.graph.files.sheets.headings import Role
from ontokom_kg.graph.names import SKOS, spelling
from ontokom_kg.store.terms import Literal, Triple
from ontokom_kg.suggestions.record import Term
from ontokom_kg.suggestions.write.change import minted, text_properties
from ontokom_kg.types import Concept
from ontokom_kg.workflows import wording
from ontokom_kg.workflows.load.term_lists.matching import Catalogue


def described_terms(catalogue: Catalogue, listed: Mapping[str, list[Text]]) -> tuple[dict[str, Term | None], list[str]]:
    """The new terms, and those of which the lists say something new, with notes. An empty cell takes nothing away."""
    now, terms, updated, notes = catalogue.now, {}, [], []
    label, definition, synonym = text_properties(now, now.is_owl)
    properties = {Role.LABEL: label, Role.DEFINITION: definition, Role.SYNONYM: synonym}
    properties |= {Role.SCOPE_NOTE: SKOS.scopeNote, Role.NOTATION: SKOS.notation}
    new = minted(now, (Concept(iri, entry.label) for iri, entry in catalogue.added.items()))
    for iri, texts in listed.items():
        if old := new.get(iri) or now.term(iri):
            kept = {triple for triple in old.triples if iri not in new or triple[1] != label}
            triples = _described(iri, kept, texts, properties)
            if iri in new or triples != old.triples:
                terms[iri] = old._replace(triples=triples, changed_in="")
                updated += [] if iri in new else [now.label(iri)]
    unchanged = [now.label(iri) for iri in listed if iri not in terms]
    for remark, labels in (("Updated from the list", updated), ("Already there from an earlier list", unchanged)):
        if labels:
            notes.append(f"{remark}: {wording.some_of(labels)}.")
    return dict(terms), notes


def _described(iri: str, old: set[Triple], texts: list[Text], properties: dict[Role, str]) -> frozenset[Triple]:
    """A term's triples with these texts. Synonyms add up; any other text replaces the old one of its language."""
    values: dict[tuple[str, str], list[str]] = defaultdict(list)
    for _, name, value in old:
        if type(value) is Literal and name in properties.values():
            values[name, (value.language or "").lower()].append(value.value)
    triples = {triple for triple in old if type(triple[2]) is not Literal or triple[1] not in properties.values()}
    listed: dict[tuple[Role, str], list[str]] = defaultdict(list)
    for text in texts:
        listed[text.role, text.language].append(text.value)
    label, synonym = properties[Role.LABEL], properties[Role.SYNONYM]
    for (role, tag), new in listed.items():
        if role is Role.SYNONYM:
            values[synonym, tag] += new
        elif role is not Role.LABEL:
            values[properties[role], tag] = new
        else:
            if spelling(new[0]) not in map(spelling, values[label, tag]):
                values[label, tag] = new[:1]
            values[synonym, tag] += [other for other in new[1:] if spelling(other) != spelling(new[0])]
    for (name, tag), found in list(values.items()):
        barred = values[label, tag] if name == synonym else ()
        triples.update((iri, name, Literal(value, tag or None)) for value in found if value not in barred)
    return frozenset(triples)
