"""The links that follow from a vocabulary's triples, though no triple states them as a parent."""

from collections.abc import Iterable

from ontokom_kg.graph.names import OWL, RDFS
from ontokom_kg.graph.read.facts import Facts
from ontokom_kg.graph.read.links import NOTHING, Link, grouped, named, stated
from ontokom_kg.graph.read.properties import PLAIN
from ontokom_kg.reachability import reach
from ontokom_kg.store.terms import is_iri


def by_expressions(facts: Facts) -> set[Link]:
    """A class lies under each named part of an intersection that it is in, and a union's members lie under it."""
    equal = [pair for a, b in facts.pairs(OWL.equivalentClass) for pair in ((a, b), (b, a))]
    intersections = _parts(facts, OWL.intersectionOf)
    unions = _parts(facts, OWL.unionOf, OWL.disjointUnionOf)
    # Being under a union says nothing of its members. They lie under what it equals, and under what it lies under.
    above_unions = [*equal, *((parent, child) for child, parent in facts.pairs(RDFS.subClassOf) if not is_iri(child))]
    under_parts = _named_parts(intersections, [*equal, *facts.pairs(RDFS.subClassOf)])
    return named([*under_parts, *((member, whole) for whole, member in _named_parts(unions, above_unions))])


def indirectly(facts: Facts) -> set[Link]:
    """The user's links that follow from class expressions, or from properties that we do not write."""
    others = {name: meaning for name, meaning in facts.hierarchy.items() if name not in PLAIN}
    return by_expressions(facts) | stated(facts.user, others) | stated(facts.user, others, direct=False)


def _parts(facts: Facts, *operators: str) -> list[tuple[str, str]]:
    return [(whole, part) for name in operators for whole, members in facts.lists(name) for part in members]


def _named_parts(parts: list[tuple[str, str]], uses: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Each class with the parts of its own expression, and of the anonymous ones that it uses, however nested."""
    steps = grouped((whole, part) for whole, part in parts if not is_iri(whole))
    starts = [*parts, *((user, expression) for user, expression in uses if expression in steps)]
    return [(user, part) for user, start in starts for part in reach(steps, [start])]


def by_ancestors(ancestors: set[Link], direct: set[Link]) -> set[Link]:
    """The links to each concept's nearest ancestors. With the direct links, they still lead to all the others.

    >>> by_ancestors({("jig saw", "saw"), ("jig saw", "tool")}, direct={("saw", "tool")})
    {('jig saw', 'saw')}
    """
    stated_above = grouped(ancestors - direct)
    if not stated_above:
        return set()
    parents = grouped(direct | ancestors)
    nearest: set[Link] = set()
    # From the top down, so that each search runs through links that are thinned out already.
    for child in sorted(stated_above, key=lambda concept: (len(parents[concept]), concept)):
        above = parents.pop(child)
        further = reach(parents, [iri for parent in above for iri in parents.get(parent, NOTHING)])
        kept = set(above - (stated_above[child] & further))
        reached = reach(parents, kept)
        for ancestor in sorted(above - reached):  # ancestors on a cycle each lie above the other
            if ancestor not in reached:
                kept.add(ancestor)
                reached |= reach(parents, [ancestor])
        parents[child] = frozenset(kept)
        nearest.update((child, parent) for parent in kept & stated_above[child])
    return nearest
