"""One pass: rank parents for the unlinked concepts, assert the sure links, and queue the rest for review."""

from collections.abc import Sequence
from typing import Any

from ontokom_kg.errors import CheckError
from ontokom_kg.graph.change import Change
from ontokom_kg.graph.commit import Outcome, commit
from ontokom_kg.graph.names import digest
from ontokom_kg.graph.read.states import State
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.records import Status, Suggestion
from ontokom_kg.results import Table
from ontokom_kg.workflows.suggest import UNPROVEN, Survey, ranked, survey
from ontokom_kg.workflows.training import marks, trained
from ontokom_kg.workspace import Workspace

COLUMNS = ("concept", "label", "parent", "parent_label", "confidence", "outcome", "reason")
TOP = 5
WORTH_REWRITING = 0.05  # a smaller change of confidence leaves a queued suggestion as it is
SUDDEN_SHARE, SUDDEN_COUNT = 0.2, 5
DELETED = "its link was deleted by hand"


def enrich(workspace: Workspace, dry_run: bool = False, review_only: bool = False, force: bool = False) -> Table:
    config, vocabulary = workspace.config, workspace.read()
    last = workspace.recall("pass") or {}
    linked = marks(iri for iri in vocabulary.own.parents if iri in vocabulary.concepts)
    if not force:
        _refuse_sudden_loss(set(last.get("linked", ())), linked | marks(vocabulary.retired))
    now = survey(workspace, vocabulary, keep=not dry_run)
    notes, proposals, threshold, model = list(map(str, now.hints)), {}, None, ""
    if now.targets:
        ranker = trained(workspace, now.hierarchy)
        model, threshold = ranker.name, ranker.model.threshold(config.precision)
        if threshold is None and not review_only:
            notes.append(f"Everything goes to review. {ranker.model.why_no_threshold(config.precision)}")
        basis = _basis(now, model)
        asserting = None if review_only else threshold
        unplaceable = set(last.get("unplaceable", ())) if basis == last.get("basis") else None
        due = [
            iri
            for iri in now.targets
            if unplaceable is None or (iri not in unplaceable and _is_due(vocabulary, iri, asserting))
        ]
        proposals = ranked(workspace, vocabulary, now.hierarchy, ranker, due, TOP)
        without = sorted({*(unplaceable or ()), *(iri for iri, row in proposals.items() if not row)})
        last |= {"basis": basis, "unplaceable": without, "curve": ranker.model.curve}
    holds = _holds(now)
    proposals = {child: [s._replace(held=holds.get(child, s.held)) for s in row] for child, row in proposals.items()}

    def plan(current: Vocabulary) -> Change:
        still = {
            c: row for c, row in proposals.items() if current is vocabulary or current.stamp(c) == vocabulary.stamp(c)
        }
        return _change(current, still, threshold, 0 if review_only else config.limit, model)

    workspace.progress("Validating and writing", 0, 0)
    outcome = commit(vocabulary, plan, dry_run)
    table = _report(now, outcome, threshold, notes, dry_run)
    if not dry_run:
        workspace.remember("pass", last | {"linked": sorted(linked)})
    return table


def _refuse_sudden_loss(before: set[int], now: set[int]) -> None:
    lost = len(before - now)
    if lost >= SUDDEN_COUNT and lost > SUDDEN_SHARE * len(before):
        raise CheckError(
            f"Skipped the pass: {lost:,} of the {len(before):,} concepts that were linked in the last one are now "
            "unlinked or gone. A reload may be in progress. If the change is meant, run `ontokom enrich --force` once."
        )


def _basis(now: Survey, model: str) -> str:
    """Changes with anything that could change a ranking, and so not with our own unreviewed links."""
    known = now.hierarchy
    concepts = (f"{c.iri} {c.label} {c.definition} {c.synonyms} {sorted(c.schemes)}" for c in known.concepts)
    config = now.vocabulary.dataset.config
    rest = known.links, known.related, known.verdicts, sorted(known.barred), config.shapes, config.precision
    return digest(model, *concepts, str(rest))


def _holds(now: Survey) -> dict[str, str]:
    """Why some concepts may only be placed by a reviewer."""
    why = {State.ROOT: "it is a root with children", State.PROPOSED: "it is only proposed"}
    holds = {iri: why[now.states[iri].state] for iri in now.targets if now.states[iri].state in why}
    holds |= {iri: "an earlier link was taken back" for iri in now.targets if now.vocabulary.was_overruled(iri)}
    return holds | {iri: f"it has {hint.property}" for hint in now.hints for iri in hint.concepts}


def _waiting(vocabulary: Vocabulary, concept: str) -> list[Suggestion]:
    """The scorer's suggestions that nobody has decided on."""
    return [s for s in vocabulary.ledger.of(concept) if s.status is Status.PENDING and not s.source]


def _is_due(vocabulary: Vocabulary, concept: str, threshold: float | None) -> bool:
    """With nothing changed, only a concept with no suggestions, or with a sure one left over, needs ranking."""
    if vocabulary.was_overruled(concept):
        return False
    waiting = _waiting(vocabulary, concept)
    return not waiting or bool(_sure(vocabulary, waiting, threshold))


def _sure(vocabulary: Vocabulary, row: Sequence[Suggestion], threshold: float | None) -> list[Suggestion]:
    """The suggestions that may be asserted. A second parent must not lie above or below the first."""
    sure: list[Suggestion] = []
    for new in row:
        if threshold is not None and round(new.confidence, 4) >= round(threshold, 4) and not new.held:
            line = vocabulary.links.above(new.parent)
            if not any(s.parent in line or new.parent in vocabulary.links.above(s.parent) for s in sure):
                sure.append(new)
    return sure


def _change(
    vocabulary: Vocabulary, proposals: dict[str, list[Suggestion]], threshold: float | None, limit: int, model: str
) -> Change:
    ledger = vocabulary.ledger
    # A concept that is absent may be coming back with a reload, so its record stays as it is.
    vanished = [s for s in ledger if s.accepted and not vocabulary.holds(s) and s.child in vocabulary.concepts]
    written = [s._replace(status=Status.UNDONE, held=DELETED, decided_in="", reviewer="") for s in vanished]
    dropped = []
    for child, row in sorted(proposals.items(), key=lambda item: -max((s.confidence for s in item[1]), default=0)):
        old = _waiting(vocabulary, child)
        taken = {s.parent for s in ledger.of(child)} - {s.parent for s in old}
        row = [new for new in row if new.parent not in taken]
        sure = _sure(vocabulary, row, threshold)
        asserted = sure if len(sure) <= limit else []
        limit -= len(asserted)
        spoiled = any(not vocabulary.is_live(s.parent) for s in old)
        if asserted or spoiled or _differs(old, row) or bool(sure) != bool(_sure(vocabulary, old, threshold)):
            written += [new._replace(status=Status.ACCEPTED) if new in asserted else new for new in row]
            dropped += [s for s in old if all(s.parent != new.parent for new in row)]
    return Change("enrich", written, dropped, model=model, threshold=threshold)


def _differs(old: Sequence[Suggestion], new: Sequence[Suggestion]) -> bool:
    """Whether a reviewer would see a real difference. The unlikely suggestions trade places all the time."""
    before, after = ({s.parent: s.confidence for s in row} for row in (old, new))
    moved = max((abs(before.get(p, 0) - after.get(p, 0)) for p in {*before, *after}), default=0)
    return moved > WORTH_REWRITING or [(s.parent, s.held) for s in old[:1]] != [(s.parent, s.held) for s in new[:1]]


def _report(now: Survey, outcome: Outcome, threshold: float | None, notes: list[str], dry_run: bool) -> Table:
    vocabulary, written = now.vocabulary, outcome.change.suggestions
    asserted = [s for s in written if s.accepted]
    vanished = [s for s in written if s.status is Status.UNDONE]
    placed = {s.child for s in asserted}
    queued = {s.child: s for s in reversed(written) if s.status is Status.PENDING and s.child not in placed}
    groups = {"asserted": asserted, "vanished": vanished, "queued": list(reversed(queued.values()))}
    rows = [
        (
            s.child,
            vocabulary.label(s.child),
            s.parent,
            vocabulary.label(s.parent),
            round(s.confidence, 4),
            name,
            s.held or s.evidence,
        )
        for name, group in groups.items()
        for s in group
    ]
    summary: dict[str, Any] = {"run": outcome.run.name if outcome.run else None} | {
        name: len(group) for name, group in groups.items()
    }
    summary |= {"waiting for review": len(set(now.targets) - placed), "threshold": threshold and round(threshold, 4)}
    capped = sum(bool(_sure(vocabulary, [s], threshold)) for s in queued.values())
    notes += [f"{capped:,} sure links were queued, because of --review-only or --limit."] * bool(capped)
    unproven = sum(s.held == UNPROVEN for s in queued.values())
    notes += [
        f"{unproven:,} sure links were queued, since many of the new concepts belong under one another. "
        "Such links are asserted once about twenty reviews of them have shown the precision."
    ] * bool(unproven)
    notes += [f"{len(vanished):,} links of ours were deleted by hand. Their concepts go to review."] * bool(vanished)
    notes += (
        ["Dry run: nothing was written."] if dry_run else [] if outcome.run else ["Nothing new: nothing was written."]
    )
    return Table(COLUMNS, rows, summary, notes)
