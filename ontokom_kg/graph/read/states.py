"""Says of each concept whether it needs a parent, and why."""

from enum import StrEnum
from typing import NamedTuple

from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import local_name
from ontokom_kg.graph.read.links import NOTHING
from ontokom_kg.graph.read.vocabulary import Vocabulary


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
    if schemes := vocabulary.open_schemes(iri):
        return _parentless(vocabulary, iri, schemes)
    parents = vocabulary.own.parents.get(iri, NOTHING)
    if parents and iri not in vocabulary.loose:
        return Standing(State.LINKED, "under " + ", ".join(sorted(map(vocabulary.label, parents))))
    if iri in vocabulary.tops:
        return Standing(State.TOP, "declared a top concept")
    if iri in vocabulary.our_tops:
        return Standing(State.TOP, "made a top concept by a reviewer or by `learn`")
    if ours := sorted(filter(vocabulary.is_live, vocabulary.links.parents.get(iri, NOTHING) - parents)):
        return Standing(State.LINKED, f"under {', '.join(map(vocabulary.label, ours))}, by a link of ours")
    if iri in vocabulary.placed:
        return Standing(State.LINKED, vocabulary.placed[iri])
    return _parentless(vocabulary, iri)


def _parentless(vocabulary: Vocabulary, iri: str, schemes: frozenset[str] = NOTHING) -> Standing:
    """A root has children by the user's links or by seeds. One that a scorer put there makes none, reviewed or not."""
    children = set(vocabulary.own.children.get(iri, ()))
    children.update(child for child in vocabulary.links.children.get(iri, ()) if (child, iri) in vocabulary.seeded)
    lack = "no parent"
    if schemes:
        children = {child for child in children if vocabulary.schemes.unserved(schemes, [child]) != schemes}
        lack += " in the scheme " + ", nor in ".join(sorted(map(local_name, schemes)))
    if children:
        return Standing(State.ROOT, f"has {len(children)} {'child' if len(children) == 1 else 'children'} and {lack}")
    return Standing(State.UNLINKED, f"has {lack}")


def standings(vocabulary: Vocabulary) -> dict[str, Standing]:
    """Most concepts simply have a parent. Only `standing` takes the time to name it."""
    special = {*vocabulary.retired, *vocabulary.stubs, *vocabulary.proposed, *vocabulary.loose}
    parents, linked = vocabulary.own.parents, Standing(State.LINKED, "has a parent")
    return {
        iri: linked if parents.get(iri) and iri not in special else standing(vocabulary, iri)
        for iri in vocabulary.concepts
    }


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
