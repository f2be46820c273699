"""Term lists, and the change that adds their terms to a vocabulary."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import sheets
from ontokom_kg.graph.names import folded
from ontokom_kg.graph.read.texts import MAX_LABEL
from ontokom_kg.suggestions.change import Change, minted
from ontokom_kg.suggestions.record import LISTED, Status, Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.types import Concept

COLUMNS = {
    "term": ("term", "terms", "preflabel", "preferredlabel", "preferredterm", "label", "name", "concept", "keyword"),
    "definition": ("definition", "definitions", "description", "scopenote", "gloss"),
    "synonyms": ("synonyms", "synonym", "altlabels", "altlabel", "alternativelabels", "aliases", "usedfor", "uf"),
    "parent": ("parent", "parents", "parentterm", "broader", "broaderterm", "bt", "hypernym", "superclass"),
}
NO_VALUE = ("n/a", "#n/a", "null", "-", "–", "—")


class Term(NamedTuple):
    label: str
    definition: str
    synonyms: tuple[str, ...]
    parent: str
    place: str  # the file and row


def read(path: Path) -> tuple[list[Term], list[str]]:
    """A file's terms, and notes on what was left out."""
    sheet, terms = sheets.read(path, COLUMNS), []
    for number, cells in sheet.records:
        record = {name: unicodedata.normalize("NFC", cell) for name, cell in cells.items()}
        label, place = record["term"], f"{path.name}, row {number}"
        definition, synonyms, parent = (
            "" if (cell := record.get(name, "")).lower() in NO_VALUE else cell for name in list(COLUMNS)[1:]
        )
        if not label:
            raise InputError(f"{place} has no term. Fill it in, or delete the row.")
        if max(len(label), len(parent)) > MAX_LABEL:
            raise InputError(f"{place} has a term longer than the limit of {MAX_LABEL:,} characters. Shorten it.")
        separator = "[;|]" if re.search("[;|]", synonyms) else ", "
        terms.append(Term(label, definition, tuple(_split(synonyms, separator)), parent, place))
    if not terms:
        raise InputError(f"{path} holds no terms. Put one on each line.")
    return terms, [f"{path.name}: did not read the columns {', '.join(sheet.ignored)}."] if sheet.ignored else []


def _split(cell: str, separator: str = "[;|]") -> list[str]:
    return [part.strip() for part in re.split(separator, cell) if part.strip()]


def adding(vocabulary: Snapshot, terms: Sequence[Term], person: str) -> tuple[Change, list[str]]:
    """The change that adds the terms that are new, and notes on the others."""
    notes = []
    concepts: dict[str, Concept] = {}
    for term in terms:
        key = folded(term.label)
        if known := _known(vocabulary, term.label):
            notes.append(f'{term.place}: the vocabulary already has "{term.label}", as <{known[0]}>. Not added.')
            continue
        if key in vocabulary.discarded:
            notes.append(f'{term.place}: a reviewer has discarded "{term.label}". Not added.')
            continue
        first = concepts.get(key, Concept(vocabulary.new_iri(term.label), term.label))
        if first.definition and term.definition not in ("", first.definition):
            raise InputError(f'{term.place} gives "{term.label}" a second definition. Merge the rows, or rename one.')
        synonyms = {*first.synonyms, *term.synonyms} - {first.label}
        concepts[key] = first._replace(definition=first.definition or term.definition, synonyms=tuple(sorted(synonyms)))
    listed = {folded(synonym): concept for concept in concepts.values() for synonym in concept.synonyms} | concepts

    links = []
    for term in (term for term in terms if folded(term.label) in concepts):
        whole = folded(term.parent) in listed or _known(vocabulary, term.parent)
        for name in [term.parent] if whole else _split(term.parent):
            if folded(name) in listed:
                parent = listed[folded(name)].iri
            elif _known(vocabulary, name) or re.match(r"<?(https?|urn):", name):
                try:
                    parent = vocabulary.find(name)
                except InputError as error:
                    raise InputError(f"{term.place}: {error}") from None
            else:
                notes.append(f'{term.place}: added the parent "{name}" too, which was nowhere else.')
                concepts[folded(name)] = listed[folded(name)] = Concept(parent := vocabulary.new_iri(name), name)
            if (child := concepts[folded(term.label)].iri) != parent:
                links.append(
                    Suggestion(child, parent, Status.ACCEPTED, evidence=term.place, source=LISTED, reviewer=person)
                )
    return Change("load", links, terms=minted(vocabulary, concepts.values()), person=person), notes


def _known(vocabulary: Snapshot, name: str) -> list[str]:
    return [iri for iri in vocabulary.by_name.get(folded(name), ()) if name and iri not in vocabulary.proposed]
