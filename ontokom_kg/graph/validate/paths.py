"""Answers the bundled shapes that follow the hierarchy upwards.

A SPARQL engine walks all of a concept's ancestors for each pair that it asks about, so its time grows with the square
of a tangled hierarchy. A search here stops at the level of what it looks for. A test holds both to the same answers.
"""

import math
from collections.abc import Callable, Collection, Iterator
from typing import Any

from ontokom_kg.graph.names import OWL, RDFS, SKOS
from ontokom_kg.graph.read.facts import RELATED, Facts
from ontokom_kg.graph.read.links import NOTHING, Links, disjoint_lists, grouped
from ontokom_kg.store.terms import is_iri

Pair = tuple[Any, Any]  # the concept at fault, and the other one


class Ancestry:
    def __init__(self, facts: Facts, upward: Collection[str], downward: Collection[str]) -> None:
        self.links = Links([*facts.pairs(*upward), *((child, parent) for parent, child in facts.pairs(*downward))])
        self._levels = self.links.levels()

    def _level(self, concept: str) -> float:
        return self._levels.get(concept, math.inf)

    def above(self, starts: Collection[str], wanted: Collection[str]) -> set[str]:
        """Those of the wanted concepts that lie above one of the starts."""
        highest = min(map(self._level, wanted), default=math.inf)
        found: set[str] = set()
        waiting = list(starts)
        while waiting:
            level = self._level(concept := waiting.pop())
            if level > highest or level == math.inf:
                new = self.links.parents.get(concept, NOTHING) - found
                found |= new
                waiting += new
        return found.intersection(wanted)


def cycles(facts: Facts) -> Iterator[Pair]:
    upward = SKOS.broader, RDFS.subClassOf, SKOS.broaderTransitive
    ancestry = Ancestry(facts, upward, downward=(SKOS.narrower, SKOS.narrowerTransitive))
    suspects = ancestry.links.on_cycles()
    for parent in suspects:
        children = ancestry.links.children[parent] & suspects - {parent}
        yield from ((child, parent) for child in ancestry.above([parent], children))
    yield from ((one, other) for one, other in facts.pairs(SKOS.broader, SKOS.narrower) if one == other)


def related_to_ancestors(facts: Facts) -> Iterator[Pair]:
    if not (related := grouped(pair for a, b in facts.pairs(*RELATED) for pair in ((a, b), (b, a)))):
        return
    upward = SKOS.broader, SKOS.broaderTransitive, SKOS.broadMatch
    ancestry = Ancestry(facts, upward, downward=(SKOS.narrower, SKOS.narrowerTransitive, SKOS.narrowMatch))
    for concept, others in related.items():
        if parents := ancestry.links.children.keys() & others:
            yield from ((concept, other) for other in ancestry.above([concept], parents))


def redundant_links(facts: Facts) -> Iterator[Pair]:
    ancestry = Ancestry(facts, upward=(SKOS.broader, RDFS.subClassOf), downward=[SKOS.narrower])
    for concept, parents in ancestry.links.parents.items():
        if len(parents) < 2:
            continue
        nearer = parents - {concept}
        for other in filter(is_iri, ancestry.above(nearer, parents)):
            # On a cycle, a parent lies above itself.
            if not ancestry.above([other], [other]) or ancestry.above(nearer - {other}, [other]):
                yield concept, other


def under_disjoint_classes(facts: Facts) -> Iterator[Pair]:
    groups = [*facts.pairs(OWL.disjointWith), *(sorted(set(group)) for group in disjoint_lists(facts))]
    if not groups:
        return
    parts = ((whole, part) for whole, members in facts.lists(OWL.intersectionOf) for part in members)
    links = Links([*facts.pairs(RDFS.subClassOf, OWL.equivalentClass, SKOS.broaderTransitive), *parts])
    for group in groups:
        under_rivals: set[str] = set()
        for other in group:
            below = links.below(other)
            yield from ((value, other) for value in below & under_rivals if is_iri(value) and is_iri(other))
            under_rivals |= below


ANSWERS: dict[str, Callable[[Facts], Iterator[Pair]]] = {
    "Cycle": cycles,
    "RelatedToAncestor": related_to_ancestors,
    "Disjoint": under_disjoint_classes,
    "RedundantLink": redundant_links,
}
