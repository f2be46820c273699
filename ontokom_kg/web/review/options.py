"""What a reviewer is shown of one concept: its suggestions, each with its surroundings."""

from typing import NamedTuple

from ontokom_kg.graph.names import local_name
from ontokom_kg.suggestions.kinds import KINDS, kind_of
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.web.hierarchy import by_label
from ontokom_kg.web.review.choice import Choice
from ontokom_kg.workflows.review.queue import choices

PLACE = "place"
SHOWN = 9  # one for each number key
MOST_CHILDREN = 60  # to tick, beside those that are suggested


class Option(NamedTuple):
    suggestion: Suggestion
    choice: Choice
    stands: bool
    objection: str


def option(now: Snapshot, suggestion: Suggestion) -> Option:
    stands = now.holds(suggestion)
    obstacle = None if stands else kind_of(suggestion).objection(now, suggestion)
    return Option(suggestion, Choice.of(now, suggestion), stands, obstacle.words(now.label) if obstacle else "")


def topic_of(suggestion: Suggestion) -> str:
    """The kinds that settle a concept compete, and are shown together. Each other kind is a question of its own."""
    return PLACE if kind_of(suggestion).settles else suggestion.kind


def open_topics(now: Snapshot, concept: str) -> list[str]:
    return list(dict.fromkeys(topic_of(s) for s in choices(now, concept) if s.pending))


def options(now: Snapshot, concept: str, topic: str) -> list[Option]:
    offered = [s for s in choices(now, concept) if topic_of(s) == topic]
    if topic != PLACE:  # a new relation replaces no older one
        offered = [s for s in offered if not now.holds(s)] or offered
    return [option(now, s) for s in offered[:SHOWN]]


def insertions(now: Snapshot, above: Suggestion) -> list[Option]:
    """The moves of the target's children to under the concept, which would put it between them. Ours come first."""
    if "move" not in KINDS:
        return []
    siblings = by_label(now, now.own.children.get(above.target, frozenset()) - {above.concept})
    suggested = [s for iri in siblings if (s := now.ledger.get(iri, above.concept, "move")) and s.pending]
    suggested = sorted((s for s in suggested if s.old == above.target), key=lambda s: -s.confidence)
    others = [iri for iri in siblings if now.is_live(iri) and all(s.concept != iri for s in suggested)]
    moves = [Choice("move", iri, target=above.concept, old=above.target) for iri in others[:MOST_CHILDREN]]
    return [option(now, s) for s in (*suggested, *(move.suggestion(now) for move in moves))]


def ways(now: Snapshot, concept: str, shown: list[Option]) -> dict[str, Choice]:
    """What a concept that the search finds can become, by title. The first is like what is on the page."""
    like = [o.choice._replace(target="") for o in shown if kind_of(o.suggestion).takes_target]
    like = sorted(like, key=lambda choice: choice.kind != "parent")
    like += [Choice(name, concept) for name, kind in KINDS.items() if kind.takes_target]
    found: dict[str, Choice] = {}
    for choice in like:
        detail = f"from {now.label(choice.old)}" if choice.old else ""
        if choice.relation not in ("", now.relation(concept)):
            detail = now.label(choice.relation) or local_name(choice.relation)
        if detail or all(other.kind != choice.kind for other in found.values()):
            found.setdefault(f"{choice.kind} {detail}".strip(), choice)
    return found
