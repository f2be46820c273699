"""From format 1 of the RDF model to this one. Each reading does it in memory, and the first write in the store."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ontokom_kg.graph import records
from ontokom_kg.graph.names import OK, OWL, PROV, SKOS, XSD
from ontokom_kg.graph.reasons import Because, Reason
from ontokom_kg.graph.records import FORMAT, Values
from ontokom_kg.store.terms import Literal, Triple
from ontokom_kg.suggestions.journal import Step, inferred
from ontokom_kg.suggestions.ledger import HELD, Ledger
from ontokom_kg.suggestions.record import Status, Suggestion

TRUE = Literal("true", None, XSD.boolean)
# Format 1 stored these sentences. Any other is kept as it is, only to be shown.
REASONS = {
    "other links imply it": Reason.IMPLIED,
    "its link was deleted by hand": Reason.DELETED,
    "an earlier link was taken back": Reason.OVERRULED,
    "it is a root with children": Reason.ROOT,
    "it came with whole new families, for which only reviews can show the precision": Reason.UNPROVEN,
}
History = list[tuple[Status, str]]  # a suggestion's statuses, each with its run, the latest last


class Migration(NamedTuple):
    retracted: Sequence[Triple] = ()
    added: Sequence[Triple] = ()

    def applied(self, provenance: Iterable[Triple]) -> list[Triple]:
        retracted = set(self.retracted)
        return [*(triple for triple in provenance if triple not in retracted), *self.added]


def migration(provenance: Sequence[Triple]) -> Migration:
    """Empty for provenance of this format."""
    version = OK.formatVersion
    old_runs = {s for s, p, o in provenance if p == version and str(o) == "1"}
    if not old_runs:
        return Migration()
    described = records.by_subject(provenance)
    old = {iri: values for iri, values in described.items() if OK.child in values and OK.suggests not in values}
    histories = {iri: _history(values) for iri, values in old.items()}
    retracted = [
        (s, p, o)
        for s, p, o in provenance
        if (s in old and p in (OK.heldBecause, OK.history)) or (s in old_runs and p == version)
    ]
    choices = {
        (values[OK.child][0], run)
        for iri, values in old.items()
        for status, run in histories[iri]
        if status is Status.ACCEPTED
    }
    added = [triple for iri, values in old.items() for triple in _suggestion(iri, values, histories[iri], choices)]
    added += [(run, version, Literal(str(FORMAT), None, XSD.integer)) for run in old_runs]
    for iri, values in described.items():
        maker = values.get(PROV.wasGeneratedBy) or values.get(OK.proposedIn)
        if maker and OK.child not in values and OK.changedIn not in values:
            added.append((iri, OK.changedIn, maker[0]))
        if iri in old_runs and OK.undoneBy in values:
            added.append((values[OK.undoneBy][0], OK.undoes, iri))
    ledger = Ledger.read(Migration(retracted, added).applied(provenance))
    return Migration(retracted, [*added, *_runs(ledger, old_runs, histories)])


def _history(values: Values) -> History:
    earlier = re.findall(r"(accepted|rejected|undone) ([^\s,]+)", values.get(OK.history, [""])[0])
    history = [(Status(status), run) for status, run in earlier]
    status = values.get(OK.status, [""])[0].removeprefix(OK.iri).lower()
    if OK.decidedIn in values and status in list(Status):
        history.append((Status(status), values[OK.decidedIn][0]))
    return history


def _suggestion(iri: str, values: Values, history: History, choices: set[tuple[str, str]]) -> Iterator[Triple]:
    is_top = values.get(OK.relation) == [SKOS.topConceptOf] or values.get(OK.parent) == [OWL.Thing]
    yield iri, OK.suggests, OK.Top if is_top else OK.Parent
    for sentence in values.get(OK.heldBecause, ())[:1]:
        reason = REASONS.get(sentence)
        yield from records.written(iri, Because(reason) if reason else Because(Reason.UNSTATED, (), sentence), HELD)
        if reason is Reason.UNPROVEN:
            yield iri, OK.doubt, OK.NewFamilies
    statuses = [status for status, _ in history]
    if statuses == [Status.REJECTED] and (values[OK.child][0], history[0][1]) in choices:
        yield iri, OK.passedOver, TRUE
    # Format 1 did not note its exports, so any unreviewed link may have been in one.
    if Status.ACCEPTED in statuses and OK.reviewer not in values and OK.source not in values:
        yield iri, OK.leftUnreviewed, TRUE


def _runs(ledger: Ledger, old_runs: set[str], histories: dict[str, History]) -> Iterator[Triple]:
    """Each run's counts and journal, as far as the suggestions' histories still tell them."""
    steps: dict[str, list[Step]] = defaultdict(list)
    for suggestion in ledger:
        states = [_as_of(ledger, suggestion, *entry) for entry in histories.get(suggestion.iri, [])[:-1]]
        if suggestion.decided_in:
            for before, after in pairwise([suggestion.decided(Status.PENDING), *states, suggestion]):
                steps[after.decided_in].append(Step(before, after))
    placed = {step.either.concept for found in steps.values() for step in found if step.either.accepted}
    queued = Counter(run for run, _ in {(s.run, s.concept) for s in ledger if s.concept not in placed})
    only_terms = Ledger(terms=ledger.terms)
    for iri in old_runs & ledger.runs.keys():
        run = ledger.runs[iri]
        accepted = sum(step.either.accepted for step in steps[iri])
        yield iri, OK.acceptedCount, Literal(str(accepted), None, XSD.integer)
        yield iri, OK.queuedCount, Literal(str(queued[iri] if run.kind != "review" else 0), None, XSD.integer)
        if run.kind != "undo":  # what an undo took away was not kept
            # A pass also noted the links that were deleted by hand. Those stay deleted.
            own = [step for step in steps[iri] if step.either.accepted or run.kind != "enrich"]
            yield iri, OK.journal, Literal(inferred(only_terms, run)._replace(steps=own).packed())


def _as_of(ledger: Ledger, suggestion: Suggestion, status: Status, decided_in: str) -> Suggestion:
    run = ledger.runs.get(decided_in)
    is_review = run is not None and run.kind == "review"
    return suggestion.decided(status, run.person if run and is_review else "")._replace(
        decided_in=decided_in,
        decided_at=run.at if run else suggestion.decided_at,
        in_bulk=run is not None and is_review and run.threshold is not None,
        exported=status is Status.ACCEPTED and not is_review and not suggestion.source,
    )
