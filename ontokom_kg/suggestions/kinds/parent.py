"""An unlinked concept goes under the target. Only this kind may be asserted unreviewed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ontokom_kg.graph.names import OK
from ontokom_kg.graph.reasons import Because
from ontokom_kg.graph.validate import link_rules
from ontokom_kg.suggestions.kinds.kind import Effect, Kind
from ontokom_kg.suggestions.record import Suggestion

if TYPE_CHECKING:
    from ontokom_kg.suggestions.snapshot import Snapshot


class Parent(Kind):
    name = "parent"
    target_property = OK.parent
    settles = True
    is_routine = True

    def relation(self, now: Snapshot, concept: str) -> str:
        return now.relation(concept)

    def effect(self, suggestion: Suggestion) -> Effect:
        return Effect(adds=((suggestion.concept, suggestion.relation, suggestion.target),))

    def objection(self, now: Snapshot, suggestion: Suggestion) -> Because | None:
        return link_rules.objection(now, suggestion.concept, suggestion.target)

    def words(self, now: Snapshot, suggestion: Suggestion) -> str:
        return f'under "{now.label(suggestion.target)}"'

    def is_in_master(self, now: Snapshot, suggestion: Suggestion) -> bool:
        return (suggestion.concept, suggestion.target) in now.own
