"""A term of ours is not wanted. Its record keeps its label, so that it is not added or proposed again."""

from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.reasons import Because, Reason, because
from ontokom_kg.suggestions.kinds.kind import Effect, Kind
from ontokom_kg.suggestions.record import Suggestion


class Discard(Kind):
    name = "discard"
    takes_target = False

    def chosen(self, vocabulary: Vocabulary, concept: str, target: str = "") -> Suggestion:
        return super().chosen(vocabulary, concept)._replace(evidence=vocabulary.label(concept))

    def effect(self, suggestion: Suggestion) -> Effect:
        return Effect(erases=suggestion.concept)

    def objection(self, vocabulary: Vocabulary, suggestion: Suggestion) -> Because | None:
        term = suggestion.concept
        if term in vocabulary.concepts and term not in vocabulary.terms and term not in vocabulary.proposed:
            return because(Reason.NOT_OUR_TERM, term)
        if vocabulary.own.parents.get(term) or vocabulary.own.children.get(term):
            return because(Reason.IN_USE, term)
        return None

    def words(self, vocabulary: Vocabulary, suggestion: Suggestion) -> str:
        return "discarded"
