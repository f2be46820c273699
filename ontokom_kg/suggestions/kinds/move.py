"""The concept goes under the target, in place of its old parent if one is named. It waits for `apply`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import OWL, RDFS, SKOS
from ontokom_kg.graph.read.links import NOTHING
from ontokom_kg.graph.reasons import Because, Reason, because
from ontokom_kg.graph.validate import link_rules
from ontokom_kg.suggestions.kinds.kind import Effect, Kind
from ontokom_kg.suggestions.kinds.parent import Parent
from ontokom_kg.suggestions.record import Suggestion

if TYPE_CHECKING:
    from ontokom_kg.suggestions.snapshot import Snapshot


class Move(Kind):
    name = "move"

    def chosen(
        self, now: Snapshot, concept: str, target: str = "", old: str | None = None, relation: str = ""
    ) -> Suggestion:
        if old is None:
            olds = {s.old for s in self.offered(now, concept, target)} or now.links.parents.get(concept) or {""}
            if len(olds) > 1:
                names = ", ".join(sorted(f'"{now.label(iri)}"' for iri in olds))
                raise InputError(f'"{now.label(concept)}" has several parents. Name the one to leave: {names}.')
            (old,) = olds
        return super().chosen(now, concept, target)._replace(old=old)

    def relation(self, now: Snapshot, concept: str) -> str:
        return now.relation(concept)

    def instead(self, now: Snapshot, suggestion: Suggestion) -> Suggestion | None:
        """A move starts from the user's own link. Where there is none to take away, it is a link like any of ours."""
        concept, target, old = suggestion.concept, suggestion.target, suggestion.old
        own = now.own.parents.get(concept, NOTHING)
        if old in own or old == target or (old and (concept, old) not in now.links) or now.holds(suggestion):
            return suggestion
        origins = [s.old for s in self.offered(now, concept, old) if s.accepted] if old else []
        origins += [parent for parent in sorted(own) if now.heirs.get(parent) == old]
        if origins:
            return None if origins[0] == target else self.chosen(now, concept, target, origins[0])
        return Parent().chosen(now, concept, target) if old or not now.places(concept) else suggestion

    def completed(self, now: Snapshot, suggestion: Suggestion) -> Suggestion:
        """A top concept stops being one in the schemes of its new parent."""
        concept, theirs = suggestion.concept, now.schemes.of(suggestion.target)
        schemes = [OWL.Thing] if concept in now.classes else theirs or now.schemes.of(concept)
        headed = [scheme for scheme in schemes if now.user_states(_heading(suggestion, scheme))]
        return suggestion._replace(leaves=tuple(sorted(headed)))

    def effect(self, suggestion: Suggestion) -> Effect:
        concept, relation = suggestion.concept, suggestion.relation
        removes = [_heading(suggestion, scheme) for scheme in suggestion.leaves]
        if suggestion.old:
            removes.append((concept, relation, suggestion.old))
        return Effect(adds=((concept, relation, suggestion.target),), removes=tuple(removes), waits=True)

    def objection(self, now: Snapshot, suggestion: Suggestion) -> Because | None:
        concept, target, old = suggestion.concept, suggestion.target, suggestion.old
        if flaw := link_rules.unfit(now, concept) or link_rules.unfit(now, target):
            return flaw
        is_current = (concept, now.heirs.get(old, old)) in now.links
        if old and not is_current:
            return because(Reason.NOT_UNDER, old)
        if (concept, old) in now.own and not now.is_removable(concept, old):
            return because(Reason.DEFINED, concept, old)
        if (concept, target) in now.links:
            is_only_a_removal = old not in ("", target) and (concept, target) in now.own
            return None if is_only_a_removal else because(Reason.ALREADY_THERE)
        if any(s.accepted and s.old == target for s in self.offered(now, concept)):
            return because(Reason.ALREADY_THERE)  # and another move is about to take it away
        obstacle = link_rules.objection(now, concept, target)
        if obstacle and obstacle.reason is Reason.DISJOINT and old:  # perhaps only with the parent that it leaves
            links = now.links.copy()
            links.remove(concept, now.heirs.get(old, old))
            return link_rules.objection(replace(now, links=links), concept, target)
        return obstacle

    def words(self, now: Snapshot, suggestion: Suggestion) -> str:
        origin = f' from "{now.label(suggestion.old)}"' if suggestion.old else ""
        return f'moved{origin} to "{now.label(suggestion.target)}"'

    def is_in_master(self, now: Snapshot, suggestion: Suggestion) -> bool:
        concept = suggestion.concept
        still_heads = any(now.user_states(_heading(suggestion, scheme)) for scheme in suggestion.leaves)
        return (concept, suggestion.target) in now.own and (concept, suggestion.old) not in now.own and not still_heads

    def question(self, suggestion: Suggestion) -> tuple[str, ...]:
        return self.name, suggestion.old

    def excludes(self, suggestion: Suggestion, other: Suggestion) -> bool:
        """It replaces what put the concept under the old parent, and an earlier move away from there."""
        if not suggestion.old or other.relation != suggestion.relation:
            return False
        return suggestion.old in (other.target, other.old)


def _heading(suggestion: Suggestion, scheme: str) -> tuple[str, str, str]:
    return suggestion.concept, RDFS.subClassOf if scheme == OWL.Thing else SKOS.topConceptOf, scheme
