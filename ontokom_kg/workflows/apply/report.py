"""Says what went into the master, and what was left."""

from collections.abc import Sequence

from ontokom_kg.graph.statements import folded
from ontokom_kg.results import Table
from ontokom_kg.suggestions.kinds import kind_of
from ontokom_kg.suggestions.record import Status
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.workflows import wording
from ontokom_kg.workflows.apply.outgoing import Outgoing

COLUMNS = ("kind", "concept", "label", "target", "target_label", "new", "reviewed")


def report(
    before: Snapshot, ready: Outgoing, where: dict[str, str | None], dry_run: bool = False, notes: Sequence[str] = ()
) -> Table:
    """A row for each change. `before` is the store's state, which may lag behind the master."""
    now, finals = ready.now, ready.identifiers
    rows = [
        (
            s.kind,
            finals.get(s.concept, s.concept),
            now.label(s.concept),
            finals.get(s.target, s.target),
            wording.target_label(now, s),
            s.concept in finals,
            s.reviewed,
        )
        for s in sorted(ready.suggestions, key=lambda s: (now.label(s.concept), s.key))
    ]
    # What is accepted in the store, and no longer fits the master.
    current_records = [now.ledger.same(s) for s in before.ledger if s.accepted]
    stale = [s for s in current_records if s and s.status not in (Status.ACCEPTED, Status.ADOPTED)]
    counts = {
        "new concepts": len(finals),
        "statements added": len(folded(ready.added)),
        "statements removed": len(folded(ready.removed)),
        "left, unreviewed": len(ready.unreviewed),
        "left, terms without a place": len(ready.unplaced),
        "left, for another file": len(ready.elsewhere),
        "left, as the master has changed": len(stale),
    }
    said = [*ready.notes]
    for s in stale:
        reason = wording.held(before, s) or "the master has given it a place"
        said.append(f'Left "{before.label(s.concept)}" {kind_of(s).words(before, s)}: {reason}.')
    if ready.unreviewed:
        said.append("Review the links that were left with `ontokom review`, or apply them with --unreviewed.")
    if ready.unplaced:
        said.append(f"These have no place in the master yet: {wording.some_of(list(map(now.label, ready.unplaced)))}.")
    if dry_run:
        said.append("This was a dry run: nothing was changed.")
    elif not rows and not finals:
        said.append("There is nothing to apply.")
    summary = where | {"changes": len(rows)} | {name: count for name, count in counts.items() if count}
    return Table(COLUMNS, rows, summary, [*said, *notes])
