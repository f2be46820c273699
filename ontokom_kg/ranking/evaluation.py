"""How well a scorer places this vocabulary's concepts, measured by hiding links that are known."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ontokom_kg.errors import InputError
from ontokom_kg.ranking.precision import interval
from ontokom_kg.ranking.training.folds import HeldOut
from ontokom_kg.ranking.training.trainer import MIN_LINKED, Trainer
from ontokom_kg.types import Encoders, Hierarchy, Progress, quiet

SIMPLE = "nearest", "nearest-parent", "head"
LEVELS = 0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95

Row = dict[str, Any]


@dataclass(frozen=True)
class Evaluation:
    """Shares and confidences are percentages, and `…_low` to `…_high` is a 95% interval."""

    scores: list[Row]  # the chosen scorer, then the simple ones
    curve: list[Row]  # the chosen scorer's links at or above each confidence
    expected: float | None  # its top-1 on the concepts to place, which can be far harder than hidden ones


def evaluate(
    hierarchy: Hierarchy,
    encoders: Encoders,
    unlinked: Sequence[int] = (),
    *,
    scorer: str = "default",
    effort: str = "normal",
    seed: int = 0,
    progress: Progress = quiet,
) -> Evaluation:
    trainer = Trainer(hierarchy, encoders, effort=effort, seed=seed, progress=progress)
    scores, models = [], []
    for name in dict.fromkeys([scorer, *SIMPLE]):
        model, held_out = trainer.train(name)
        if held_out is None or not model.curve:
            raise InputError(
                f"Evaluating hides known links, and takes at least {MIN_LINKED} concepts with a parent that a person "
                "gave or accepted. Link more concepts first."
            )
        scores.append({"scorer": name, **_accuracy(held_out)})
        models.append(model)
    model = models[0]
    curve = [
        {"confidence": _percent(level), "concepts": count, "share": _percent(count / model.curve[0].links)}
        | _with_interval("precision", share, count)
        for level, share, count in model.curve
        if level in LEVELS
    ]
    firsts = [row[0].confidence for row in model.rank(hierarchy, encoders, unlinked, 1, progress) if row]
    return Evaluation(scores, curve, _percent(sum(firsts) / len(firsts)) if firsts else None)


def _accuracy(held_out: HeldOut) -> Row:
    right, weights = held_out.right, held_out.weights
    top1 = np.average(right[:, 0], weights=weights)
    top5 = np.average(right[:, :5].any(axis=1), weights=weights)
    mrr = np.average(right.any(axis=1) / (right.argmax(axis=1) + 1), weights=weights)
    count = round(weights.sum())
    return {"concepts": count, **_with_interval("top1", top1, count), "top5": _percent(top5), "mrr": _percent(mrr)}


def _with_interval(name: str, share: float, count: int) -> Row:
    low, high = interval(share, count)
    return {name: _percent(share), f"{name}_low": _percent(low), f"{name}_high": _percent(high)}


def _percent(share: float) -> float:
    return round(100 * max(0.0, float(share)), 1)
