"""Trains a model on a hierarchy's own links."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from importlib import import_module
from typing import NamedTuple

import numpy as np

from ontokom_kg.arrays import sigmoid
from ontokom_kg.errors import InputError
from ontokom_kg.ranking.calibration import Calibration
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.model import Model
from ontokom_kg.ranking.precision import Curve, precision_curve
from ontokom_kg.ranking.scorers import usable_parts
from ontokom_kg.ranking.training.episodes import Episode, episodes
from ontokom_kg.ranking.training.folds import HeldOut, cross_fit, without_episodes
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.types import Encoders, Hierarchy, Progress, quiet


class Effort(NamedTuple):
    questions: int
    passes: int  # how often a concept may come up in them


EFFORTS = {"normal": Effort(questions=3500, passes=3), "high": Effort(questions=12000, passes=4)}
MIN_LINKED = 20  # concepts, to learn anything from episodes
MIN_MEASURED = 300  # concepts that a person has linked, to assert anything
LIKELY = 0.5


class Trainer:
    """One hierarchy's episodes, on which any number of scorers can be trained and compared."""

    def __init__(
        self,
        hierarchy: Hierarchy,
        encoders: Encoders,
        *,
        effort: str = "normal",
        seed: int = 0,
        progress: Progress = quiet,
        index: ConceptIndex | None = None,
    ) -> None:
        if effort not in EFFORTS:
            raise InputError(f"There is no effort {effort!r}. Choose one of: {', '.join(EFFORTS)}.")
        self.hierarchy, self.encoders, self._given = hierarchy, encoders, index
        self.effort, self.seed, self.progress = EFFORTS[effort], seed, progress
        self.tree = Tree.of(hierarchy)

    @cached_property
    def index(self) -> ConceptIndex:
        """Verdicts would take a hidden concept's wrong parents off its shortlist, and flatter the precision."""
        return (self._given or ConceptIndex(self.hierarchy, self.encoders, self.progress)).without_verdicts()

    @cached_property
    def episodes(self) -> list[Episode]:
        self.progress("Hiding links", 0, 0)
        rng = np.random.default_rng(self.seed)
        return list(episodes(self.index, self.tree, self.effort.questions, self.effort.passes, rng))

    def train(self, scorer: str = "default") -> tuple[Model, HeldOut | None]:
        """The model, and its answers for hidden links that it had not seen, if there are links enough for any."""
        linked = int(np.count_nonzero(self.tree.parents))
        parts, unmeasured = usable_parts(scorer, linked), why_unmeasured(self.hierarchy)
        if linked < MIN_LINKED:
            ensemble = without_episodes(parts, self.index, self.tree, self.seed)
            return Model(ensemble, Calibration(), curve=[], unmeasured=unmeasured), None
        with ThreadPoolExecutor(1) as aside:  # the import takes one core for a second, and the folds would all wait
            aside.submit(import_module, "torch")
            asked = self.episodes
        ensemble, held_out = cross_fit(parts, self.index, self.tree, asked, self.seed, self.progress)
        checked = held_out.rows(~np.isin(held_out.concepts, list(self.hierarchy.unmeasured)))
        calibration = Calibration.fit(checked.scores, checked.right)
        return Model(ensemble, calibration, _curve(calibration, checked), unmeasured), checked


def measured(hierarchy: Hierarchy) -> set[int]:
    """The concepts with a parent that a person gave or accepted."""
    return {child for child, parent in hierarchy.links if child != parent} - hierarchy.unmeasured


def why_unmeasured(hierarchy: Hierarchy) -> str:
    """Why hidden links cannot show the precision here; empty if they can."""
    checked = len(measured(hierarchy))
    unlinked = len(hierarchy.concepts) - len(hierarchy.tops.union(child for child, _ in hierarchy.links))
    if checked < MIN_MEASURED:
        return (
            f"Measuring precision takes about {MIN_MEASURED} concepts with a parent that a person gave or accepted, "
            f"and there are {checked}."
        )
    if unlinked > checked:
        return (
            f"More concepts are unlinked ({unlinked}) than have a parent from a person ({checked}), "
            "so precision measured among those says little about the rest."
        )
    return ""


def _curve(calibration: Calibration, held_out: HeldOut) -> Curve:
    """The precision of first choices, and of further ones that are likelier right than not."""
    confidences = sigmoid(calibration.log_odds(held_out.scores))
    counted = confidences >= LIKELY
    counted[:, 0] = True
    return precision_curve(confidences, held_out.right, held_out.weights[:, None] * counted)
