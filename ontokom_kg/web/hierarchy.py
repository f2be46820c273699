"""Ways through the hierarchy, as the pages show them."""

from collections.abc import Iterable

from ontokom_kg.graph.names import RDFS, local_name
from ontokom_kg.graph.read.states import State, standing
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.web.backend import once_per_snapshot

MOST_PATHS = 50
LEVELS = 12  # that the tree opens at once
HEAD, TAIL = 2, 6  # the steps that are left of a long path


def by_label(now: Snapshot, iris: Iterable[str]) -> list[str]:
    """Those that are concepts, in alphabetical order."""
    return sorted((iri for iri in iris if iri in now.concepts), key=lambda iri: (now.label(iri).casefold(), iri))


def parents(now: Snapshot, iri: str) -> list[str]:
    return by_label(now, now.links.parents.get(iri, ()))


def children(now: Snapshot, iri: str) -> list[str]:
    return by_label(now, now.links.children.get(iri, ()))


def siblings(now: Snapshot, iri: str, parent: str) -> list[str]:
    """The labels of the parent's other children."""
    return sorted((now.label(child) for child in now.links.children.get(parent, ()) if child != iri), key=str.casefold)


def paths(now: Snapshot, iri: str) -> tuple[list[list[str]], bool]:
    """The ways from a root down to the concept, and whether those are all. A cycle is followed once."""
    found: list[list[str]] = []
    waiting = [[iri]]
    while waiting and len(found) < MOST_PATHS:
        path = waiting.pop()
        above = [parent for parent in parents(now, path[0]) if parent not in path]
        waiting += [[parent, *path] for parent in reversed(above)]
        if not above:
            found.append(path)
    return found, not waiting


def labels_above(now: Snapshot, iri: str) -> list[str]:
    """The labels on one way down to the concept, without its own."""
    labels = [now.label(step) for step in now.links.path(iri)[:-1]]
    return labels if len(labels) <= HEAD + TAIL else [*labels[:HEAD], "…", *labels[-TAIL:]]


def property_names(now: Snapshot, properties: Iterable[str]) -> dict[str, str]:
    names = {iri: local_name(iri) for iri in properties}
    names |= {iri: str(label) for iri, label in now.facts.pairs(RDFS.label) if iri in names}
    return {iri: name[:1].upper() + name[1:] for iri, name in names.items()}


@once_per_snapshot
def roots(now: Snapshot) -> list[str]:
    """Where the tree starts, so that it reaches every concept: the top level, each rootless cycle, and the rest."""
    parentless = [iri for iri in now.concepts if now.concepts.keys().isdisjoint(now.links.parents.get(iri, ()))]
    starts, reached = set(parentless), now.links.below(*parentless)
    for iri in by_label(now, now.concepts.keys() - reached):
        if iri not in reached and now.links.above(iri) <= (below := now.links.below(iri)):
            starts.add(iri)
            reached |= below

    def group(iri: str) -> tuple[bool, bool]:
        is_top = standing(now, iri).state is State.TOP
        return iri in now.retired, not (is_top or now.links.children.get(iri))

    return sorted(by_label(now, starts), key=group)
