"""The concept is the target again.

A term of ours goes at once, and its names become the target's synonyms. One of the user's concepts waits for `apply`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import DESIGNATIONS, RETIREMENTS, SKOS, XL, local_name
from ontokom_kg.graph.read.links import NOTHING
from ontokom_kg.graph.read.states import State, standing
from ontokom_kg.graph.reasons import Because, Reason, because
from ontokom_kg.graph.validate import link_rules
from ontokom_kg.graph.write.succession import name_key
from ontokom_kg.store.terms import Literal
from ontokom_kg.suggestions.kinds.kind import Effect, Kind
from ontokom_kg.suggestions.record import Suggestion

if TYPE_CHECKING:
    from ontokom_kg.suggestions.snapshot import Snapshot


class Merge(Kind):
    name = "merge"

    def chosen(
        self, now: Snapshot, concept: str, target: str = "", old: str | None = None, relation: str = ""
    ) -> Suggestion:
        if not target:
            if not (offered := self.offered(now, concept)):
                raise InputError(f'No merge is suggested for "{now.label(concept)}". Name the concept that it repeats.')
            target = offered[0].target
        return super().chosen(now, concept, target)

    def completed(self, now: Snapshot, suggestion: Suggestion) -> Suggestion:
        concept, target = suggestion.concept, suggestion.target
        if concept not in now.terms and concept not in now.proposed:
            return suggestion
        # What earlier merges gave the term follows with their own records.
        given = [name for s in now.ledger if s.accepted and s.target in (concept, target) for name in s.names]
        known = {name_key(name, now.language) for name in (*given, *_names(now, target, with_ours=True))}
        own = {name_key(name, now.language): name for name in reversed(_names(now, concept, with_ours=True))}
        names = sorted((own[key] for key in own.keys() - known), key=lambda name: (name.language or "", name.value))
        return suggestion._replace(label=now.label(concept), names=tuple(names))

    def effect(self, suggestion: Suggestion) -> Effect:
        if not suggestion.label:
            return Effect(heir=suggestion.target, waits=True)
        synonyms = tuple((suggestion.target, SKOS.altLabel, name) for name in suggestion.names)
        return Effect(adds=synonyms, erases=suggestion.concept, heir=suggestion.target)

    def objection(self, now: Snapshot, suggestion: Suggestion) -> Because | None:
        concept, target = suggestion.concept, suggestion.target
        if concept == target:
            return because(Reason.ITSELF)
        if suggestion.label and concept not in now.concepts:  # the term has gone already
            return link_rules.unfit(now, target)
        obstacle = link_rules.unfit(now, concept) or link_rules.objection(now, concept, target)
        if obstacle and obstacle.reason not in (Reason.ALREADY_THERE, Reason.CYCLE, Reason.RELATED):
            return obstacle
        own = [(concept, parent) for parent in now.own.parents.get(concept, ())]
        own += [(child, concept) for child in now.own.children.get(concept, ())]
        if own and concept in now.terms:
            return because(Reason.IN_USE, concept)
        if fixed := [link for link in sorted(own) if not now.is_removable(*link)]:
            return because(Reason.DEFINED, *fixed[0])
        if now.own.parents.get(concept) and standing(now, target).state is State.UNLINKED:
            return because(Reason.UNPLACED, target)
        if rivals := _disjoint_rivals(now, concept, target):
            return because(Reason.DISJOINT, min(rivals), concept)
        for child in sorted(now.links.children.get(concept, NOTHING) - {target}):
            obstacle = link_rules.objection(now, child, target)
            if obstacle and obstacle.reason in (Reason.CYCLE, Reason.RELATED, Reason.DISJOINT):
                return obstacle
        return None

    def words(self, now: Snapshot, suggestion: Suggestion) -> str:
        return f'merged into "{now.label(suggestion.target)}"'

    def is_in_master(self, now: Snapshot, suggestion: Suggestion) -> bool:
        concept, target = suggestion.concept, suggestion.target
        if suggestion.label:
            theirs = {name_key(name, now.language) for name in _names(now, target, with_ours=False)}
            return bool(suggestion.names) and all(name_key(name, now.language) in theirs for name in suggestion.names)
        if concept not in now.actual.retired:
            return False
        markers = (*RETIREMENTS, *(marker.partition(" ")[0] for marker in now.config.retired_by))
        spellings = target, local_name(target).replace("_", ":")  # OBO may give an identifier as text
        return any(str(value) in spellings for name in markers for value in now.values(concept, name))

    def is_mutual(self, suggestion: Suggestion) -> bool:
        return True

    def excludes(self, suggestion: Suggestion, other: Suggestion) -> bool:
        """A concept that goes needs no place. Its relations go to the target."""
        return other.kind in ("parent", "top", "move")


def _disjoint_rivals(now: Snapshot, concept: str, target: str) -> set[str]:
    """The classes that are disjoint with the concept, and share a subclass with the target, which inherits that."""
    rivals = {other for group in now.disjoint.get(concept, ()) for other in group} - {concept}
    below = now.links.below(target) if rivals else NOTHING
    return {rival for rival in rivals if not below.isdisjoint(now.links.below(rival))}


def _names(now: Snapshot, concept: str, with_ours: bool) -> list[Literal]:
    """Its labels and synonyms in all languages, the labels first."""
    names = []
    if with_ours and concept in now.proposed:
        proposal = now.concepts[concept]
        names += [Literal(text, now.tag or None) for text in (proposal.label, *proposal.synonyms)]
    for name in (*now.config.label_properties, *DESIGNATIONS):
        for value in now.values(concept, name, with_ours):
            forms = [value] if isinstance(value, Literal) else now.values(value, XL.literalForm)
            names += [
                Literal(form.value, form.language and form.language.lower())
                for form in forms
                if isinstance(form, Literal)
            ]
    return names
