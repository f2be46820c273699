"""Replays tasks as a daemon meets them, a few concepts at a time, and prints how right the asserted links were.

    python -m benchmarks.arrivals SHARED OUT [--tasks uat edam ...]

Each run is logged as it ends. Results are kept in OUT: empty it after changing the ranker.
"""

import argparse
import json
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

TASKS = "uat", "edam", "wordnet-food", "mesh"
SEEDS = {20: (0, 1, 2), 5: (0, 1, 2), 1: (0,)}  # for each size of batch


def replayed(shared: Path, out: Path, task: str, size: int, seed: int) -> Counter[str]:
    """The numbers of concepts, of asserted links and of right ones."""
    file = out / f"arrivals-{task}-{size}-{seed}.json"
    if not file.exists():
        file.write_text(json.dumps(import_module("replay_arrivals").replay(shared / "placement" / task, size, seed)))
        print(file.stem, file.read_text(), file=sys.stderr, flush=True)
    return Counter(json.loads(file.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--tasks", nargs="+", default=TASKS)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    sys.path.append(str(arguments.shared / "tools"))

    totals: dict[str, list[Counter[str]]] = {task: [] for task in arguments.tasks}
    for size, seeds in SEEDS.items():
        for task, by_size in totals.items():
            runs = (replayed(arguments.shared, arguments.out, task, size, seed) for seed in seeds)
            by_size.append(sum(runs, Counter()))

    print("| Task |", " | ".join(f"{size} at a time" for size in SEEDS), "| % asserted | % right |")
    print("|---" * (len(SEEDS) + 3) + "|")
    for task, by_size in totals.items():
        total = sum(by_size, Counter())
        cells = [f"{some['right']} of {some['asserted']}" for some in by_size]
        cells.append(f"{100 * total['asserted'] / total['concepts']:.1f}")
        cells.append(f"{100 * total['right'] / total['asserted']:.1f}" if total["asserted"] else "")
        print("|", " | ".join([task, *cells]), "|")


if __name__ == "__main__":
    main()
