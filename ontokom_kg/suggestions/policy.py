"""Which suggestions a pass may assert without review, and how right that has turned out to be."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf

from ontokom_kg.graph.read.hints import Hint
from ontokom_kg.graph.read.states import Standing, State
from ontokom_kg.graph.reasons import Because, Reason, because
from ontokom_kg.suggestions.record import LISTED, Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.training_set import verdicts
from ontokom_kg.types import DECIMALS, Doubt

RECENT = 100  # verdicts in the running precision


@dataclass(frozen=True)
class Policy:
    thresholds: Mapping[Doubt | None, float | None]  # the least confidence for each doubt; None asserts nothing

    @property
    def threshold(self) -> float | None:
        """For a suggestion that carries no doubt."""
        return self.thresholds.get(None)

    def marked(self, suggestion: Suggestion) -> Suggestion:
        """With a reason, if only its doubt keeps it from being asserted."""
        if not suggestion.held and self._reaches(suggestion, None) and not self._reaches(suggestion, suggestion.doubt):
            return suggestion._replace(held=because(Reason.UNPROVEN))
        return suggestion

    def sure(self, now: Snapshot, row: Sequence[Suggestion]) -> list[Suggestion]:
        """Those of one concept's suggestions that may be asserted. A second parent lies neither above nor below."""
        sure: list[Suggestion] = []
        for new in row:
            if not new.held and self._reaches(new, new.doubt):
                above = now.links.above(new.target)
                if not any(s.target in above or new.target in now.links.above(s.target) for s in sure):
                    sure.append(new)
        return sure

    def _reaches(self, suggestion: Suggestion, doubt: Doubt | None) -> bool:
        least = self.thresholds.get(doubt)
        return round(suggestion.confidence, DECIMALS) >= (inf if least is None else round(least, DECIMALS))


def for_reviewers_only(
    now: Snapshot, concepts: Iterable[str], states: Mapping[str, Standing], hints: Iterable[Hint]
) -> dict[str, Because]:
    """Those of the concepts that no pass may place, however sure it is, each with the reason."""
    held = {}
    for concept in concepts:
        if now.was_overruled(concept):
            held[concept] = because(Reason.OVERRULED)
        elif states[concept].state is State.ROOT:
            held[concept] = because(Reason.ROOT)
        elif states[concept].state is State.PROPOSED:
            held[concept] = because(Reason.ONLY_PROPOSED, concept)
        elif typed := [s.held for s in now.ledger.of(concept) if s.pending and s.source == LISTED and s.held]:
            held[concept] = typed[0]  # a person's parent waits for review, and no scorer may take it out of the queue
    return held | {
        concept: because(Reason.CUSTOM_PROPERTY, hint.property) for hint in hints for concept in hint.concepts
    }


def is_unhindered(suggestion: Suggestion) -> bool:
    """Whether nothing but its precision speaks against asserting it."""
    return suggestion.held is None or suggestion.held.reason is Reason.UNPROVEN


def _was_held(suggestion: Suggestion) -> bool:
    return suggestion.held is not None and suggestion.held.reason is not Reason.DELETED


def running_precision(now: Snapshot) -> tuple[int, int]:
    """Of the latest judged suggestions that were asserted or were sure enough: how many were right, and how many."""

    def was_sure(suggestion: Suggestion) -> bool:
        run = now.ledger.runs.get(suggestion.run)
        return suggestion.confidence >= ((run and run.threshold) or now.config.precision)

    recent = [is_right for s, is_right in verdicts(now) if was_sure(s) and not _was_held(s)][-RECENT:]
    return sum(recent), len(recent)
