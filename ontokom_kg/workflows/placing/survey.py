"""Which concepts need a parent, and what may be learned from."""

from dataclasses import dataclass

from ontokom_kg.graph.read import states
from ontokom_kg.graph.read.hints import Hint, find_hints
from ontokom_kg.graph.read.states import Standing, State
from ontokom_kg.suggestions.record import Status
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.training_set import hierarchy
from ontokom_kg.types import Hierarchy
from ontokom_kg.workspace import Workspace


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
