"""The concept is a top concept. Its target is its scheme or, for a class, owl:Thing."""

from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import OK, OWL, RDFS, SCHEME, SKOS
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.reasons import Because, Reason, because
from ontokom_kg.graph.validate import link_rules
from ontokom_kg.suggestions.kinds.kind import Effect, Kind
from ontokom_kg.suggestions.record import Suggestion


class Top(Kind):
    name = "top"
    target_property = OK.parent
    takes_target = False
    settles = True

    def chosen(self, vocabulary: Vocabulary, concept: str, target: str = "") -> Suggestion:
        top = OWL.Thing if concept in vocabulary.classes else _scheme(vocabulary, concept)
        return super().chosen(vocabulary, concept, top)

    def relation(self, vocabulary: Vocabulary, concept: str) -> str:
        return RDFS.subClassOf if concept in vocabulary.classes else SKOS.topConceptOf

    def effect(self, suggestion: Suggestion) -> Effect:
        return Effect(adds=((suggestion.concept, suggestion.relation, suggestion.target),))

    def objection(self, vocabulary: Vocabulary, suggestion: Suggestion) -> Because | None:
        if vocabulary.links.parents.get(suggestion.concept):
            return because(Reason.HAS_PARENT)
        return link_rules.unfit(vocabulary, suggestion.concept)

    def words(self, vocabulary: Vocabulary, suggestion: Suggestion) -> str:
        return "a top concept"

    def is_in_master(self, vocabulary: Vocabulary, suggestion: Suggestion) -> bool:
        if suggestion.relation == SKOS.topConceptOf:
            return suggestion.concept in vocabulary.tops
        # Where our triples lie among the user's, this one may be ours.
        could_be_ours = vocabulary.facts.shared and suggestion.accepted
        return not could_be_ours and super().is_in_master(vocabulary, suggestion)

    def excludes(self, suggestion: Suggestion, other: Suggestion) -> bool:
        return other.kind == "parent"


def _scheme(vocabulary: Vocabulary, concept: str) -> str:
    if vocabulary.config.scheme:
        return vocabulary.config.scheme
    own = vocabulary.concepts[concept].schemes if concept in vocabulary.concepts else frozenset()
    in_use = own or set().union(*(other.schemes for other in vocabulary.concepts.values()))
    schemes = sorted(in_use - {SKOS.Concept, OWL.Class})
    if len(schemes) > 1:
        raise InputError(
            f'"{vocabulary.label(concept)}" could head {len(schemes)} schemes. Set `scheme`, or its skos:inScheme.'
        )
    return schemes[0] if schemes else SCHEME
