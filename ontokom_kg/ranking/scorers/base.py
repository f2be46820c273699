"""What a scorer is, and what it may learn from."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from safetensors.numpy import load_file, save_file

from ontokom_kg.arrays import Floats, Ints, Weights
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.shortlist import Shortlist
from ontokom_kg.ranking.training.episodes import Episode


@dataclass(frozen=True)
class TrainingSet:
    """What a scorer may learn from. The links of the concepts on which it will be measured are left out."""

    index: ConceptIndex
    links: Ints  # rows of child, parent
    episodes: Sequence[Episode]

    def wrong_pairs(self) -> Ints:
        """Concepts with their wrong candidates. Against random pairs one learns only which words look like parents."""
        found = [np.empty((0, 2), int)]
        for shortlist, right in self.episodes:
            row, column = np.nonzero(shortlist.valid & ~right)
            found.append(np.column_stack([shortlist.concepts[row], shortlist.parents[row, column]]))
        return np.concatenate(found)


class Scorer(ABC):
    """Scores candidate parents. It holds no concept numbers, since those change."""

    MIN_LINKS: ClassVar[int] = 0
    REPORTED: ClassVar[bool] = False  # a candidate shows this scorer's own probability

    @classmethod
    @abstractmethod
    def fit(cls, data: TrainingSet, seed: int) -> Self: ...

    @abstractmethod
    def score(self, shortlist: Shortlist) -> Floats:
        """A finite value for each of `shortlist.parents`, higher for a likelier parent."""

    @abstractmethod
    def save(self, stem: Path) -> None:
        """Writes any files whose names are `stem` and a suffix."""

    @classmethod
    @abstractmethod
    def load(cls, stem: Path) -> Self: ...


class FrozenScorer(Scorer):
    """Learns nothing from the vocabulary: a rule, or a pretrained model. One instance serves all folds."""

    @classmethod
    def fit(cls, data: TrainingSet, seed: int) -> Self:
        return cls()

    def save(self, stem: Path) -> None:
        pass

    @classmethod
    def load(cls, stem: Path) -> Self:
        return cls()


@dataclass(frozen=True)
class ArrayScorer(Scorer):
    """Keeps all that it has learned in named arrays."""

    weights: Weights

    def save(self, stem: Path) -> None:
        arrays = {name: np.array(value, order="C") for name, value in self.weights.items()}
        save_file(arrays, stem.with_suffix(".safetensors"))

    @classmethod
    def load(cls, stem: Path) -> Self:
        return cls(load_file(stem.with_suffix(".safetensors")))
