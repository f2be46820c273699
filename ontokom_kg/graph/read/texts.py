"""Chooses each concept's label, definition, synonyms and translations."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from urllib.parse import unquote

from ontokom_kg.config import Config
from ontokom_kg.graph import names
from ontokom_kg.graph.names import RDFS, XL, local_name
from ontokom_kg.graph.read.facts import Facts
from ontokom_kg.store.terms import Literal

MAX_LABEL = 1000
OPAQUE = re.compile(r"[A-Za-z]*[_:-]?\d+|[0-9a-fA-F-]{8,}|.*\d{4,}.*")
NEAR = 2  # the greatest distance of a text that counts as being in the vocabulary's language
Found = list[tuple[str, int, Literal]]  # a concept, the place of the property in our order, and the text


class Texts:
    def __init__(self, facts: Facts, concepts: Collection[str], config: Config) -> None:
        labels = _literals(facts, concepts, (*config.label_properties, *names.LABELS))
        definitions = _literals(facts, concepts, (*config.definition_properties, *names.DEFINITIONS))
        synonyms = _literals(facts, concepts, names.SYNONYMS)
        self.tag = config.language.lower() or _commonest(labels)
        self.language = self.tag.partition("-")[0] or "en"
        tags = {text.language for found in (labels, definitions, synonyms) for _, _, text in found}
        self._distances = {tag: self._distance(tag) for tag in tags}
        self.labels = self._best(labels)
        self.translations = self._translations(labels)
        self.definitions = self._best(self._near(definitions))
        self.synonyms = defaultdict(set)
        for concept, _, text in self._near(synonyms):
            self.synonyms[concept].add(_tidy(text.value))

    def _translations(self, labels: Found) -> dict[str, tuple[str, ...]]:
        """Each concept's best label in each other language, English first."""
        others = [
            (concept, distance, _base(text.language), order, text.value)
            for concept, order, text in labels
            if (distance := self._distances[text.language]) > NEAR
        ]
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for concept, _, language, _, value in sorted(others):
            found[concept].setdefault(language, value)
        return {concept: tuple(_tidy(text)[:MAX_LABEL] for text in own.values()) for concept, own in found.items()}

    def _distance(self, tag: str | None) -> int:
        if not tag:
            return NEAR
        return 0 if tag.lower() == self.tag else 1 if _base(tag) == self.language else 3 if _base(tag) == "en" else 4

    def _near(self, found: Found) -> Found:
        return [entry for entry in found if self._distances[entry[2].language] <= NEAR]

    def _best(self, found: Found) -> dict[str, str]:
        def rank(entry: tuple[str, int, Literal]) -> tuple[int, int, int, str]:
            _, order, text = entry
            distance = self._distances[text.language]
            return max(distance, NEAR), order, distance, text.value

        best: dict[str, tuple[str, int, Literal]] = {}
        for entry in found:
            if entry[0] not in best or rank(entry) < rank(best[entry[0]]):
                best[entry[0]] = entry
        return {concept: _tidy(text.value) for concept, _, text in best.values()}


def every_name(facts: Facts, concepts: Collection[str], config: Config, only: str = "") -> set[tuple[str, str]]:
    """Each concept, or `only` one, with each of its labels, synonyms and hidden labels, in all languages."""
    properties = (*config.label_properties, *names.LABELS, *names.SYNONYMS, *names.HIDDEN_LABELS)
    found = _literals(facts, concepts, properties)
    return {(concept, _tidy(text.value)) for concept, _, text in found if only in ("", concept)}


def _literals(facts: Facts, concepts: Collection[str], properties: Iterable[str]) -> Found:
    # A label can be a resource of its own: always in SKOS-XL, and in older OBO files.
    forms = defaultdict(list)
    for resource, text in facts.pairs(XL.literalForm, RDFS.label):
        if resource not in concepts:
            forms[resource].append(text)
    return [
        (concept, order, text)
        for order, name in enumerate(properties)
        for concept, value in facts.pairs(name)
        if concept in concepts
        for text in ((value,) if type(value) is Literal else forms.get(value, ()))
        if type(text) is Literal and text.value.strip()
    ]


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _base(tag: str | None) -> str:
    return (tag or "").lower().partition("-")[0]


def _commonest(labels: Found) -> str:
    """The language that labels most concepts, with English winning a near tie; "" when most labels are untagged."""
    tagged, labelled = defaultdict(list), defaultdict(set)
    for concept, _, text in labels:
        tagged[text.language].append(concept)
    for tag, concepts in tagged.items():
        labelled[_base(tag)].update(concepts)
    counts = Counter({language: len(concepts) for language, concepts in labelled.items()})
    most = max(counts.values(), default=0)
    return "en" if counts["en"] >= 0.9 * most else min(tag for tag, count in counts.items() if count == most)


def label_from_iri(iri: str) -> str:
    """ "Red Wine" for …#RedWine, and "" for an identifier such as …/GO_0001."""
    name = unquote(local_name(iri))
    if OPAQUE.fullmatch(name):
        return ""
    return _tidy(re.sub(r"[_-]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name))
