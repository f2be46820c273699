"""The concept gets texts that a term of ours had before the master took it over. Its relation is their property."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import DEFINITIONS, DESIGNATIONS, LABELS, RDFS, SKOS, XL
from ontokom_kg.graph.reasons import Because
from ontokom_kg.graph.validate import link_rules
from ontokom_kg.graph.write.succession import name_key
from ontokom_kg.store.terms import Literal
from ontokom_kg.suggestions.kinds.kind import Effect, Kind
from ontokom_kg.suggestions.record import Suggestion

if TYPE_CHECKING:
    from ontokom_kg.suggestions.snapshot import Snapshot

NOTES = (SKOS.scopeNote, RDFS.comment)
NOUNS = {
    SKOS.prefLabel: "a label",
    SKOS.altLabel: "synonyms",
    SKOS.definition: "a definition",
    SKOS.scopeNote: "a note",
    SKOS.notation: "a notation",
}
"""The properties of our records. `apply` writes the master's own in their place."""


class Describe(Kind):
    name = "describe"
    takes_target = False

    def chosen(
        self, now: Snapshot, concept: str, target: str = "", old: str | None = None, relation: str = ""
    ) -> Suggestion:
        """Nobody makes one up: it is the record with that relation, or the only one."""
        records = [s for s in now.ledger.of(concept) if s.kind == self.name and relation in ("", s.relation)]
        if len(records) != 1:
            raise InputError(f'"{now.label(concept)}" has no such texts. `ontokom why` shows those that it has.')
        return records[0]

    def effect(self, suggestion: Suggestion) -> Effect:
        statements = tuple((suggestion.concept, suggestion.relation, text) for text in suggestion.texts)
        return Effect(adds=statements, waits=True)

    def objection(self, now: Snapshot, suggestion: Suggestion) -> Because | None:
        return link_rules.unfit(now, suggestion.concept)

    def words(self, now: Snapshot, suggestion: Suggestion) -> str:
        return f"given {NOUNS[suggestion.relation]}"

    def is_in_master(self, now: Snapshot, suggestion: Suggestion) -> bool:
        return not any(room_for(now, suggestion.concept, suggestion.relation, text) for text in suggestion.texts)

    def question(self, suggestion: Suggestion) -> tuple[str, ...]:
        return suggestion.key


def room_for(now: Snapshot, concept: str, relation: str, text: Literal) -> str:
    """The property under which the master's concept can take the text; empty if it has the text in some way.

    The master's own label or definition in that language stands, so ours can only be a synonym or a note.
    """

    def theirs(properties: Iterable[str]) -> set[tuple[str, str]]:
        values = [value for name in properties for value in now.values(concept, name)]
        # A text can be a resource of its own: always in SKOS-XL, and in older OBO files.
        resources = [value for value in values if not isinstance(value, Literal)]
        values += [form for one in resources for name in (XL.literalForm, RDFS.label) for form in now.values(one, name)]
        return {name_key(value, now.language) for value in values if isinstance(value, Literal)}

    labels = (*now.config.label_properties, *LABELS)
    definitions = (*now.config.definition_properties, *(name for name in DEFINITIONS if name not in NOTES))
    key = name_key(text, now.language)
    if key in theirs((*labels, *DESIGNATIONS, *definitions, *NOTES) if relation != SKOS.notation else [relation]):
        return ""
    if relation == SKOS.prefLabel and any(language == key[1] for _, language in theirs(labels)):
        return SKOS.altLabel
    if relation == SKOS.definition and any(language == key[1] for _, language in theirs(definitions)):
        return SKOS.scopeNote
    return relation
