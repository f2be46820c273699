"""All the records of a project, and the terms of our ontology in which each is stored."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from sys import intern
from typing import Any

from ontokom_kg.errors import InputError
from ontokom_kg.graph import records
from ontokom_kg.graph.names import OK, PROV, RDF, RDFS, XSD, digest
from ontokom_kg.graph.reasons import Because, Reason
from ontokom_kg.graph.records import FORMAT, MODEL, Field, Values
from ontokom_kg.graph.write import guard
from ontokom_kg.store.terms import Literal, Triple
from ontokom_kg.suggestions.kinds import KINDS, Kind
from ontokom_kg.suggestions.record import Run, Status, Suggestion, Term
from ontokom_kg.types import Concept, Doubt

SCORE = "Score"  # a scorer's value is stored as ok:NAMEScore


def _titled(name: str, read: Any) -> Field:
    return Field(name, lambda value: OK.iri + value.title(), lambda iri: read(iri.removeprefix(OK.iri).lower()))


SUGGESTION = {
    "concept": records.resource(OK.child),
    "kind": _titled(OK.suggests, intern),
    "status": _titled(OK.status, Status),
    "relation": records.resource(OK.relation),
    "old": records.resource(OK.old),
    "texts": records.tagged(OK.text),
    "confidence": records.number(OK.confidence),
    "score": records.number(OK.score),
    "doubt": records.choice(OK.doubt, Doubt),
    "evidence": records.text(OK.evidence),
    "source": records.text(OK.source),
    "reviewer": records.text(OK.reviewer),
    "in_bulk": records.flag(OK.acceptedInBulk),
    "passed_over": records.flag(OK.passedOver),
    "exported": records.flag(OK.leftUnreviewed),
    "beside": records.resource(OK.beside, many=True),
    "category": records.resource(OK.category),
    "label": records.text(OK.erasedLabel),
    "names": records.tagged(OK.handsOver),
    "leaves": records.resource(OK.leaves, many=True),
    "waits": records.flag(OK.waits),
    "run": records.resource(PROV.wasGeneratedBy),
    "decided_in": records.resource(OK.decidedIn),
    "decided_at": records.text(OK.decidedAt, XSD.dateTime),
}
HELD = {
    "reason": records.choice(OK.heldBecause, Reason),
    "about": records.resource(OK.about, many=True),
    "detail": records.text(OK.detail),
}
# A decision leaves the other fields as they are, so they need not be written again.
RANKING = (
    "concept",
    "target",
    "kind",
    "relation",
    "old",
    "rank",
    "confidence",
    "score",
    "scores",
    "doubt",
    "evidence",
    "run",
)
DECISION = {name: field for name, field in SUGGESTION.items() if name not in RANKING}
DECISION_PROPERTIES = [field.property for field in (DECISION | HELD).values()]
WATCHED = {name: field for name, field in SUGGESTION.items() if field.property in (OK.child, *guard.DECISIONS)}
RUN = {
    "kind": records.text(OK.kind),
    "at": records.text(PROV.endedAtTime, XSD.dateTime),
    "person": records.text(OK.person),
    "threshold": records.number(OK.threshold),
    "links": records.integer(OK.acceptedCount),
    "queued": records.integer(OK.queuedCount),
    "graphs": records.resource(PROV.used, many=True),
    "loaded": records.text(OK.loaded, many=True),
    "replaced": records.text(OK.replaced, many=True),
    "file": records.text(OK.file),
    "journal": records.text(OK.journal),
    "undoes": records.resource(OK.undoes),
    "undone_by": records.resource(OK.undoneBy),
}
TERM = {
    "run": records.resource(PROV.wasGeneratedBy),
    "proposed_in": records.resource(OK.proposedIn),
    "namesakes": records.resource(OK.namesake, many=True),
    "changed_in": records.resource(OK.changedIn),
    "need": records.number(OK.need),
}
PROPOSAL = {
    "label": records.text(OK.term),
    "definition": records.text(OK.definition),
    "synonyms": records.text(OK.synonym, many=True),
    "example": records.text(OK.example),
    "source": records.text(OK.source),
}


def _rank(kind: Kind) -> dict[str, Field]:
    """Only a suggested link has an ok:rank, so that a query for first suggestions finds no merge or move."""
    return {"rank": records.integer(OK.rank if kind.target_property == OK.parent else OK.order)}


def suggestion_triples(suggestion: Suggestion) -> list[Triple]:
    iri = suggestion.iri
    triples: list[Triple] = [(iri, RDF.type, OK.Suggestion), (iri, RDF.type, PROV.Entity)]
    triples += records.written(iri, suggestion, SUGGESTION)
    triples += records.written(iri, suggestion, _rank(KINDS[suggestion.kind]))
    triples += [(iri, OK.iri + name + SCORE, records.decimal(value)) for name, value in suggestion.scores.items()]
    if suggestion.target:
        triples.append((iri, KINDS[suggestion.kind].target_property, suggestion.target))
    if suggestion.held:
        triples += records.written(iri, suggestion.held, HELD)
    return triples


def differs_by_decision(old: Suggestion, new: Suggestion) -> bool:
    return all(getattr(old, name) == getattr(new, name) for name in RANKING)


def decision_triples(suggestion: Suggestion) -> list[Triple]:
    triples = list(records.written(suggestion.iri, suggestion, DECISION))
    return triples + list(records.written(suggestion.iri, suggestion.held, HELD)) if suggestion.held else triples


def watched_triples(suggestion: Suggestion) -> Iterator[Triple]:
    """Those that the guard of a write goes by."""
    return records.written(suggestion.iri, suggestion, WATCHED)


def suggestion_of(iri: str, values: Values) -> Suggestion:
    fields = records.parsed(values, SUGGESTION)
    kind = KINDS[fields["kind"]]
    fields |= records.parsed(values, _rank(kind))
    if kind.takes_target or kind.target_property in values:
        fields["target"] = values[kind.target_property][0]
    if OK.heldBecause in values:
        fields["held"] = Because(**records.parsed(values, HELD))
    scores = {
        intern(name[len(OK.iri) : -len(SCORE)]): float(value[0])
        for name, value in values.items()
        if name.endswith(SCORE)
    }
    return Suggestion(iri=iri, scores=scores, **fields)


def term_triples(term: Term) -> list[Triple]:
    triples = list(records.written(term.iri, term, TERM))
    if term.proposal:
        triples += [(term.iri, RDF.type, OK.Proposal), *records.written(term.iri, term.proposal, PROPOSAL)]
    return triples


def term_of(iri: str, values: Values) -> Term:
    proposal = Concept(iri, **records.parsed(values, PROPOSAL)) if OK.term in values else None
    return Term(iri, proposal=proposal, **records.parsed(values, TERM))


def run_triples(run: Run) -> list[Triple]:
    triples: list[Triple] = [(run.iri, RDF.type, OK.Run), (run.iri, RDF.type, PROV.Activity)]
    triples.append((run.iri, OK.formatVersion, Literal(str(FORMAT), None, XSD.integer)))
    triples += records.written(run.iri, run, RUN)
    if run.model:
        agent = MODEL + digest(run.model)
        triples += [(run.iri, PROV.wasAssociatedWith, agent), (agent, RDF.type, PROV.SoftwareAgent)]
        triples.append((agent, RDFS.label, Literal(run.model)))
    return triples


@dataclass(frozen=True)
class Ledger:
    suggestions: dict[str, dict[tuple[str, ...], Suggestion]] = field(default_factory=dict)  # by concept, then key
    terms: dict[str, Term] = field(default_factory=dict)
    runs: dict[str, Run] = field(default_factory=dict)
    identifiers: dict[str, str] = field(default_factory=dict)  # that `apply` gave, each with its term
    former: set[str] = field(default_factory=set)  # concepts that a load has taken out of the vocabulary

    def __iter__(self) -> Iterator[Suggestion]:
        return (suggestion for by_key in self.suggestions.values() for suggestion in by_key.values())

    def of(self, concept: str) -> list[Suggestion]:
        return sorted(self.suggestions.get(concept, {}).values(), key=lambda s: (s.rank, -s.confidence, s.key))

    def get(self, concept: str, target: str, kind: str = "parent") -> Suggestion | None:
        found = (s for s in self.suggestions.get(concept, {}).values() if s.target == target and s.kind == kind)
        return next(found, None)

    def same(self, suggestion: Suggestion) -> Suggestion | None:
        """The record that this one would replace."""
        return self.suggestions.get(suggestion.concept, {}).get(suggestion.key)

    def history(self) -> list[Run]:
        """The runs, newest first."""
        return sorted(self.runs.values(), key=lambda run: (datetime.fromisoformat(run.at), run.iri), reverse=True)

    def copy(self) -> "Ledger":
        """One that `put`, `drop` and changes of its tables do not share with this one."""
        return replace(self, **{name: table.copy() for name, table in vars(self).items()})

    def put(self, new: Suggestion) -> None:
        self.suggestions[new.concept] = self.suggestions.get(new.concept, {}) | {new.key: new}

    def drop(self, old: Suggestion) -> None:
        rest = {key: other for key, other in self.suggestions.pop(old.concept).items() if key != old.key}
        if rest:
            self.suggestions[old.concept] = rest

    @classmethod
    def read(cls, triples: Iterable[Triple], exported: Collection[str] = ()) -> "Ledger":
        """From provenance of this format. `exported` are the IRIs of suggestions that have left in an export."""
        ledger, described = cls(), records.by_subject(triples)
        for iri, values in described.items():
            version = values.get(OK.formatVersion, [str(FORMAT)])[0]
            if version != str(FORMAT):
                raise InputError(f"The store's records have format {version}. Upgrade ontokom-kg.")
            try:
                ledger._enter(iri, described, iri in exported)
            except (KeyError, TypeError, ValueError):
                continue  # it was edited out of shape, which `validate` reports
        return ledger

    def _enter(self, iri: str, described: dict[str, Values], is_exported: bool) -> None:
        values = described[iri]
        if OK.child in values:
            suggestion = suggestion_of(iri, values)
            suggestion = suggestion._replace(exported=True) if is_exported else suggestion
            self.suggestions.setdefault(suggestion.concept, {})[suggestion.key] = suggestion
        elif OK.kind in values:
            agent = described.get(values.get(PROV.wasAssociatedWith, [""])[0], {})
            self.runs[iri] = Run(iri, model=agent.get(RDFS.label, [""])[0], **records.parsed(values, RUN))
        elif OK.term in values or PROV.wasGeneratedBy in values:
            self.terms[iri] = term_of(iri, values)
        if OK.givenTo in values:
            self.identifiers[iri] = values[OK.givenTo][0]
        if OK.removedIn in values:
            self.former.add(iri)
