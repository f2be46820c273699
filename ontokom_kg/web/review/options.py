"""What a reviewer is shown of one concept: its suggestions, and the other things that can be done with it."""

from collections import Counter
from typing import NamedTuple

from ontokom_kg.graph.names import SKOS
from ontokom_kg.suggestions.kinds import kind_of, question_of
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.web import hierarchy
from ontokom_kg.web.backend import once_per_snapshot
from ontokom_kg.web.review.choice import Choice
from ontokom_kg.web.review.queue import open_choices
from ontokom_kg.workflows.review.queue import choices

SHOWN = 9  # one for each number key
MOST_CHILDREN = 60  # to tick, beside those that are suggested
MOST_RELATIONS = 12


class Option(NamedTuple):
    suggestion: Suggestion
    choice: Choice
    stands: bool = False
    objection: str = ""


def option(now: Snapshot, suggestion: Suggestion) -> Option:
    stands = now.holds(suggestion)
    obstacle = None if stands else kind_of(suggestion).objection(now, suggestion)
    return Option(suggestion, Choice.of(now, suggestion), stands, obstacle.words(now.label) if obstacle else "")


def topic_of(suggestion: Suggestion) -> str:
    """The page asks about one topic at a time: the concept's place, its moves, or its relations."""
    return question_of(suggestion)[0]


def open_topics(now: Snapshot, concept: str) -> list[str]:
    return list(dict.fromkeys(topic_of(s) for s in open_choices(now, concept) if s.pending))


def decided_topics(now: Snapshot, concept: str) -> list[str]:
    """Those in which something of ours stands, and so can be withdrawn."""
    return list(dict.fromkeys(topic_of(s) for s in choices(now, concept) if now.holds(s)))


def options(now: Snapshot, concept: str, topic: str) -> list[Option]:
    """What was reviewed is left out while something else waits, so that rejecting that withdraws nothing."""
    offered = [s for s in choices(now, concept) if topic_of(s) == topic]
    waiting = [s for s in open_choices(now, concept) if topic_of(s) == topic]
    if waiting and all(s.reviewed for s in offered if now.holds(s)):
        offered = waiting
    return [option(now, s) for s in offered[:SHOWN]]


def insertions(now: Snapshot, parent: Suggestion) -> list[Option]:
    """The moves of the parent's children to under the concept, which put it between them. Suggested ones come first."""
    children = filter(now.is_live, hierarchy.children(now, parent.target))
    moves = [Choice("move", iri, target=parent.concept, old=parent.target) for iri in children if iri != parent.concept]
    recorded = [move.suggestion(now) for move in moves if now.ledger.get(move.concept, move.target, move.kind)]
    suggested = {s.concept: s for s in sorted(recorded, key=lambda s: -s.confidence) if s.pending}
    others = [move.suggestion(now) for move in moves[:MOST_CHILDREN] if move.concept not in suggested]
    return [Option(s, Choice.of(now, s)) for s in (*suggested.values(), *others)]


def ways(now: Snapshot, concept: str, shown: list[Option]) -> dict[str, Choice]:
    """What can be done with a target that the search finds, by title. The first is like what the page asks about."""
    found = {}
    if not now.places(concept):
        found["Put under"] = Choice("parent", concept, now.relation(concept))
    for old in hierarchy.parents(now, concept):
        found[f"Move from {now.label(old)} to"] = Choice("move", concept, now.relation(concept), old=old)
    if now.places(concept):
        found["Also put under"] = Choice("move", concept, now.relation(concept))
    found["Merge into"] = Choice("merge", concept)
    for relation, name in (_relations(now) if concept in now.classes else {SKOS.related: "Related to"}).items():
        found[name] = Choice("relate", concept, relation)
    asked = {o.choice._replace(target="", seen="") for o in shown}
    return dict(sorted(found.items(), key=lambda way: way[1] not in asked))


@once_per_snapshot
def _relations(now: Snapshot) -> dict[str, str]:
    """The commonest between classes, each with its name."""
    used = Counter(relation for _, relation, target in now.facts.restrictions() if target in now.concepts)
    return hierarchy.property_names(now, [relation for relation, _ in used.most_common(MOST_RELATIONS)])
