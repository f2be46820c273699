"""Hands a vocabulary to the scorers, which know no RDF."""

from collections.abc import Collection

from ontokom_kg.graph.read.states import Standing, State
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.records import LISTED
from ontokom_kg.types import Hierarchy, Verdict


def hierarchy(vocabulary: Vocabulary, states: dict[str, Standing], barred: Collection[str] = ()) -> Hierarchy:
    """The live concepts, with the links that may be learned from."""
    concepts = [concept for iri, concept in vocabulary.concepts.items() if vocabulary.is_live(iri)]
    number = {concept.iri: position for position, concept in enumerate(concepts)}

    def numbered(pairs: Collection[tuple[str, str]]) -> list[tuple[int, int]]:
        return sorted({(number[a], number[b]) for a, b in pairs if a in number and b in number})

    links = [(child, parent) for child, parents in vocabulary.own.parents.items() for parent in parents]
    trusted = [s for s in vocabulary.ledger if s.trusted and vocabulary.holds(s)]
    by_people = {child for child, _ in links} | {s.child for s in trusted if s.reviewer or s.source == LISTED}
    links += [(s.child, s.parent) for s in trusted]
    reviews = [
        Verdict(number[s.child], number[s.parent], s.rank, s.confidence, s.accepted, s.score or 0.0)
        for s in vocabulary.ledger
        if s.is_verdict and s.child in number and s.parent in number
    ]
    return Hierarchy(
        concepts=concepts,
        links=numbered(links),
        tops=frozenset(number[iri] for iri, (state, _) in states.items() if state in (State.TOP, State.ROOT)),
        related=numbered([(a, b) for a, others in vocabulary.related.items() for b in others if a < b]),
        verdicts=sorted(reviews),
        language=vocabulary.language,
        unmeasured=frozenset(number[s.child] for s in trusted if s.child in number and s.child not in by_people),
        barred=frozenset(number[iri] for iri in (*barred, *vocabulary.proposed) if iri in number),
    )
