"""Measured precision: its curve against confidence, and its interval."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

LEVELS = 100  # of confidence, from 0 up


class Level(NamedTuple):
    """The suggestions at or above a confidence."""

    confidence: float
    precision: float
    links: int


Curve = Sequence[Level]


def precision_curve(confidences: ArrayLike, right: ArrayLike, weights: ArrayLike = 1.0) -> Curve:
    """The precision at each hundredth of confidence that some suggestion reaches, the lowest first."""
    confidences, right, weights = np.broadcast_arrays(confidences, np.asarray(right, bool), weights)
    curve = []
    for level in (step / LEVELS for step in range(LEVELS)):
        counted = weights * (confidences >= level)
        if links := round(total := float(counted.sum())):
            curve.append(Level(level, min(float(counted[right].sum()) / total, 1), links))
    return curve


def interval(share: float, count: int, errors: float = 1.96) -> tuple[float, float]:
    """Wilson's interval for a measured share, so many standard errors wide; by default the 95% one."""
    weight = errors**2 / count
    radius = (weight * share * (1 - share) + weight**2 / 4) ** 0.5
    return (share + weight / 2 - radius) / (1 + weight), (share + weight / 2 + radius) / (1 + weight)
