"""Chooses each concept's label, definition, synonyms and translations."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from urllib.parse import unquote

from ontokom_kg.config import Config
from ontokom_kg.graph import names
from ontokom_kg.graph.names import RDFS, XL, local_name
from ontokom_kg.graph.read.facts import Facts
from ontokom_kg.store.terms import Literal

MAX_LABEL = 1000
OPAQUE = re.compile(r"[A-Za-z]*[_:-]?\d+|[0-9a-fA-F-]{8,}|.*\d{4,}.*")


class Texts:
    def __init__(self, facts: Facts, concepts: Collection[str], config: Config) -> None:
        labels = list(_literals(facts, concepts, (*config.label_properties, *names.LABELS)))
        self.tag = config.language.lower() or _commonest(labels)
        self.language = self.tag.partition("-")[0] or "en"
        self.labels = self._best(labels, any_language=True)
        self.translations = self._translations(labels)
        self.definitions = self._best(_literals(facts, concepts, (*config.definition_properties, *names.DEFINITIONS)))
        self.synonyms = defaultdict(set)
        for concept, _, text in _literals(facts, concepts, names.SYNONYMS):
            if self._distance(text.language) <= 2:
                self.synonyms[concept].add(_tidy(text.value))

    def _translations(self, labels: Iterable[tuple[str, int, Literal]]) -> dict[str, tuple[str, ...]]:
        """Each concept's best label in each other language, English first."""
        others = [
            (concept, distance, (text.language or "").lower().partition("-")[0], order, text.value)
            for concept, order, text in labels
            if (distance := self._distance(text.language)) > 2
        ]
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for concept, _, language, _, value in sorted(others):
            found[concept].setdefault(language, value)
        return {concept: tuple(_tidy(text)[:MAX_LABEL] for text in own.values()) for concept, own in found.items()}

    def _distance(self, tag: str | None) -> int:
        if not tag:
            return 2
        tag = tag.lower()
        base = tag.partition("-")[0]
        return 0 if tag == self.tag else 1 if base == self.language else 3 if base == "en" else 4

    def _best(self, literals: Iterable[tuple[str, int, Literal]], any_language: bool = False) -> dict[str, str]:
        best: dict[str, tuple[int, int, int, str]] = {}
        for concept, order, text in literals:
            distance = self._distance(text.language)
            key = (max(distance, 2), order, distance, text.value)
            if (any_language or distance <= 2) and (concept not in best or key < best[concept]):
                best[concept] = key
        return {concept: _tidy(key[-1]) for concept, key in best.items()}


def every_name(facts: Facts, concepts: Collection[str], config: Config, only: str = "") -> set[tuple[str, str]]:
    """Each concept, or `only` one, with each of its labels, synonyms and hidden labels, in all languages."""
    properties = (*config.label_properties, *names.LABELS, *names.SYNONYMS, *names.HIDDEN_LABELS)
    found = _literals(facts, concepts, properties)
    return {(concept, _tidy(text.value)) for concept, _, text in found if only in ("", concept)}


def _literals(facts: Facts, concepts: Collection[str], properties: Iterable[str]) -> Iterator[tuple[str, int, Literal]]:
    # A label can be a resource of its own: always in SKOS-XL, and in older OBO files.
    forms = defaultdict(list)
    for resource, text in facts.pairs(XL.literalForm, RDFS.label):
        if resource not in concepts:
            forms[resource].append(text)
    for order, name in enumerate(properties):
        for concept, value in facts.pairs(name):
            if concept in concepts:
                for text in (value,) if type(value) is Literal else forms.get(value, ()):
                    if type(text) is Literal and text.value.strip():
                        yield concept, order, text


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _commonest(labels: list[tuple[str, int, Literal]]) -> str:
    """The language that labels most concepts, with English winning a near tie; "" when most labels are untagged."""
    used = {(concept, (text.language or "").lower().partition("-")[0]) for concept, _, text in labels}
    counts = Counter(language for _, language in used)
    most = max(counts.values(), default=0)
    return "en" if counts["en"] >= 0.9 * most else min(tag for tag, count in counts.items() if count == most)


def label_from_iri(iri: str) -> str:
    """ "Red Wine" for …#RedWine, and "" for an identifier such as …/GO_0001."""
    name = unquote(local_name(iri))
    if OPAQUE.fullmatch(name):
        return ""
    return _tidy(re.sub(r"[_-]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name))
