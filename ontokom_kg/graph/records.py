"""Our provenance: suggestions, runs and proposed concepts, to triples and back."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import OK, OWL, PROV, RDF, RDFS, RUN, SKOS, XSD, digest
from ontokom_kg.store.terms import Literal, Term, Triple
from ontokom_kg.types import Concept

FORMAT = 1
RECORD, MODEL = "urn:ontokom:suggestion:", "urn:ontokom:model:"
LISTED = "term list"  # the source of a parent that a person typed beside a term
CHOSEN = "review"  # the source of a parent that a reviewer chose, and no scorer had offered
IMPLIED = "other links imply it"  # why a seed was withdrawn


class Status(StrEnum):
    PENDING = "pending"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    UNDONE = "undone"


class Suggestion(NamedTuple):
    """One parent for one concept. `commit` fills in the relation, the runs and the time."""

    child: str
    parent: str
    status: Status = Status.PENDING
    rank: int = 1
    confidence: float = 1.0
    score: float | None = None
    cnn: float | None = None
    evidence: str = ""
    source: str = ""  # where a link came from that no scorer ranked, such as "wordnet" or "term list"
    held: str = ""  # why it is not asserted
    relation: str = ""
    category: str = ""  # the category that the child joined with this link
    run: str = ""
    decided_in: str = ""
    decided_at: str = ""
    reviewer: str = ""
    unseen: bool = False  # accepted in bulk, so no proof that the confidence was right
    history: tuple[tuple[Status, str], ...] = ()  # its earlier statuses, each with its run, the latest last

    @property
    def iri(self) -> str:
        return RECORD + digest(self.child, self.parent, size=20)

    @property
    def accepted(self) -> bool:
        return self.status is Status.ACCEPTED

    @property
    def trusted(self) -> bool:
        """Whether a model may learn from the link."""
        return self.accepted and bool(self.reviewer or self.source)

    @property
    def is_verdict(self) -> bool:
        """Whether a person looked at what a scorer offered, and said yes or no."""
        return bool(self.reviewer) and not self.unseen and not self.source and self.status is not Status.UNDONE

    @property
    def makes_top(self) -> bool:
        return self.relation == SKOS.topConceptOf or self.parent == OWL.Thing


class Run(NamedTuple):
    iri: str
    kind: str
    at: str
    model: str = ""
    person: str = ""
    threshold: float | None = None
    undone_by: str = ""

    @property
    def name(self) -> str:
        return self.iri.removeprefix(RUN)


class Field(NamedTuple):
    property: str
    write: Callable[[Any], Term]
    read: Callable[[str], Any]


def _resource(name: str) -> Field:
    return Field(name, str, str)


def _literal(name: str, datatype: str = XSD.string, read: Callable[[str], Any] = str) -> Field:
    return Field(name, lambda value: Literal(str(value), None, datatype), read)


def decimal(value: float) -> Literal:
    """Not a double: NaN would pass sh:maxInclusive. TDB2 cannot delete a decimal spelled otherwise, such as 0.50."""
    return Literal(str(round(float(value), 4) + 0.0), None, XSD.decimal)


def _decimal(name: str) -> Field:
    return Field(name, decimal, float)


def _status(name: str) -> Field:
    return Field(name, lambda status: OK.iri + status.title(), lambda iri: Status(iri.removeprefix(OK.iri).lower()))


SUGGESTION = {
    "child": _resource(OK.child),
    "parent": _resource(OK.parent),
    "status": _status(OK.status),
    "rank": _literal(OK.rank, XSD.integer, int),
    "confidence": _decimal(OK.confidence),
    "score": _decimal(OK.score),
    "cnn": _decimal(OK.cnnScore),
    "evidence": _literal(OK.evidence),
    "source": _literal(OK.source),
    "held": _literal(OK.heldBecause),
    "relation": _resource(OK.relation),
    "category": _resource(OK.category),
    "run": _resource(PROV.wasGeneratedBy),
    "decided_in": _resource(OK.decidedIn),
    "decided_at": _literal(OK.decidedAt, XSD.dateTime),
    "reviewer": _literal(OK.reviewer),
    "unseen": Field(OK.acceptedInBulk, lambda _: Literal("true", None, XSD.boolean), "true".__eq__),
    "history": Field(
        OK.history,
        lambda history: Literal(", ".join(map(" ".join, history))),
        lambda text: tuple((Status(status), run) for status, run in map(str.split, text.split(", "))),
    ),
}
RUN_FIELDS = {
    "kind": _literal(OK.kind),
    "at": _literal(PROV.endedAtTime, XSD.dateTime),
    "person": _literal(OK.person),
    "threshold": _decimal(OK.threshold),
    "undone_by": _resource(OK.undoneBy),
}
PROPOSAL = {"label": OK.term, "definition": OK.definition, "example": OK.example, "source": OK.source}


def _triples(iri: str, record: Any, fields: dict[str, Field]) -> Iterator[Triple]:
    for name, (predicate, write, _) in fields.items():
        value = getattr(record, name)
        if value is not None and value is not False and value not in ("", ()):
            yield iri, predicate, write(value)


def suggestion_triples(suggestion: Suggestion) -> list[Triple]:
    iri = suggestion.iri
    return [(iri, RDF.type, OK.Suggestion), (iri, RDF.type, PROV.Entity), *_triples(iri, suggestion, SUGGESTION)]


def run_triples(run: Run, graphs: Iterable[str]) -> list[Triple]:
    triples: list[Triple] = [(run.iri, RDF.type, OK.Run), (run.iri, RDF.type, PROV.Activity)]
    triples += [
        (run.iri, OK.formatVersion, Literal(str(FORMAT), None, XSD.integer)),
        *_triples(run.iri, run, RUN_FIELDS),
    ]
    triples += [(run.iri, PROV.used, graph) for graph in graphs]
    if run.model:
        agent = MODEL + digest(run.model)
        triples += [(run.iri, PROV.wasAssociatedWith, agent), (agent, RDF.type, PROV.SoftwareAgent)]
        triples.append((agent, RDFS.label, Literal(run.model)))
    return triples


def proposal_triples(concept: Concept, run: str) -> list[Triple]:
    texts = [(predicate, getattr(concept, name)) for name, predicate in PROPOSAL.items()]
    texts += [(OK.synonym, synonym) for synonym in concept.synonyms]
    described: list[Triple] = [(concept.iri, predicate, Literal(text)) for predicate, text in texts if text]
    return [(concept.iri, RDF.type, OK.Proposal), (concept.iri, OK.proposedIn, run), *described]


def is_record(triple: Triple) -> bool:
    """Whether a triple belongs in the provenance graph."""
    s, p, o = triple
    about_a_concept = p.startswith(OK.iri) or o == OK.Proposal or (p == PROV.wasGeneratedBy and str(o).startswith(RUN))
    return about_a_concept or str(s).startswith((RUN, RECORD, MODEL))


def decision_facts(triples: Iterable[Triple]) -> Iterator[Triple]:
    """What queries/watched.rq makes of some records."""
    triples = list(triples)
    child, watched = OK.child, (OK.status, OK.decidedIn)
    children = {s: str(o) for s, p, o in triples if p == child}
    return ((children[s], p, Literal(s + str(o))) for s, p, o in triples if p in watched and s in children)


@dataclass(frozen=True)
class Ledger:
    suggestions: dict[str, dict[str, Suggestion]] = field(default_factory=dict)  # by child, then parent
    runs: dict[str, Run] = field(default_factory=dict)
    minted: dict[str, str] = field(default_factory=dict)  # the run that made each concept and category
    proposals: dict[str, tuple[Concept, str]] = field(default_factory=dict)  # each with its run

    def __iter__(self) -> Iterator[Suggestion]:
        return (suggestion for by_parent in self.suggestions.values() for suggestion in by_parent.values())

    def of(self, child: str) -> list[Suggestion]:
        return sorted(self.suggestions.get(child, {}).values(), key=lambda s: (s.rank, -s.confidence, s.parent))

    def get(self, child: str, parent: str) -> Suggestion | None:
        return self.suggestions.get(child, {}).get(parent)

    def after(self, run: Run, written: Iterable[Suggestion], dropped: Iterable[Suggestion], undone: str) -> "Ledger":
        suggestions, runs = dict(self.suggestions), self.runs | {run.iri: run}
        for old in dropped:
            suggestions[old.child] = {p: s for p, s in suggestions[old.child].items() if p != old.parent}
        for new in written:
            suggestions[new.child] = suggestions.get(new.child, {}) | {new.parent: new}
        if undone:
            runs[undone] = runs[undone]._replace(undone_by=run.iri)
        return Ledger(suggestions, runs, self.minted, self.proposals)

    @classmethod
    def read(cls, triples: Iterable[Triple]) -> "Ledger":
        """A record that was edited out of shape is passed over here; `validate` names it."""
        values: dict[str, dict[str, str]] = defaultdict(dict)
        synonyms, synonym = defaultdict(list), OK.synonym
        for s, p, o in triples:
            values[s][p] = str(o)
            if p == synonym:
                synonyms[s].append(str(o))
        ledger = cls()
        for iri, record in values.items():
            if record.get(OK.formatVersion, str(FORMAT)) != str(FORMAT):
                raise InputError(f"The store's records have format {record[OK.formatVersion]}. Upgrade ontokom-kg.")
            try:
                ledger._enter(iri, record, values, synonyms)
            except (TypeError, ValueError):
                continue
        return ledger

    def _enter(self, iri: str, record: dict[str, str], values: dict[str, Any], synonyms: dict[str, Any]) -> None:
        def parsed(fields: dict[str, Field]) -> dict[str, Any]:
            return {name: read(record[p]) for name, (p, _, read) in fields.items() if p in record}

        if OK.child in record:
            suggestion = Suggestion(**parsed(SUGGESTION))
            self.suggestions.setdefault(suggestion.child, {})[suggestion.parent] = suggestion
        elif OK.kind in record:
            model = values.get(record.get(PROV.wasAssociatedWith, ""), {}).get(RDFS.label, "")
            self.runs[iri] = Run(iri, model=model, **parsed(RUN_FIELDS))
        else:
            if OK.term in record:
                texts: dict[str, Any] = {name: record.get(predicate, "") for name, predicate in PROPOSAL.items()}
                concept = Concept(iri, synonyms=tuple(sorted(synonyms[iri])), **texts)
                self.proposals[iri] = concept, record.get(OK.proposedIn, "")
            if PROV.wasGeneratedBy in record:
                self.minted[iri] = record[PROV.wasGeneratedBy]
