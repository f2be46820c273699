"""What a draft asks of the store: a whole ontology where there is no vocabulary, and proposals where there is one."""

from collections import defaultdict
from collections.abc import Sequence

from ontokom_kg.corpus import english
from ontokom_kg.corpus.relations.seeds import Seed, tidy
from ontokom_kg.graph.names import folded
from ontokom_kg.graph.reasons import Reason, because
from ontokom_kg.suggestions.record import Status, Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.write.change import Change, categorized, minted, proposed
from ontokom_kg.types import Concept
from ontokom_kg.vectors.categories import nearest_categories
from ontokom_kg.workflows.learn.draft import Draft
from ontokom_kg.workflows.learn.gaps import proposals
from ontokom_kg.workflows.learn.gaps.finding import Gap


def is_draft(vocabulary: Snapshot) -> bool:
    """Whether `learn` made every concept there is."""
    runs, terms = vocabulary.ledger.runs, vocabulary.ledger.terms
    learned = {iri for iri, run in runs.items() if run.kind == "learn"}
    return all(iri in terms and terms[iri].run in learned for iri in vocabulary.concepts.keys() - vocabulary.proposed)


def concepts_of(vocabulary: Snapshot, draft: Draft) -> list[Concept]:
    """Each term's concept: the vocabulary's if that has it in any spelling ("Galaxies"), else a new one."""
    known = vocabulary.concepts.values()
    by_stems = {english.stems(name): concept for concept in known for name in concept.synonyms}
    by_stems |= {english.stems(concept.label): concept for concept in known}
    names: dict[int, list[str]] = defaultdict(list)
    for term, keeper in zip(draft.terms, draft.seeding.keepers, strict=True):
        names[keeper] += [term.label, *term.synonyms]
    concepts = {}
    for keeper, (_, *synonyms) in names.items():
        term = draft.terms[keeper]
        iri = vocabulary.new_iri(term.label)
        definition, example = (term.sentence, "") if term.is_defined else ("", term.sentence)
        new = Concept(iri, term.label, definition, tuple(synonyms), example=example, source=term.source)
        concepts[keeper] = by_stems.get(english.stems(term.label), new)
    return [concepts[keeper] for keeper in draft.seeding.keepers]


def propose(vocabulary: Snapshot, draft: Draft, gaps: Sequence[Gap]) -> Change:
    """The gaps as proposals, and the seeds that would place them or an unlinked concept."""
    new = proposals.new_concepts(vocabulary, gaps)
    register = proposals.register(vocabulary, new)
    iris = [register.find(term.label) for term in draft.terms]
    seeds = {(iris[seed.child], iris[seed.parent]): seed for seed in draft.seeding.seeds}
    offers = [
        _suggestion(child, parent, seed, Status.PENDING)
        for (child, parent), seed in seeds.items()
        if child not in ("", parent) and vocabulary.is_live(parent) and parent not in vocabulary.proposed
        if not (vocabulary.links.parents.get(child) or child in vocabulary.tops or child in vocabulary.retired)
    ]
    return Change("learn", offers, terms=proposed(vocabulary, new))


def change(vocabulary: Snapshot, draft: Draft) -> Change:
    concepts = concepts_of(vocabulary, draft)
    seeds = {(concepts[seed.child].iri, concepts[seed.parent].iri): seed for seed in draft.seeding.seeds}
    unwanted = {
        concept.iri for concept in concepts if folded(concept.label) in vocabulary.discarded
    } - vocabulary.concepts.keys()
    wanted = [concept for concept in concepts if concept.iri not in unwanted]
    seeds = {link: seed for link, seed in seeds.items() if unwanted.isdisjoint(link)}

    # An earlier draft's links stand, except for unreviewed seeds that the new links imply.
    seeds = {link: seed for link, seed in seeds.items() if not vocabulary.was_overruled(link[0])}
    earlier = [(child, parent) for child, parents in vocabulary.links.parents.items() for parent in sorted(parents)]
    kept = set(tidy([*earlier, *seeds]))
    implied = (vocabulary.ledger.get(*link) for link in earlier if link not in kept)
    withdrawn = [
        old.decided(Status.UNDONE, held=because(Reason.IMPLIED))
        for old in implied
        if old and old.source and not old.reviewed
    ]
    new = [link for link in seeds if link in kept and link not in vocabulary.links]
    terms = minted(vocabulary, wanted, draft.options.model == "owl" if draft.options.model else None)
    members = {
        name: [iri for iri in iris if iri not in unwanted]
        for name, iris in _categories(vocabulary, concepts, draft).items()
    }
    seeded = [_suggestion(*link, seeds[link], Status.ACCEPTED) for link in new]
    return Change("learn", [*withdrawn, *seeded], terms=terms | categorized(vocabulary, members))


def _suggestion(child: str, parent: str, seed: Seed, status: Status) -> Suggestion:
    evidence = f"{seed.evidence} [{seed.document}]" if seed.document else seed.evidence
    return Suggestion(child, parent, status, evidence=evidence, source=seed.source)


def _categories(vocabulary: Snapshot, concepts: Sequence[Concept], draft: Draft) -> dict[str, list[str]]:
    """The draft's categories. Concepts learned from other text join the nearest."""
    names, members, _ = draft.categories
    category = {concept.iri: members[keeper] for concept, keeper in zip(concepts, draft.seeding.keepers, strict=True)}
    if others := sorted(vocabulary.concepts.keys() - vocabulary.proposed - category.keys()):
        vectors = draft.words.encode([vocabulary.label(iri) for iri in others])
        category |= zip(others, nearest_categories(vectors, draft.vectors, members), strict=True)
    grouped = defaultdict(list)
    for iri, number in category.items():
        grouped[names[number]].append(iri)
    return grouped
