"""The hierarchy as a directed graph, and how the vocabulary's triples spell it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain, compress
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
    shared: dict[frozenset[str], frozenset[str]] = {}  # siblings have the same parents, and the same schemes
    return {key: shared.setdefault(group := frozenset(values), group) for key, values in groups.items()}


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

    def without(self, links: Collection[Link]) -> "Links":
        def less(table: dict[str, frozenset[str]], gone: dict[str, frozenset[str]]) -> dict[str, frozenset[str]]:
            table = table | {key: table.get(key, NOTHING) - others for key, others in gone.items()}
            return {key: others for key, others in table.items() if others}

        twin, gone = Links(), Links(links)
        twin.parents, twin.children = less(self.parents, gone.parents), less(self.children, gone.children)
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

    def levels(self) -> dict[str, int]:
        """The length of the longest way from each concept up to a root. One on or below a cycle has none."""
        return _levels(self.parents, self.children)

    def on_cycles(self) -> set[str]:
        """The concepts on a cycle or between two."""
        below_cycles = self.parents.keys() - self.levels().keys()
        return below_cycles and below_cycles - _levels(self.children, self.parents).keys()

    def path(self, concept: str) -> list[str]:
        """One way from a root down to the concept."""
        path = {concept: None}
        while further := self.parents.get(concept, NOTHING).difference(path):
            path[concept := min(further)] = None
        return list(reversed(path))


def _levels(inward: Mapping[str, frozenset[str]], outward: Mapping[str, frozenset[str]]) -> dict[str, int]:
    """Peels off, over and over, the concepts that have no link inward. Each gets the round in which it goes."""
    waiting = {concept: len(others) for concept, others in inward.items()}
    levels = {concept: 0 for concept in (*inward, *outward) if not waiting.get(concept)}
    peeled = list(levels)
    for concept in peeled:
        for neighbour in outward.get(concept, ()):
            waiting[neighbour] -= 1
            if not waiting[neighbour]:
                levels[neighbour] = levels[concept] + 1
                peeled.append(neighbour)
    return levels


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
    return [*(list(filter(is_iri, pair)) for pair in facts.pairs(OWL.disjointWith)), *disjoint_lists(facts)]


def disjoint_lists(facts: Facts) -> list[list[str]]:
    """The named members of each list of classes that are disjoint with each other."""
    classes = {subject for subject, kind in facts.pairs(RDF.type) if kind == OWL.AllDisjointClasses}
    groups = [members for subject, members in facts.lists(OWL.members) if subject in classes]
    groups += [members for _, members in facts.lists(OWL.disjointUnionOf)]
    return [list(filter(is_iri, group)) for group in groups]


def named(links: Iterable[Link]) -> set[Link]:
    """Those that lead from one named resource to another, which is not just everything."""
    links = set(links)
    iris = set(filter(is_iri, set(chain.from_iterable(links))))
    return {link for link in links if link[0] != link[1] and iris.issuperset(link) and link[1] not in NO_PARENT}
