"""The concept is a top concept. Its target is its scheme or, for a class, owl:Thing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import OK, OWL, RDFS, SCHEME, SKOS
from ontokom_kg.graph.read.links import NOTHING
from ontokom_kg.graph.reasons import Because, Reason, because
from ontokom_kg.graph.validate import link_rules
from ontokom_kg.suggestions.kinds.kind import Effect, Kind
from ontokom_kg.suggestions.record import Suggestion

if TYPE_CHECKING:
    from ontokom_kg.suggestions.snapshot import Snapshot


class Top(Kind):
    name = "top"
    target_property = OK.parent
    takes_target = False
    settles = True
    is_routine = True

    def chosen(
        self, now: Snapshot, concept: str, target: str = "", old: str | None = None, relation: str = ""
    ) -> Suggestion:
        top = OWL.Thing if concept in now.classes else _scheme(now, concept)
        return super().chosen(now, concept, top)

    def relation(self, now: Snapshot, concept: str) -> str:
        return RDFS.subClassOf if concept in now.classes else SKOS.topConceptOf

    def effect(self, suggestion: Suggestion) -> Effect:
        return Effect(adds=((suggestion.concept, suggestion.relation, suggestion.target),))

    def objection(self, now: Snapshot, suggestion: Suggestion) -> Because | None:
        parents = now.links.parents.get(suggestion.concept, NOTHING)
        if suggestion.concept in now.loose:  # the user's own parents are in other schemes
            parents -= now.own.parents.get(suggestion.concept, NOTHING)
        if parents:
            return because(Reason.HAS_PARENT)
        if suggestion.concept in now.tops:
            return because(Reason.ALREADY_THERE)
        return link_rules.unfit(now, suggestion.concept)

    def words(self, now: Snapshot, suggestion: Suggestion) -> str:
        return "a top concept"

    def is_in_master(self, now: Snapshot, suggestion: Suggestion) -> bool:
        if suggestion.relation == SKOS.topConceptOf:
            return suggestion.concept in now.tops
        return super().is_in_master(now, suggestion)

    def excludes(self, suggestion: Suggestion, other: Suggestion) -> bool:
        return other.kind == "parent"


def _scheme(now: Snapshot, concept: str) -> str:
    if now.config.scheme:
        return now.config.scheme
    own = now.concepts[concept].schemes if concept in now.concepts else frozenset()
    in_use = own or set().union(*(other.schemes for other in now.concepts.values()))
    schemes = sorted(in_use - {SKOS.Concept, OWL.Class})
    if len(schemes) > 1:
        raise InputError(
            f'"{now.label(concept)}" could head {len(schemes)} schemes. Set `scheme`, or its skos:inScheme.'
        )
    return schemes[0] if schemes else SCHEME
