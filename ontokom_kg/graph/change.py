"""What a run wants to write, and the triples that come of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ontokom_kg.errors import InputError
from ontokom_kg.graph import records
from ontokom_kg.graph.names import DCT, OK, OWL, PROV, RDF, RDFS, SCHEME, SKOS, mint
from ontokom_kg.graph.read.links import EVERY_WAY
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.records import CHOSEN, Run, Suggestion
from ontokom_kg.store.terms import Literal, Triple
from ontokom_kg.types import Concept


@dataclass(frozen=True)
class Change:
    kind: str  # "enrich", "review", "undo", "load", "learn" or "categorize"
    suggestions: Sequence[Suggestion] = ()  # each replaces the record of its pair; an accepted one is asserted
    dropped: Sequence[Suggestion] = ()  # records to forget
    concepts: Sequence[Concept] = ()  # to add, unless the vocabulary has the IRI
    as_classes: bool | None = None  # None follows the vocabulary
    proposals: Sequence[Concept] = ()  # to put before a reviewer
    categories: Mapping[str, Sequence[str]] = field(default_factory=dict)  # members by name; they replace the old ones
    erased: Sequence[str] = ()  # concepts, categories and proposals of ours to take out
    model: str = ""
    person: str = ""
    threshold: float | None = None
    undoes: str = ""

    @property
    def is_empty(self) -> bool:
        parts = (self.suggestions, self.dropped, self.concepts, self.proposals, self.categories, self.erased)
        return not any(parts) and not self.undoes


class Delta(NamedTuple):
    links: list[Triple]
    unlinks: list[Triple]
    provenance: list[Triple]
    forgotten: list[str]  # resources whose provenance goes, before the new provenance comes
    erased: list[str]  # resources whose triples go from our links graph


def category_iri(vocabulary: Vocabulary, name: str) -> str:
    return mint(vocabulary.dataset.config.namespace + "category_", name)


def delta(vocabulary: Vocabulary, change: Change, run: Run) -> Delta:
    ledger = vocabulary.ledger
    links: list[Triple] = []
    unlinks: list[Triple] = []
    provenance = records.run_triples(run, vocabulary.dataset.user)
    erased = [*change.erased, *(vocabulary.categories if change.categories else ())]
    forgotten = [*erased, *(old.iri for old in change.dropped)]
    for new in change.suggestions:
        old = ledger.get(new.child, new.parent)
        provenance += records.suggestion_triples(new)
        forgotten += [old.iri] if old else []
        if new.accepted:
            links += vocabulary.convention.triples(new.child, new.relation, new.parent) + _membership(new)
            links += [(SCHEME, RDF.type, SKOS.ConceptScheme)] if new.parent == SCHEME else []
        elif old and old.accepted:
            unlinks += EVERY_WAY.triples(old.child, old.relation, old.parent) + _membership(old)
    for old in change.dropped:
        unlinks += EVERY_WAY.triples(old.child, old.relation, old.parent) + _membership(old) if old.accepted else []
    for concept in change.concepts:
        links += _concept_triples(vocabulary, concept)
        provenance.append((concept.iri, PROV.wasGeneratedBy, run.iri))
    for concept in change.proposals:
        provenance += records.proposal_triples(concept, run.iri)
    for name, members in change.categories.items():
        iri = category_iri(vocabulary, name)
        links += [(iri, RDF.type, SKOS.Collection), (iri, SKOS.prefLabel, Literal(name, vocabulary.tag or None))]
        links += [(iri, SKOS.member, member) for member in members]
        provenance.append((iri, PROV.wasGeneratedBy, run.iri))
    for iri in change.erased:
        # Taking back the review that accepted a proposal leaves the proposal.
        if iri in ledger.proposals and ledger.proposals[iri][1] != change.undoes:
            provenance += records.proposal_triples(*ledger.proposals[iri])
    if change.undoes:
        provenance.append((change.undoes, OK.undoneBy, run.iri))
    return Delta(links, unlinks, provenance, forgotten, erased)


def _membership(suggestion: Suggestion) -> list[Triple]:
    return [(suggestion.category, SKOS.member, suggestion.child)] if suggestion.category else []


def _concept_triples(vocabulary: Vocabulary, concept: Concept) -> list[Triple]:
    kind, label = (OWL.Class, RDFS.label) if concept.iri in vocabulary.classes else (SKOS.Concept, SKOS.prefLabel)
    texts = [(label, concept.label), (SKOS.definition, concept.definition), (SKOS.example, concept.example)]
    texts += [(SKOS.altLabel, synonym) for synonym in concept.synonyms]
    triples: list[Triple] = [(concept.iri, RDF.type, kind)]
    triples += [(concept.iri, predicate, Literal(text, vocabulary.tag or None)) for predicate, text in texts if text]
    if concept.source:
        triples.append((concept.iri, DCT.source, Literal(concept.source)))
    if scheme := vocabulary.dataset.config.scheme:
        triples.append((concept.iri, SKOS.inScheme, scheme))
    return triples


def as_top(vocabulary: Vocabulary, concept: str) -> Suggestion:
    """The record that makes a concept a top concept."""
    if concept in vocabulary.classes:
        return Suggestion(concept, OWL.Thing, rank=0, source=CHOSEN)
    own = vocabulary.concepts[concept].schemes if concept in vocabulary.concepts else frozenset()
    schemes = sorted(
        (own or set().union(*(other.schemes for other in vocabulary.concepts.values()))) - {SKOS.Concept, OWL.Class}
    )
    if len(schemes) > 1 and not vocabulary.dataset.config.scheme:
        raise InputError(
            f'"{vocabulary.label(concept)}" could head {len(schemes)} schemes. Set `scheme`, or its skos:inScheme.'
        )
    scheme = vocabulary.dataset.config.scheme or (schemes or [SCHEME])[0]
    return Suggestion(concept, scheme, rank=0, source=CHOSEN, relation=SKOS.topConceptOf)
