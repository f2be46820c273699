"""Fits a scorer's backends on all folds but one, for each fold.

Every drill is then answered by weights that never saw its concept's links. Those answers blend the backends, calibrate
the confidence and measure precision; new concepts get the mean of all folds.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ontokom_kg.arrays import Bools, Floats, Ints, Weights, largest
from ontokom_kg.cores import on_cores
from ontokom_kg.ranking.calibration import logistic
from ontokom_kg.ranking.features.concepts import Lexicon
from ontokom_kg.ranking.scorers.base import Lesson, backend
from ontokom_kg.ranking.shortlist import Shortlist
from ontokom_kg.ranking.training.episodes import Drill
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.types import Progress

FOLDS = 4
FINALISTS = 10
INVALID = -30.0


class Finals(NamedTuple):
    """The best candidates of each concept, by the first backend."""

    columns: Ints  # in the shortlist
    scores: Floats  # concept, finalist, backend


class HeldOut(NamedTuple):
    """The answers to the drills, each row with the best first."""

    concepts: Ints
    scores: Floats
    right: Bools

    def rows(self, chosen: Bools | Ints) -> "HeldOut":
        return HeldOut(*(array[chosen] for array in self))

    @property
    def weights(self) -> Floats:
        """A concept's answers count as one: asking again adds little evidence, and must not narrow an interval."""
        return 1 / np.bincount(self.concepts)[self.concepts]


@dataclass(frozen=True)
class Ensemble:
    members: Sequence[dict[str, Weights]]  # for each fold, the weights of each backend
    blend: dict[str, float]

    def score(
        self, shortlist: Shortlist, count: int, keep: Bools | bool = False
    ) -> tuple[Ints, Floats, dict[str, Floats]]:
        """The columns of the best candidates, in order, with their blended scores and those of each backend.

        The first candidate of each row that is marked in `keep` is among them, however low it scores.
        """
        columns, parts = _finals(list(self.blend), self.members, shortlist, count, keep)
        scores = _blended(parts, list(self.blend.values()), np.take_along_axis(shortlist.valid, columns, 1))
        order = largest(scores, count)
        columns, scores, *each = (np.take_along_axis(a, order, 1) for a in (columns, scores, *np.moveaxis(parts, 2, 0)))
        return columns, scores, dict(zip(self.blend, each, strict=True))


def cross_fit(
    names: Sequence[str], lexicon: Lexicon, tree: Tree, drills: Sequence[Drill], seed: int, progress: Progress
) -> tuple[Ensemble, HeldOut]:
    linked = np.flatnonzero(tree.parents)
    fold_of = np.full(tree.size, -1)
    fold_of[linked] = np.random.default_rng(seed).permutation(len(linked)) % FOLDS

    def fit(fold: int) -> tuple[dict[str, Weights], list[tuple]]:
        held, answers = fold_of == fold, []
        lesson = Lesson(lexicon, tree.links[~held[tree.links[:, 0]]], _of(drills, ~held), alone=len(names) == 1)
        member = {name: backend(name).fit(lesson, seed * FOLDS + fold) for name in names}
        for shortlist, right in _of(drills, held):
            columns, parts = _finals(names, [member], shortlist, FINALISTS)
            marks = (np.take_along_axis(array, columns, 1) for array in (shortlist.valid, right))
            answers.append((shortlist.concepts, parts, *marks))
        return member, answers

    members, answers = [], []
    progress("Training", 0, FOLDS)
    for member, found in on_cores(fit, range(FOLDS)):
        members.append(member)
        answers += found
        progress("Training", len(members), FOLDS)
    concepts, parts, valid, right = map(np.concatenate, zip(*answers, strict=True))
    traits = np.column_stack([parts[valid], np.ones(valid.sum())])
    blend = logistic(traits, right[valid], np.eye(len(names) + 1)[0], 1)[:-1]
    blend[0] = max(blend[0], 0.1)  # a poor scorer is reported as poor, not turned upside down
    scores = _blended(parts, blend, valid)
    order = largest(scores, FINALISTS)
    held_out = HeldOut(concepts, np.take_along_axis(scores, order, 1), np.take_along_axis(right, order, 1))
    return Ensemble(members, dict(zip(names, blend.tolist(), strict=True))), held_out


def _of(drills: Sequence[Drill], concepts: Bools) -> list[Drill]:
    return [drill.rows(rows) for drill in drills if (rows := concepts[drill.shortlist.concepts]).any()]


def _finals(
    names: Sequence[str],
    members: Sequence[dict[str, Weights]],
    shortlist: Shortlist,
    count: int,
    keep: Bools | bool = False,
) -> Finals:
    def mean(name: str, shortlist: Shortlist) -> Floats:
        return np.mean([backend(name).score(member[name], shortlist) for member in members], axis=0)

    first = mean(names[0], shortlist)
    kept = keep & ((keep & shortlist.valid).cumsum(axis=1) == 1)
    columns = largest(np.select([~shortlist.valid, kept], [-np.inf, np.inf], first), count)
    others = (mean(name, shortlist.columns(columns)) for name in names[1:])
    return Finals(columns, np.stack([np.take_along_axis(first, columns, 1), *others], axis=-1))


def _blended(parts: Floats, blend: Sequence[float] | Floats, valid: Bools) -> Floats:
    return np.where(valid, (parts @ np.asarray(blend)).clip(min=INVALID + 1), INVALID)
