"""The ways to score a candidate parent. A backend is a module that is imported when first used."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol, cast

import numpy as np

from ontokom_kg.arrays import Floats, Ints, Weights
from ontokom_kg.errors import InputError
from ontokom_kg.ranking.features.concepts import Lexicon
from ontokom_kg.ranking.scorers import SCORERS, parts_of
from ontokom_kg.ranking.shortlist import Shortlist
from ontokom_kg.ranking.training.episodes import Drill


@dataclass(frozen=True)
class Lesson:
    """What a backend may learn from. The links of the concepts on which it will be measured are left out."""

    lexicon: Lexicon
    links: Ints  # rows of child, parent
    drills: Sequence[Drill]
    alone: bool = False  # no other backend scores beside it

    def wrong_pairs(self) -> Ints:
        """Concepts with their wrong candidates. Against random pairs one learns only which words look like parents."""
        found = [np.empty((0, 2), int)]
        for shortlist, right in self.drills:
            row, column = np.nonzero(shortlist.valid & ~right)
            found.append(np.column_stack([shortlist.concepts[row], shortlist.parents[row, column]]))
        return np.concatenate(found)


class Scorer(Protocol):
    MIN_LINKS: int

    def fit(self, lesson: Lesson, seed: int) -> Weights:
        """All that `score` needs, as named arrays. They hold no concept numbers, since those change."""

    def score(self, weights: Weights, shortlist: Shortlist) -> Floats:
        """A finite value for each of `shortlist.parents`, higher for a likelier parent."""


def backend(name: str) -> Scorer:
    return cast(Scorer, import_module(f"{__package__}.{SCORERS[name]}"))


def backends(scorer: str, links: int) -> list[str]:
    """Those behind a scorer that can learn from so many links, counting one for each linked concept."""
    first, *others = parts_of(scorer)
    if links < backend(first).MIN_LINKS:
        raise InputError(
            f"The scorer {scorer!r} learns from at least {backend(first).MIN_LINKS} links, and there are {links}. "
            "Use the default scorer, which needs none."
        )
    return [first, *(name for name in others if links >= backend(name).MIN_LINKS)]
