"""Answers that change nothing: each concept's state, one concept's history, and the runs."""

from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from ontokom_kg.graph.read import states
from ontokom_kg.graph.read.states import State
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.undo import history
from ontokom_kg.results import Table
from ontokom_kg.workflows.review import queue
from ontokom_kg.workspace import Workspace

RUN_COLUMNS = ("run", "kind", "at", "by", "links", "queued", "undone_by")


def scan(workspace: Workspace, vocabulary: Vocabulary) -> Table:
    found = states.standings(vocabulary)
    hints = states.hints(vocabulary, found)
    more = dict.fromkeys(workspace.new_roots(vocabulary, found), "; it is new, so it gets suggestions for review")
    more |= {iri: f"; review only, as it has {hint.property}" for hint in hints for iri in hint.concepts}
    order = {state: position for position, state in enumerate(State)}
    rows = [
        (iri, vocabulary.concepts[iri].label, str(state), reason + more.get(iri, ""))
        for iri, (state, reason) in sorted(found.items(), key=lambda item: order[item[1].state])
    ]
    notes = [*workspace.notes, *map(str, hints)]
    if on_cycles := vocabulary.links.on_cycles():
        notes.append(f"{len(on_cycles):,} concepts lie on cycles. `ontokom validate` names them.")
    return Table(("concept", "label", "state", "reason"), rows, counts(found), notes)


def counts(found: Mapping[str, states.Standing]) -> dict[str, Any]:
    tally = Counter(state for state, _ in found.values())
    return {"concepts": len(found)} | {str(s): tally[s] for s in State if tally[s] or s is State.UNLINKED}


def why(vocabulary: Vocabulary, name: str) -> Table:
    iri, runs = vocabulary.find(name), vocabulary.ledger.runs
    rows = []
    for s in sorted(vocabulary.ledger.of(iri), key=lambda s: not s.accepted):
        status = "deleted by hand" if s.accepted and not vocabulary.holds(s) else str(s.status)
        decider, maker = runs.get(s.decided_in), runs.get(s.run)
        decided = (s.reviewer or (decider.person or f"{decider.kind} run" if decider else ""), s.decided_at)
        made = (maker.name, s.source or maker.model) if maker else ("", s.source)
        evidence = "; ".join(filter(None, [s.held, s.evidence]))
        rows.append((s.parent, vocabulary.label(s.parent), status, s.confidence, s.cnn, evidence, *decided, *made))
    state, reason = states.standing(vocabulary, iri)
    path = " > ".join(map(vocabulary.label, vocabulary.links.path(iri)))
    summary = {"concept": iri, "label": vocabulary.label(iri), "state": f"{state}: {reason}", "path": path}
    columns = (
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
    )
    return Table(columns, rows, summary, [] if rows else ["Nothing was ever suggested for it."])


def runs(vocabulary: Vocabulary) -> Table:
    ledger = vocabulary.ledger
    links = Counter(s.decided_in for s in ledger if s.accepted)
    placed = {s.child for s in ledger if s.accepted}
    queued = Counter(run for run, _ in {(s.run, s.child) for s in ledger if not s.decided_in and s.child not in placed})
    undoers = {iri: run.name for iri, run in ledger.runs.items()}
    rows = [
        (
            run.name,
            run.kind,
            run.at,
            run.person or run.model,
            links[run.iri],
            queued[run.iri],
            undoers.get(run.undone_by, ""),
        )
        for run in history(ledger)
    ]
    return Table(RUN_COLUMNS, rows)


def status(workspace: Workspace) -> Table:
    vocabulary, config = workspace.read(allow_empty=True), workspace.config
    summary = {"store": config.server or "embedded"} | counts(states.standings(vocabulary))
    summary["links of ours"] = sum(map(vocabulary.holds, vocabulary.ledger))
    summary["of them unreviewed"] = sum(not s.reviewer for s in vocabulary.ledger if vocabulary.holds(s))
    summary["waiting for review"] = len(queue(vocabulary))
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
