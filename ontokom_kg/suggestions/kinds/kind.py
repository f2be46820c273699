"""What a kind of suggestion has to say about itself."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, NamedTuple

from ontokom_kg.graph.names import OK
from ontokom_kg.graph.reasons import Because
from ontokom_kg.graph.statements import Statement
from ontokom_kg.suggestions.record import CHOSEN, Suggestion

if TYPE_CHECKING:
    from ontokom_kg.suggestions.snapshot import Snapshot

PLACE = ("place",)  # the question where a concept belongs, if anywhere


class Effect(NamedTuple):
    """What a suggestion changes once it is accepted."""

    adds: tuple[Statement, ...] = ()
    removes: tuple[Statement, ...] = ()  # of the user's statements
    erases: str = ""  # a term of ours
    heir: str = ""  # takes over all that names the concept, which is erased or else deprecated
    waits: bool = False  # for `apply`, so that no client sees half of it. Only our own checks count it until then

    @property
    def asserted(self) -> tuple[Statement, ...]:
        """What goes into our links graph."""
        return () if self.waits else self.adds


class Kind(ABC):
    name: str
    target_property = OK.target
    takes_target = True  # a reviewer names one
    settles = False  # it gives an open concept its place, and is not needed once the concept has one
    is_routine = False  # it may be accepted without being named: by a pass, in bulk, or as the first suggestion

    def chosen(
        self, now: Snapshot, concept: str, target: str = "", old: str | None = None, relation: str = ""
    ) -> Suggestion:
        """The record of a reviewer's own choice. What they leave open is filled in if it is unambiguous."""
        relation = self.relation(now, concept)
        return Suggestion(concept, target, kind=self.name, relation=relation, rank=0, source=CHOSEN)

    def relation(self, now: Snapshot, concept: str) -> str:
        """The property of its statements about this concept."""
        return ""

    def instead(self, now: Snapshot, suggestion: Suggestion) -> Suggestion | None:
        """What to accept for it, given what was accepted before. None if withdrawing what it excludes is enough."""
        return suggestion

    def completed(self, now: Snapshot, suggestion: Suggestion) -> Suggestion:
        """The record with all that its effect needs from the vocabulary, as it is when it is accepted."""
        return suggestion

    @abstractmethod
    def effect(self, suggestion: Suggestion) -> Effect: ...

    @abstractmethod
    def objection(self, now: Snapshot, suggestion: Suggestion) -> Because | None:
        """What forbids it, in a vocabulary that does not have its effect."""

    @abstractmethod
    def words(self, now: Snapshot, suggestion: Suggestion) -> str:
        """What it says of its concept, to follow the concept's label and "is"."""

    def is_in_master(self, now: Snapshot, suggestion: Suggestion) -> bool:
        """Whether the user's own triples have its effect."""
        effect = self.effect(suggestion)
        is_added = bool(effect.adds) and all(map(now.user_states, effect.adds))
        return is_added and not any(map(now.user_states, effect.removes))

    def question(self, suggestion: Suggestion) -> tuple[str, ...]:
        """What it answers about its concept. Accepting one answer passes over the others that wait."""
        return PLACE

    def excludes(self, suggestion: Suggestion, other: Suggestion) -> bool:
        """Whether accepting it withdraws the other one of the same concept, whoever accepted that."""
        return False

    def is_mutual(self, suggestion: Suggestion) -> bool:
        """Whether it says much the same with its ends swapped, so that one verdict holds for both."""
        return False

    def offered(self, now: Snapshot, concept: str, target: str = "") -> list[Suggestion]:
        """The concept's suggestions of this kind that wait or stand, the surest first; with a target, only for that."""
        records = (s for s in now.ledger.of(concept) if s.kind == self.name and (s.pending or s.accepted))
        return sorted((s for s in records if target in ("", s.target)), key=lambda s: (s.pending, -s.confidence))
