"""Cross-fitting: for each fold, fits the scorers on all the others.

Every hidden link is then looked for by scorers that never saw its concept's links. Those answers blend the scorers,
calibrate the confidence and measure precision; new concepts get the mean of all folds.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ontokom_kg.arrays import Bools, Floats, Ints, largest
from ontokom_kg.cores import on_cores
from ontokom_kg.ranking.calibration import USUAL_WEIGHTS, fit_alone, logistic
from ontokom_kg.ranking.ensemble import RERANKED, Ensemble, Members, blended, by_scorer, rerank
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.scorers import scorer_class
from ontokom_kg.ranking.scorers.base import FrozenScorer, Scorer, TrainingSet
from ontokom_kg.ranking.training.episodes import Episode
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.types import Progress

FOLDS = 4
LEAST_FIRST_WEIGHT = 0.1  # a poor scorer is reported as poor, not turned upside down
PLACED_BONUS = 1  # log-odds for a tiny tree that is all placed, over bare terms; measured on small branches


class HeldOut(NamedTuple):
    """The answers of scorers that had not seen the concepts' links, each row with the best first."""

    concepts: Ints
    scores: Floats
    right: Bools

    def rows(self, chosen: Bools | Ints) -> "HeldOut":
        return HeldOut(*(array[chosen] for array in self))

    @property
    def weights(self) -> Floats:
        """A concept's answers count as one: asking again adds little evidence, and must not narrow an interval."""
        return 1 / np.bincount(self.concepts)[self.concepts]


class _Answers(NamedTuple):
    concepts: Ints
    parts: Floats  # concept, candidate, scorer
    valid: Bools
    right: Bools


def cross_fit(
    usual: Mapping[str, float],
    index: ConceptIndex,
    tree: Tree,
    episodes: Sequence[Episode],
    seed: int,
    progress: Progress,
) -> tuple[Ensemble, HeldOut]:
    """`usual` names the scorers, each with the weight that its own in the blend starts from."""
    names, linked = list(usual), np.flatnonzero(tree.parents)
    fold_of = np.full(tree.size, -1)
    fold_of[linked] = np.random.default_rng(seed).permutation(len(linked)) % FOLDS
    frozen = {name: kind() for name in names if issubclass(kind := scorer_class(name), FrozenScorer)}

    def fit(fold: int) -> tuple[dict[str, Scorer], list[_Answers]]:
        held = fold_of == fold
        links = tree.links[~held[tree.links[:, 0]]]
        data = TrainingSet(index, links, _asking_for(episodes, ~held))
        fitted = {name: frozen.get(name) or scorer_class(name).fit(data, seed * FOLDS + fold) for name in names}
        members = {name: [scorer] for name, scorer in fitted.items()}
        return fitted, [_answer(members, episode) for episode in _asking_for(episodes, held)]

    folds, answers = [], []
    progress("Training", 0, FOLDS)
    for fitted, found in on_cores(fit, range(FOLDS)):
        folds.append(fitted)
        answers += found
        progress("Training", len(folds), FOLDS)
    concepts, parts, valid, right = map(np.concatenate, zip(*answers, strict=True))
    blend = _fit_blend(parts[valid], right[valid], list(usual.values()))
    scores = blended(parts, blend, valid)
    order = largest(scores, RERANKED)
    held_out = HeldOut(concepts, np.take_along_axis(scores, order, 1), np.take_along_axis(right, order, 1))
    members: Members = {name: [frozen[name]] if name in frozen else [fold[name] for fold in folds] for name in names}
    alone = by_scorer(names, parts, valid)
    reported = {name: fit_alone(alone[name], right) for name in names if scorer_class(name).REPORTED}
    return Ensemble(members, dict(zip(names, blend.tolist(), strict=True)), reported), held_out


def without_episodes(usual: Mapping[str, float], index: ConceptIndex, tree: Tree, seed: int) -> Ensemble:
    """The scorers with their usual weights, for a tree with too few links to hide any."""
    data, members = TrainingSet(index, tree.links, episodes=[]), {}
    for name in usual:
        kind = scorer_class(name)
        folds = 1 if issubclass(kind, FrozenScorer) else FOLDS
        members[name] = [kind.fit(data, seed * FOLDS + fold) for fold in range(folds)]
    *slopes, constant = USUAL_WEIGHTS
    weights = [*slopes, constant + PLACED_BONUS * float(tree.placed.mean())]
    reported = {name: weights for name in usual if scorer_class(name).REPORTED}
    return Ensemble(members, dict(usual), reported)


def _asking_for(episodes: Sequence[Episode], concepts: Bools) -> list[Episode]:
    """The parts of the episodes that are about these concepts."""
    return [episode.rows(rows) for episode in episodes if (rows := concepts[episode.shortlist.concepts]).any()]


def _answer(members: Members, episode: Episode) -> _Answers:
    columns, parts = rerank(members, episode.shortlist, RERANKED)
    valid, right = (np.take_along_axis(array, columns, 1) for array in (episode.shortlist.valid, episode.right))
    return _Answers(episode.shortlist.concepts, parts, valid, right)


def _fit_blend(parts: Floats, right: Bools, usual: Sequence[float]) -> Floats:
    """A weight for each scorer, drawn towards its usual one."""
    with_bias = np.column_stack([parts, np.ones(len(parts))])
    blend = logistic(with_bias, right, prior=np.array([*usual, 0]), firmness=1)[:-1]
    blend[0] = max(blend[0], LEAST_FIRST_WEIGHT)
    return blend
