"""The concept has a relation to the target: skos:related or, for a class, an existential restriction."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import OWL, PREFIXES, RDF, RDFS, SKOS, folded, local_name
from ontokom_kg.graph.reasons import Because, Reason, because
from ontokom_kg.graph.statements import Some, Statement
from ontokom_kg.graph.validate import link_rules
from ontokom_kg.store.terms import is_iri
from ontokom_kg.suggestions.kinds.kind import Effect, Kind
from ontokom_kg.suggestions.record import Suggestion

if TYPE_CHECKING:
    from ontokom_kg.suggestions.snapshot import Snapshot

MOST_NAMED = 10  # relations in an error


class Relate(Kind):
    name = "relate"

    def chosen(
        self, now: Snapshot, concept: str, target: str = "", old: str | None = None, relation: str = ""
    ) -> Suggestion:
        usable = _usable(now, concept)
        if relation:
            meant = {iri for iri in usable if folded(relation.strip(" <>")) in _spellings(now, iri)}
        else:
            meant = {s.relation for s in self.offered(now, concept, target)} or usable
        if len(meant) != 1:
            names = ", ".join(sorted(f"{_name(now, iri)} <{iri}>" for iri in meant or usable)[:MOST_NAMED])
            fault = f'"{relation}" is not one relation that the vocabulary has' if relation else "No relation is named"
            raise InputError(
                f'{fault} for "{now.label(concept)}". ' + (f"Give one of: {names}." if names else "It has none.")
            )
        return super().chosen(now, concept, target)._replace(relation=min(meant))

    def completed(self, now: Snapshot, suggestion: Suggestion) -> Suggestion:
        """Among the user's own triples, nothing would tell a blank node of ours from theirs."""
        return suggestion._replace(waits=now.facts.shared and suggestion.relation != SKOS.related)

    def effect(self, suggestion: Suggestion) -> Effect:
        concept, relation, target = suggestion.concept, suggestion.relation, suggestion.target
        statement: Statement = (concept, relation, target)
        if relation != SKOS.related:
            statement = (concept, RDFS.subClassOf, Some(relation, target))
        return Effect(adds=(statement,), waits=suggestion.waits)

    def objection(self, now: Snapshot, suggestion: Suggestion) -> Because | None:
        concept, target = suggestion.concept, suggestion.target
        if concept == target:
            return because(Reason.ITSELF)
        for end in (concept, target):
            if flaw := link_rules.unfit(now, end):
                return flaw
            if end in now.proposed:
                return because(Reason.ONLY_PROPOSED, end)
        if (concept in now.classes) != (target in now.classes):
            return because(Reason.MIXED_MODELS)
        if self.is_in_master(now, suggestion):
            return because(Reason.ALREADY_THERE)
        if suggestion.relation != SKOS.related:
            return None
        if target in now.related.get(concept, ()):
            return because(Reason.ALREADY_THERE)
        if target in now.links.above(concept) or concept in now.links.above(target):
            return because(Reason.IN_LINE, concept, target)
        return None

    def words(self, now: Snapshot, suggestion: Suggestion) -> str:
        how = "" if suggestion.relation == SKOS.related else f' by "{_name(now, suggestion.relation)}"'
        return f'related{how} to "{now.label(suggestion.target)}"'

    def question(self, suggestion: Suggestion) -> tuple[str, ...]:
        return suggestion.key

    def is_mutual(self, suggestion: Suggestion) -> bool:
        return suggestion.relation == SKOS.related


def _usable(now: Snapshot, concept: str) -> set[str]:
    if concept not in now.classes:
        return {SKOS.related}
    declared = {name for name, kind in now.facts.pairs(RDF.type) if kind == OWL.ObjectProperty}
    used = {name for _, name in now.facts.pairs(OWL.onProperty)}
    used -= {name for name, kind in now.facts.pairs(RDF.type) if kind == OWL.DatatypeProperty}
    if any(now.facts.pairs(SKOS.related)):
        used.add(SKOS.related)
    return set(filter(is_iri, declared | used))


def _name(now: Snapshot, relation: str) -> str:
    return min(map(str, now.values(relation, RDFS.label)), default=local_name(relation))


def _spellings(now: Snapshot, relation: str) -> set[str]:
    """Its IRI, its prefixed name, its local name, its OBO identifier, and its labels, also as in part_of."""
    prefixed = (f"{prefix}:{relation.removeprefix(start)}" for prefix, start in PREFIXES.items())
    local = local_name(relation)
    labels = [str(label).replace(" ", gap) for label in now.values(relation, RDFS.label) for gap in " _"]
    return set(map(folded, (relation, *prefixed, local, local.replace("_", ":"), *labels)))
