"""The default network's layers, and the loss that it shares with the CNN.

One hidden layer screens all candidates. The best few then pass messages, each hearing from its parents, children and
siblings among them, which helps to choose between a concept and the one just above it.
"""

from types import ModuleType
from typing import NamedTuple

import numpy as np

from ontokom_kg.arrays import Bools, Floats, Ints, Weights
from ontokom_kg.ranking.training.descent import Tensor, batches, descend, xavier

SCREEN, HIDDEN = 32, 64  # units
MESSAGE_LAYERS = 2
MESSAGE_PASSERS = 16  # candidates
BASE_LOG_ODDS = -4  # few candidates are right
PADDING_PENALTY, WRONG_PENALTY = 30, 50  # log-odds that take a candidate out of a softmax
SCREEN_LOSS, ODDS_LOSS = 0.3, 0.5  # beside the loss of the ranking
SAMPLE = 2000  # concepts whose features give the mean and the deviation
LEAST_DEVIATION = 0.1
START_SHRINK = 3  # random weights start so many times smaller than Xavier's


class Inputs(NamedTuple):
    features: Tensor  # concept, candidate, feature
    links: Tensor  # concept, candidate, the candidate above it
    valid: Tensor  # concept, candidate


def untrained(features: Floats, seed: int) -> Weights:
    """Random weights that standardise features like these."""
    rng, width = np.random.default_rng(seed), features.shape[-1]
    sample = features[:: 1 + len(features) // SAMPLE].reshape(-1, width).astype(np.float64)
    heard = 4 * HIDDEN + 2  # its own state and three messages; its siblings' share and its own
    sizes = {"screen": (width, SCREEN), "screen_out": (SCREEN, 1), "enter": (width + 1, HIDDEN)}
    sizes |= {f"message{layer}": (heard, HIDDEN) for layer in range(MESSAGE_LAYERS)} | {"out": (HIDDEN, 1)}
    return {
        **{name: xavier(rng, *size) / START_SHRINK for name, size in sizes.items()},
        **{f"{name}_bias": np.zeros(size[1], np.float32) for name, size in sizes.items()},
        "mean": sample.mean(axis=0).astype(np.float32),
        "deviation": sample.std(axis=0).clip(min=LEAST_DEVIATION).astype(np.float32),
    }


def learn(
    start: Weights, given: Inputs, right: Bools, *, epochs: int, size: int, rate: float, seed: int, dropout: float = 0
) -> Weights:
    """Trains the scores, and with less weight those of the screening, on batches of `size` concepts."""
    import torch

    fixed = {name: start[name] for name in ("mean", "deviation")}
    constants = {name: torch.tensor(value) for name, value in fixed.items()}
    rng, mean = np.random.default_rng(seed), constants["mean"]

    def loss(weights: dict[str, Tensor], batch: Ints) -> Tensor:
        features, links, valid, answers = (torch.from_numpy(array[batch]).float() for array in (*given, right))
        if dropout:
            dropped = torch.from_numpy(rng.random((len(batch), 1, len(mean))) < dropout)
            features = torch.where(dropped, mean, features)
        scores, screened = forward(torch, weights | constants, Inputs(features, links, valid))
        return ranking_loss(scores, answers, valid) + SCREEN_LOSS * _cross_entropy(screened, answers)

    steps = batches(rng, len(right), size, epochs)
    return fixed | descend({name: start[name] for name in sorted(start.keys() - fixed)}, loss, steps, rate)


def ranking_loss(scores: Tensor, answers: Tensor, valid: Tensor) -> Tensor:
    """It has two aims: a right candidate comes first, and each score is the log-odds of being right."""
    from torch.nn.functional import binary_cross_entropy_with_logits

    odds = binary_cross_entropy_with_logits(scores, answers, valid, reduction="sum")
    return _cross_entropy(scores, answers) + ODDS_LOSS * odds / len(scores)


def _cross_entropy(scores: Tensor, answers: Tensor) -> Tensor:
    """Minus the log of the softmax's share for the right candidates, as a mean. A concept without any counts 0."""
    missed = scores.logsumexp(1) - (scores - WRONG_PENALTY * (1 - answers)).logsumexp(1)
    return missed @ answers.amax(1) / len(scores)


def activation(xp: ModuleType, x: Tensor) -> Tensor:
    return x * (1 + xp.tanh(x))


def forward(xp: ModuleType, weights: dict[str, Tensor], given: Inputs) -> tuple[Tensor, Tensor]:
    """The scores, and those of the screening alone. `xp` is NumPy or torch."""
    features, links, valid = given
    mean, deviation = weights["mean"], weights["deviation"]

    def dense(name: str, *parts: Tensor) -> Tensor:
        return xp.concatenate(parts, axis=-1) @ weights[name] + weights[f"{name}_bias"]

    screen = weights["screen"] / deviation[:, None]  # standardising the weights is cheaper than the features
    screen_bias = weights["screen_bias"] - mean @ screen
    screened = dense("screen_out", activation(xp, features @ screen + screen_bias))[..., 0]
    screened = screened + BASE_LOG_ODDS - PADDING_PENALTY * (1 - valid)

    row = xp.arange(len(features))[:, None]
    best = (-screened).argsort(1)[:, :MESSAGE_PASSERS]
    share = xp.exp(screened[row, best] - screened[row, best[:, :1]])[..., None]
    share = share / share.sum(axis=1, keepdims=True)
    up = links[row[..., None], best[:, :, None], best[:, None, :]]
    down = up.swapaxes(1, 2)
    siblings = (up @ (down @ share) - up.sum(axis=2, keepdims=True) * share).clip(max=1)
    hidden = activation(xp, dense("enter", (features[row, best] - mean) / deviation, share))
    for layer in range(MESSAGE_LAYERS):
        message = hidden * share
        from_all = xp.broadcast_to(message.sum(axis=1, keepdims=True), hidden.shape)
        heard = down @ message, up @ message, from_all, siblings, share
        hidden = hidden + activation(xp, dense(f"message{layer}", hidden, *heard))
    change = xp.zeros_like(screened)
    change[row, best] = dense("out", hidden)[..., 0]
    return screened + change * valid, screened
