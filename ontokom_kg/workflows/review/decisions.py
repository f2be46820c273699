"""People's decisions, written in the same way for every kind of suggestion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ontokom_kg.errors import CheckError, InputError
from ontokom_kg.graph.read.states import OPEN, standing
from ontokom_kg.results import Table
from ontokom_kg.suggestions.kinds import KINDS, PLACE, effect_of, kind_of, question_of
from ontokom_kg.suggestions.policy import is_unhindered
from ontokom_kg.suggestions.record import Status, Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.write.change import Change
from ontokom_kg.suggestions.write.commit import Outcome
from ontokom_kg.workflows import wording
from ontokom_kg.workflows.review.queue import choices, in_question, waiting
from ontokom_kg.workspace import Workspace


@dataclass(frozen=True)
class Decision:
    concept: str
    seen: str  # the concept's stamp when the person looked at it
    accept: Sequence[Suggestion] = ()
    reject: Sequence[Suggestion] = ()
    above: float | None = None  # set for one of many, accepted for reaching this confidence alone


def named(
    now: Snapshot, concept: str, target: str = "", kind: str = "parent", old: str | None = None, relation: str = ""
) -> Suggestion:
    """The record of what a person names, be it one of our suggestions or their own choice."""
    own = KINDS[kind].chosen(now, concept, target, old, relation)
    return now.ledger.same(own) or own


def accepting(now: Snapshot, concept: str, parents: Sequence[str] = ()) -> Decision:
    """With no parent named, it confirms the place that stands, or else takes the first suggestion if it is one."""
    offered = choices(now, concept)
    places = [s for s in offered if question_of(s) == PLACE] or offered
    stands = [s for s in places if now.holds(s) and kind_of(s).is_routine]
    chosen = [named(now, concept, parent) for parent in parents] or stands or places[:1]
    if not chosen:
        raise InputError(f'"{now.label(concept)}" has no suggestion. Name a parent, or run `ontokom enrich`.')
    if not (kind := kind_of(chosen[0])).is_routine:
        raise InputError(
            f'The first suggestion is that "{now.label(concept)}" is {kind.words(now, chosen[0])}. '
            f"To accept that, use `ontokom review {kind.name}`."
        )
    return Decision(concept, now.stamp(concept), accept=chosen)


def choosing(
    now: Snapshot, concept: str, kind: str, target: str = "", old: str | None = None, relation: str = ""
) -> Decision:
    return Decision(concept, now.stamp(concept), accept=[named(now, concept, target, kind, old, relation)])


def rejecting(now: Snapshot, concept: str, targets: Sequence[str] = ()) -> Decision:
    """With no target named, it rejects what is in question: see `queue.in_question`."""
    if targets:
        refused = [s for s in now.ledger.of(concept) if s.target in targets and s.status is not Status.ADOPTED]
    else:
        refused = in_question(now, concept)
    if not refused or not {s.target for s in refused}.issuperset(targets):
        raise InputError(f'"{now.label(concept)}" has no such suggestion. `ontokom why` shows those that it has.')
    return Decision(concept, now.stamp(concept), reject=refused)


def describing(now: Snapshot, concept: str, reject: bool) -> Decision:
    """On the texts that wait for a reviewer. If none does, it rejects those that wait for `apply`."""
    offered = KINDS["describe"].offered(now, concept)
    if not (texts := [s for s in offered if s.pending] or offered):
        raise InputError(f'No texts wait for "{now.label(concept)}". `ontokom why` shows its suggestions.')
    return Decision(concept, now.stamp(concept), accept=[] if reject else texts, reject=texts if reject else [])


def accept_above(workspace: Workspace, confidence: float, dry_run: bool) -> Table:
    """Accepts each first suggestion that reaches the confidence. One that is held back needs a look of its own."""
    if not 0 <= confidence <= 1:
        raise InputError(f"The confidence is {confidence}. Give one from 0 to 1.")
    now = workspace.read()
    places = ([s for s in choices(now, concept) if question_of(s) == PLACE] for concept in waiting(now))
    firsts = (s for offered in places for s in offered[:1] if kind_of(s).is_routine and not now.holds(s))
    sure = [s for s in firsts if s.is_weighed and s.confidence >= confidence]
    left = {s.concept for s in sure if not is_unhindered(s) or now.was_overruled(s.concept)}
    made = [Decision(s.concept, now.stamp(s.concept), [s], above=confidence) for s in sure if s.concept not in left]
    table = decide(workspace, now, made, workspace.person, dry_run)[0]
    if not left:
        return table
    labels = wording.some_of([now.label(concept) for concept in left])
    note = f"These reach the confidence, but were held or taken back, so accept each by name: {labels}."
    return replace(table, notes=[*table.notes, note])


def decide(
    workspace: Workspace,
    seen: Snapshot,
    decisions: Sequence[Decision],
    person: str,
    dry_run: bool = False,
    whole: bool = False,
) -> tuple[Table, Snapshot]:
    """Writes the decisions as one run. Any that cannot be made is named in the notes, and fails the table.

    If `whole`, one such keeps all from being written, and so does one that someone else has made meanwhile.
    """
    refusals: list[str] = []

    def plan(now: Snapshot) -> Change:
        refusals.clear()
        written = []
        for decision in decisions:
            if (records := _records(now, decision, person)) or whole:
                if reason := _refusal(now, decision):
                    refusals.append(f'Left "{seen.label(decision.concept)}" as it is: {reason}.')
                else:
                    written += records
        change = Change("review", written, person=person, threshold=decisions[0].above if decisions else None)
        if whole and len(decisions) > 1:
            trial = workspace.commit(now, lambda _: change, dry_run=True)
            refusals.extend(wording.refused(now, s) for s in trial.blocked)
        return Change("review") if whole and refusals else change

    outcome = workspace.commit(seen, plan, dry_run)
    for s in outcome.blocked:
        refusals.append(wording.refused(seen, s))
    return replace(_report(outcome), notes=refusals or _remarks(outcome, decisions), passed=not refusals), outcome.now


def checked(table: Table) -> Table:
    """For a single decision, a refusal is an error."""
    if not table.passed:
        raise CheckError(" ".join(table.notes))
    return table


def _refusal(now: Snapshot, decision: Decision) -> str:
    concept = decision.concept
    state, _, label = now.stamp(concept).partition("-")
    seen_state, _, seen_label = decision.seen.partition("-")
    if state != seen_state:
        return wording.who_changed(now, concept)
    if seen_label not in ("", label):  # a sheet from the first release has no such part
        return f'it has been renamed "{now.label(concept)}" meanwhile'
    new_places = [s for s in decision.accept if kind_of(s).settles and not (s.returned or now.holds(s))]
    is_placed = bool(now.own.parents.get(concept)) and concept not in now.loose
    if new_places and is_placed and standing(now, concept).state not in OPEN:
        return "the vocabulary itself gives it a parent, which `ontokom review move` can change"
    return ""


def _records(now: Snapshot, decision: Decision, person: str) -> list[Suggestion]:
    """The records that the decision changes; none if it is already in force."""
    asked = [now.ledger.same(s) or s for s in decision.accept]
    meant = filter(None, (kind_of(s).instead(now, s) for s in asked))
    chosen = [now.ledger.same(s) or s for s in meant]
    keys, in_bulk = {s.key for s in chosen}, decision.above is not None
    rejected = {s.key for s in decision.reject} - keys
    answered = {question_of(s) for s in (*asked, *chosen)}
    records = []
    for old in now.ledger.of(decision.concept):
        if old.key in rejected:
            if old.status not in (Status.REJECTED, Status.ADOPTED) or old.passed_over:
                records.append(old.decided(Status.REJECTED, person))
        elif old.key in keys:
            continue
        elif old.accepted and any(_clash(new, old) for new in (*asked, *chosen)):
            records.append(old.decided(Status.REJECTED, person))
        elif question_of(old) in answered and ((old.pending and not in_bulk) or (old.accepted and not old.reviewed)):
            records.append(old.decided(Status.REJECTED, person)._replace(passed_over=True))
    for new in chosen:
        if not (new.reviewer and (now.holds(new) or new.status is Status.ADOPTED)):
            records.append(new.decided(Status.ACCEPTED, person)._replace(in_bulk=in_bulk))
    return records


def _clash(new: Suggestion, old: Suggestion) -> bool:
    """Of two places, either may exclude the other. Any other change is only withdrawn by one that says so."""
    are_places = kind_of(new).settles and kind_of(old).settles
    return kind_of(new).excludes(new, old) or (are_places and kind_of(old).excludes(old, new))


def _remarks(outcome: Outcome, decisions: Sequence[Decision]) -> list[str]:
    now, remarks = outcome.now, []
    for decision in decisions:
        keys = {s.key for s in decision.accept if kind_of(s).settles}
        for other in now.ledger.of(decision.concept) if keys else ():
            if other.key not in keys and kind_of(other).settles and now.holds(other):
                words = kind_of(other).words(now, other)
                remarks.append(
                    f'"{now.label(other.concept)}" stays {words} too. `ontokom review reject` withdraws a link.'
                )
    decided = {decision.concept for decision in decisions}
    for old, new in outcome.steps:
        if old and new and old.accepted and not new.accepted and new.concept not in decided:
            words = kind_of(old).words(outcome.before, old)
            remarks.append(f'"{now.label(new.concept)}" is no longer {words}, and is back in review.')
    if count := sum(s.accepted and effect_of(s).waits for s in outcome.written):
        subject = "This change waits" if count == 1 else f"{count:,} of these changes wait"
        remarks.append(f"{subject} for `ontokom apply`.")
    return remarks + wording.already_written(outcome)


def _report(outcome: Outcome) -> Table:
    decided = [s for s in outcome.written if s.status in (Status.ACCEPTED, Status.REJECTED)]
    accepted = sum(s.accepted for s in decided)
    summary = {"run": outcome.run and outcome.run.name, "accepted": accepted, "rejected": len(decided) - accepted}
    return wording.listed(outcome, decided, summary)
