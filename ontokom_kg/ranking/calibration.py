"""From scores to the probability of being right, and from measured precision to a threshold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontokom_kg.arrays import Bools, Floats, sigmoid, softmax
from ontokom_kg.types import Verdict

Curve = list[tuple[float, float, int]]  # a confidence; the precision and the number of links at or above it

WARINESS = 1.5
CAUTION = 1.28  # standard errors: nine times in ten, the true precision is above the one that is relied on
SLACK = 0.5  # of the allowed risk


@dataclass(frozen=True)
class Calibration:
    """Logistic weights on `_traits`, for a concept's first candidate and for its others."""

    first: Sequence[float] = (0.5, 0.5, -0.5)
    others: Sequence[float] = (0.5, 0.5, -0.5)

    @classmethod
    def fit(cls, scores: Floats, right: Bools) -> "Calibration":
        """From held-out scores, each row sorted with the best first."""
        traits = _traits(scores)
        first = logistic(traits[:, 0], right[:, 0], np.array(cls.first), 2)
        others = logistic(traits[:, 1:].reshape(-1, 3), right[:, 1:].ravel(), np.array(cls.others), 2)
        return cls(first.tolist(), others.tolist())

    def log_odds(self, scores: Floats) -> Floats:
        traits = _traits(scores)
        odds = np.column_stack([traits[:, :1] @ self.first, traits[:, 1:] @ self.others])
        return np.minimum.accumulate(odds, axis=1)


def _traits(scores: Floats) -> Floats:
    """A score says how good a candidate is; its share, how much better than its rivals."""
    share = softmax(scores.astype(np.float64)).clip(1e-6, 1 - 1e-4)
    return np.stack([scores, np.log(share / (1 - share)), np.ones_like(share)], axis=-1)


def logistic(traits: Floats, answers: Bools, prior: Floats, firmness: Floats | float) -> Floats:
    """Logistic regression whose weights are drawn towards `prior`, so that few answers move them little."""
    weights = prior.astype(np.float64)

    def cost(weights: Floats) -> float:
        odds = traits @ weights
        return np.sum(np.logaddexp(0, odds) - answers * odds) + np.sum(firmness * (weights - prior) ** 2) / 2

    for _ in range(30):
        chance = sigmoid(traits @ weights)
        slope = traits.T @ (chance - answers) + firmness * (weights - prior)
        step = np.linalg.solve((traits.T * (chance * (1 - chance))) @ traits + firmness * np.eye(len(weights)), slope)
        if np.abs(step).max() < 1e-5:
            break
        weights = min((weights - step / 4**halved for halved in range(4)), key=cost)
    return weights


def wary(log_odds: Floats, novelty: float) -> Floats:
    """Less sure in a batch of new families. On vocabularies' newest concepts, drills overrate the surest links."""
    return np.where(log_odds > 0, log_odds / (1 + WARINESS * min(novelty, 0.4)), log_odds)


def reviewed(log_odds: Floats, reviews: Sequence[Verdict]) -> Floats:
    """Confidences, corrected by how suggestions with such log-odds (`Verdict.score`) have fared in review."""
    traits = np.array([(review.score, 1) for review in reviews]).reshape(-1, 2)
    slope, shift = logistic(
        traits, np.array([review.accepted for review in reviews]), np.array([1, 0]), np.array([25, 6])
    )
    return sigmoid(max(slope, 0.1) * log_odds + shift)


def precision_curve(confidence: Floats, right: Bools, weights: Floats) -> Curve:
    """At each hundredth of confidence. It counts first choices, and further ones that are likelier right than not."""
    counted = weights[:, None] * ((confidence >= 0.5) | (np.arange(confidence.shape[1]) == 0))
    levels = ((level / 100, counted * (confidence >= level / 100)) for level in range(100))
    counts = ((level, float(sure[right].sum()), float(sure.sum())) for level, sure in levels)
    return [(level, min(hits / count, 1), round(count)) for level, hits, count in counts if round(count)]


def threshold(curve: Curve, precision: float, strict: bool = False) -> float | None:
    """The lowest confidence above which the precision was reached, on links enough to rule out a much lower one.

    No single link may be that much less sure: easy links must not carry hard ones, which a later batch may hold alone.
    """
    floor = max(0.5, round(precision - SLACK * (1 - precision), 6))
    least = precision if strict else min(floor, precision)
    reached = ((level, share, count) for level, share, count in curve if level >= floor and share >= precision)
    return min((level for level, share, count in reached if interval(share, count, CAUTION)[0] >= least), default=None)


def review_threshold(reviews: Sequence[Verdict], precision: float) -> float | None:
    """The threshold that reviewers' verdicts bear out. They must prove the precision itself."""
    confidence, right = np.reshape([(review.confidence, review.accepted) for review in reviews], (-1, 2)).T
    return threshold(
        precision_curve(confidence[:, None], right[:, None] > 0, np.ones(len(right))), precision, strict=True
    )


def interval(share: float, count: int, errors: float = 1.96) -> tuple[float, float]:
    """Wilson's interval for a measured share; by default the 95% one."""
    weight = errors**2 / count
    reach = (weight * share * (1 - share) + weight**2 / 4) ** 0.5
    return (share + weight / 2 - reach) / (1 + weight), (share + weight / 2 + reach) / (1 + weight)
