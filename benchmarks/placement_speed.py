"""Times a cold `ontokom suggest` (read, embed, train, calibrate, rank) beside the stock baseline, which trains nothing.

python -m benchmarks.placement_speed SHARED [TASK ...]
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory


def seconds(*command: str | Path, **environment: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, env=os.environ | environment, check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("tasks", nargs="*", default=["mesh", "mag-cs"])
    arguments = parser.parse_args()
    for task in arguments.tasks:
        vocabulary = arguments.shared / "placement" / task / "vocabulary.ttl"
        with TemporaryDirectory() as cache:
            out, ontokom = Path(cache, "out.tsv"), Path(sys.executable).with_name("ontokom")
            ours = seconds(ontokom, "suggest", vocabulary, "--top", "10", "-o", out, ONTOKOM_CACHE=cache)
            stock = seconds(sys.executable, arguments.shared / "tools" / "stock_baseline.py", vocabulary, out)
        print(f"{task}: {ours:.0f} s against {stock:.0f} s, {stock / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
