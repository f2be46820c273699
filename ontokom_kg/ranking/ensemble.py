"""Several scorers blended, each as the mean of the instances that the folds trained."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from ontokom_kg.arrays import Bools, Floats, Ints, largest
from ontokom_kg.ranking.calibration import probabilities
from ontokom_kg.ranking.scorers import scorer_class
from ontokom_kg.ranking.scorers.base import Scorer
from ontokom_kg.ranking.shortlist import Shortlist

RERANKED = 10  # the first scorer's best candidates, which the others score too
INVALID = -30.0  # the score of padding

Members = Mapping[str, Sequence[Scorer]]  # the instances of each scorer, by its name


class Scored(NamedTuple):
    """The best candidates of each concept, the best first."""

    best: Shortlist
    scores: Floats
    reported: dict[str, Floats]  # probabilities by single scorers


@dataclass(frozen=True)
class Ensemble:
    members: Members
    blend: dict[str, float]  # the weight of each scorer
    reported: dict[str, list[float]] = field(default_factory=dict)  # the calibration of scorers that a candidate shows

    def score(self, shortlist: Shortlist, count: int, keep: Bools | None = None) -> Scored:
        """The `count` best candidates of each row. The first that is marked in `keep` is among them, however low."""
        columns, parts = rerank(self.members, shortlist, count, keep)
        best = shortlist.columns(columns)
        scores = blended(parts, list(self.blend.values()), best.valid)
        order = largest(scores, count)
        alone = by_scorer(list(self.members), parts, best.valid)
        reported = {
            name: np.take_along_axis(probabilities(alone[name], weights), order, 1)
            for name, weights in self.reported.items()
        }
        return Scored(best.columns(order), np.take_along_axis(scores, order, 1), reported)

    def save(self, folder: Path) -> dict[str, Any]:
        """Has each member save itself, and returns what `load` needs besides."""
        for name, instances in self.members.items():
            for fold, scorer in enumerate(instances):
                scorer.save(folder / f"{name}-{fold}")
        folds = {name: len(instances) for name, instances in self.members.items()}
        return {"folds": folds, "blend": self.blend, "reported": self.reported}

    @classmethod
    def load(
        cls, folder: Path, folds: dict[str, int], blend: dict[str, float], reported: dict[str, list[float]]
    ) -> Self:
        members = {
            name: [scorer_class(name).load(folder / f"{name}-{fold}") for fold in range(folds[name])] for name in blend
        }
        return cls(members, blend, reported)


def rerank(members: Members, shortlist: Shortlist, count: int, keep: Bools | None = None) -> tuple[Ints, Floats]:
    """The columns of the first scorer's best candidates, and their scores by concept, candidate and scorer."""
    first, *others = members.values()
    scores = _mean(first, shortlist)
    priority = np.where(shortlist.valid, scores, -np.inf)
    if keep is not None:
        keep = keep & shortlist.valid
        priority[keep & (keep.cumsum(axis=1) == 1)] = np.inf
    columns = largest(priority, count)
    further = [_mean(instances, shortlist.columns(columns)) for instances in others]
    return columns, np.stack([np.take_along_axis(scores, columns, 1), *further], axis=-1)


def blended(parts: Floats, blend: Sequence[float] | Floats, valid: Bools) -> Floats:
    return np.where(valid, (parts @ np.asarray(blend)).clip(min=INVALID + 1), INVALID)


def by_scorer(names: Sequence[str], parts: Floats, valid: Bools) -> dict[str, Floats]:
    """The scores of each scorer alone."""
    return {name: np.where(valid, parts[..., number], INVALID) for number, name in enumerate(names)}


def _mean(instances: Sequence[Scorer], shortlist: Shortlist) -> Floats:
    return np.mean([scorer.score(shortlist) for scorer in instances], axis=0)
