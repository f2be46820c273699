"""Ranks parents, and measures how well that works. Neither writes to the store."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from importlib import import_module
from math import inf
from pathlib import Path
from typing import Any

from ontokom_kg.errors import InputError
from ontokom_kg.graph.hierarchy import hierarchy
from ontokom_kg.graph.names import mint
from ontokom_kg.graph.read import states
from ontokom_kg.graph.read.states import Hint, State
from ontokom_kg.graph.read.texts import MAX_LABEL
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.records import Status, Suggestion
from ontokom_kg.graph.validate.link_rules import objection
from ontokom_kg.plot import Point, precision_plot
from ontokom_kg.results import Table
from ontokom_kg.safe_writing import replacing
from ontokom_kg.types import Concept, Doubt, Hierarchy
from ontokom_kg.workflows.training import Trained, trained
from ontokom_kg.workspace import Workspace

COLUMNS = ("concept", "label", "rank", "parent", "parent_label", "confidence")
SPARE = 3  # further candidates, in case the rules forbid some
MAX_TOP = 100
UNPROVEN = "it came with whole new families, for which only reviews can show the precision"


@dataclass(frozen=True)
class Survey:
    """Which concepts need a parent, and what may be learned from."""

    vocabulary: Vocabulary
    states: dict[str, states.Standing]
    hints: list[Hint]
    targets: list[str]
    hierarchy: Hierarchy


@dataclass(frozen=True, kw_only=True)
class Evaluation(Table):
    curve: Table


def survey(workspace: Workspace, vocabulary: Vocabulary, keep: bool = True) -> Survey:
    found = states.standings(vocabulary)
    hints = states.hints(vocabulary, found)
    # Once a reviewer has turned down a root's suggestions, it stays a root.
    roots = {
        iri
        for iri in workspace.new_roots(vocabulary, found, keep)
        if all(suggestion.status is not Status.REJECTED for suggestion in vocabulary.ledger.of(iri))
    }
    targets = [iri for iri, (state, _) in found.items() if state in (State.UNLINKED, State.PROPOSED) or iri in roots]
    doubtful = [iri for hint in hints for iri in hint.concepts]
    return Survey(vocabulary, found, hints, targets, hierarchy(vocabulary, found, doubtful))


def ranked(
    workspace: Workspace, vocabulary: Vocabulary, known: Hierarchy, ranker: Trained, targets: Sequence[str], top: int
) -> dict[str, list[Suggestion]]:
    """Each target's best parents among those that the rules allow."""
    number = {concept.iri: position for position, concept in enumerate(known.concepts)}
    rows = ranker.model.rank(known, ranker.encoder, [number[iri] for iri in targets], top + SPARE, workspace.progress)
    # Hidden links can flatter a batch of new families. Only reviews can vouch there.
    precision = workspace.config.precision
    usual = ranker.model.threshold(precision) or inf
    needed = {doubt: ranker.model.threshold(precision, known.verdicts, doubt) or inf for doubt in (None, *Doubt)}
    suggestions: dict[str, list[Suggestion]] = {}
    for child, row in zip(targets, rows, strict=True):
        named = [(known.concepts[candidate.parent].iri, candidate) for candidate in row]
        twin = next((parent for parent, candidate in named if candidate.duplicate), None)
        held = f'it seems to be "{vocabulary.label(twin)}" again' if twin else ""
        is_term = child not in vocabulary.concepts
        allowed = [pair for pair in named if is_term or not objection(vocabulary, vocabulary.links, child, pair[0])]
        suggestions[child] = []
        for rank, (parent, c) in enumerate(allowed[:top], 1):
            new = Suggestion(
                child, parent, Status.PENDING, rank, c.confidence, c.score, c.scores.get("cnn"), "; ".join(c.evidence)
            )
            unproven = round(usual, 4) <= round(c.confidence, 4) < needed[c.doubt]
            suggestions[child].append(new._replace(held=held or (UNPROVEN if unproven else "")))
    return suggestions


def suggest(workspace: Workspace, terms: Sequence[str], top: int, explain: bool) -> Table:
    if not 1 <= top <= MAX_TOP:
        raise InputError(f"--top is {top}. Give a number from 1 to {MAX_TOP}.")
    if any(not 0 < len(term.strip()) <= MAX_LABEL for term in terms):
        raise InputError(f"A --term is empty or too long. Give 1 to {MAX_LABEL:,} characters.")
    with ThreadPoolExecutor(1) as aside:  # the ranker is imported while the store works
        aside.submit(import_module, "ontokom_kg.ranking.training.trainer")
        vocabulary = workspace.read(queue=False)
    now, notes = survey(workspace, vocabulary), list(workspace.notes)
    asked = {mint("urn:ontokom:term:", term): " ".join(term.split()) for term in terms}
    known = replace(
        now.hierarchy,
        concepts=[*now.hierarchy.concepts, *(Concept(iri, term) for iri, term in asked.items())],
        barred=now.hierarchy.barred.union(range(len(now.hierarchy.concepts), len(now.hierarchy.concepts) + len(asked))),
    )
    targets = list(asked) or now.targets
    found = ranked(workspace, vocabulary, known, trained(workspace, now.hierarchy), targets, top) if targets else {}
    rows: list[tuple[Any, ...]] = []
    for child, suggestions in found.items():
        label = asked.get(child) or vocabulary.label(child)
        notes += [f'"{label}": {s.held}.' for s in suggestions[:1] if s.held not in ("", UNPROVEN)]
        for s in suggestions:
            reasons = (s.cnn and round(s.cnn, 4), s.evidence) if explain else ()
            rows.append((child, label, s.rank, s.parent, vocabulary.label(s.parent), round(s.confidence, 4), *reasons))
    notes += [] if targets else ["No concept is unlinked. `ontokom scan` says why; --term places a new one."]
    config = workspace.config
    usual = (config.effort, config.encoder, config.guesser) == ("normal", "auto", "auto")
    if usual and not known.links and known.language == "en":
        notes.append("With no links to learn from, --effort high places terms far better. It downloads 1.1 GB.")
    return Table([*COLUMNS, *(("cnn", "evidence") if explain else ())], rows, {"concepts": len(targets)}, notes)


def evaluate(workspace: Workspace, plot: Path | None) -> Evaluation:
    """Each scorer's accuracy on hidden links, and the chosen one's precision by confidence."""
    from ontokom_kg.ranking import evaluation

    if plot and plot.suffix.lower() != ".svg":
        raise InputError(f"Cannot write a plot as {plot}. End the name with .svg.")
    if plot and not plot.resolve().parent.is_dir():
        raise InputError(f"Cannot write {plot}: there is no folder {plot.parent}.")
    config, now = workspace.config, survey(workspace, workspace.read(queue=False))
    known, targets = now.hierarchy, set(now.targets)
    unlinked = [number for number, concept in enumerate(known.concepts) if concept.iri in targets]
    options: dict[str, Any] = {"scorer": config.scorer, "effort": config.effort, "seed": config.seed}
    result = evaluation.evaluate(
        known, workspace.encoders(known.language), unlinked, **options, progress=workspace.progress
    )

    def table(rows: list[dict[str, Any]]) -> Table:
        return Table(list(rows[0]) if rows else [], [list(row.values()) for row in rows])

    if plot:
        keys = ("confidence", "precision", "precision_low", "precision_high")
        points = [Point(*(row[key] / 100 for key in keys)) for row in result.curve]
        with replacing(plot) as draft:
            draft.write_text(precision_plot(points, config.precision), "utf-8")
    scores = table(result.scores)
    summary = {"unlinked": len(unlinked), "expected top1 for them": result.expected}
    return Evaluation(scores.columns, scores.rows, summary, workspace.notes, curve=table(result.curve))
