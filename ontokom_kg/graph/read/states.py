"""Says of each concept whether it needs a parent, and why."""

import random
from collections import Counter
from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple

from ontokom_kg.errors import InputError
from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.names import DCT, OIO, local_name
from ontokom_kg.graph.read.links import NOTHING, grouped
from ontokom_kg.graph.read.vocabulary import Vocabulary

SAMPLE = 1000
DESCRIPTIVE = (DCT.iri, OIO.iri, "http://purl.org/dc/elements/", "http://xmlns.com/foaf/")


class State(StrEnum):
    UNLINKED = "unlinked"
    LINKED = "linked"
    TOP = "top"
    ROOT = "root"
    DEPRECATED = "deprecated"
    STUB = "stub"
    PROPOSED = "proposed"


OPEN = (State.UNLINKED, State.ROOT, State.PROPOSED)  # a concept in one of these can be given a place


class Standing(NamedTuple):
    state: State
    reason: str


def standing(vocabulary: Vocabulary, iri: str) -> Standing:
    if iri in vocabulary.retired:
        return Standing(State.DEPRECATED, vocabulary.retired[iri])
    if iri in vocabulary.stubs:
        return Standing(State.STUB, vocabulary.stubs[iri])
    if iri in vocabulary.proposed:
        return Standing(State.PROPOSED, "found in text, and not part of the vocabulary until it is accepted")
    if parents := vocabulary.own.parents.get(iri):
        return Standing(State.LINKED, "under " + ", ".join(sorted(map(vocabulary.label, parents))))
    if iri in vocabulary.tops:
        return Standing(State.TOP, "declared a top concept")
    if iri in vocabulary.our_tops:
        return Standing(State.TOP, "made a top concept by a reviewer")
    if ours := sorted(filter(vocabulary.is_live, vocabulary.links.parents.get(iri, ()))):
        return Standing(State.LINKED, f"under {', '.join(map(vocabulary.label, ours))}, by a link of ours")
    if iri in vocabulary.placed:
        return Standing(State.LINKED, vocabulary.placed[iri])
    if children := _given_children(vocabulary, iri):
        return Standing(State.ROOT, f"has {children} {'child' if children == 1 else 'children'} and no parent")
    return Standing(State.UNLINKED, "has no parent")


def _given_children(vocabulary: Vocabulary, iri: str) -> int:
    """Children by the user's links or by seeds. One that a scorer put there makes no root, reviewed or not."""
    own = vocabulary.own.children.get(iri, NOTHING)
    ours = vocabulary.links.children.get(iri, NOTHING) - own
    return len(own) + sum((child, iri) in vocabulary.seeded for child in ours)


def standings(vocabulary: Vocabulary) -> dict[str, Standing]:
    return {iri: standing(vocabulary, iri) for iri in vocabulary.concepts}


def require_concepts(vocabulary: Vocabulary, where: str, next_step: str) -> Vocabulary:
    config = vocabulary.config
    if not vocabulary.concepts:
        limits = " Check `graph` and `scheme` in the config." if config.graph or config.scheme else ""
        raise InputError(f"Found no skos:Concept or owl:Class in {where}. {next_step}{limits}")
    if all(not concept.label for concept in vocabulary.concepts.values()):
        raise InputError(
            f"No concept in {where} has a label. Add skos:prefLabel or rdfs:label, or set `label_properties`."
        )
    return vocabulary


class Hint(NamedTuple):
    """A custom property that probably places or replaces the concepts that have it."""

    property: str
    concepts: Collection[str]
    parentless: int

    def __str__(self) -> str:
        return (
            f"{len(self.concepts):,} of {self.parentless:,} parentless concepts have {local_name(self.property)}, "
            "which linked concepts rarely have. No link is asserted for them until ontokom.toml has one of:\n"
            f'  retired_by = ["{self.property}"]  # it points at a replacement\n'
            f'  placed_by = ["{self.property}"]  # it gives them their place\n'
            f'  ignored_properties = ["{self.property}"]  # neither'
        )


def hints(dataset: Dataset, vocabulary: Vocabulary, states: dict[str, Standing]) -> list[Hint]:
    parentless = {iri for iri, (state, _) in states.items() if state is State.UNLINKED}
    linked = [iri for iri, (state, _) in states.items() if state is State.LINKED and iri in vocabulary.own.parents]
    if not parentless or not linked:
        return []
    sample = set(random.Random(0).sample(linked, min(len(linked), SAMPLE)))
    config = vocabulary.config
    known = {*config.ignored_properties, *config.label_properties, *config.definition_properties}
    rows = dataset.select("pointers", concepts=sorted(parentless | sample))
    among_linked = Counter(name for iri, name in rows if iri in sample)
    found = []
    for name, concepts in sorted(grouped((name, iri) for iri, name in rows if iri in parentless).items()):
        share = len(concepts) / len(parentless)
        descriptive = name.startswith(DESCRIPTIVE) and name != DCT.isPartOf
        common = len(concepts) >= 3 and (share >= 0.1 or len(concepts) >= 50)
        if common and among_linked[name] / len(sample) <= share / 10 and name not in known and not descriptive:
            found.append(Hint(name, concepts, len(parentless)))
    return found
