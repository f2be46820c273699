"""Which concepts need a parent, and each one's best parents."""

from collections.abc import Sequence
from dataclasses import dataclass

from ontokom_kg.graph.read import states
from ontokom_kg.graph.read.hints import Hint, find_hints
from ontokom_kg.graph.read.states import Standing, State
from ontokom_kg.graph.reasons import Reason, because
from ontokom_kg.graph.validate.link_rules import objection
from ontokom_kg.suggestions.record import Status, Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.training_set import hierarchy
from ontokom_kg.types import Hierarchy
from ontokom_kg.workflows.training import Trained
from ontokom_kg.workspace import Workspace

SPARE = 3  # further candidates, in case the rules forbid some


@dataclass(frozen=True)
class Survey:
    now: Snapshot
    states: dict[str, Standing]
    hints: list[Hint]
    targets: list[str]  # the concepts that need a parent
    hierarchy: Hierarchy  # what may be learned from


def survey(workspace: Workspace, now: Snapshot, keep: bool = True) -> Survey:
    found = states.standings(now)
    hints = find_hints(workspace.dataset(fresh=False), now, found)
    # Once a reviewer has turned down a root's suggestions, it stays a root.
    roots = {
        iri
        for iri in workspace.new_roots(now, found, keep)
        if all(suggestion.status is not Status.REJECTED for suggestion in now.ledger.of(iri))
    }
    targets = [iri for iri, (state, _) in found.items() if state in (State.UNLINKED, State.PROPOSED) or iri in roots]
    doubtful = [iri for hint in hints for iri in hint.concepts]
    return Survey(now, found, hints, targets, hierarchy(now, found, doubtful))


def ranked(
    workspace: Workspace, now: Snapshot, known: Hierarchy, ranker: Trained, concepts: Sequence[str], top: int
) -> dict[str, list[Suggestion]]:
    """Each concept's best parents among those that the rules allow."""
    number = {concept.iri: position for position, concept in enumerate(known.concepts)}
    rows = ranker.model.rank(known, ranker.encoder, [number[iri] for iri in concepts], top + SPARE, workspace.progress)
    suggestions: dict[str, list[Suggestion]] = {}
    for child, row in zip(concepts, rows, strict=True):
        named = [(known.concepts[candidate.parent].iri, candidate) for candidate in row]
        twin = next((parent for parent, candidate in named if candidate.duplicate), None)
        if child in now.concepts:  # and no bare term
            named = [(parent, candidate) for parent, candidate in named if not objection(now, child, parent)]
        suggestions[child] = [
            Suggestion(
                child,
                parent,
                relation=now.relation(child),
                rank=rank,
                confidence=candidate.confidence,
                score=candidate.score,
                scores=candidate.scores,
                doubt=candidate.doubt,
                evidence="; ".join(candidate.evidence),
                held=because(Reason.DUPLICATE, twin) if twin else None,
            )
            for rank, (parent, candidate) in enumerate(named[:top], 1)
        ]
    return suggestions
