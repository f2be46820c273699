"""The default scorer: a small network on the signals.

One layer screens all candidates. The best few then confer, each hearing from its parents, children and siblings among
them, which helps to choose between a concept and the one just above it.
"""

from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from ontokom_kg.arrays import Bools, Floats, Ints, Weights
from ontokom_kg.cores import on_cores
from ontokom_kg.ranking.features.groups import measure
from ontokom_kg.ranking.features.pairs import Pairs
from ontokom_kg.ranking.scorers.base import Lesson
from ontokom_kg.ranking.shortlist import Shortlist
from ontokom_kg.ranking.training.descent import Tensor, batches, descend, xavier

MIN_LINKS = 0
PRIOR = Path(__file__).with_name("prior.safetensors")
GUESSING_PRIOR = PRIOR.with_name("guessing.safetensors")  # the same networks, taught a language model's signals too
SCREEN, HIDDEN = 32, 64
LAYERS = 2
CONFERRING = 16
BATCH = 32
PRIORS = 4  # networks, trained apart. Each fold adapts another, so that their mean is better than any one.


class Inputs(NamedTuple):
    signals: Floats  # concept, candidate, signal
    links: Bools  # concept, candidate, the candidate above it
    valid: Bools


def inputs(shortlist: Shortlist) -> Inputs:
    return Inputs(shortlist.once(_signals), shortlist.once(_links), shortlist.valid)


def _signals(shortlist: Shortlist) -> Floats:
    return np.stack(list(measure(shortlist).values()), -1, dtype=np.float16, casting="unsafe")


def _links(shortlist: Shortlist) -> Bools:
    return Pairs(shortlist).above(shortlist.parents).swapaxes(1, 2)


def shipped(file: Path, number: int) -> Weights:
    return {key[2:]: value for key, value in load_file(file).items() if key.startswith(f"{number}/")}


def fit(lesson: Lesson, seed: int) -> Weights:
    """Adapt one of the shipped networks to this vocabulary."""
    prior = shipped(GUESSING_PRIOR if lesson.lexicon.guesses else PRIOR, seed % PRIORS)
    if not lesson.drills:
        return prior
    parts = on_cores(inputs, [drill.shortlist for drill in lesson.drills])
    given = Inputs(*map(np.concatenate, zip(*parts, strict=True)))
    right = np.concatenate([drill.right for drill in lesson.drills])
    return learn(prior, given, right, epochs=3, rate=0.0025, seed=seed)


def score(weights: Weights, shortlist: Shortlist) -> Floats:
    return forward(np, weights, *(array.astype(np.float32) for array in inputs(shortlist)))[0]


def untrained(signals: Floats, seed: int) -> Weights:
    """Random weights that standardise signals like these."""
    rng = np.random.default_rng(seed)
    sample = signals[:: 1 + len(signals) // 2000].reshape(-1, signals.shape[-1]).astype(np.float64)
    sizes = {"screen": (sample.shape[1], SCREEN), "screen_out": (SCREEN, 1), "enter": (sample.shape[1] + 1, HIDDEN)}
    sizes |= {f"confer{layer}": (4 * HIDDEN + 2, HIDDEN) for layer in range(LAYERS)} | {"out": (HIDDEN, 1)}
    return {
        **{name: xavier(rng, *size) / 3 for name, size in sizes.items()},
        **{f"{name}_bias": np.zeros(size[1], np.float32) for name, size in sizes.items()},
        "mean": sample.mean(axis=0).astype(np.float32),
        "deviation": sample.std(axis=0).clip(min=0.1).astype(np.float32),
    }


def learn(
    start: Weights, given: Inputs, right: Bools, *, epochs: int, rate: float, seed: int, dropout: float = 0
) -> Weights:
    """Two aims: a right candidate comes first, and each score is the log-odds of being right."""
    import torch
    from torch.nn.functional import binary_cross_entropy_with_logits

    fixed = {name: start[name] for name in ("mean", "deviation")}
    constants = {name: torch.tensor(value) for name, value in fixed.items()}
    rng, mean = np.random.default_rng(seed), constants["mean"]

    def loss(weights: dict[str, Tensor], batch: Ints) -> Tensor:
        signals, links, valid, answers = (torch.from_numpy(array[batch]).float() for array in (*given, right))
        if dropout:
            signals = torch.where(torch.from_numpy(rng.random((len(batch), 1, len(mean))) < dropout), mean, signals)
        scores, screened = forward(torch, weights | constants, signals, links, valid)
        missed, missed_early = (
            some.logsumexp(1) - (some - 50 * (1 - answers)).logsumexp(1) for some in (scores, screened)
        )
        odds = binary_cross_entropy_with_logits(scores, answers, valid, reduction="sum")
        return ((missed + 0.3 * missed_early) @ answers.amax(1) + 0.5 * odds) / len(batch)

    steps = batches(rng, len(right), BATCH, epochs)
    return fixed | descend({name: start[name] for name in sorted(start.keys() - fixed)}, loss, steps, rate)


def forward(
    xp: ModuleType, w: dict[str, Tensor], signals: Tensor, links: Tensor, valid: Tensor
) -> tuple[Tensor, Tensor]:
    """The scores, and those of the screening alone. `xp` is NumPy or torch."""

    def dense(name: str, *parts: Tensor) -> Tensor:
        return xp.concatenate(parts, axis=-1) @ w[name] + w[f"{name}_bias"]

    def bend(x: Tensor) -> Tensor:
        return x * (1 + xp.tanh(x))

    screen = w["screen"] / w["deviation"][:, None]  # standardising the weights is cheaper than the signals
    screened = dense("screen_out", bend(signals @ screen + (w["screen_bias"] - w["mean"] @ screen)))[..., 0]
    screened = screened - 4 - 30 * (1 - valid)

    row, best = xp.arange(len(signals))[:, None], (-screened).argsort(1)[:, :CONFERRING]
    share = xp.exp(screened[row, best] - screened[row, best[:, :1]])[..., None]
    share = share / share.sum(axis=1, keepdims=True)
    up = links[row[..., None], best[:, :, None], best[:, None, :]]
    down = up.swapaxes(1, 2)
    siblings = (up @ (down @ share) - up.sum(axis=2, keepdims=True) * share).clip(max=1)
    hidden = bend(dense("enter", (signals[row, best] - w["mean"]) / w["deviation"], share))
    for layer in range(LAYERS):
        said = hidden * share
        everyone = xp.broadcast_to(said.sum(axis=1, keepdims=True), hidden.shape)
        hidden = hidden + bend(dense(f"confer{layer}", hidden, down @ said, up @ said, everyone, siblings, share))
    change = xp.zeros_like(screened)
    change[row, best] = dense("out", hidden)[..., 0]
    return screened + change * valid, screened
