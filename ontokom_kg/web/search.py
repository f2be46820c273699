"""Finds concepts by any of their names, in any language, whatever the case and the accents."""

import heapq
import re
import unicodedata
from typing import NamedTuple

from flask import current_app

from ontokom_kg.graph.names import folded
from ontokom_kg.graph.read.texts import every_name
from ontokom_kg.suggestions.snapshot import Snapshot

ACCENTS = re.compile("[\u0300-\u036f]")
UNDECOMPOSED = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "’": "'"})
Name = tuple[str, str, str]  # without accents, as it is written, and its concept


class Hit(NamedTuple):
    iri: str
    name: str  # that matched
    is_exact: bool


def plain(text: str) -> str:
    """The text without case and accents: "societe" for "Société"."""
    text = folded(text)
    return text if text.isascii() else ACCENTS.sub("", unicodedata.normalize("NFD", text)).translate(UNDECOMPOSED)


def search(now: Snapshot, text: str, most: int) -> tuple[list[Hit], int]:
    """The closest concepts with a name that has all the words, and how many there are in all."""
    wanted, typed = plain(text), folded(text)
    if (iri := text.strip(" <>")) in now.concepts:
        return [Hit(iri, now.label(iri), is_exact=True)], 1
    names = _names(now) if wanted else []
    for word in wanted.split():
        names = [name for name in names if word in name[0]]
    best: dict[str, tuple[tuple[int, ...], str, str]] = {}
    for simple, name, iri in names:
        is_exact, is_label = simple == wanted, name == now.label(iri)
        distance: tuple[int, ...]
        if is_exact:
            distance = (0, not is_label, not now.is_live(iri), folded(name) != typed)
        else:
            distance = (1, not now.is_live(iri), not is_label, not simple.startswith(wanted), len(simple))
        candidate = (distance, name, iri)
        best[iri] = min(candidate, best.get(iri, candidate))
    closest = heapq.nsmallest(most, best.values())
    return [Hit(iri, name, is_exact=distance[0] == 0) for distance, name, iri in closest], len(best)


def _names(now: Snapshot) -> list[Name]:
    """Snapshots share their table of concepts until a text changes, so a decision costs no new index."""
    concepts, names = current_app.extensions.get("names", (None, []))
    if concepts is not now.concepts:
        pairs = every_name(now.facts, now.concepts, now.config)
        pairs.update((iri, name) for iri, it in now.concepts.items() for name in (it.label, *it.synonyms))
        names = [(plain(name), name, iri) for iri, name in pairs]
        current_app.extensions["names"] = now.concepts, names
    return names
