"""Prints the tables of docs/ranking.md.

    python -m benchmarks.placement SHARED OUT [--only summary accuracy ...] [--seeds 0 1 2] [--high TASK ...]

All of them take about an hour and a half on two cores. Results are kept in OUT: empty it after changing the ranker.
"""

import argparse
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.placement_runs import Result, Runs
from benchmarks.placement_tasks import REALLY_NEW, TASKS, TERM_LISTS
from ontokom_kg.ranking.calibration import corrected
from ontokom_kg.ranking.precision import interval
from ontokom_kg.types import Verdict

BINS = 0, 0.05, 0.2, 0.4, 0.6, 0.8, 1.01
LARGEST = "mag-cs"
Rows = Iterator[Sequence[Any]]


def default(runs: Runs, task: str, effort: str = "normal") -> list[Result]:
    return [runs.place(task, effort, seed) for seed in (runs.seeds if effort == "normal" else runs.seeds[:1])]


def mean(results: list[Result], key: str) -> float:
    return float(np.mean([result[key] for result in results]))


def with_interval(percent: float, count: float) -> str:
    low, high = interval(percent / 100, count)
    return f"{percent:.1f} ({100 * low:.0f}–{100 * high:.0f})"


def mean_row(rows: list[list[Any]]) -> list[Any]:
    """The mean of each column that has all its figures."""
    return [np.mean(column) if "" not in column else "" for column in zip(*rows, strict=True)]


def accuracy(runs: Runs) -> Rows:
    simple = "Stock", "Nearest's parent", "CNN alone"
    yield "Task", "To place", *simple, "Default", "Top 5", "High effort", "Top 5", "Published"
    figures = []
    for task, published in TASKS.items():
        count = default(runs, task)[0]["concepts"]
        row = [runs.stock(task)["top1"], *(runs.alone(task, scorer)["top1"] for scorer in ("nearest-parent", "cnn"))]
        row += [mean(default(runs, task), key) for key in ("top1", "top5")]
        row += [mean(default(runs, task, "high"), key) if task in runs.high else "" for key in ("top1", "top5")]
        figures.append(row)
        *others, top1, top5, high, high5 = row
        shown = with_interval(top1, count), top5, with_interval(high, count) if high else "", high5
        yield task, count, *others, *shown, published
    yield "mean", "", *mean_row(figures), ""


def confidence(runs: Runs) -> Rows:
    yield "Task", "Error", "% asserted", "% right"
    pools = {task: [task] for task in TASKS}
    pools |= {"the first seven": [task for task in TASKS if task not in REALLY_NEW], "uat and edam": list(REALLY_NEW)}
    for name, tasks in pools.items():
        ours = [result for task in tasks for result in default(runs, task)]
        asserted, right, count = (len(tasks) * mean(ours, key) for key in ("asserted", "asserted_right", "concepts"))
        gap = mean(ours, "calibration_error") if name in TASKS else ""
        yield name, gap, 100 * asserted / count, with_interval(100 * right / asserted, asserted) if asserted else ""


def cnn_scores(runs: Runs) -> Rows:
    """The ten suggestions for each concept of all tasks, by their CNN score."""
    yield "CNN score", "Suggestions", "Mean score", "% right"
    scores, right = np.concatenate([default(runs, task)[0]["cnn"] for task in TASKS]).T
    for low, high in pairwise(BINS):
        within = (low <= scores) & (scores < high)
        yield f"from {low}", within.sum(), 100 * scores[within].mean(), 100 * right[within].mean()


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
        yield task, runs.blend(task)["default"], expected, with_interval(ours["top1"], ours["concepts"])


def losses(found: list[Result]) -> Rows:
    """In each result, the first figure is the whole's, and the others are without one part."""
    whole, *parts = found[0]
    for part in parts:
        changes = [result[part] - result[whole] for result in found]
        yield part, np.mean(changes), min(changes)


def scorers(runs: Runs) -> Rows:
    yield "Left out", "Mean change in top-1", "Worst task"
    yield from losses([runs.blend(task) for task in TASKS])


def worth(runs: Runs) -> Rows:
    yield "Left out", "Mean change in top-1", "Worst task"
    found = [runs.leave_out(task) for task in TASKS]
    yield from losses(found)
    english = [task for task in TASKS if not task.endswith("-fr")]
    changes = [runs.leave_out(task)["network"] - runs.with_guesses(task)["network"] for task in english]
    yield "guesses, on the English tasks", np.mean(changes), min(changes)


def induction(runs: Runs) -> Rows:
    yield "Term list", "Edges", "Head-word rule", "Default", "`--above 0.15`", "High effort", "`--above 0.15`"
    figures = []
    for name in TERM_LISTS:
        ours, high = runs.induce(name, "normal"), runs.induce(name, "high") if name in runs.high else {}
        figures.append([ours["rule"], ours["all"], ours["likelier"], high.get("all", ""), high.get("likelier", "")])
        yield name, ours["edges"], *figures[-1]
    yield "mean", "", *mean_row(figures)


def summary(runs: Runs) -> Rows:
    """The main figure of each table, with the paper's experiment and the time of high effort. Blank if not run."""
    yield "Figure", "Measured"

    def over_tasks(key: str, effort: str) -> float | str:
        if effort == "high" and not set(TASKS) <= set(runs.high):
            return ""
        return np.mean([mean(default(runs, task, effort), key) for task in TASKS])

    for scorer in "nearest-parent", "cnn":
        yield f"`--scorer {scorer}`, top-1", np.mean([runs.alone(task, scorer)["top1"] for task in TASKS])
    yield "the default on hidden links without the CNN, change", {row[0]: row[1] for row in scorers(runs)}["cnn"]
    for negatives in "random", "switched":
        for encoder, f1 in runs.paper(negatives).items():
            yield f"the CNN's F1 in the paper's experiment, {negatives} negatives, {encoder}", f1
    for effort in "normal", "high":
        yield from ((f"{effort} effort, top-{count}", over_tasks(f"top{count}", effort)) for count in (1, 5))
    *_, asserted, right = {row[0]: row for row in confidence(runs)}["the first seven"]
    yield from {"% asserted on the first seven": asserted, "% of those right": right}.items()
    *_, rule, ours, _, high, _ = list(induction(runs))[-1]
    yield from {"bare terms, edge F1": ours, "at high effort": high, "by the head-word rule": rule}.items()
    minutes = runs.cold(LARGEST, "high")["seconds"] / 60 if LARGEST in runs.high else ""
    yield f"high effort, cold on {LARGEST}, minutes", minutes


TABLES = summary, accuracy, confidence, cnn_scores, reviews, estimates, scorers, worth, induction


def main() -> None:
    tables = {table.__name__: table for table in TABLES}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", nargs="+", choices=tables, default=tables)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2], help="high effort takes the first alone")
    parser.add_argument("--high", nargs="*", default=[*TASKS, *TERM_LISTS], help="what to run at high effort (all)")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name in arguments.only:
        header, *rows = tables[name](Runs(arguments.shared, arguments.out, arguments.seeds, arguments.high))
        print(f"\n{name}\n")
        for row in header, ["---"] * len(header), *rows:
            print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row), "|")


if __name__ == "__main__":
    main()
