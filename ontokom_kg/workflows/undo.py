"""Takes a run back, by putting back what its journal says was there before. An undo is a run like any other."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ontokom_kg.errors import CheckError, InputError
from ontokom_kg.graph.edits import NO_EDIT, Edit, edit_of
from ontokom_kg.graph.names import RDF, RUN
from ontokom_kg.graph.reasons import Reason, because
from ontokom_kg.results import Table
from ontokom_kg.suggestions.journal import Journal, Step, journal_of
from ontokom_kg.suggestions.kinds import Effect, effect_of, kind_of
from ontokom_kg.suggestions.ledger import Ledger
from ontokom_kg.suggestions.record import Run, Status, Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot, read_whole
from ontokom_kg.suggestions.write.change import Change
from ontokom_kg.suggestions.write.commit import Outcome
from ontokom_kg.workflows import wording
from ontokom_kg.workflows.load.vocabularies import swapping
from ontokom_kg.workspace import Workspace

UNATTENDED = ("enrich", "reconcile", "learn")
MOST_NAMED = 5  # obstacles in one error


def find_run(ledger: Ledger, name: str) -> Run:
    """`last` is the newest run that is neither undone nor an undo."""
    for run in ledger.history():
        if name in (run.iri, run.name) or (name == "last" and run.stands):
            return run
    what = "There is no run left to undo" if name == "last" else f'No run is called "{name}"'
    raise InputError(f"{what}. `ontokom status` lists the runs.")


def undo(workspace: Workspace, seen: Snapshot, name: str, person: str, dry_run: bool = False) -> tuple[Table, Snapshot]:
    run = find_run(seen.ledger, name)
    left: dict[str, str] = {}

    def plan(now: Snapshot) -> Change:
        left.clear()
        if now.ledger.runs[run.iri].undone_by:
            return Change("undo")
        journal = _journal(now, run)
        vanishing = _vanishing(now, run, journal)
        written, dropped = _reverted(now, run, journal.steps, vanishing, left)
        change = Change(
            "undo",
            written,
            dropped,
            terms={step.iri: step.before for step in journal.terms},
            edit=_edit(workspace, now, run, journal),
            person=person,
            undoes=run.iri,
        )
        if run.kind not in UNATTENDED:
            _refuse_if_in_vain(workspace.commit(now, lambda _: change, dry_run=True), left)
        return change

    outcome = workspace.commit(seen, plan, dry_run)
    workspace.followed(outcome)
    return _report(run, outcome, left), outcome.now


def _journal(now: Snapshot, run: Run) -> Journal:
    if run.file:
        raise CheckError(
            f"{run.name} wrote changes to {run.file}, which only your own version control can take back. "
            "To undo an earlier run, name it; `ontokom status` lists them."
        )
    if run.kind == "undo" and not run.journal:
        raise CheckError(f"{run.name} did not keep what it took away. Accept the links again with `ontokom review`.")
    return journal_of(now.ledger, run)


def _edit(workspace: Workspace, now: Snapshot, run: Run, journal: Journal) -> Edit:
    """What takes back the run's edit of the user's own graphs."""
    first, back = run, True
    while first.undoes in now.ledger.runs:
        first, back = now.ledger.runs[first.undoes], not back
    if first.loaded:
        return swapping(workspace.dataset(fresh=False), workspace.copies, now, first, back)
    if journal.adds or journal.removes:
        _refuse_if_built_on(workspace, now, journal)
        return edit_of(workspace.dataset(fresh=False), adds=journal.removes, removes=journal.adds)
    return NO_EDIT


def _refuse_if_built_on(workspace: Workspace, now: Snapshot, journal: Journal) -> None:
    """A concept that `apply` put into the master stays while anything newer names it."""
    new = {s for s, p, _, _ in journal.adds if p == RDF.type and s in now.concepts}
    _refuse_if_linked(now, journal, new, listed_too=True)
    others = read_whole(workspace.dataset())[0].user - {quad[:3] for quad in journal.adds} if new else set()
    if used := new & {end for subject, _, value in others for end in (subject, value)}:
        raise CheckError(
            f'This run added "{now.label(min(used))}", and your own triples have used it since. Remove those first.'
        )


def _refuse_if_linked(now: Snapshot, journal: Journal, added: set[str], listed_too: bool = False) -> None:
    own = {step.either.key for step in journal.steps}
    for s in now.ledger if added else ():
        if (
            s.accepted
            and (s.reviewed if listed_too else s.reviewer)
            and s.key not in own
            and not added.isdisjoint((s.concept, s.target))
        ):
            label = now.label(s.concept if s.concept in added else s.target)
            who, run = "a review" if s.reviewer else "a term list", s.decided_in.removeprefix(RUN)
            raise CheckError(f'This run added "{label}", and {who} has linked it since. Undo {run} first.')


def _vanishing(now: Snapshot, run: Run, journal: Journal) -> set[str]:
    """The concepts that the run added. Nothing is undone while someone else has built on its terms."""
    for iri, _, changed_in in journal.terms:
        term = now.ledger.terms.get(iri)
        if (term.changed_in if term else "") != changed_in:
            other = _later_change(now, run, iri)
            raise CheckError(f'"{now.label(iri)}" has changed since this run. Undo {other} first.')
    vanishing = {iri for iri, before, _ in journal.terms if not (before and before.run) and iri in now.concepts}
    _refuse_if_linked(now, journal, vanishing)
    if used := sorted(iri for iri in vanishing & now.terms if now.own.parents.get(iri) or now.own.children.get(iri)):
        raise CheckError(f'This run added "{now.label(used[0])}", and your own links use it. Remove those first.')
    return {iri for iri, before, _ in journal.terms if before is None and iri in vanishing}


def _later_change(now: Snapshot, run: Run, term: str) -> str:
    later = (other for other in now.ledger.history() if other.at > run.at and not other.undone_by)
    changers = (other for other in later if any(step.iri == term for step in journal_of(now.ledger, other).terms))
    return next((other.name for other in changers), "the later runs")


def _reverted(
    now: Snapshot, run: Run, steps: Sequence[Step], vanishing: set[str], left: dict[str, str]
) -> tuple[list[Suggestion], list[Suggestion]]:
    """The records to write and those to drop. A concept that has moved on is named in `left`, with the reason."""
    by_concept = defaultdict(list)
    for step in steps:
        by_concept[step.either.concept].append(step)
    dropped = [s for s in now.ledger if s.concept in vanishing or s.target in vanishing] if vanishing else []
    written: list[Suggestion] = []
    for concept, own in by_concept.items():
        own = [step for step in own if _erases(step.before) or vanishing.isdisjoint((concept, step.either.target))]
        earlier = [_earlier(now, run, step) for step in own]
        if _has_moved_on(now, run, own, earlier):
            left[concept] = wording.who_changed(now, concept)
            continue
        written += filter(None, earlier)
        dropped += [step.either for step, before in zip(own, earlier, strict=True) if before is None]
    return sorted(written, key=lambda s: s.accepted), dropped


def _erases(suggestion: Suggestion | None) -> bool:
    return suggestion is not None and suggestion.accepted and bool(effect_of(suggestion).erases)


def _has_moved_on(now: Snapshot, run: Run, steps: Sequence[Step], earlier: Sequence[Suggestion | None]) -> bool:
    def state(suggestion: Suggestion | None) -> tuple[str, ...]:
        is_open = suggestion is None or (suggestion.pending and not suggestion.returned)
        return () if is_open or not suggestion else (suggestion.status, suggestion.decided_in)

    if any(state(now.ledger.same(step.either)) != state(step.after) for step in steps):
        return True
    if not any(s and s.accepted for s in earlier):
        return False
    # What comes back must not come over a later decision.
    deciders = (now.ledger.runs.get(s.decided_in) for s in now.ledger.of(steps[0].either.concept))
    return any(other and other.kind == "review" and other.stands and other.at > run.at for other in deciders)


def _earlier(now: Snapshot, run: Run, step: Step) -> Suggestion | None:
    """The record as it was before the step, except that a link which is taken back waits for a reviewer."""
    before, after = step
    if before and before.accepted and after and _was_deleted(now, after):
        return after.decided(Status.UNDONE, held=because(Reason.DELETED))
    if run.kind == "undo":
        return before
    decided = after if after and after.decided_in == run.iri else None
    # The run that gave it its earlier status may have been undone meanwhile.
    while before and (maker := now.ledger.runs.get(before.decided_in)) and maker.undone_by and maker.kind != "undo":
        decided, steps = before, journal_of(now.ledger, maker).steps
        before = next((other.before for other in steps if other.either.key == decided.key), None)
    was_open = before is None or (before.pending and not before.returned)
    if was_open and decided and decided.accepted and kind_of(decided).settles:
        return decided.decided(Status.UNDONE)
    return before


def _was_deleted(now: Snapshot, suggestion: Suggestion) -> bool:
    """A link that was deleted by hand stays deleted."""
    if suggestion.accepted:
        return not now.holds(suggestion)
    return suggestion.held is not None and suggestion.held.reason is Reason.DELETED


def _refuse_if_in_vain(trial: Outcome, left: dict[str, str]) -> None:
    """A person's run does not count as undone unless something of it is, and its terms go only with their links."""
    obstacles = _obstacles(trial, left)
    if obstacles and not trial.change.edit and (trial.terms or not trial.steps):
        raise CheckError(" ".join(["Nothing was undone.", *obstacles[:MOST_NAMED]]))


def _obstacles(outcome: Outcome, left: dict[str, str]) -> list[str]:
    before = outcome.before
    notes = [f'Left "{before.label(concept)}" as it is: {reason}.' for concept, reason in left.items()]
    for s in outcome.blocked:
        notes.append(wording.refused(before, s))
    return notes


def _report(run: Run, outcome: Outcome, left: dict[str, str]) -> Table:
    def withdrawn(steps: Sequence[Step]) -> list[Effect]:
        return [effect_of(a) for a, b in steps if a and a.accepted and not (b and b.accepted)]

    def count(steps: Sequence[Step]) -> int:
        return sum(not effect.waits and not effect.erases for effect in withdrawn(steps))

    summary: dict[str, Any] = {"undid": run.name, "run": outcome.run and outcome.run.name}
    summary["links removed"] = count(outcome.steps)
    backwards = [Step(after, before) for before, after in outcome.steps]
    more = {
        "links restored": count(backwards),
        "waiting changes withdrawn": sum(effect.waits for effect in withdrawn(outcome.steps)),
        "waiting changes restored": sum(effect.waits for effect in withdrawn(backwards)),
        "concepts and categories removed": sum(not step.changed_in for step in outcome.terms),
        "concepts and categories restored": sum(bool(step.changed_in) for step in outcome.terms),
        "triples added": len(outcome.change.edit.adds),
        "triples removed": len(outcome.change.edit.removes),
    }
    table = wording.listed(outcome, outcome.written, summary | {name: n for name, n in more.items() if n})
    notes = _obstacles(outcome, left) if outcome.change.undoes else ["That run was undone already."]
    if run.kind == "enrich" and run.queued:
        notes.append("What the pass only suggested stays in the queue.")
    standing = next((other for other in outcome.now.ledger.history() if other.stands), None)
    if run.kind == "enrich" and standing and standing.kind == "learn":
        notes.append(f"What `learn` wrote before the pass stays. `ontokom undo {standing.name}` takes that back.")
    return Table(table.columns, table.rows, table.summary, [*notes, *wording.already_written(outcome)])
