"""Commits a change: admit each suggestion, validate, send one guarded update, and read it back."""

import secrets
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ontokom_kg.errors import StoreError
from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.names import OK, RDF, RUN
from ontokom_kg.graph.read.links import EVERY_WAY
from ontokom_kg.graph.statements import unfolded
from ontokom_kg.graph.validate import own_shapes
from ontokom_kg.graph.write import guard, shape_check, update
from ontokom_kg.graph.write.update import Cleared, Delta
from ontokom_kg.store.terms import Triple, is_iri, is_valid
from ontokom_kg.suggestions import snapshot
from ontokom_kg.suggestions.journal import Journal, Step, TermStep
from ontokom_kg.suggestions.kinds import effect_of
from ontokom_kg.suggestions.ledger import (
    DECISION_PROPERTIES,
    decision_triples,
    differs_by_decision,
    run_triples,
    suggestion_triples,
    term_triples,
    watched_triples,
)
from ontokom_kg.suggestions.record import Run, Suggestion
from ontokom_kg.suggestions.snapshot import AsStored, Snapshot, waiting_effects
from ontokom_kg.suggestions.write.admission import Refusals, admit
from ontokom_kg.suggestions.write.change import Change
from ontokom_kg.suggestions.write.transaction import Transaction

ATTEMPTS = 8
Plan = Callable[[Snapshot], Change]


class Outcome(NamedTuple):
    run: Run | None  # None when nothing was written
    steps: list[Step]  # each record that changed
    terms: list[TermStep]
    blocked: list[Suggestion]  # each with the reason in `held`
    change: Change  # as last planned
    before: Snapshot  # what that was planned on
    now: Snapshot  # with the change in it, also after a dry run
    delta: Delta

    @property
    def written(self) -> list[Suggestion]:
        return [step.after for step in self.steps if step.after]


def commit(dataset: Dataset, before: Snapshot, plan: Plan, dry_run: bool = False) -> Outcome:
    """Writes what the plan makes of the vocabulary. If the store has moved on, the plan is asked again."""
    name = new_run_name()
    for _ in range(ATTEMPTS):
        change = plan(before)
        transaction, blocked, watch = _admitted(dataset, before, change, new_run(name, change, dataset, before))
        run = _completed(transaction, change)
        delta = _delta(transaction, change, run)
        steps, terms = list(transaction.steps.values()), list(transaction.terms.values())
        outcome = Outcome(None, steps, terms, blocked, change, before, transaction.finished(), delta)
        if dry_run or not (steps or terms or change.is_far_reaching):
            return outcome
        _check_records(outcome, run)
        checks = [guard.condition(dataset, before, before.stored.decisions, watch)]
        # These rely on more than a few concepts' facts.
        if terms or transaction.is_far_reaching or change.is_far_reaching or before.stored.migration.added:
            checks.append(update.same_runs(dataset, before.stored.runs))
        if update.send(dataset, name, delta, checks):
            return outcome._replace(run=run, now=_with_run(outcome, run))
        dataset = dataset.anew()
        before = snapshot.read(dataset, exported=before.stored.exported)
    raise StoreError(f"Others changed the same concepts during {ATTEMPTS} tries, so nothing was written. Try again.")


def new_run_name() -> str:
    return f"{RUN}{datetime.now(UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(3)}"


def new_run(name: str, change: Change, dataset: Dataset, before: Snapshot) -> Run:
    graphs = dataset.claimed_by_load(change.edit.adds, before.concepts) if change.loaded else dataset.user
    return Run(
        name,
        change.kind,
        at=_after_all(before.ledger.history()[:1]).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        model=change.model,
        person=change.person,
        threshold=change.threshold,
        graphs=tuple(sorted(graphs)),
        loaded=tuple(sorted(change.loaded)),
        replaced=tuple(sorted(change.replaced)),
        file=change.file,
        undoes=change.undoes,
    )


def _after_all(runs: Collection[Run]) -> datetime:
    """Now, unless another machine's clock is ahead: the runs' times are their order."""
    return max([datetime.now(UTC), *(datetime.fromisoformat(run.at) + timedelta(milliseconds=1) for run in runs)])


def _admitted(
    dataset: Dataset, before: Snapshot, change: Change, run: Run
) -> tuple[Transaction, list[Suggestion], guard.Watched]:
    """The change without what the rules or the shapes forbid, that part, and what the guard has to watch."""
    refused: Refusals = {}
    while True:
        transaction, blocked = admit(before, change, run, refused)
        steps = transaction.steps.values()
        new = [after for old, after in steps if after and after.accepted and not (old and before.holds(old))]
        touched = {*(step.either.concept for step in steps), *transaction.terms, *change.identifiers}
        linked = [(s.concept, s.target) for _, s in steps if s and s.accepted and s.target in transaction.now.concepts]
        watch = guard.watched(transaction.now.links, touched, linked)
        statements = {
            statement: s
            for s in new
            if not s.decided_in or s.decided_in == run.iri
            for statement in unfolded(effect_of(s).adds)
            if is_iri(statement[2]) and is_iri(statement[0])
        }
        links = _foreseen(transaction)
        failures = statements and shape_check.failures(dataset, transaction.now, statements, links, watch)
        if not failures:
            return transaction, blocked, watch
        refused |= {statements[statement].key: reason for statement, reason in failures.items()}


def _foreseen(transaction: Transaction) -> Delta:
    """What the shapes are to see: the change of our links graph, and what waits for `apply`."""
    now = transaction.now
    waiting = [effect for _, effect in waiting_effects(now.ledger).values()]
    added = [triple for effect in waiting for added in effect.adds for triple in now.convention.triples(added)]
    removed = [triple for effect in waiting for gone in effect.removes for triple in EVERY_WAY.triples(gone)]
    return Delta([*transaction.added, *added], [*transaction.removed, *filter(now.facts.user_states, removed)], ())


def _completed(transaction: Transaction, change: Change) -> Run:
    """The run with what it did."""
    run, steps = transaction.run, list(transaction.steps.values())
    accepted = [s for old, s in steps if s and s.accepted and (s.decided_in == run.iri or not (old and old.accepted))]
    queued = {s.concept for _, s in steps if s and s.pending} - {s.concept for s in accepted}
    if change.kind == "enrich":  # its queue stays when it is undone
        steps = [step for step in steps if step.either.accepted]
    journal = Journal(steps, list(transaction.terms.values()))
    if not (change.loaded or change.replaced):  # a file's copy is kept in the project folder
        journal = journal._replace(adds=change.edit.adds, removes=change.edit.removes)
    return run._replace(links=len(accepted), queued=len(queued), journal=journal.packed())


def _delta(transaction: Transaction, change: Change, run: Run) -> Delta:
    before, now = transaction.before, transaction.now
    steps, migration = transaction.steps.values(), before.stored.migration
    decided = {old.iri for old, new in steps if old and new and not migration.added and differs_by_decision(old, new)}
    forgotten = {*(old.iri for old, _ in steps if old), *transaction.terms} - decided
    provenance = [*run_triples(run), *(triple for triple in migration.added if triple[0] not in forgotten)]
    retracted = list(migration.retracted)
    for new in (new for _, new in steps if new):
        provenance += decision_triples(new) if new.iri in decided else suggestion_triples(new)
    for iri in transaction.terms.keys() & now.ledger.terms.keys():
        provenance += term_triples(now.ledger.terms[iri])
    provenance += [(iri, OK.givenTo, term) for iri, term in change.identifiers.items()]
    if change.edit.removes:
        gone = before.concepts.keys() - now.concepts.keys() - before.ledger.terms.keys() - before.ledger.former
        provenance += [(iri, OK.removedIn, run.iri) for iri in sorted(gone) if is_valid(iri)]
    for other in _undone(before, run):
        if earlier := before.ledger.runs[other.iri].undone_by:
            retracted.append((other.iri, OK.undoneBy, earlier))
        if other.undone_by:
            provenance.append((other.iri, OK.undoneBy, other.undone_by))
    added, removed = list(transaction.added), list(transaction.removed)
    return Delta(
        added,
        removed,
        provenance,
        sorted(forgotten),
        retracted,
        change.edit,
        Cleared(sorted(decided), DECISION_PROPERTIES),
    )


def _undone(before: Snapshot, run: Run) -> list[Run]:
    """The runs that this one undoes or brings back, as they are afterwards. Down a chain of undos that alternates."""
    changed, runs = [], before.ledger.runs
    while run.undoes in runs:
        run = runs[run.undoes]._replace(undone_by="" if run.undone_by else run.iri)
        changed.append(run)
    return changed


def _check_records(outcome: Outcome, run: Run) -> None:
    """Runs the provenance shapes on the records of what is newly accepted."""
    accepted = [s for old, s in outcome.steps if s and s.accepted and not (old and old.accepted)]
    if not accepted:
        return
    checked = {s.iri for s in accepted}
    runs = outcome.now.ledger.runs | {run.iri: run}
    about_runs: list[Triple] = []
    for iri in {iri for s in accepted for iri in (s.run, s.decided_in)}:
        about_runs += run_triples(runs[iri]) if iri in runs else [(iri, RDF.type, OK.Run)]
    found = own_shapes.check_records([*about_runs, *(triple for s in accepted for triple in suggestion_triples(s))])
    if faults := [finding for finding in found if finding.focus in checked]:
        raise AssertionError(f"a record fails the provenance shapes: {faults[0]}")


def _with_run(outcome: Outcome, run: Run) -> Snapshot:
    """The vocabulary as the store now has it. A review must not wait for all of it to be read again."""
    now, stored, delta = outcome.now, outcome.before.stored, outcome.delta
    now.ledger.runs.update({other.iri: other for other in (run, *_undone(outcome.before, run))})
    now.ledger.identifiers.update(outcome.change.identifiers)
    now.ledger.former.update(s for s, p, _ in delta.provenance if p == OK.removedIn)
    gone = guard.decision_rows(triple for old, _ in outcome.steps if old for triple in watched_triples(old))
    new = guard.decision_rows(triple for s in outcome.written for triple in watched_triples(s))
    decisions = stored.decisions.difference(gone).union(new)
    return replace(now, stored=AsStored(decisions, stored.runs | {run.iri}, exported=stored.exported))
