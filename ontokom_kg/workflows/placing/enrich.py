"""One pass: follow the vocabulary's edits, rank parents, assert the sure links, and queue the rest for review."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ontokom_kg.errors import CheckError
from ontokom_kg.graph.names import digest
from ontokom_kg.graph.reasons import Reason
from ontokom_kg.results import Table
from ontokom_kg.suggestions.kinds import kind_of
from ontokom_kg.suggestions.policy import Policy, for_reviewers_only
from ontokom_kg.suggestions.queueing import unqueued
from ontokom_kg.suggestions.record import Status, Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.write.change import Change
from ontokom_kg.suggestions.write.commit import Outcome
from ontokom_kg.types import DECIMALS, Doubt
from ontokom_kg.workflows import wording
from ontokom_kg.workflows.placing import newcomers
from ontokom_kg.workflows.placing.survey import Survey, survey
from ontokom_kg.workflows.training import marks
from ontokom_kg.workspace import Workspace

if TYPE_CHECKING:
    from ontokom_kg.workflows.placing.curator import Curator

COLUMNS = ("concept", "label", "parent", "parent_label", "confidence", "outcome", "reason")
TOP = 5
WORTH_REWRITING = 0.05  # a smaller change of confidence leaves a queued suggestion as it is
SUDDEN_SHARE, SUDDEN_COUNT = 0.2, 5


class Ranking(NamedTuple):
    rows: dict[str, list[Suggestion]]  # by concept
    policy: Policy
    model: str = ""
    notes: Sequence[str] = ()
    others: Sequence[Suggestion] = ()  # merges and moves


def enrich(workspace: Workspace, dry_run: bool = False, review_only: bool = False, force: bool = False) -> Table:
    first, last = workspace.read(), workspace.recall("pass") or {}
    linked = marks(iri for iri in first.own.parents if iri in first.concepts)
    if not force:
        _refuse_sudden_loss(set(last.get("linked", ())), linked | marks(first.retired))
    followed = workspace.commit(first, lambda _: Change("reconcile"), dry_run)
    seen = survey(workspace, followed.now, keep=not dry_run)
    ranking = _ask(workspace, seen, last, review_only)

    def plan(now: Snapshot) -> Change:
        rows = {
            iri: row for iri, row in ranking.rows.items() if now is seen.now or now.stamp(iri) == seen.now.stamp(iri)
        }
        return _change(now, ranking._replace(rows=rows), 0 if review_only else workspace.config.limit)

    workspace.progress("Validating and writing", 0, 0)
    outcome = workspace.commit(seen.now, plan, dry_run)
    if not dry_run:
        workspace.jot("pass", last | {"linked": sorted(linked), "placed": newcomers.placed(outcome.now)})
    return _report(seen, ranking, followed, outcome, dry_run)


def _refuse_sudden_loss(before: set[int], now: set[int]) -> None:
    lost = len(before - now)
    if lost >= SUDDEN_COUNT and lost > SUDDEN_SHARE * len(before):
        raise CheckError(
            f"Skipped the pass: {lost:,} of the {len(before):,} concepts that were linked in the last one are now "
            "unlinked or gone. A reload may be in progress. If the change is meant, run `ontokom enrich --force` once."
        )


def _ask(workspace: Workspace, seen: Survey, last: dict[str, Any], review_only: bool) -> Ranking:
    """Parents and merges for the unlinked concepts, and doubts on those that have been or are about to be placed."""
    now, ranking = seen.now, Ranking({}, Policy({}))
    links = newcomers.links_since(now, last.get("placed"))
    if not seen.targets and not links:
        return ranking
    from ontokom_kg.workflows.placing.curator import Curator

    curator = Curator(workspace, now, seen.hierarchy)
    if seen.targets:
        ranking = _rank(curator, seen, last, review_only)
    sure = [(s.concept, s.target) for row in ranking.rows.values() for s in ranking.policy.sure(now, row)]
    return ranking._replace(others=[*ranking.others, *newcomers.doubts(curator, links, [] if review_only else sure)])


def _rank(curator: "Curator", seen: Survey, last: dict[str, Any], review_only: bool) -> Ranking:
    """Ranks the concepts whose suggestions may have changed since the last pass, and notes in `last` what it saw."""
    now, precision, verdicts = seen.now, seen.now.config.precision, seen.hierarchy.verdicts
    ranker = curator.ranker
    policy = Policy({doubt: ranker.model.threshold(precision, verdicts, doubt) for doubt in (None, *Doubt)})
    notes = []
    if not any(policy.thresholds.values()) and not review_only:
        notes.append(f"Everything goes to review. {ranker.model.why_no_threshold(precision, verdicts)}")

    basis, due, unplaceable = _basis(seen, ranker.name), seen.targets, set()
    if basis == last.get("basis"):
        unplaceable = set(last.get("unplaceable", ()))
        due = [
            iri for iri in due if iri not in unplaceable and _is_due(now, iri, Policy({}) if review_only else policy)
        ]
    rows, merges = curator.parents(due, TOP)
    unplaceable.update(iri for iri, row in rows.items() if not row)
    last |= {"basis": basis, "unplaceable": sorted(unplaceable), "curve": ranker.model.curve}

    held = for_reviewers_only(now, rows, seen.states, seen.hints)
    rows = {iri: [policy.marked(s._replace(held=held.get(iri, s.held))) for s in row] for iri, row in rows.items()}
    return Ranking(rows, policy, ranker.name, notes, list(merges.values()))


def _basis(seen: Survey, model: str) -> str:
    """Changes with anything that could change a ranking, and so not with our own unreviewed links."""
    known, config = seen.hierarchy, seen.now.config
    concepts = (f"{c.iri} {c.label} {c.definition} {c.synonyms} {sorted(c.schemes)}" for c in known.concepts)
    rest = known.links, known.related, known.verdicts, sorted(known.barred), config.shapes, config.precision
    kept_apart = sorted(s.key for s in seen.now.ledger if s.kind == "merge" and s.status is Status.REJECTED)
    return digest(model, *concepts, str(rest), str(kept_apart))


def _waiting(now: Snapshot, concept: str) -> list[Suggestion]:
    """The scorer's parents that nobody has decided on."""
    return [s for s in now.ledger.of(concept) if s.kind == "parent" and s.pending and not s.source and not s.returned]


def _is_due(now: Snapshot, concept: str, policy: Policy) -> bool:
    """With nothing changed, only a concept with no suggestions, or with a sure one left over, needs ranking."""
    if now.was_overruled(concept):
        return False
    waiting = _waiting(now, concept)
    return not waiting or bool(policy.sure(now, waiting))


def _change(now: Snapshot, ranking: Ranking, limit: int) -> Change:
    policy = ranking.policy
    written, dropped = [], []
    for concept, row in sorted(ranking.rows.items(), key=lambda item: -max((s.confidence for s in item[1]), default=0)):
        old = _waiting(now, concept)
        taken = {s.target for s in now.ledger.of(concept) if kind_of(s).settles and not s.lapsed} - {
            s.target for s in old
        }
        row = [new for new in row if new.target not in taken]
        sure = policy.sure(now, row)
        asserted = sure if len(sure) <= limit else []
        limit -= len(asserted)
        spoiled = any(not now.is_live(s.target) for s in old)
        if asserted or spoiled or _differs(old, row) or bool(sure) != bool(policy.sure(now, old)):
            written += [new._replace(status=Status.ACCEPTED) if new in asserted else new for new in row]
            dropped += [s for s in old if not s.exported and all(s.target != new.target for new in row)]
    written += _others(now, ranking, asserted={(s.concept, s.target) for s in written if s.accepted})
    dropped += _outdated_merges(now, ranking)
    return Change("enrich", written, dropped, model=ranking.model, threshold=policy.threshold)


def _others(now: Snapshot, ranking: Ranking, asserted: set[tuple[str, str]]) -> list[Suggestion]:
    """The merges, and the moves to concepts that do get their place."""
    placed = [s for s in ranking.others if not s.old or (s.target, s.old) in asserted or (s.target, s.old) in now.links]
    return unqueued(now, placed)


def _outdated_merges(now: Snapshot, ranking: Ranking) -> list[Suggestion]:
    """Those that a pass has queued, and that ranking their concept again has not found."""
    found = {(s.concept, s.target) for s in ranking.others if s.kind == "merge"}
    waiting = [s for iri in ranking.rows for s in now.ledger.of(iri) if s.kind == "merge" and s.pending]
    passes = {run.iri for run in now.ledger.runs.values() if run.kind == "enrich"} if waiting else set()
    return [s for s in waiting if s.run in passes and not s.returned and (s.concept, s.target) not in found]


def _differs(old: Sequence[Suggestion], new: Sequence[Suggestion]) -> bool:
    """Whether a reviewer would see a real difference. The unlikely suggestions trade places all the time."""
    before, after = ({s.target: s.confidence for s in row if not s.exported} for row in (old, new))
    moved = max((abs(before.get(p, 0) - after.get(p, 0)) for p in {*before, *after}), default=0)
    return moved > WORTH_REWRITING or [(s.target, s.held) for s in old[:1]] != [(s.target, s.held) for s in new[:1]]


def _report(seen: Survey, ranking: Ranking, followed: Outcome, outcome: Outcome, dry_run: bool) -> Table:
    now, policy = seen.now, ranking.policy
    written = [s for s in outcome.written if kind_of(s).settles]
    asserted = [s for s in written if s.accepted]
    placed = {s.concept for s in asserted}
    queued: dict[str, Suggestion] = {}
    for suggestion in sorted(written, key=lambda s: s.rank):
        if suggestion.pending and suggestion.concept not in placed:
            queued.setdefault(suggestion.concept, suggestion)
    moves = wording.followed(followed)
    groups = {"asserted": asserted, "vanished": moves.pop("vanished"), "queued": list(queued.values())}
    groups |= {name: group for name, group in moves.items() if group}
    rows = [
        (
            s.concept,
            now.label(s.concept),
            s.target,
            now.label(s.target),
            round(s.confidence, DECIMALS),
            name,
            wording.held(now, s) or s.evidence,
        )
        for name, group in groups.items()
        for s in group
    ]
    run = outcome.run or followed.run
    summary: dict[str, Any] = {"run": run and run.name} | {name: len(group) for name, group in groups.items()}
    summary["waiting for review"] = len(
        {*seen.targets, *(s.concept for s in now.ledger if s.returned and now.is_live(s.concept))} - placed
    )
    summary["threshold"] = policy.threshold and round(policy.threshold, DECIMALS)

    notes = [*map(str, seen.hints), *ranking.notes]
    others = sorted((s for s in outcome.written if s.pending and not kind_of(s).settles), key=lambda s: -s.confidence)
    summary |= {f"{kind}s queued": count for kind, count in Counter(s.kind for s in others).items()}
    for s in [s for s in others if s.concept not in queued][: wording.MOST_NAMED]:
        notes.append(f'Queued for review: "{now.label(s.concept)}" may have to be {kind_of(s).words(now, s)}.')
    if capped := sum(bool(policy.sure(now, [s])) for s in queued.values()):
        notes.append(f"{capped:,} sure links were queued, because of --review-only or --limit.")
    if unproven := sum(s.held is not None and s.held.reason is Reason.UNPROVEN for s in queued.values()):
        notes.append(
            f"{unproven:,} sure links were queued, since they may be new families or rest on look-alikes alone. "
            "Such links are asserted once reviewers or editors have shown their precision."
        )
    if groups["vanished"]:
        notes.append(f"{len(groups['vanished']):,} links of ours were deleted by hand. Their concepts go to review.")
    if dry_run:
        notes.append("Dry run: nothing was written.")
    elif not run:
        notes.append(wording.NOTHING_NEW)
    return Table(COLUMNS, rows, summary, notes)
