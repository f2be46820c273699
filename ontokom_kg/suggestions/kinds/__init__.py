"""The kinds of suggestion. Review, undo, the sheet, the page, export and `apply` know them only through `Kind`."""

from ontokom_kg.suggestions.kinds.discard import Discard
from ontokom_kg.suggestions.kinds.kind import Effect, Kind
from ontokom_kg.suggestions.kinds.parent import Parent
from ontokom_kg.suggestions.kinds.top import Top
from ontokom_kg.suggestions.record import Suggestion

__all__ = ["KINDS", "Effect", "Kind", "effect_of", "kind_of"]

KINDS: dict[str, Kind] = {kind.name: kind for kind in (Parent(), Top(), Discard())}


def kind_of(suggestion: Suggestion) -> Kind:
    return KINDS[suggestion.kind]


def effect_of(suggestion: Suggestion) -> Effect:
    return KINDS[suggestion.kind].effect(suggestion)
