"""The review queue, and people's decisions on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ontokom_kg.errors import CheckError, InputError
from ontokom_kg.graph.change import Change, as_top
from ontokom_kg.graph.commit import Outcome, commit
from ontokom_kg.graph.read.states import State, standing
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.records import CHOSEN, Status, Suggestion
from ontokom_kg.graph.undo import find_run, undoing
from ontokom_kg.results import Table
from ontokom_kg.workflows.suggest import UNPROVEN

OPEN = (State.UNLINKED, State.ROOT, State.PROPOSED)
COLUMNS = ("concept", "label", "parent", "parent_label", "status")


@dataclass(frozen=True)
class Decision:
    concept: str
    seen: str  # the concept's stamp when the person looked at it
    accept: Sequence[str] = ()
    reject: Sequence[str] = ()
    top: bool = False
    above: float | None = None  # set for one of many, accepted for reaching this confidence alone


def choices(vocabulary: Vocabulary, concept: str) -> list[Suggestion]:
    """What a reviewer is shown: the links of ours that stand, then the suggestions not yet turned down."""
    live = [s for s in vocabulary.ledger.of(concept) if s.status is not Status.REJECTED and not s.makes_top]
    live = [s for s in live if vocabulary.is_live(s.parent) or vocabulary.holds(s)]
    return sorted(live, key=lambda s: (not vocabulary.holds(s), s.source == "", -s.confidence, s.rank))


def queue(vocabulary: Vocabulary, asserted: bool = False) -> list[str]:
    """The concepts that wait, surest first; or those with a link that nobody reviewed, least sure first."""
    order = []
    for concept, records in vocabulary.ledger.suggestions.items():
        if asserted:
            unreviewed = [
                s.confidence for s in records.values() if s.accepted and not s.reviewer and vocabulary.holds(s)
            ]
            order += [(min(unreviewed), concept)] if unreviewed and concept in vocabulary.concepts else []
        elif concept in vocabulary.concepts and (state := standing(vocabulary, concept).state) in OPEN:
            offered = [s.confidence for s in records.values() if s.status is not Status.REJECTED]
            order += [(-max(offered, default=0), concept)] if offered or state is State.UNLINKED else []
    return [concept for _, concept in sorted(order)]


def accepting(vocabulary: Vocabulary, concept: str, parents: Sequence[str] = ()) -> Decision:
    """With no parent named, it confirms the links that stand, or else takes the first suggestion."""
    offered = choices(vocabulary, concept)
    parents = parents or [s.parent for s in offered if vocabulary.holds(s)] or [s.parent for s in offered[:1]]
    if not parents:
        raise InputError(f'"{vocabulary.label(concept)}" has no suggestion. Name a parent, or run `ontokom enrich`.')
    return Decision(concept, vocabulary.stamp(concept), accept=parents)


def rejecting(vocabulary: Vocabulary, concept: str, parents: Sequence[str] = ()) -> Decision:
    """With no parent named, it withdraws the links that stand, or else rejects all the suggestions."""
    standing_links = [s.parent for s in vocabulary.ledger.of(concept) if vocabulary.holds(s)]
    parents = parents or standing_links or [s.parent for s in choices(vocabulary, concept)]
    if not parents or not all(vocabulary.ledger.get(concept, parent) for parent in parents):
        raise InputError(
            f'"{vocabulary.label(concept)}" has no such suggestion. `ontokom why` shows those that it has.'
        )
    return Decision(concept, vocabulary.stamp(concept), reject=parents)


def above(vocabulary: Vocabulary, confidence: float) -> list[Decision]:
    """Accepts each first suggestion that reaches the confidence. One that is held back needs a look of its own."""
    if not 0 <= confidence <= 1:
        raise InputError(f"The confidence is {confidence}. Give one from 0 to 1.")
    firsts = (first for concept in queue(vocabulary) for first in choices(vocabulary, concept)[:1])
    return [
        Decision(s.child, vocabulary.stamp(s.child), accept=[s.parent], above=confidence)
        for s in firsts
        if not s.source  # a seed has no measured confidence
        if s.confidence >= confidence and s.held in ("", UNPROVEN) and not vocabulary.was_overruled(s.child)
    ]


def decide(
    vocabulary: Vocabulary, decisions: Sequence[Decision], person: str, dry_run: bool = False
) -> tuple[Table, Vocabulary]:
    """Writes the decisions as one run. Any that cannot be made is named in the notes, and fails the table."""
    refusals: list[str] = []

    def plan(now: Vocabulary) -> Change:
        refusals.clear()
        written = []
        for decision in decisions:
            if records := _records(now, decision, person):
                if reason := _refusal(now, decision):
                    refusals.append(f'Left "{vocabulary.label(decision.concept)}" as it is: {reason}.')
                else:
                    written += records
        return Change("review", written, person=person, threshold=decisions[0].above if decisions else None)

    outcome = commit(vocabulary, plan, dry_run)
    refusals += [
        f'Did not put "{vocabulary.label(s.child)}" under "{vocabulary.label(s.parent)}": {s.held}.'
        for s in outcome.blocked
    ]
    after = outcome.vocabulary
    notes = [
        f'"{after.label(s.child)}" stays under "{after.label(s.parent)}" too. `ontokom review reject` withdraws a link.'
        for decision in decisions
        for s in after.ledger.of(decision.concept)
        if decision.accept and after.holds(s) and s.parent not in decision.accept and not s.makes_top
    ]
    return replace(_report(vocabulary, outcome), notes=refusals or notes, passed=not refusals), after


def checked(table: Table) -> Table:
    """For a single decision, a refusal is an error."""
    if not table.passed:
        raise CheckError(" ".join(table.notes))
    return table


def undo(vocabulary: Vocabulary, name: str, person: str) -> tuple[Table, Vocabulary]:
    run = find_run(vocabulary.ledger, name)
    outcome = commit(vocabulary, lambda now: undoing(now, run, person))
    table = _report(vocabulary, outcome)
    change = outcome.change
    taken = [
        s for s in change.suggestions if not s.accepted and (old := vocabulary.ledger.get(*s[:2])) and old.accepted
    ]
    summary = {"undid": run.name, "links removed": len(taken) + sum(s.accepted for s in change.dropped)}
    summary |= {"concepts and categories removed": len(change.erased)} if change.erased else {}
    notes = [] if outcome.run else ["That run was undone already."]
    if vocabulary.categories and not outcome.vocabulary.categories:
        notes.append(
            "Its categories are gone, and any that it replaced stay gone. `ontokom categorize` makes new ones."
        )
    return Table(table.columns, table.rows, summary, notes), outcome.vocabulary


def _refusal(vocabulary: Vocabulary, decision: Decision) -> str:
    if vocabulary.stamp(decision.concept) != decision.seen:
        return "someone moved it, retired it or decided on it meanwhile"
    if (decision.accept or decision.top) and vocabulary.own.parents.get(decision.concept):
        return "the vocabulary itself gives it a parent"
    return ""


def _records(vocabulary: Vocabulary, decision: Decision, person: str) -> list[Suggestion]:
    """The records that the decision changes; none if it is already in force."""
    concept, unseen = decision.concept, decision.above is not None
    known = {s.parent: s for s in vocabulary.ledger.of(concept)}
    chosen = [known.get(parent) or Suggestion(concept, parent, rank=0, source=CHOSEN) for parent in decision.accept]
    if decision.top:
        chosen = [known.get((top := as_top(vocabulary, concept)).parent, top)]
    passed_over = [s.parent for s in known.values() if chosen and not unseen and s.status is Status.PENDING]
    # A concept is either at the top or under a parent.
    outdated = [s.parent for s in known.values() if chosen and s.accepted and s.makes_top != decision.top]
    refused = {*decision.reject, *passed_over, *outdated}.intersection(known) - {s.parent for s in chosen}
    verdicts = [
        (known[parent], Status.REJECTED) for parent in sorted(refused) if known[parent].status is not Status.REJECTED
    ]
    verdicts += [(s, Status.ACCEPTED) for s in chosen if not (s.reviewer and vocabulary.holds(s))]
    return [s._replace(status=status, reviewer=person, unseen=unseen, decided_in="") for s, status in verdicts]


def _report(vocabulary: Vocabulary, outcome: Outcome) -> Table:
    written = sorted(outcome.change.suggestions, key=lambda s: (not s.accepted, vocabulary.label(s.child), s.rank))
    rows = [(s.child, vocabulary.label(s.child), s.parent, vocabulary.label(s.parent), str(s.status)) for s in written]
    accepted = sum(s.accepted for s in written)
    summary = {"run": outcome.run and outcome.run.name, "accepted": accepted, "rejected": len(rows) - accepted}
    return Table(COLUMNS, rows, summary)
