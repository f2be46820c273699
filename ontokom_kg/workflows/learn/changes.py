"""A draft's terms as concepts of the store, its seeds as suggestions, and the proposals for a vocabulary."""

from collections.abc import Sequence

from ontokom_kg.corpus import english
from ontokom_kg.corpus.relations.definitions import chosen
from ontokom_kg.corpus.relations.seeds import Seed
from ontokom_kg.suggestions.queueing import once
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.write.change import Change, proposed
from ontokom_kg.types import Concept
from ontokom_kg.workflows.learn.gaps import proposals
from ontokom_kg.workflows.learn.gaps.finding import Gap
from ontokom_kg.workflows.learn.ontology import Ontology, described


def is_draft(vocabulary: Snapshot) -> bool:
    """Whether `learn` made every concept there is."""
    terms, learned = vocabulary.ledger.terms, learning_runs(vocabulary)
    return all(iri in terms and terms[iri].run in learned for iri in vocabulary.concepts.keys() - vocabulary.proposed)


def learning_runs(vocabulary: Snapshot) -> set[str]:
    return {iri for iri, run in vocabulary.ledger.runs.items() if run.kind == "learn"}


def concepts_of(vocabulary: Snapshot, ontology: Ontology) -> list[Concept]:
    """The concepts of the terms and then of the topics: the vocabulary's in any spelling, or else new ones."""
    known = vocabulary.concepts.values()
    by_stems = {english.stems(name): concept for concept in known for name in concept.synonyms}
    by_stems |= {english.stems(concept.label): concept for concept in known}
    new = [*ontology.concepts, *(Concept("", name) for name in ontology.topics.names)]
    return [
        by_stems.get(english.stems(each.label)) or each._replace(iri=vocabulary.new_iri(each.label)) for each in new
    ]


def concepts_for(gaps: Sequence[Gap], ontology: Ontology) -> list[tuple[Gap, Concept]]:
    """Each gap, with the concept that it would be."""
    terms = [gap.term for gap in gaps]
    found = chosen(ontology.clauses_of(terms, "gap-definitions")) if gaps else {}
    return [(gap, described(gap.term, found.get(at))._replace(label=gap.label)) for at, gap in enumerate(gaps)]


def propose(vocabulary: Snapshot, ontology: Ontology, lacking: Sequence[tuple[Gap, Concept]]) -> Change:
    """The gaps as proposals, and the sure seeds that would place them or an unlinked concept."""
    new = proposals.new_concepts(vocabulary, lacking)
    register = proposals.register(vocabulary, list(new))
    iris = [register.find(term.label) for term in ontology.terms]
    offers = [
        suggestion_of(iris, seed)
        for seed in ontology.seeds.parents
        if seed.is_sure
        for child, parent in [(iris[seed.child], iris[seed.parent])]
        if child not in ("", parent) and vocabulary.is_live(parent) and parent not in vocabulary.proposed
        if not (vocabulary.links.parents.get(child) or child in vocabulary.tops or child in vocabulary.retired)
    ]
    return Change("learn", once(offers), terms=proposed(vocabulary, new))


def suggestion_of(iris: Sequence[str], seed: Seed) -> Suggestion:
    """A parent that waits for review."""
    evidence = f"{seed.evidence} [{seed.document}]" if seed.document else seed.evidence
    if seed.others:
        evidence += f" (also by {', '.join(seed.others)})"
    return Suggestion(
        iris[seed.child], iris[seed.parent], confidence=seed.confidence, evidence=evidence, source=seed.source
    )
