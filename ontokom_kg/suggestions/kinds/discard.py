"""A term of ours is not wanted. Its record keeps its label, so that it is not added or proposed again."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ontokom_kg.graph.reasons import Because, Reason, because
from ontokom_kg.suggestions.kinds.kind import Effect, Kind
from ontokom_kg.suggestions.record import Suggestion

if TYPE_CHECKING:
    from ontokom_kg.suggestions.snapshot import Snapshot


class Discard(Kind):
    name = "discard"
    takes_target = False

    def completed(self, now: Snapshot, suggestion: Suggestion) -> Suggestion:
        return suggestion._replace(label=now.label(suggestion.concept))

    def effect(self, suggestion: Suggestion) -> Effect:
        return Effect(erases=suggestion.concept)

    def objection(self, now: Snapshot, suggestion: Suggestion) -> Because | None:
        term = suggestion.concept
        if term in now.concepts and term not in now.terms and term not in now.proposed:
            return because(Reason.NOT_OUR_TERM, term)
        if now.own.parents.get(term) or now.own.children.get(term):
            return because(Reason.IN_USE, term)
        return None

    def words(self, now: Snapshot, suggestion: Suggestion) -> str:
        return "discarded"
