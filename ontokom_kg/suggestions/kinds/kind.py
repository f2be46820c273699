"""What a kind of suggestion has to say about itself."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from ontokom_kg.graph.names import OK
from ontokom_kg.graph.read.links import EVERY_WAY
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.reasons import Because
from ontokom_kg.store.terms import Triple
from ontokom_kg.suggestions.record import CHOSEN, Suggestion


class Effect(NamedTuple):
    """What a suggestion changes once it is accepted. A statement goes from the concept to its target."""

    adds: tuple[Triple, ...] = ()
    removes: tuple[Triple, ...] = ()  # of the user's statements
    erases: str = ""  # a term of ours

    @property
    def asserted(self) -> tuple[Triple, ...]:
        """What goes into our links graph. A change that takes something of the user's away waits for `apply`."""
        return () if self.removes else self.adds


class Kind(ABC):
    name: str
    target_property = OK.target
    takes_target = True  # a reviewer names one
    settles = False  # once one is accepted, its concept needs no other suggestion that settles

    def chosen(self, vocabulary: Vocabulary, concept: str, target: str = "") -> Suggestion:
        """The record of a reviewer's own choice."""
        relation = self.relation(vocabulary, concept)
        return Suggestion(concept, target, kind=self.name, relation=relation, rank=0, source=CHOSEN)

    def relation(self, vocabulary: Vocabulary, concept: str) -> str:
        """The property of its statements about this concept."""
        return ""

    @abstractmethod
    def effect(self, suggestion: Suggestion) -> Effect: ...

    @abstractmethod
    def objection(self, vocabulary: Vocabulary, suggestion: Suggestion) -> Because | None:
        """What forbids it, in a vocabulary that does not have its effect."""

    @abstractmethod
    def words(self, vocabulary: Vocabulary, suggestion: Suggestion) -> str:
        """What it says of its concept, to follow the concept's label and "is"."""

    def is_in_master(self, vocabulary: Vocabulary, suggestion: Suggestion) -> bool:
        """Whether the user's own triples have its effect."""

        def stated(statement: Triple) -> bool:
            return any(map(vocabulary.facts.user_states, EVERY_WAY.triples(statement)))

        adds, removes, erases = self.effect(suggestion)
        return not erases and all(map(stated, adds)) and not any(map(stated, removes))

    def excludes(self, suggestion: Suggestion, other: Suggestion) -> bool:
        """Whether accepting it withdraws the other one of the same concept, whoever accepted that."""
        return False
