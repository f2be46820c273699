"""An unlinked concept goes under the target. Only this kind may be asserted unreviewed."""

from ontokom_kg.graph.names import OK
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.reasons import Because
from ontokom_kg.graph.validate import link_rules
from ontokom_kg.suggestions.kinds.kind import Effect, Kind
from ontokom_kg.suggestions.record import Suggestion


class Parent(Kind):
    name = "parent"
    target_property = OK.parent
    settles = True

    def relation(self, vocabulary: Vocabulary, concept: str) -> str:
        return vocabulary.relation(concept)

    def effect(self, suggestion: Suggestion) -> Effect:
        return Effect(adds=((suggestion.concept, suggestion.relation, suggestion.target),))

    def objection(self, vocabulary: Vocabulary, suggestion: Suggestion) -> Because | None:
        return link_rules.objection(vocabulary, suggestion.concept, suggestion.target)

    def words(self, vocabulary: Vocabulary, suggestion: Suggestion) -> str:
        return f'under "{vocabulary.label(suggestion.target)}"'

    def is_in_master(self, vocabulary: Vocabulary, suggestion: Suggestion) -> bool:
        return (suggestion.concept, suggestion.target) in vocabulary.own
