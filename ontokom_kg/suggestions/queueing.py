"""Which merges, moves and relations may be put before reviewers."""

from collections.abc import Iterable

from ontokom_kg.suggestions.kinds import kind_of
from ontokom_kg.suggestions.record import Status, Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot


def may_be_suggested(now: Snapshot, suggestion: Suggestion) -> bool:
    """Whether nobody has decided on it, and nothing forbids it."""
    if suggestion.kind == "merge" and (now.is_topic(suggestion.concept) or now.is_topic(suggestion.target)):
        return False  # a topic is named after its members, and so only looks like them
    is_decided = now.is_known(suggestion) or (suggestion.kind == "move" and _was_confirmed(now, suggestion))
    return not is_decided and not kind_of(suggestion).objection(now, suggestion)


def _was_confirmed(now: Snapshot, move: Suggestion) -> bool:
    """Whether a reviewer has kept the concept where it is. The next best target must not bring the doubt back."""
    earlier = (s for s in now.ledger.of(move.concept) if s.kind == "move" and s.old == move.old)
    return any(s.status is Status.REJECTED and not s.passed_over for s in earlier)


def once(suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    """Without those that say what an earlier one says, the other way round."""
    kept: dict[tuple[str, ...], Suggestion] = {}
    for suggestion in suggestions:
        if not (kind_of(suggestion).is_mutual(suggestion) and suggestion.swapped.key in kept):
            kept.setdefault(suggestion.key, suggestion)
    return list(kept.values())


def unqueued(now: Snapshot, suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    """Those that may be suggested, and do not wait already."""
    return [new for new in once(suggestions) if not _waits(now, new) and may_be_suggested(now, new)]


def _waits(now: Snapshot, new: Suggestion) -> bool:
    forms = (new, new.swapped) if kind_of(new).is_mutual(new) else (new,)
    return any(s and s.pending for s in map(now.ledger.same, forms))
