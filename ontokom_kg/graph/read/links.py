"""The hierarchy as a directed graph, and how the vocabulary's triples spell it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import compress
from typing import NamedTuple, TypeVar

from ontokom_kg.graph.names import OWL, RDF, RDFS, SKOS
from ontokom_kg.graph.read.facts import Facts, Pairs
from ontokom_kg.graph.read.properties import Meaning
from ontokom_kg.graph.statements import Statement, unfolded
from ontokom_kg.reachability import reach
from ontokom_kg.store.terms import Triple, is_iri

Link = tuple[str, str]  # child, parent
Key = TypeVar("Key")
NO_PARENT = (OWL.Thing, RDFS.Resource)
NOTHING: frozenset[str] = frozenset()


def grouped(pairs: Iterable[tuple[Key, str]]) -> dict[Key, frozenset[str]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return {key: frozenset(values) for key, values in groups.items()}


class Links:
    def __init__(self, links: Iterable[Link] = ()) -> None:
        links = list(links)
        self.parents = grouped(links)
        self.children = grouped((parent, child) for child, parent in links)

    def __contains__(self, link: Link) -> bool:
        return link[1] in self.parents.get(link[0], NOTHING)

    def copy(self) -> "Links":
        twin = Links()
        twin.parents, twin.children = dict(self.parents), dict(self.children)
        return twin

    def add(self, child: str, parent: str) -> None:
        self.parents[child] = self.parents.get(child, NOTHING) | {parent}
        self.children[parent] = self.children.get(parent, NOTHING) | {child}

    def remove(self, child: str, parent: str) -> None:
        self.parents[child] = self.parents.get(child, NOTHING) - {parent}
        self.children[parent] = self.children.get(parent, NOTHING) - {child}

    def above(self, *concepts: str) -> set[str]:
        return reach(self.parents, concepts)

    def below(self, *concepts: str) -> set[str]:
        return reach(self.children, concepts)

    def on_cycles(self) -> set[str]:
        """The concepts on a cycle or between two: those left when leaves and roots are peeled off over and over."""
        left = set(self.parents) & set(self.children)
        for inward, outward in ((self.children, self.parents), (self.parents, self.children)):
            waiting = {concept: len(inward[concept] & left) for concept in left}
            peeled = [concept for concept, count in waiting.items() if not count]
            for concept in peeled:
                for neighbour in outward[concept] & left:
                    waiting[neighbour] -= 1
                    peeled += [] if waiting[neighbour] else [neighbour]
            left -= set(peeled)
        return left

    def path(self, concept: str) -> list[str]:
        """One way from a root down to the concept."""
        path = {concept: None}
        while further := self.parents.get(concept, NOTHING).difference(path):
            path[concept := min(further)] = None
        return list(reversed(path))


class Convention(NamedTuple):
    """Which directions the vocabulary writes."""

    broader: bool
    narrower: bool
    top_concept_of: bool
    has_top_concept: bool
    related_both_ways: bool

    @classmethod
    def of(cls, facts: Facts) -> "Convention":
        def directions(up: str, down: str) -> tuple[bool, bool]:
            ups, downs = len(facts.user.get(up, ())), len(facts.user.get(down, ()))
            return 2 * ups >= downs, 2 * downs > ups

        related = set(facts.user.get(SKOS.related, ()))
        both_ways = 2 * sum((b, a) in related for a, b in related) >= len(related)
        tops = directions(SKOS.topConceptOf, SKOS.hasTopConcept)
        return cls(*directions(SKOS.broader, SKOS.narrower), *tops, both_ways)

    def triples(self, statement: Statement) -> list[Triple]:
        """A statement, which goes from a concept to its target, in the directions that are written."""
        concept, relation, target = statement
        if relation == SKOS.broader:
            up, down, inverse = self.broader, self.narrower, SKOS.narrower
        elif relation == SKOS.topConceptOf:
            up, down, inverse = self.top_concept_of, self.has_top_concept, SKOS.hasTopConcept
        elif relation == SKOS.related:
            up, down, inverse = True, self.related_both_ways, SKOS.related
        else:
            return unfolded([statement])
        return list(compress([(concept, relation, str(target)), (str(target), inverse, concept)], (up, down)))


EVERY_WAY = Convention(True, True, True, True, True)


def link_of(statement: Statement) -> Link | None:
    """The child and the parent, if the statement gives a concept one."""
    concept, relation, target = statement
    if relation in (SKOS.broader, RDFS.subClassOf) and is_iri(target) and target not in NO_PARENT:
        return concept, str(target)
    return None


def makes_top(statement: Statement) -> bool:
    return statement[1] == SKOS.topConceptOf or statement[1:] == (RDFS.subClassOf, OWL.Thing)


def stated(part: Pairs, hierarchy: Mapping[str, Meaning], direct: bool = True) -> set[Link]:
    """The links that triples state outright: to parents or, unless `direct`, to ancestors."""
    links: list[Link] = []
    for name, meaning in hierarchy.items():
        if meaning.direct == direct:
            pairs = part.get(name, ())
            links += pairs if meaning.upward else ((child, parent) for parent, child in pairs)
    return named(links)


def disjoint_groups(facts: Facts) -> list[list[str]]:
    classes = {subject for subject, kind in facts.pairs(RDF.type) if kind == OWL.AllDisjointClasses}
    groups = [list(pair) for pair in facts.pairs(OWL.disjointWith)]
    groups += [members for subject, members in facts.lists(OWL.members) if subject in classes]
    groups += [members for _, members in facts.lists(OWL.disjointUnionOf)]
    return [[member for member in group if is_iri(member)] for group in groups]


def named(links: Iterable[Link]) -> set[Link]:
    """Those that lead from one named resource to another, which is not just everything."""
    return {(c, p) for c, p in links if c != p and is_iri(c) and is_iri(p) and p not in NO_PARENT}
