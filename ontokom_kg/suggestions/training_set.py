"""What the scorers may learn from: links that people gave, and people's verdicts on what was ranked."""

from collections.abc import Collection, Iterator, Mapping

from ontokom_kg.graph.read.links import Link
from ontokom_kg.graph.read.states import Standing, State
from ontokom_kg.graph.reasons import Reason
from ontokom_kg.suggestions.record import Status, Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.types import Hierarchy, Verdict


def hierarchy(now: Snapshot, states: Mapping[str, Standing], barred: Collection[str] = ()) -> Hierarchy:
    """The live concepts, with the links that may be learned from."""
    concepts = [concept for iri, concept in now.concepts.items() if now.is_live(iri)]
    number = {concept.iri: position for position, concept in enumerate(concepts)}

    def numbered(pairs: Collection[Link]) -> list[tuple[int, int]]:
        return sorted({(number[a], number[b]) for a, b in pairs if a in number and b in number})

    parents = [s for s in now.ledger if s.kind == "parent"]
    own = {(child, parent) for child, above in now.own.parents.items() for parent in above}
    unreviewed = {(s.concept, s.target): s for s in parents if not s.reviewed and (s.exported or now.holds(s))}
    # An editor's own identical link counts. One that left us unreviewed and has come back is still ours.
    by_people = {link for link in own if link not in unreviewed or not unreviewed[link].exported}
    by_people.update((s.concept, s.target) for s in parents if s.reviewed and now.holds(s))
    # Moves and merges count before they are applied.
    waiting = {(c, p) for c, above in now.links.parents.items() for p in above if (c, p) not in now.actual.links}
    by_people = {link for link in by_people if link in now.links} | waiting
    seeds = {link for link, s in unreviewed.items() if s.source and link in now.links}
    placed_by_people = {child for child, _ in by_people}
    return Hierarchy(
        concepts=concepts,
        links=numbered(by_people | seeds),
        tops=frozenset(number[iri] for iri, (state, _) in states.items() if state in (State.TOP, State.ROOT)),
        related=numbered([(a, b) for a, others in now.related.items() for b in others if a < b]),
        verdicts=[
            Verdict(number[s.concept], number[s.target], s.rank, s.confidence, is_right, s.score or 0.0, s.doubt)
            for s, is_right in verdicts(now)
            if s.concept in number and s.target in number
        ],
        language=now.language,
        unmeasured=frozenset(number[child] for child, _ in seeds if child in number and child not in placed_by_people),
        barred=frozenset(number[iri] for iri in (*barred, *now.proposed) if iri in number),
    )


def verdicts(now: Snapshot) -> list[tuple[Suggestion, bool]]:
    """Each ranked parent that a reviewer or an editor has judged, and whether it was right. The oldest come first."""
    order = {run.iri: -age for age, run in enumerate(now.ledger.history())}
    found = [verdict for concept in now.ledger.suggestions for verdict in _verdicts(now, concept)]
    return sorted(found, key=lambda verdict: (order.get(verdict[0].decided_in, 0), verdict[0].concept, verdict[0].rank))


def _verdicts(now: Snapshot, concept: str) -> Iterator[tuple[Suggestion, bool]]:
    records = now.ledger.suggestions[concept].values()
    unseen = {s.target for s in records if s.in_bulk or (s.exported and not s.reviewed)}
    placed_by_editor = bool(now.places(concept) - unseen)
    for s in records:
        if s.kind != "parent" or s.source or s.pending or s.in_bulk:
            continue
        deleted = s.held is not None and s.held.reason is Reason.DELETED
        if s.reviewer:
            yield s, s.status is not Status.REJECTED
        elif s.status is Status.ADOPTED and not s.exported:
            yield s, True
        elif placed_by_editor and (s.status is Status.SUPERSEDED or deleted):
            yield s, False
