"""`audit`: finds concepts that are there twice, links that look wrong, and missing links of other relations."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import SKOS
from ontokom_kg.graph.read.states import State
from ontokom_kg.ranking.curation import moves
from ontokom_kg.ranking.curation.relations import LEAST_SUBJECTS, Relation
from ontokom_kg.ranking.curation.targets import Surroundings
from ontokom_kg.results import Table
from ontokom_kg.suggestions.queueing import once, unqueued
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.write.change import Change
from ontokom_kg.types import DECIMALS
from ontokom_kg.workflows.placing.curator import Curator
from ontokom_kg.workflows.placing.suggest import check_above
from ontokom_kg.workflows.placing.survey import survey
from ontokom_kg.workflows.wording import NOTHING_NEW
from ontokom_kg.workspace import Workspace

COLUMNS = (
    *("kind", "concept", "label", "old", "old_label", "relation", "target", "target_label"),
    *("confidence", "evidence"),
)
MAX_TOP = 10


def audit(workspace: Workspace, kinds: Sequence[str], top: int, above: float, queue: bool) -> Table:
    _check(kinds, top, above)
    if queue and workspace.file:
        raise InputError("--queue needs a project. Run `ontokom init` and `ontokom load FILE`, then name no file.")
    seen = survey(workspace, workspace.read(), keep=queue)
    now, curator = seen.now, Curator(workspace, seen.now, seen.hierarchy)
    tops = [iri for iri, (state, _) in seen.states.items() if state is State.TOP]
    finders: dict[str, Callable[[], list[Suggestion]]] = {
        "merge": lambda: curator.merges(curator.number.keys(), above, top),
        "move": lambda: _moves(curator, tops, above, top),
        "relate": lambda: list(_relations(curator, above, top)),
    }
    chosen = [kind for kind in finders if kind in kinds or not kinds]
    found = sorted((s for kind in chosen for s in finders[kind]()), key=lambda s: -s.confidence)

    tally = Counter(s.kind for s in found)
    summary: dict[str, Any] = {"concepts": len(curator.number)} | {kind: tally[kind] for kind in chosen}
    notes = list(workspace.notes)
    if queue:
        outcome = workspace.commit(now, lambda current: Change("audit", unqueued(current, found)))
        summary |= {"run": outcome.run and outcome.run.name, "queued": len(outcome.written)}
        notes.append("`ontokom review list` shows what waits." if outcome.run else NOTHING_NEW)
    elif found and not workspace.file:
        notes.append("Nothing was written. --queue puts these before reviewers.")
    if not found:
        notes.append(f"Nothing has a confidence of {above:g} or more. A lower --above shows weaker doubts.")
    return Table(COLUMNS, [_row(now, s) for s in found], summary, notes)


def _check(kinds: Sequence[str], top: int, above: float) -> None:
    if unknown := set(kinds) - {"merge", "move", "relate"}:
        raise InputError(f"There is no kind {min(unknown)!r} to audit. Choose merge, move or relate.")
    if not 1 <= top <= MAX_TOP:
        raise InputError(f"--top is {top}. Give a number from 1 to {MAX_TOP}.")
    check_above(above)


def _moves(curator: Curator, tops: Sequence[str], least: float, top: int) -> list[Suggestion]:
    if not curator.known.links:
        return []
    workspace, parts = curator.workspace, (curator.ranker.model, curator.index, curator.tree)
    childless = curator.numbers(iri for iri in tops if not curator.now.links.children.get(iri))
    wrong = moves.wrong_links(*parts, least, workspace.config.seed, workspace.progress)
    return curator.suggestions("move", [*wrong, *moves.stray_tops(*parts, childless, least)], top)


def _relations(curator: Curator, least: float, top: int) -> Iterator[Suggestion]:
    number, around = curator.number, None
    for name, pairs in sorted(curator.now.relations.items()):
        links = np.array(sorted((number[a], number[b]) for a, b in pairs if a != b and a in number and b in number))
        symmetric = name == SKOS.related
        if not len(links) or len(np.unique(links if symmetric else links[:, 0])) < LEAST_SUBJECTS:
            continue
        curator.workspace.progress(f"Learning {curator.now.label(name)}", 0, 0)
        around = around or Surroundings(curator.index, curator.tree)
        found = Relation(around, links, symmetric).missing(least, curator.workspace.config.seed)
        suggestions = curator.suggestions("relate", found, top, name)
        yield from once(suggestions) if least else suggestions  # with no bar, each concept's list is whole


def _row(now: Snapshot, s: Suggestion) -> tuple[Any, ...]:
    concept, old, target = ((iri, iri and now.label(iri)) for iri in (s.concept, s.old, s.target))
    relation = s.relation if s.kind == "relate" else ""
    evidence = f"{now.label(relation)}: {s.evidence}" if relation else s.evidence  # a terminal shows no IRIs
    return s.kind, *concept, *old, relation, *target, round(s.confidence, DECIMALS), evidence
