"""One moment's state of a vocabulary: its concepts and their links. It is a value, and holds no store."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ontokom_kg.config import Config
from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import OK, OWL, RDF, RDFS, SKOS, folded, local_name
from ontokom_kg.graph.read import concepts as concept_reader
from ontokom_kg.graph.read.facts import INCOMING, Facts, outgoing
from ontokom_kg.graph.read.links import (
    EVERY_WAY,
    NOTHING,
    Convention,
    Link,
    Links,
    disjoint_groups,
    grouped,
    implied,
    makes_top,
    stated,
)
from ontokom_kg.graph.read.texts import MAX_LABEL, Texts, label_from_iri
from ontokom_kg.reachability import reach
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
    tops: set[str]  # declared by the user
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

    def has(self, statement: Triple) -> bool:
        """Whether the user's graphs or ours state it, in either direction."""
        return any(triple in self.structure for triple in EVERY_WAY.triples(statement))

    def places(self, concept: str) -> set[str]:
        """All that the user's own triples do to place a concept: its parents, and a mark for each other way."""
        places = set(self.own.parents.get(concept, ()))
        if concept in self.tops:
            places.add(OK.Top)
        if concept in self.placed:
            places.add(OK.Placed)
        return places

    @property
    def is_owl(self) -> bool:
        return 2 * len(self.classes) > len(self.concepts)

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
        """The concept that a person means by an IRI, a label or a synonym."""
        if (iri := name.strip().removeprefix("<").removesuffix(">")) in self.concepts:
            return iri
        found = self.by_name.get(folded(name), []) if name.strip() else []
        found = [iri for iri in found if self.is_live(iri)] or found
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f'{len(found)} concepts are called "{name}". Give one IRI of: {", ".join(found[:10])}')
        raise InputError(f'No concept has the IRI or label "{name}". `ontokom scan` lists them.')


def build(config: Config, facts: Facts, claimed: Ours) -> Vocabulary:
    accepted = {(concept, str(target)) for concept, _, target in claimed.statements}
    users, ours = stated(facts.user), stated(facts.ours)
    own = (users - accepted if facts.shared else users) | (ours - accepted) | implied(facts)
    own_links = Links(own)
    links = Links(own | users | ours) if accepted else own_links
    skos, classes = concept_reader.concepts_and_classes(facts, links)
    tops = {(c, s) for c, s in facts.pairs(SKOS.topConceptOf)} | {(c, s) for s, c in facts.pairs(SKOS.hasTopConcept)}
    schemes = _schemes(facts, tops, own_links, skos, classes)
    members = {iri for iri in skos | classes if not config.scheme or config.scheme in schemes.get(iri, NOTHING)}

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
            schemes.get(iri, NOTHING),
            categories.get(category_of.get(iri, ""), ""),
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
    structure = set(facts.triples({*outgoing(config), *INCOMING}))
    terms = members.intersection(claimed.minted)
    if terms and not facts.shared:
        terms.difference_update(subject for subject, _ in facts.user.get(RDF.type, ()))
    own_tops = {
        concept
        for concept, scheme in tops
        if (concept, scheme) not in accepted
        or (not facts.shared and any(map(facts.user_states, EVERY_WAY.triples((concept, SKOS.topConceptOf, scheme)))))
    }
    return Vocabulary(
        config=config,
        facts=facts,
        concepts=dict(sorted(concepts.items())),
        classes=classes & concepts.keys(),
        language=texts.language,
        tag=texts.tag,
        retired=retired,
        stubs={iri: flaw for iri, concept in concepts.items() if (flaw := _flaw(concept))},
        placed=_placed(facts, links, config.placed_by),
        proposed=proposed,
        terms=terms,
        tops=own_tops,
        our_tops={
            statement[0]
            for statement in (*claimed.statements, *claimed.adopted)
            if makes_top(statement) and not structure.isdisjoint(EVERY_WAY.triples(statement))
        },
        seeded=set(claimed.seeded),
        own=own_links,
        links=links,
        related=_both_ways(facts, SKOS.related),
        equivalent=_both_ways(facts, OWL.equivalentClass),
        disjoint=dict(disjoint),
        categories=categories,
        category_of=category_of,
        convention=Convention.of(facts),
        structure=structure,
    )


def _both_ways(facts: Facts, name: str) -> dict[str, frozenset[str]]:
    return grouped(pair for a, b in facts.pairs(name) if is_iri(a) and is_iri(b) for pair in ((a, b), (b, a)))


def _flaw(concept: Concept) -> str:
    if not concept.label:
        return "has no label"
    if len(concept.label) > MAX_LABEL:
        return f"its label is longer than {MAX_LABEL} characters"
    return "" if is_valid(concept.iri) else "its IRI is not valid, so no link can name it"


def _placed(facts: Facts, links: Links, placed_by: tuple[str, ...]) -> dict[str, str]:
    placed = {subject: f"placed by {local_name(name)}" for name in placed_by for subject, _ in facts.pairs(name)}
    for a, b in facts.pairs(OWL.equivalentClass):
        for one, other in ((a, b), (b, a)):
            if one != other and is_iri(other) and (other in links.parents or other in links.children):
                placed[one] = f"equivalent to {local_name(other)}"
    return placed


def _schemes(
    facts: Facts, tops: set[Link], links: Links, skos: set[str], classes: set[str]
) -> dict[str, frozenset[str]]:
    """Each concept's schemes: its own or, as many thesauri state them for top concepts alone, its ancestors'."""
    named = [(concept, scheme) for concept, scheme in (*facts.pairs(SKOS.inScheme), *tops) if is_iri(scheme)]
    declared = grouped(named)
    bare = {parent: children.difference(declared) for parent, children in links.children.items()}
    members = grouped((scheme, concept) for concept, scheme in named)
    schemes = grouped((concept, scheme) for scheme, starts in members.items() for concept in reach(bare, starts))
    if skos and classes:
        # Classes and concepts never parent each other, so each kind counts as a scheme too.
        anywhere = frozenset([SKOS.Concept, *members])
        schemes = dict.fromkeys(skos, anywhere) | schemes | dict.fromkeys(classes, frozenset([OWL.Class]))
    return schemes
