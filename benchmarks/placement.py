"""Prints the tables of docs/ranking.md.

    python -m benchmarks.placement SHARED OUT [--only accuracy confidence ...]

All of them take about an hour and a half on two cores. Results are kept in OUT: empty it after changing the ranker.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.placement_runs import Result, Runs
from benchmarks.placement_tasks import REALLY_NEW, TASKS, TERM_LISTS
from ontokom_kg.ranking.calibration import corrected
from ontokom_kg.ranking.precision import interval
from ontokom_kg.types import Verdict

SEEDS = 0, 1, 2
Rows = Iterator[Sequence[Any]]


def default(runs: Runs, task: str, effort: str = "normal") -> list[Result]:
    return [runs.place(task, "default", effort, seed) for seed in SEEDS]


def mean(results: list[Result], key: str) -> float:
    return float(np.mean([result[key] for result in results]))


def with_interval(percent: float, count: float) -> str:
    low, high = interval(percent / 100, count)
    return f"{percent:.1f} ({100 * low:.0f}–{100 * high:.0f})"


def accuracy(runs: Runs) -> Rows:
    yield "Task", "To place", "Stock", "CNN alone", "Default", "Top 5", "High effort", "Top 5", "Published"
    figures = []
    for task, published in TASKS.items():
        ours, count = default(runs, task), runs.stock(task)["concepts"]
        high, high5 = (mean(default(runs, task, "high"), key) for key in ("top1", "top5"))
        stock, cnn = runs.stock(task)["top1"], runs.place(task, "cnn", "normal", 0)["top1"]
        top1, top5 = mean(ours, "top1"), mean(ours, "top5")
        figures.append((stock, cnn, top1, top5, high, high5))
        yield task, count, stock, cnn, with_interval(top1, count), top5, with_interval(high, count), high5, published
    yield "mean", "", *np.mean(figures, axis=0), ""


def confidence(runs: Runs) -> Rows:
    yield "Task", "Error", "% asserted", "% right"
    pools = {task: [task] for task in TASKS}
    pools |= {"the first seven": [task for task in TASKS if task not in REALLY_NEW], "uat and edam": list(REALLY_NEW)}
    for name, tasks in pools.items():
        ours = [result for task in tasks for result in default(runs, task)]
        asserted, right, count = (len(tasks) * mean(ours, key) for key in ("asserted", "asserted_right", "concepts"))
        gap = mean(ours, "calibration_error") if name in TASKS else ""
        yield name, gap, 100 * asserted / count, with_interval(100 * right / asserted, asserted) if asserted else ""


def reviews(runs: Runs) -> Rows:
    """Gold judges the first choices of random concepts. The error is then measured on all concepts."""
    yield "Calibration error", "No decisions", "50", "200", "None, if 1 too high", "50", "200"
    rng = np.random.default_rng(0)
    for task in TASKS:
        odds, right = np.array(default(runs, task)[0]["firsts"]).T
        if len(odds) >= 200:
            trials = [(shift, count) for shift in (0, 1) for count in (0, 50, 200)]
            yield task, *(np.mean([error(odds + s, right, n, rng) for _ in range(100)]) for s, n in trials)


def error(odds: np.ndarray, right: np.ndarray, decisions: int, rng: np.random.Generator) -> float:
    """In five bins, as score_placement.py has it."""
    judged = rng.permutation(len(odds))[:decisions]
    confidences = corrected(odds, [Verdict(n, 0, 1, 0, right[n], odds[n]) for n in judged])
    return 100 * np.abs(np.bincount((confidences * 5).astype(int).clip(max=4), confidences - right)).sum() / len(odds)


def estimates(runs: Runs) -> Rows:
    yield "Task", "On hidden links", "Expected for the unlinked", "Top-1 on gold"
    for task in TASKS:
        ours = default(runs, task)[0]
        expected = 100 * corrected(np.array(ours["firsts"])[:, 0], []).mean()
        yield task, runs.leave_out(task)["default"], expected, with_interval(ours["top1"], ours["concepts"])


def worth(runs: Runs) -> Rows:
    yield "Left out", "Mean change in top-1", "Worst task"
    found = [runs.leave_out(task) for task in TASKS]
    for group in list(found[0])[1:]:
        name, whole = ("the offset CNN", "default") if group == "network" else (group, "network")
        changes = [result[group] - result[whole] for result in found]
        yield name, np.mean(changes), min(changes)
    english = [task for task in TASKS if not task.endswith("-fr")]
    changes = [runs.leave_out(task)["network"] - runs.with_guesses(task)["network"] for task in english]
    yield "guesses, on the English tasks", np.mean(changes), min(changes)


def induction(runs: Runs) -> Rows:
    yield "Term list", "Edges", "`--scorer head`", "Default", "High effort"
    for name in TERM_LISTS:
        found = [runs.induce(name, *how) for how in (("head", "normal"), ("default", "normal"), ("default", "high"))]
        yield name, found[0]["edges"], *(result["f1"] for result in found)


def main() -> None:
    tables = {table.__name__: table for table in (accuracy, confidence, reviews, estimates, worth, induction)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", nargs="+", choices=tables, default=tables)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name in arguments.only:
        header, *rows = tables[name](Runs(arguments.shared, arguments.out))
        print(f"\n{name}\n")
        for row in header, ["---"] * len(header), *rows:
            print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row), "|")


if __name__ == "__main__":
    main()
