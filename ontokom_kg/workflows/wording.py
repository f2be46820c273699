"""Puts records, and what a run did to them, in words and tables."""

import shlex
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from ontokom_kg.graph.reasons import Reason
from ontokom_kg.results import Table
from ontokom_kg.suggestions.kinds import kind_of
from ontokom_kg.suggestions.record import ADOPTION, Status, Suggestion
from ontokom_kg.suggestions.snapshot import PLACING, Snapshot
from ontokom_kg.suggestions.write.commit import Outcome
from ontokom_kg.types import DECIMALS

PARTICULARS = ("kind", "old", "old_label", "relation")  # columns that tell suggestions with one target apart
NOTHING_NEW = "Nothing new: nothing was written."
MOST_NAMED = 10  # concepts in one note
LEFT_TO_DECIDE = {
    "describe": "The master lacks texts that our term had. They wait for review",
    "merge": "The master has a namesake in another place. A merge waits for review",
}


def some_of(labels: Collection[str]) -> str:
    more = f" and {len(labels) - MOST_NAMED:,} more" if len(labels) > MOST_NAMED else ""
    return ", ".join(sorted(labels)[:MOST_NAMED]) + more


def to_audit(file: Path | None) -> str:
    """What to do with a vocabulary in which every concept has its place."""
    command = f"ontokom audit {shlex.quote(str(file))}" if file else "ontokom audit"
    return f"`{command}` looks for duplicates, wrong links and missing relations."


def held(now: Snapshot, suggestion: Suggestion) -> str:
    """Why the suggestion is not in force; empty if nothing is said."""
    return suggestion.held.words(now.label) if suggestion.held else ""


def refused(now: Snapshot, suggestion: Suggestion) -> str:
    words = kind_of(suggestion).words(now, suggestion)
    return f'"{now.label(suggestion.concept)}" cannot be {words}: {held(now, suggestion)}.'


def target_label(now: Snapshot, suggestion: Suggestion) -> str:
    return now.label(suggestion.target) if suggestion.target else kind_of(suggestion).words(now, suggestion)


def particulars(now: Snapshot, suggestion: Suggestion) -> tuple[str, ...]:
    """The cells of PARTICULARS. A link's relation goes without saying."""
    relation = "" if suggestion.relation in PLACING else suggestion.relation
    return suggestion.kind, suggestion.old, suggestion.old and now.label(suggestion.old), relation


def evidence(now: Snapshot, suggestion: Suggestion) -> str:
    """What speaks for and against it. It starts with the change itself, where that could be taken for a parent."""
    kind = kind_of(suggestion)
    change = f"to be {kind.words(now, suggestion)}" if kind.takes_target and not kind.settles else ""
    return "; ".join(filter(None, [change, held(now, suggestion), suggestion.evidence]))


def cnn_score(suggestion: Suggestion) -> float | None:
    score = suggestion.scores.get("cnn")
    return score and round(score, DECIMALS)


def who_changed(now: Snapshot, concept: str) -> str:
    """What has happened to a concept that is no longer as someone saw it."""
    decided = [s for s in now.ledger.of(concept) if s.decided_in in now.ledger.runs]
    if decided:
        latest = max(decided, key=lambda s: (now.ledger.runs[s.decided_in].at, s.accepted))
        run = now.ledger.runs[latest.decided_in]
        if latest.status is Status.ADOPTED:
            return f"the master has had it as {kind_of(latest).words(now, latest)} since {run.name}"
        if latest.status in (Status.ACCEPTED, Status.REJECTED):
            deed = f"{run.person or 'a pass'} {latest.status} it as {kind_of(latest).words(now, latest)}, in {run.name}"
            # Where the user's own triples place or retire it, an editor may have made the change.
            is_only_ours = now.is_live(concept) and not now.places(concept)
            return f"meanwhile {deed}" if is_only_ours or latest.label else f"it has changed meanwhile; last, {deed}"
    return "someone moved it, retired it or decided on it meanwhile"


def already_written(outcome: Outcome) -> list[str]:
    """A note on what the run withdrew after `apply` wrote it to a file that has not been loaded since."""
    before = outcome.before
    runs = (run for run in before.ledger.history() if run.stands and (run.file or run.loaded))
    last = next(runs, None)
    if not last or not last.file:
        return []
    withdrawn = (old for old, new in outcome.steps if old and old.accepted and not (new and new.accepted))
    labels = {before.label(s.concept) for s in withdrawn if (s.reviewed or s.exported) and s.decided_at < last.at}
    if not labels:
        return []
    return [f"{last.file} may already have what was withdrawn for: {some_of(labels)}. Take it out there too."]


def listed(outcome: Outcome, records: Iterable[Suggestion], summary: dict[str, Any]) -> Table:
    def label(iri: str) -> str:
        return (outcome.now if iri in outcome.now.concepts else outcome.before).label(iri)

    ordered = sorted(records, key=lambda s: (not s.accepted, label(s.concept), s.rank))
    rows = [
        (
            s.concept,
            label(s.concept),
            s.target,
            label(s.target) or target_label(outcome.now, s),
            str(s.status),
            *particulars(outcome.now, s),
        )
        for s in ordered
    ]
    return Table(("concept", "label", "parent", "parent_label", "status", *PARTICULARS), rows, summary)


def followed(outcome: Outcome) -> dict[str, list[Suggestion]]:
    """What became of our links when the records followed the vocabulary's edits."""
    groups: dict[str, list[Suggestion]] = {"vanished": [], "adopted": [], "withdrawn": [], "back to review": []}
    for old, new in outcome.steps:
        if not new or new.texts:
            continue
        was_ours = old is None or old.accepted  # a record has a new key once its term has a final identifier
        if new.status is Status.ADOPTED and ((was_ours and old) or new.reviewed or new.exported):
            groups["adopted"].append(new)
        elif old and old.accepted and new.held and new.held.reason is Reason.DELETED:
            groups["vanished"].append(new)
        elif was_ours and new.returned:
            groups["back to review"].append(new)
        elif old and old.accepted and not new.accepted:
            groups["withdrawn"].append(new)
    return groups


def what_changed(outcome: Outcome) -> tuple[dict[str, Any], list[str]]:
    """The summary and the notes on an edit of the vocabulary."""
    if not outcome.run:
        return {}, ["The vocabulary is as the file has it: nothing was written."]
    before, now, edit = outcome.before, outcome.now, outcome.change.edit
    old, new = (state.concepts.keys() - state.terms - state.proposed for state in (before, now))
    both = old & new
    concepts = {
        "added": new - old,
        "removed": old - new,
        "relabelled": {iri for iri in both if before.label(iri) != now.label(iri)},
        "moved": {iri for iri in both if before.places(iri) != now.places(iri)},
        "deprecated": both & now.actual.retired.keys() - before.actual.retired.keys(),
    }
    summary: dict[str, Any] = {
        "run": outcome.run.name,
        "triples added": len(edit.adds),
        "triples removed": len(edit.removes),
    }
    notes = []
    for name, iris in concepts.items():
        if iris:
            summary[f"concepts {name}"] = len(iris)
            labels = [(now if iri in new else before).label(iri) for iri in iris]
            notes.append(f"{name.capitalize()}: {some_of(labels)}.")
    if renamed := [now.label(step.iri) for step in outcome.terms if not step.before]:
        notes.append(f"Terms that gave up their identifier, as another concept now has it: {some_of(renamed)}.")
    queued = [s for s in outcome.written if s.pending and s.source == ADOPTION]
    for kind, remark in LEFT_TO_DECIDE.items():
        if waiting := {now.label(s.concept) for s in queued if s.kind == kind}:
            notes.append(f"{remark}: {some_of(waiting)}.")
    counts = {"terms adopted": sum(not step.changed_in for step in outcome.terms) - len(renamed)}
    counts |= {f"links {name}": len(group) for name, group in followed(outcome).items()}
    return summary | {name: count for name, count in counts.items() if count}, notes
