"""The learner that all questions share: a network of one hidden layer for each fold, and their calibration."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save
from scipy.special import logit

from ontokom_kg.arrays import Bools, Floats, Ints, Weights, sigmoid, softmax
from ontokom_kg.ranking.calibration import Calibration
from ontokom_kg.ranking.ensemble import INVALID
from ontokom_kg.ranking.training.folds import FOLDS

SHIPPED = Path(__file__).with_name("shipped")
HIDDEN = 48
BATCH, LEAST_CANDIDATES = 32, 128  # cases in a step, or more if they have too few candidates
EPOCHS, MOST_STEPS, RATE = 16, 1500, 0.004
DROPOUT = 0.1  # of the features, since which of them hold differs between vocabularies
DECAY = 0.1  # towards the weights that learning started from
MOMENTUM, SMOOTHING = 0.9, 0.99  # Adam's
LEAST_DEVIATION, MOST_DEVIATIONS = 0.05, 5
LEAST_ANSWERS = 40  # cases with a right answer, and cases without, to learn anything from a vocabulary
CALIBRATED = 5  # of each case's candidates, the best


class Cases(NamedTuple):
    """A row for each concept that is asked about, and a column for each of its candidates."""

    names: tuple[str, ...]  # of the features
    features: Floats  # row, column, feature
    concepts: Ints
    valid: Bools
    right: Bools  # where that is known

    @classmethod
    def of(cls, features: Mapping[str, np.ndarray], concepts: Ints, valid: Bools, right: Bools | bool = False) -> Self:
        columns = [np.broadcast_to(values, valid.shape) for values in features.values()]
        stacked = np.stack(columns, -1, dtype=np.float32, casting="unsafe")
        return cls(tuple(features), stacked, concepts, valid, valid & right)

    @classmethod
    def joined(cls, parts: Sequence["Cases"]) -> Self:
        names, *arrays = zip(*parts, strict=True)
        return cls(names[0], *map(np.concatenate, arrays))

    def column(self, name: str) -> Floats:
        return self.features[..., self.names.index(name)]

    def described(self, row: int, column: int) -> dict[str, float]:
        return dict(zip(self.names, self.features[row, column].tolist(), strict=True))

    def rows(self, chosen: Bools | Ints) -> "Cases":
        return Cases(self.names, self.features[chosen], self.concepts[chosen], self.valid[chosen], self.right[chosen])


@dataclass(frozen=True)
class Learner:
    names: tuple[str, ...]
    mean: Floats
    deviation: Floats
    networks: Sequence[Weights]
    calibration: Calibration
    share: float  # of the cases that it learned from, those with a right answer

    @classmethod
    def untrained(cls, cases: Cases, seed: int = 0) -> Self:
        """Random weights that standardise features like these."""
        rng, sample, width = np.random.default_rng(seed), cases.features[cases.valid], len(cases.names)
        shapes = {"hidden": (width, HIDDEN), "bias": (HIDDEN,), "out": (HIDDEN,), "direct": (width,), "base": (1,)}
        networks = [
            {name: rng.normal(0, 0.5 / np.sqrt(width), shape).astype(np.float32) for name, shape in shapes.items()}
            for _ in range(FOLDS)
        ]
        deviation = sample.std(axis=0).clip(min=LEAST_DEVIATION)
        return cls(cases.names, sample.mean(axis=0), deviation, networks, Calibration(), share=0.5)

    def adapted(self, cases: Cases | None, seed: int = 0) -> "Learner":
        """Learns on from these cases, if they are enough. Each fold is calibrated on concepts that it has not seen."""
        if cases is None:
            return self
        cases = cases.rows(np.flatnonzero(cases.valid.any(axis=1)))
        answered = cases.right.any(axis=1)
        if min(answered.sum(), (~answered).sum()) < LEAST_ANSWERS:
            return self
        rng, inputs = np.random.default_rng(seed), self._inputs(cases)
        fold_of = rng.integers(FOLDS, size=cases.concepts.max() + 1)[cases.concepts]
        size = max(BATCH, LEAST_CANDIDATES // cases.valid.shape[1])
        networks, held_out = [], np.zeros(cases.valid.shape, np.float32)
        for fold, start in enumerate(self.networks):
            seen = np.flatnonzero(fold_of != fold)
            batches = rng.choice(seen, (min(MOST_STEPS, 1 + EPOCHS * len(seen) // size), size))
            networks.append(_learn(start, inputs, cases, batches, rng))
            held_out[fold_of == fold] = _forward(networks[-1], inputs[fold_of == fold])[0]
        scores, order = _sorted(held_out, cases.valid)
        right = np.take_along_axis(cases.right, order, 1)
        calibration = Calibration.fit(scores[:, :CALIBRATED], right[:, :CALIBRATED])
        return Learner(self.names, self.mean, self.deviation, networks, calibration, float(answered.mean()))

    def confidences(self, cases: Cases, share: float | None = None) -> Floats:
        """The probability that each candidate is right, where this `share` of such cases has a right one at all."""
        inputs = self._inputs(cases)
        scores, order = _sorted(np.mean([_forward(each, inputs)[0] for each in self.networks], axis=0), cases.valid)
        log_odds = np.empty(scores.shape)
        np.put_along_axis(log_odds, order, self.calibration.log_odds(scores), 1)
        if share is not None:
            log_odds += logit(share) - logit(self.share)
        return sigmoid(log_odds) * cases.valid

    def _inputs(self, cases: Cases) -> Floats:
        if cases.names != self.names:
            raise ValueError("The learner knows other features. Rebuild it with benchmarks/rebuild_curation.py.")
        return ((cases.features - self.mean) / self.deviation).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS)

    def saved(self) -> bytes:
        """The content of a file that `load` reads."""
        stacked = {name: np.stack([network[name] for network in self.networks]) for name in self.networks[0]}
        rest = {"names": self.names, "calibration": asdict(self.calibration), "share": self.share}
        return save(stacked | {"mean": self.mean, "deviation": self.deviation}, {"learner": json.dumps(rest)})

    @classmethod
    def load(cls, file: Path) -> Self:
        with safe_open(file, "numpy") as saved:
            keys, rest = saved.keys(), json.loads(saved.metadata()["learner"])
            arrays = {key: saved.get_tensor(key) for key in keys}
        mean, deviation = arrays.pop("mean"), arrays.pop("deviation")
        networks = [{name: array[fold] for name, array in arrays.items()} for fold in range(FOLDS)]
        return cls(tuple(rest["names"]), mean, deviation, networks, Calibration(**rest["calibration"]), rest["share"])

    @classmethod
    def shipped(cls, question: str) -> Self:
        """What was learned from other vocabularies. It serves as it is where a vocabulary has too few cases."""
        return cls.load(SHIPPED / f"{question}.safetensors")


def _sorted(scores: Floats, valid: Bools) -> tuple[Floats, Ints]:
    scores = np.where(valid, scores.clip(min=INVALID + 1), INVALID)
    order = np.argsort(-scores, axis=1, kind="stable")
    return np.take_along_axis(scores, order, 1), order


def _forward(weights: Weights, inputs: Floats) -> tuple[Floats, Floats]:
    """The scores, and the hidden layer."""
    flat = inputs.reshape(-1, inputs.shape[-1])
    hidden = (flat @ weights["hidden"] + weights["bias"]).clip(min=0)
    return (hidden @ weights["out"] + flat @ weights["direct"] + weights["base"]).reshape(inputs.shape[:-1]), hidden


def gradients(weights: Weights, inputs: Floats, valid: Bools, right: Bools) -> Weights:
    """Of a loss with two aims: each score is the log-odds of being right, and a right candidate comes first."""
    scores, hidden = _forward(weights, inputs)
    among_all, among_right = softmax(np.where(valid, scores, INVALID)), softmax(np.where(right, scores, INVALID))
    error = sigmoid(scores) - right + (among_all - among_right) * right.any(axis=1, keepdims=True)
    error = (error * valid).ravel() / len(scores)
    flat, inner = inputs.reshape(len(error), -1), np.outer(error, weights["out"]) * (hidden > 0)
    found = {"hidden": flat.T @ inner, "bias": inner.sum(axis=0), "out": error @ hidden, "direct": error @ flat}
    return found | {"base": error.sum(keepdims=True)}


def _learn(start: Weights, inputs: Floats, cases: Cases, batches: Ints, rng: np.random.Generator) -> Weights:
    """Adam, with a rate that falls to zero. Importing torch would take longer than all of this."""
    weights = {name: value.copy() for name, value in start.items()}
    speed, spread = ({name: np.zeros_like(value) for name, value in start.items()} for _ in range(2))
    for step, batch in enumerate(batches, 1):
        kept = rng.random((len(batch), 1, inputs.shape[-1])) > DROPOUT
        rate = 2 * RATE * (1 - step / (len(batches) + 1))
        for name, gradient in gradients(weights, inputs[batch] * kept, cases.valid[batch], cases.right[batch]).items():
            speed[name] += (1 - MOMENTUM) * (gradient - speed[name])
            spread[name] += (1 - SMOOTHING) * (gradient**2 - spread[name])
            change = speed[name] / np.sqrt(spread[name] / (1 - SMOOTHING**step) + 1e-12)
            weights[name] -= rate * (change + DECAY * (weights[name] - start[name]))
    return weights
