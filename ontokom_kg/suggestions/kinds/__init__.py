"""The kinds of suggestion. Review, undo, the sheet, the page, export and `apply` know them only through `Kind`."""

from ontokom_kg.suggestions.kinds.describe import Describe
from ontokom_kg.suggestions.kinds.discard import Discard
from ontokom_kg.suggestions.kinds.kind import PLACE, Effect, Kind
from ontokom_kg.suggestions.kinds.merge import Merge
from ontokom_kg.suggestions.kinds.move import Move
from ontokom_kg.suggestions.kinds.parent import Parent
from ontokom_kg.suggestions.kinds.relate import Relate
from ontokom_kg.suggestions.kinds.top import Top
from ontokom_kg.suggestions.record import Suggestion

__all__ = ["KINDS", "PLACE", "Effect", "Kind", "effect_of", "kind_of", "question_of"]

KINDS: dict[str, Kind] = {
    kind.name: kind for kind in (Parent(), Top(), Relate(), Move(), Merge(), Discard(), Describe())
}


def kind_of(suggestion: Suggestion) -> Kind:
    return KINDS[suggestion.kind]


def question_of(suggestion: Suggestion) -> tuple[str, ...]:
    return KINDS[suggestion.kind].question(suggestion)


def effect_of(suggestion: Suggestion) -> Effect:
    return KINDS[suggestion.kind].effect(suggestion)
