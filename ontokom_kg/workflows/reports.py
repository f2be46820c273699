"""Answers that change nothing: each concept's state, one concept's history, and the runs."""

from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from ontokom_kg.graph.read import states
from ontokom_kg.graph.read.hints import find_hints
from ontokom_kg.graph.read.states import State
from ontokom_kg.results import Table
from ontokom_kg.suggestions.kinds import effect_of
from ontokom_kg.suggestions.policy import running_precision
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.workflows.review.queue import unapplied, waiting
from ontokom_kg.workflows.wording import PARTICULARS, cnn_score, held, particulars, target_label, to_audit
from ontokom_kg.workspace import Workspace

RUN_COLUMNS = ("run", "kind", "at", "by", "links", "queued", "undone_by")
WHY_COLUMNS = (
    "parent",
    "parent_label",
    "status",
    "confidence",
    "cnn",
    "evidence",
    "decided_by",
    "decided_at",
    "run",
    "model",
    *PARTICULARS,
)


def scan(workspace: Workspace, vocabulary: Snapshot) -> Table:
    found = {iri: states.standing(vocabulary, iri) for iri in vocabulary.concepts}
    hints = find_hints(workspace.dataset(fresh=False), vocabulary, found)
    more = dict.fromkeys(workspace.new_roots(vocabulary, found), "; it is new, so it gets suggestions for review")
    more |= {iri: f"; {hint.remark}" for hint in hints for iri in hint.concepts}
    order = {state: position for position, state in enumerate(State)}
    rows = [
        (iri, vocabulary.concepts[iri].label, str(state), reason + more.get(iri, ""))
        for iri, (state, reason) in sorted(found.items(), key=lambda item: order[item[1].state])
    ]
    notes = [*workspace.notes, *map(str, hints)]
    if on_cycles := vocabulary.links.on_cycles():
        notes.append(f"{len(on_cycles):,} concepts lie on cycles. `ontokom validate` names them.")
    if all(state is not State.UNLINKED for state, _ in found.values()):
        notes.append(f"No concept is unlinked. {to_audit(workspace.file)}")
    return Table(("concept", "label", "state", "reason"), rows, counts(found), notes)


def counts(found: Mapping[str, states.Standing]) -> dict[str, Any]:
    tally = Counter(state for state, _ in found.values())
    return {"concepts": len(found)} | {str(s): tally[s] for s in State if tally[s] or s is State.UNLINKED}


def why(now: Snapshot, name: str) -> Table:
    iri, runs = now.find_recorded(name), now.ledger.runs
    rows = []
    for s in sorted(now.ledger.of(iri), key=lambda s: not s.accepted):
        status = "deleted by hand" if s.accepted and not now.holds(s) else str(s.status)
        decider, maker = runs.get(s.decided_in), runs.get(s.run)
        decided = (s.reviewer or (decider.person or f"{decider.kind} run" if decider else ""), s.decided_at)
        made = (maker.name, s.source or maker.model) if maker else ("", s.source)
        evidence = "; ".join(filter(None, [held(now, s), s.evidence]))
        said = s.target, target_label(now, s), status, s.confidence, cnn_score(s), evidence
        rows.append((*said, *decided, *made, *particulars(now, s)))
    state = ": ".join(states.standing(now, iri)) if iri in now.concepts else "gone from the vocabulary"
    path = " > ".join(map(now.label, now.links.path(iri)))
    which = "path" if now.links.path(iri) == now.actual.links.path(iri) else "path after apply"
    summary = {"concept": iri, "label": now.label(iri), "state": state, which: path}
    return Table(WHY_COLUMNS, rows, summary, [] if rows else ["Nothing was ever suggested for it."])


def runs(now: Snapshot) -> Table:
    names = {iri: run.name for iri, run in now.ledger.runs.items()}
    rows = [
        (run.name, run.kind, run.at, run.person or run.model, run.links, run.queued, names.get(run.undone_by, ""))
        for run in now.ledger.history()
    ]
    return Table(RUN_COLUMNS, rows)


def status(workspace: Workspace) -> Table:
    vocabulary, config = workspace.read(allow_empty=True), workspace.config
    summary = {"store": config.server or "embedded"} | counts(states.standings(vocabulary))
    ours = [s for s in vocabulary.ledger if vocabulary.holds(s) and effect_of(s).asserted and not s.label]
    summary["links of ours"] = len(ours)
    summary["of them unreviewed"] = sum(not s.reviewed for s in ours)
    summary["waiting for review"] = len(waiting(vocabulary))
    summary["waiting for apply"] = sum(s.reviewed for s in unapplied(vocabulary))
    right, judged = running_precision(vocabulary)
    summary["running precision"] = (
        f"{right / judged:.0%}: {right} of the last {judged} sure links that people judged"
        if judged
        else "no verdicts yet"
    )
    pulse = workspace.recall("daemon") or {}
    summary |= {key: pulse[key] for key in ("last good pass", "last problem") if pulse.get(key)}
    summary |= {"daemon": "paused"} if workspace.recall("paused") else {}
    late = overdue(workspace)
    return Table(RUN_COLUMNS, runs(vocabulary).rows, summary, [late] if late else [], passed=not late)


def overdue(workspace: Workspace) -> str:
    """What is wrong, if the daemon should have finished a good pass by now."""
    due = (workspace.recall("daemon") or {}).get("due")
    if not due or datetime.now(UTC) <= datetime.fromisoformat(due):
        return ""
    return (
        f"A good pass was due by {due}. Look at the daemon's log; if it is stopped for good, run `ontokom enrich` once."
    )
