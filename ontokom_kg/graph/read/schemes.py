"""Which concepts are in which concept scheme, and in which of its schemes a concept still lacks a place."""

from collections.abc import Collection
from dataclasses import dataclass

from ontokom_kg.graph.names import OWL, SCHEME, SKOS
from ontokom_kg.graph.read.facts import Facts
from ontokom_kg.graph.read.links import NOTHING, Link, Links, grouped
from ontokom_kg.reachability import reach
from ontokom_kg.store.terms import is_iri


@dataclass(frozen=True)
class Schemes:
    declared: dict[str, frozenset[str]]  # by concept
    all: dict[str, frozenset[str]]  # with the inherited ones

    @classmethod
    def read(cls, facts: Facts, links: Links, skos: set[str], classes: set[str]) -> "Schemes":
        """A concept's schemes are its own or, as many thesauri state them for top concepts alone, its ancestors'."""
        named = [(c, scheme) for c, scheme in (*facts.pairs(SKOS.inScheme), *top_concepts(facts)) if is_iri(scheme)]
        declared = grouped(named)
        bare = {parent: children.difference(declared) for parent, children in links.children.items()}
        members = grouped((scheme, concept) for concept, scheme in named)
        schemes = grouped((concept, scheme) for scheme, starts in members.items() for concept in reach(bare, starts))
        if skos and classes:
            # Classes and concepts never parent each other, so each kind counts as a scheme too.
            anywhere = frozenset([SKOS.Concept, *members])
            schemes = dict.fromkeys(skos, anywhere) | schemes | dict.fromkeys(classes, frozenset([OWL.Class]))
        return cls({concept: declared[concept] for concept in skos.intersection(declared)}, schemes)

    def of(self, concept: str) -> frozenset[str]:
        return self.all.get(concept, NOTHING)

    def unserved(self, wanted: frozenset[str], parents: Collection[str]) -> frozenset[str]:
        """Those of the wanted schemes that none of the parents is in. A parent in no scheme serves them all."""
        for parent in parents:
            wanted = wanted - self.all.get(parent, wanted)
        return wanted

    def with_hierarchy(self, links: Links, tops: Collection[Link]) -> set[str]:
        """The schemes that have a top concept, or a link between two of their concepts. The others are flat."""
        found = {scheme for _, scheme in tops}
        for concept, parents in links.parents.items():
            if unknown := self.of(concept) - found:
                found |= unknown - self.unserved(unknown, parents)
        return found

    def loose(self, links: Links, tops: Collection[Link], only: str) -> dict[str, frozenset[str]]:
        """The schemes that each concept has no place in, where a place in another could be taken for one.

        A flat scheme is only a selection of concepts, and asks for no place unless it is the `only` one worked on.
        """
        if len(set().union(*self.all.values())) < 2:
            return {}
        judged = {only} if only else self.with_hierarchy(links, tops) - {SCHEME}
        headed = grouped(tops)
        loose = {}
        for concept, schemes in self.declared.items():
            parents = links.parents.get(concept, NOTHING)
            wanted = self.unserved((schemes & judged) - headed.get(concept, NOTHING), parents)
            if wanted and parents:  # a scheme may leave out the levels between two of its concepts
                wanted = wanted.difference(*map(self.of, links.above(*parents) - {concept}))
            if wanted and (parents or len(schemes) > 1):
                loose[concept] = wanted
        return loose


def top_concepts(facts: Facts) -> set[Link]:
    """Each top concept with its scheme."""
    return {*facts.pairs(SKOS.topConceptOf), *((c, scheme) for scheme, c in facts.pairs(SKOS.hasTopConcept))}
