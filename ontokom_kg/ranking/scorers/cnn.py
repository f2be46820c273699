"""The offset CNN that ranks. It is pretrained on other vocabularies, and adapted to this one.

Its input has a channel for each offset, and a position for each of the encoder's dimensions. Filters of width one mix
the channels. Their outputs are squared, pooled over all positions, and passed in logarithms to two dense layers.

The pooled square of a filter `k` is `kᵀ G k`, where G holds the channels' dot products. So G is computed once for each
pair, and no step of training has to go over the positions again.
"""

from math import isqrt
from pathlib import Path
from types import ModuleType
from typing import Self

import numpy as np
from safetensors.numpy import load_file

from ontokom_kg.arrays import Bools, Floats, Ints, Weights
from ontokom_kg.cores import on_cores
from ontokom_kg.ranking.features.offsets import products
from ontokom_kg.ranking.scorers.base import ArrayScorer, TrainingSet
from ontokom_kg.ranking.scorers.layers import BASE_LOG_ODDS, PADDING_PENALTY, activation, ranking_loss
from ontokom_kg.ranking.shortlist import Shortlist
from ontokom_kg.ranking.training.descent import Tensor, batches, descend, xavier

PRIOR = Path(__file__).with_name("cnn.safetensors")
FILTERS, HIDDEN = 96, 48
LEAST_POWER = 0.05  # added before the logarithm
BATCH = 32
EPOCHS, RATE = 3, 0.003
RIVALS = 16  # the shortlist's first candidates, on which it is adapted. The shipped weights can reject the rest.


class OffsetCnn(ArrayScorer):
    REPORTED = True

    @classmethod
    def fit(cls, data: TrainingSet, seed: int) -> Self:
        prior = load_file(PRIOR)
        if not data.episodes:
            return cls(prior)
        given = np.concatenate(list(on_cores(lambda episode: episode.shortlist.once(_of_rivals), data.episodes)))
        valid = np.concatenate([episode.shortlist.valid[:, :RIVALS] for episode in data.episodes])
        right = np.concatenate([episode.right[:, :RIVALS] for episode in data.episodes])
        return cls(learn(prior, given, valid, right, epochs=EPOCHS, rate=RATE, seed=seed))

    def score(self, shortlist: Shortlist) -> Floats:
        return forward(np, self.weights, shortlist.once(products).astype(np.float32))


def _of_rivals(shortlist: Shortlist) -> Floats:
    return products(shortlist.columns(np.arange(RIVALS)[None]))


def untrained(given: Floats, seed: int) -> Weights:
    """Random weights for as many channels as gave these products."""
    rng, channels = np.random.default_rng(seed), isqrt(2 * given.shape[-1])
    sizes = {"dense0": (FILTERS, HIDDEN), "dense1": (HIDDEN, HIDDEN), "out": (HIDDEN, 1)}
    return {
        "filters": rng.normal(0, channels**-0.5, (channels, FILTERS)).astype(np.float32),
        **{name: xavier(rng, *size) for name, size in sizes.items()},
        **{f"{name}_bias": np.zeros(size[1], np.float32) for name, size in sizes.items()},
    }


def learn(start: Weights, given: Floats, valid: Bools, right: Bools, *, epochs: int, rate: float, seed: int) -> Weights:
    """Trains on the products of each concept's candidates, so that a right one comes first."""
    import torch

    def loss(weights: dict[str, Tensor], batch: Ints) -> Tensor:
        inputs, real, answers = (torch.from_numpy(array[batch]).float() for array in (given, valid, right))
        scores = forward(torch, weights, inputs) - PADDING_PENALTY * (1 - real)
        return ranking_loss(scores, answers, real)

    steps = batches(np.random.default_rng(seed), len(right), BATCH, epochs)
    return descend(dict(sorted(start.items())), loss, steps, rate)


def forward(xp: ModuleType, weights: dict[str, Tensor], given: Tensor) -> Tensor:
    """The log-odds of a link, from the channels' products. `xp` is NumPy or torch."""
    power = pooled_squares(xp, weights["filters"], given)
    hidden = activation(xp, xp.log(power.clip(min=0) + LEAST_POWER) @ weights["dense0"] + weights["dense0_bias"])
    hidden = hidden + activation(xp, hidden @ weights["dense1"] + weights["dense1_bias"])
    return (hidden @ weights["out"] + weights["out_bias"])[..., 0] + BASE_LOG_ODDS


def pooled_squares(xp: ModuleType, filters: Tensor, given: Tensor) -> Tensor:
    """Each filter's squared output, summed over the positions."""
    first, second = np.triu_indices(len(filters))
    times = xp.asarray(np.where(first == second, 1, 2).astype(np.float32))  # G is symmetric, and half of it is given
    return given @ (filters[first] * filters[second] * times[:, None])
