"""A trained model: it ranks parents, says from which confidence to assert them, and saves itself."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError

from ontokom_kg.arrays import Ints
from ontokom_kg.cores import on_cores
from ontokom_kg.errors import MissingError
from ontokom_kg.ranking import doubts, novelty, thresholds
from ontokom_kg.ranking.calibration import Calibration, corrected, discounted
from ontokom_kg.ranking.cycles import settle
from ontokom_kg.ranking.ensemble import RERANKED, Ensemble
from ontokom_kg.ranking.evidence import duplicates, explain
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.precision import Curve, Level
from ontokom_kg.ranking.shortlist import CANDIDATES, in_parts, shortlist_of
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.types import Candidate, Doubt, Encoders, Hierarchy, Progress, Verdict, quiet

VERSION = 5
FILE = "ranker.json"


@dataclass(frozen=True)
class Model:
    ensemble: Ensemble
    calibration: Calibration
    curve: Curve  # on hidden links
    unmeasured: str = ""  # why the curve says nothing about this vocabulary's unlinked concepts

    def rank(
        self,
        hierarchy: Hierarchy,
        encoders: Encoders,
        concepts: Sequence[int],
        top: int,
        progress: Progress = quiet,
        index: ConceptIndex | None = None,
    ) -> list[list[Candidate]]:
        """The best parents of each concept, best first. The first choices form no cycle.

        A list is empty only when no concept may be the parent, as for the root of a tree made from bare terms.
        """
        if not len(concepts):
            return []
        index = index or ConceptIndex(hierarchy, encoders, progress)
        tree, verdicts = Tree.of(hierarchy), hierarchy.verdicts
        ranked: dict[int, list[Candidate]] = {}
        waiting = sorted(set(map(int, concepts)))
        tree.novelty = novelty.so_far(tree, verdicts)
        tree.novelty = novelty.estimate(self.ensemble, index, tree, np.array(waiting))
        doubt = doubts.of_arrivals(index.meanings, tree, verdicts)
        while waiting:
            choices: dict[int, list[Candidate]] = {}
            choose = partial(self._candidates, index=index, tree=tree, top=top, verdicts=verdicts, doubt=doubt)
            for found in on_cores(choose, in_parts(np.array(waiting))):
                choices |= found
                progress("Ranking", len(ranked) + len(choices), len(ranked) + len(waiting))
            settled = settle(tree, choices)
            ranked |= settled
            # Those whose candidates all became their descendants are ranked again. They head a new family.
            waiting, doubt = [concept for concept in choices if concept not in settled], Doubt.NEW_FAMILIES
            if waiting:
                tree = tree.with_links([(concept, row[0].parent) for concept, row in settled.items()])
        return [_best(ranked.get(concept, []), top) for concept in concepts]

    def _candidates(
        self,
        concepts: Ints,
        *,
        index: ConceptIndex,
        tree: Tree,
        top: int,
        verdicts: Sequence[Verdict],
        doubt: Doubt | None,
    ) -> dict[int, list[Candidate]]:
        """The candidates of each concept that has any."""
        shortlist = shortlist_of(index, tree, concepts, max(top, CANDIDATES))
        best, scores, reported = self.ensemble.score(shortlist, max(top, RERANKED), keep=duplicates(shortlist))
        log_odds = discounted(self.calibration.log_odds(scores), tree.novelty)
        confidences = corrected(log_odds, verdicts)
        evidence, is_duplicate, own_doubts = explain(best), duplicates(best), doubts.of_candidates(best, doubt)
        found: dict[int, list[Candidate]] = {}
        for row, column in np.argwhere(best.valid).tolist():
            candidate = Candidate(
                parent=best.parents.item(row, column),
                confidence=confidences.item(row, column),
                score=log_odds.item(row, column),
                scores={name: values.item(row, column) for name, values in reported.items()},
                evidence=evidence[row][column],
                duplicate=is_duplicate.item(row, column),
                doubt=own_doubts[row][column],
            )
            found.setdefault(concepts.item(row), []).append(candidate)
        return found

    def threshold(self, precision: float, verdicts: Sequence[Verdict] = (), doubt: Doubt | None = None) -> float | None:
        """The lowest confidence from which suggestions with this doubt are right with this precision, if any."""
        return None if self.unmeasured else thresholds.threshold(self.curve, precision, verdicts, doubt)

    def why_no_threshold(self, precision: float, verdicts: Sequence[Verdict] = ()) -> str:
        """A sentence on why not even suggestions without a doubt are asserted; empty when they are."""
        if self.unmeasured or self.threshold(precision, verdicts) is not None:
            return self.unmeasured
        level = thresholds.sure_level(self.curve, precision)
        if level is None:
            return f"Too few suggestions for hidden links were sure and right to show a precision of {precision:g}."
        answers = thresholds.latest(verdicts, level.confidence, thresholds.LIKE_HIDDEN_LINKS)
        return (
            f"Only {sum(answers)} of the last {len(answers)} sure suggestions were right. "
            f"Links are asserted again once further reviews show a precision of {precision:g}."
        )

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        saved = {
            "version": VERSION,
            "ensemble": self.ensemble.save(folder),
            "calibration": asdict(self.calibration),
            "curve": self.curve,
            "unmeasured": self.unmeasured,
        }
        (folder / FILE).write_text(json.dumps(saved), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            saved = json.loads((folder / FILE).read_text("utf-8"))
            if saved["version"] != VERSION:
                raise ValueError("another version saved it")
            return cls(
                Ensemble.load(folder, **saved["ensemble"]),
                Calibration(**saved["calibration"]),
                [Level(*level) for level in saved["curve"]],
                saved["unmeasured"],
            )
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise MissingError(f"The model in {folder} cannot be read ({error}). Train a new one.") from error


def _best(candidates: list[Candidate], top: int) -> list[Candidate]:
    """The first `top` candidates. A duplicate that misses the cut takes the last place, so that it is seen."""
    best, late = candidates[:top], [candidate for candidate in candidates[top:] if candidate.duplicate]
    if late and top > 1 and not any(candidate.duplicate for candidate in best):
        best[-1] = late[0]
    return best
