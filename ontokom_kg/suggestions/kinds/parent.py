"""An unlinked concept goes under the target. Only this kind may be asserted unreviewed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ontokom_kg.graph.names import OK
from ontokom_kg.graph.reasons import Because, Reason, because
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
        child, parent = suggestion.concept, suggestion.target
        if obstacle := link_rules.objection(now, child, parent):
            return obstacle
        schemes = now.schemes.of(parent)
        if child in now.loose and schemes and now.loose[child].isdisjoint(schemes):
            return because(Reason.OVERTAKEN)  # in the parent's schemes it has its place
        return None

    def words(self, now: Snapshot, suggestion: Suggestion) -> str:
        return f'under "{now.label(suggestion.target)}"'

    def is_in_master(self, now: Snapshot, suggestion: Suggestion) -> bool:
        return (suggestion.concept, suggestion.target) in now.own
