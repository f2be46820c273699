"""The default scorer: a small network on the signals, in which candidates that are linked to each other confer."""

from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from ontokom_kg.ranking.arrays import Bools, Floats, Ints, Weights
from ontokom_kg.ranking.scorers import Lesson
from ontokom_kg.ranking.shortlist import Shortlist
from ontokom_kg.ranking.signals import Pairs, measure
from ontokom_kg.ranking.training import Tensor, batches, descend, xavier

MIN_LINKS = 0
PRIOR = Path(__file__).with_name("prior.safetensors")
HIDDEN = 64
BATCH = 32


class Inputs(NamedTuple):
    signals: Floats  # concept, candidate, signal
    links: Bools  # concept, candidate, the candidate above it
    valid: Bools


def inputs(shortlist: Shortlist) -> Inputs:
    return Inputs(shortlist.once(_signals), shortlist.once(_links), shortlist.valid)


def _signals(shortlist: Shortlist) -> Floats:
    return np.stack(list(measure(shortlist).values()), -1, dtype=np.float16, casting="unsafe")


def _links(shortlist: Shortlist) -> Bools:
    return Pairs(shortlist).among(shortlist.tree.up, shortlist.parents)


def fit(lesson: Lesson, seed: int) -> Weights:
    """Adapt the shipped weights to this vocabulary."""
    prior = load_file(PRIOR)
    if not lesson.drills:
        return prior
    given = Inputs(*map(np.concatenate, zip(*(inputs(drill.shortlist) for drill in lesson.drills), strict=True)))
    right = np.concatenate([drill.right for drill in lesson.drills])
    return learn(prior, given, right, epochs=3, rate=0.003, seed=seed)


def score(weights: Weights, shortlist: Shortlist) -> Floats:
    return forward(np, weights, *(array.astype(np.float32) for array in inputs(shortlist)))


def untrained(signals: Floats, seed: int) -> Weights:
    """Random weights that standardise signals like these."""
    rng = np.random.default_rng(seed)
    sample = signals[:: 1 + len(signals) // 2000].reshape(-1, signals.shape[-1]).astype(np.float64)
    square = {name: xavier(rng, HIDDEN, HIDDEN) for name in ("own", "from_below", "from_above", "from_all")}
    return square | {
        "mean": sample.mean(axis=0).astype(np.float32),
        "deviation": sample.std(axis=0).clip(min=0.1).astype(np.float32),
        "first": xavier(rng, sample.shape[1], HIDDEN),
        "first_bias": np.zeros(HIDDEN, np.float32),
        "first_out": xavier(rng, HIDDEN, 1) / 4,
        "share": xavier(rng, 1, HIDDEN),
        "second_bias": np.zeros(HIDDEN, np.float32),
        "second_out": xavier(rng, HIDDEN, 1) / 4,
        "out_bias": np.full(1, -4, np.float32),
    }


def learn(start: Weights, given: Inputs, right: Bools, *, epochs: int, rate: float, seed: int) -> Weights:
    """Two aims: a right candidate comes first, and each score is the log-odds of being right."""
    import torch
    from torch.nn.functional import binary_cross_entropy_with_logits

    fixed = {name: start[name] for name in ("mean", "deviation")}
    constants = {name: torch.tensor(value) for name, value in fixed.items()}

    def loss(weights: dict[str, Tensor], batch: Ints) -> Tensor:
        signals, links, valid, answers = (torch.from_numpy(array[batch]).float() for array in (*given, right))
        scores = forward(torch, weights | constants, signals, links, valid)
        missed = scores.logsumexp(1) - (scores - 50 * (1 - answers)).logsumexp(1)
        odds = binary_cross_entropy_with_logits(scores, answers, valid, reduction="sum")
        return (missed @ answers.amax(1) + 0.5 * odds) / len(batch)

    steps = batches(np.random.default_rng(seed), len(right), BATCH, epochs)
    return fixed | descend({name: start[name] for name in sorted(start.keys() - fixed)}, loss, steps, rate)


def forward(xp: ModuleType, w: dict[str, Tensor], signals: Tensor, links: Tensor, valid: Tensor) -> Tensor:
    """`xp` is NumPy or torch."""
    first = w["first"] / w["deviation"][:, None]
    hidden = (signals @ first + (w["first_bias"] - w["mean"] @ first)).clip(min=0) * valid[..., None]
    alone = hidden @ w["first_out"] - 30 * (1 - valid[..., None])
    share = xp.exp(alone - xp.amax(alone, axis=1, keepdims=True))
    share = share / share.sum(axis=1, keepdims=True)
    liked = hidden * share
    conferred = (
        hidden @ w["own"]
        + links.swapaxes(1, 2) @ liked @ w["from_below"]
        + links @ liked @ w["from_above"]
        + (liked.sum(axis=1, keepdims=True) @ w["from_all"] + w["second_bias"])
        + share * w["share"]
    )
    return (alone + conferred.clip(min=0) @ w["second_out"] + w["out_bias"])[..., 0]
