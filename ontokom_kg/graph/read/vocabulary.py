"""One moment's state of a vocabulary: its concepts and their links. It is a value, and holds no store."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ontokom_kg.config import Config
from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import BUILT_IN, OBO, OK, OWL, RDF, RDFS, SKOS, folded, local_name
from ontokom_kg.graph.read import concepts as concept_reader
from ontokom_kg.graph.read import implied
from ontokom_kg.graph.read.facts import RELATED, Facts, incoming, outgoing
from ontokom_kg.graph.read.links import (
    EVERY_WAY,
    NOTHING,
    Convention,
    Link,
    Links,
    disjoint_groups,
    grouped,
    makes_top,
    stated,
)
from ontokom_kg.graph.read.schemes import Schemes, top_concepts
from ontokom_kg.graph.read.texts import MAX_LABEL, Texts, label_from_iri
from ontokom_kg.graph.statements import Statement
from ontokom_kg.store.terms import Triple, is_iri, is_valid
from ontokom_kg.types import Concept


class Ours(NamedTuple):
    """What our records claim among the facts."""

    statements: Collection[Triple] = ()  # that we assert
    adopted: Collection[Triple] = ()  # that were ours, and are the user's now
    seeded: Collection[Link] = ()  # links of ours that no scorer or reviewer chose
    minted: Collection[str] = ()  # concepts and categories
    proposals: Mapping[str, Concept] = {}


@dataclass(frozen=True)
class Vocabulary:
    config: Config
    facts: Facts
    concepts: dict[str, Concept]  # sorted by IRI; retired concepts, stubs and proposals too
    classes: set[str]
    language: str
    tag: str  # the language tag for new labels; "" where labels have none
    retired: dict[str, str]  # each with its reason
    stubs: dict[str, str]
    placed: dict[str, str]  # placed by something other than a parent
    proposed: set[str]
    terms: set[str]  # the concepts that we minted, and that the user's graphs do not declare
    schemes: Schemes
    loose: dict[str, frozenset[str]]  # the schemes that the user gives a concept no place in, whatever it has in others
    tops: set[str]  # declared by the user, and loose in no scheme
    our_tops: set[str]
    seeded: set[Link]
    own: Links  # the user's links
    links: Links  # the user's and ours
    related: dict[str, frozenset[str]]
    equivalent: dict[str, frozenset[str]]
    disjoint: dict[str, list[list[str]]]  # the groups of disjoint classes that each class is in
    categories: dict[str, str]  # the names of those that we made
    category_of: dict[str, str]
    convention: Convention
    structure: set[Triple]  # what the guard of a write compares

    def label(self, iri: str) -> str:
        concept = self.concepts.get(iri)
        return (concept and concept.label) or local_name(iri)

    def is_live(self, iri: str) -> bool:
        return iri in self.concepts and iri not in self.retired and iri not in self.stubs

    def relation(self, child: str) -> str:
        return RDFS.subClassOf if child in self.classes else SKOS.broader

    def has(self, statement: Statement) -> bool:
        """Whether the user's graphs or ours state it, in either direction."""
        return any(triple in self.structure for triple in EVERY_WAY.triples(statement))

    def places(self, concept: str) -> set[str]:
        """All that the user's own triples do to place a concept: its parents, and a mark for each other way.

        A concept that is loose in one of its schemes has none yet.
        """
        if concept in self.loose:
            return set()
        places = set(self.own.parents.get(concept, ()))
        if concept in self.tops:
            places.add(OK.Top)
        if concept in self.placed:
            places.add(OK.Placed)
        return places

    def open_schemes(self, concept: str) -> frozenset[str]:
        """The schemes that the concept is loose in, and that no link of ours gives it a place in either."""
        if concept not in self.loose:
            return NOTHING
        ours = self.links.parents.get(concept, NOTHING) - self.own.parents.get(concept, NOTHING)
        wanted = self.schemes.unserved(self.loose[concept], list(filter(self.is_live, ours)))
        return frozenset(scheme for scheme in wanted if not self.has((concept, SKOS.topConceptOf, scheme)))

    @property
    def is_owl(self) -> bool:
        return 2 * len(self.classes) > len(self.concepts)

    @cached_property
    def relations(self) -> dict[str, set[Link]]:
        """Pairs of concept and target, for skos:related and for each property of an existential restriction."""
        found = defaultdict(set)
        related = ((concept, SKOS.related, other) for concept, others in self.related.items() for other in others)
        for concept, name, target in (*related, *self.facts.restrictions()):
            if concept in self.concepts and target in self.concepts:
                found[name].add((concept, str(target)))
        return dict(found)

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """The concepts that have each folded label or, where none has, that synonym."""
        by_label, by_synonym = defaultdict(list), defaultdict(list)
        for iri, concept in self.concepts.items():
            by_label[folded(concept.label)].append(iri)
            for name in set(map(folded, concept.synonyms)):
                by_synonym[name].append(iri)
        return {**by_synonym, **by_label}

    def find(self, name: str) -> str:
        """The concept that a person means by an IRI, a label, a synonym or an OBO identifier."""
        if (iri := name.strip().removeprefix("<").removesuffix(">")) in self.concepts:
            return iri
        found = self.by_name.get(folded(name), []) if name.strip() else []
        found = [iri for iri in found if self.is_live(iri)] or found
        if not found and (iri := OBO.iri + name.strip().replace(":", "_")) in self.concepts:
            return iri
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f'{len(found)} concepts are called "{name}". Give one IRI of: {", ".join(found[:10])}')
        raise InputError(f'No concept has the IRI or label "{name}". `ontokom scan` lists them.')


def build(config: Config, facts: Facts, claimed: Ours) -> Vocabulary:
    accepted = {(concept, str(target)) for concept, _, target in claimed.statements}
    own_links, links, skos, classes = _hierarchy(facts, accepted)
    schemes = Schemes.read(facts, own_links, skos, classes)
    members = {iri for iri in skos | classes if not config.scheme or config.scheme in schemes.of(iri)}

    texts, retired = Texts(facts, members, config), concept_reader.retired(facts, config)
    live = members - retired.keys()
    if 2 * len(live & texts.labels.keys()) < len(live):
        texts.labels = {iri: label_from_iri(iri) for iri in members} | texts.labels
    collections = {s for s, o in facts.pairs(RDF.type) if o == SKOS.Collection and s in claimed.minted}
    categories = {s: str(o) for s, o in facts.pairs(SKOS.prefLabel) if s in collections}
    category_of = {member: category for category, member in facts.pairs(SKOS.member) if category in categories}
    concepts = {
        iri: Concept(
            iri,
            texts.labels.get(iri, "")[: MAX_LABEL + 1],
            texts.definitions.get(iri, ""),
            tuple(sorted(texts.synonyms.get(iri, ()))),
            schemes.of(iri),
            categories.get(category_of.get(iri, ""), ""),
            translations=texts.translations.get(iri, ()),
        )
        for iri in members
    }
    proposed = claimed.proposals.keys() - skos - classes
    if len(classes) > len(skos):
        classes |= proposed
    concepts |= {iri: claimed.proposals[iri] for iri in proposed}
    disjoint = defaultdict(list)
    for group in disjoint_groups(facts):
        for member in group:
            disjoint[member].append(group)
    structure = set(facts.triples(outgoing(config, facts.hierarchy) | incoming(facts.hierarchy)))
    terms = members.intersection(claimed.minted)
    if terms and not facts.shared:
        terms.difference_update(subject for subject, _ in facts.user.get(RDF.type, ()))
    own_tops = {
        (concept, scheme)
        for concept, scheme in top_concepts(facts)
        if (concept, scheme) not in accepted
        or (not facts.shared and any(map(facts.user_states, EVERY_WAY.triples((concept, SKOS.topConceptOf, scheme)))))
    }
    placed = _placed(facts, links, config.placed_by)
    loose = {iri: lack for iri, lack in schemes.loose(own_links, own_tops, config.scheme).items() if iri not in placed}
    vocabulary = Vocabulary(
        config=config,
        facts=facts,
        concepts=dict(sorted(concepts.items())),
        classes=classes & concepts.keys(),
        language=texts.language,
        tag=texts.tag,
        retired=retired,
        stubs={iri: flaw for iri, concept in concepts.items() if (flaw := _flaw(concept))},
        placed=placed,
        proposed=proposed,
        terms=terms,
        schemes=schemes,
        loose=loose,
        tops={concept for concept, _ in own_tops} - loose.keys(),
        our_tops={
            statement[0]
            for statement in (*claimed.statements, *claimed.adopted)
            if makes_top(statement) and not structure.isdisjoint(EVERY_WAY.triples(statement))
        },
        seeded=set(claimed.seeded),
        own=own_links,
        links=links,
        related=_both_ways(facts, *RELATED),
        equivalent=_both_ways(facts, OWL.equivalentClass),
        disjoint=dict(disjoint),
        categories=categories,
        category_of=category_of,
        convention=Convention.of(facts),
        structure=structure,
    )
    for iri in loose.keys() & members:  # so that the ranker looks for a parent where one is missing
        if wanted := vocabulary.open_schemes(iri):
            vocabulary.concepts[iri] = concepts[iri]._replace(schemes=wanted)
    return vocabulary


def _hierarchy(facts: Facts, accepted: set[Link]) -> tuple[Links, Links, set[str], set[str]]:
    """The user's links, all links, the SKOS concepts and the classes."""
    users, ours = stated(facts.user, facts.hierarchy), stated(facts.ours, facts.hierarchy)
    own = (users - accepted if facts.shared else users) | (ours - accepted) | implied.by_expressions(facts)
    ancestors = stated(facts.user, facts.hierarchy, direct=False) | stated(facts.ours, facts.hierarchy, direct=False)
    # A closure that was computed over a link of ours does not make that link the user's.
    own |= implied.by_ancestors(ancestors, direct=own | (ancestors & (ours | users)))
    every = own | users | ours
    links = Links(every)
    skos, classes = concept_reader.concepts_and_classes(facts, links)
    # To lie under rdfs:Class or skos:Concept tells what sort of resource a concept is, and gives it no place.
    built_in = [parent for parent in links.children if parent.startswith(BUILT_IN)]
    if typing := {(child, parent) for parent in built_in for child in links.children[parent] & skos}:
        links = links.without(typing)
    return links.without(every - own) if accepted else links, links, skos, classes


def _both_ways(facts: Facts, *names: str) -> dict[str, frozenset[str]]:
    return grouped(pair for a, b in facts.pairs(*names) if is_iri(a) and is_iri(b) for pair in ((a, b), (b, a)))


def _flaw(concept: Concept) -> str:
    if not concept.label:
        return "has no label"
    if len(concept.label) > MAX_LABEL:
        return f"its label is longer than {MAX_LABEL} characters"
    return "" if is_valid(concept.iri) else "its IRI is not valid, so no link can name it"


def _placed(facts: Facts, links: Links, placed_by: tuple[str, ...]) -> dict[str, str]:
    triples = [*facts.triples(placed_by), *facts.restrictions()] if placed_by else []
    placed = {subject: f"placed by {local_name(name)}" for subject, name, _ in triples if name in placed_by}
    for a, b in facts.pairs(OWL.equivalentClass):
        for one, other in ((a, b), (b, a)):
            if one != other and is_iri(other) and (other in links.parents or other in links.children):
                placed[one] = f"equivalent to {local_name(other)}"
    return placed
