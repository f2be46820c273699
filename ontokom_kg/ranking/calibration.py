"""Calibrates a confidence: from a scorer's scores to the probability that the parent is right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontokom_kg.arrays import Bools, Floats, sigmoid, softmax
from ontokom_kg.types import Verdict

USUAL_WEIGHTS = 0.5, 0.5, -0.5  # on `_features`, until hidden links say better
FIRMNESS = 2
LEAST_SHARE, MOST_SHARE = 1e-6, 1 - 1e-4
NOVELTY_DISCOUNT, MOST_NOVELTY = 1.5, 0.4
SLOPE_FIRMNESS, SHIFT_FIRMNESS = 25, 6  # against verdicts
LEAST_SLOPE = 0.1  # so that no verdicts can turn the order round
LATEST_VERDICTS = 1000
MOST_RAISED = 0.8  # most verdicts are on unsure suggestions, and good ones among those must not make a link sure
NEWTON_STEPS, TOLERANCE = 30, 1e-5
STEP_SIZES = 1, 1 / 4, 1 / 16, 1 / 64
SHARE_FIRMNESS = 10  # concepts' worth of belief in a usual share
SHARE_STEPS = 100
EPSILON = 1e-6


@dataclass(frozen=True)
class Calibration:
    """Logistic weights on `_features`, for a concept's first candidate and for its others."""

    first: Sequence[float] = USUAL_WEIGHTS
    others: Sequence[float] = USUAL_WEIGHTS

    @classmethod
    def fit(cls, scores: Floats, right: Bools) -> "Calibration":
        """From held-out scores, each row sorted with the best first."""
        features, usual = _features(scores), np.array(USUAL_WEIGHTS)
        first = logistic(features[:, 0], right[:, 0], usual, FIRMNESS)
        others = logistic(features[:, 1:].reshape(-1, len(usual)), right[:, 1:].ravel(), usual, FIRMNESS)
        return cls(first.tolist(), others.tolist())

    def log_odds(self, scores: Floats) -> Floats:
        features = _features(scores)
        odds = np.column_stack([features[:, :1] @ self.first, features[:, 1:] @ self.others])
        return np.minimum.accumulate(odds, axis=1)


def fit_alone(scores: Floats, right: Bools) -> list[float]:
    """Logistic weights on `_features` for one scorer of a blend, whose scores are in the blend's order."""
    usual = np.array(USUAL_WEIGHTS)
    return logistic(_features(scores).reshape(-1, len(usual)), right.ravel(), usual, FIRMNESS).tolist()


def probabilities(scores: Floats, weights: Sequence[float]) -> Floats:
    """That each candidate is right, going by one scorer and its weights from `fit_alone`."""
    return sigmoid(_features(scores) @ weights)


def _features(scores: Floats) -> Floats:
    """Each score, the log-odds of its share among its rivals, and a constant."""
    share = softmax(scores.astype(np.float64)).clip(LEAST_SHARE, MOST_SHARE)
    return np.stack([scores, np.log(share / (1 - share)), np.ones_like(share)], axis=-1)


def discounted(log_odds: Floats, novelty: float) -> Floats:
    """Lowers positive log-odds by the batch's novelty, since hidden links overrate the surest links of new families."""
    return np.where(log_odds > 0, log_odds / (1 + NOVELTY_DISCOUNT * min(novelty, MOST_NOVELTY)), log_odds)


def corrected(log_odds: Floats, verdicts: Sequence[Verdict]) -> Floats:
    """Confidences, corrected by how the latest suggestions with such log-odds (`Verdict.score`) have fared."""
    verdicts = verdicts[-LATEST_VERDICTS:]
    features = np.array([(verdict.score, 1) for verdict in verdicts]).reshape(-1, 2)
    right = np.array([verdict.accepted for verdict in verdicts])
    slope, shift = logistic(
        features, right, prior=np.array([1, 0]), firmness=np.array([SLOPE_FIRMNESS, SHIFT_FIRMNESS])
    )
    ceiling = np.maximum(sigmoid(log_odds), MOST_RAISED)
    return np.minimum(sigmoid(max(slope, LEAST_SLOPE) * log_odds + shift), ceiling)


def counted_share(found: float, count: int, usual: float) -> float:
    """The share of so many found among `count` concepts, drawn towards the usual one."""
    return usual + (found - usual * count) / (count + SHARE_FIRMNESS)


def likeliest_share(chances: Floats, usual: float) -> float:
    """The share of concepts of some sort that best explains the chance of each, which took the share for `usual`.

    It is found by expectation and maximisation.
    """
    chances, share = chances.astype(np.float64).clip(EPSILON, 1 - EPSILON), usual
    for _ in range(SHARE_STEPS):
        yes, no = chances * share / usual, (1 - chances) * (1 - share) / (1 - usual)
        share = counted_share(float(np.sum(yes / (yes + no))), len(chances), usual)
    return share


def logistic(features: Floats, answers: Bools, prior: Floats, firmness: Floats | float) -> Floats:
    """Logistic regression whose weights are drawn towards `prior`, so that few answers move them little."""
    weights = prior.astype(np.float64)

    def cost(weights: Floats) -> float:
        odds = features @ weights
        return np.sum(np.logaddexp(0, odds) - answers * odds) + np.sum(firmness * (weights - prior) ** 2) / 2

    for _ in range(NEWTON_STEPS):
        chance = sigmoid(features @ weights)
        gradient = features.T @ (chance - answers) + firmness * (weights - prior)
        hessian = (features.T * (chance * (1 - chance))) @ features + firmness * np.eye(len(weights))
        step = np.linalg.solve(hessian, gradient)
        if np.abs(step).max() < TOLERANCE:
            break
        weights = min((weights - size * step for size in STEP_SIZES), key=cost)
    return weights
