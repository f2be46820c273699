"""What waits for a reviewer, or for `apply`."""

from ontokom_kg.graph.read.states import OPEN, State, standing
from ontokom_kg.suggestions.kinds import effect_of, kind_of
from ontokom_kg.suggestions.record import CHOSEN, Status, Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot

_SURE = 0.8  # the confidence from which the ranker's suggestion may pass a seed


def choices(now: Snapshot, concept: str) -> list[Suggestion]:
    """What a reviewer is shown: what of ours stands, what came back to review, and then the other suggestions."""
    offered = [s for s in now.ledger.of(concept) if _is_on_offer(now, s)]
    return sorted(offered, key=lambda s: (not now.holds(s), not s.returned, _is_guess(s), -s.confidence, s.rank))


def _is_guess(suggestion: Suggestion) -> bool:
    """Whether it is the ranker's, and unsure. It then follows even faint seeds, which together make one tree."""
    return not suggestion.source and suggestion.confidence < _SURE


def _is_on_offer(now: Snapshot, suggestion: Suggestion) -> bool:
    if suggestion.status in (Status.REJECTED, Status.ADOPTED, Status.SUPERSEDED):
        return False
    if suggestion.status is Status.UNDONE and suggestion.source == CHOSEN:
        return False  # nothing speaks for it but the decision that was taken back
    if not kind_of(suggestion).takes_target:
        is_unreviewed_top = suggestion.kind == "top" and not suggestion.reviewed and now.holds(suggestion)
        return suggestion.pending or is_unreviewed_top
    return now.is_live(suggestion.target)


def in_question(now: Snapshot, concept: str) -> list[Suggestion]:
    """What a plain "no" is about: the first of these groups that has anything in it."""
    offered = choices(now, concept)
    standing_records = list(filter(now.holds, now.ledger.of(concept)))
    is_open = concept in now.concepts and standing(now, concept).state in OPEN
    groups = (
        [s for s in now.ledger.of(concept) if s.returned],
        [s for s in standing_records if kind_of(s).settles] if any(not s.reviewed for s in standing_records) else [],
        [s for s in offered if not now.holds(s) and (is_open or (s.pending and not kind_of(s).settles))],
        [s for s in standing_records if kind_of(s).settles],
        standing_records,
        offered,
    )
    return next(filter(None, groups), [])


def waiting(now: Snapshot) -> list[str]:
    """The concepts that need a decision, the surest first, and after them the proposals, the most needed first."""
    order = []
    for concept in now.ledger.suggestions:
        if not now.is_live(concept):
            continue
        state, records = standing(now, concept).state, now.ledger.suggestions[concept].values()
        # A concept with a place still waits for what came back to review, and for what is not about its place.
        is_placed = state not in OPEN
        if is_placed and not any(s.returned or (s.pending and not kind_of(s).settles) for s in records):
            continue
        offered = [s.confidence for s in records if _is_on_offer(now, s) and not (s.reviewed and now.holds(s))]
        if offered or state is State.UNLINKED:
            need = now.ledger.terms[concept].need if state is State.PROPOSED else None
            order.append((need is not None, -(need or 0), -max(offered, default=0), concept))
    return [concept for *_, concept in sorted(order)]


def unreviewed(now: Snapshot) -> list[str]:
    """The concepts with a link that nobody has reviewed, the least sure first."""
    links = [s for s in now.ledger if s.accepted and not s.reviewed and s.concept in now.concepts and now.holds(s)]
    return list(dict.fromkeys(s.concept for s in sorted(links, key=lambda s: (s.confidence, s.concept))))


def unapplied(now: Snapshot) -> list[Suggestion]:
    """The changes in force that the master does not have."""
    changing = (s for s in now.ledger if now.holds(s) and (effect_of(s).adds or effect_of(s).waits))
    return sorted((s for s in changing if not kind_of(s).is_in_master(now, s)), key=lambda s: s.key)


def queue(now: Snapshot, asserted: bool = False) -> list[str]:
    return unreviewed(now) if asserted else waiting(now)
