"""The long fault run, and the daemon's memory over 500 passes, on the embedded store and on Fuseki.

Usage: python -m benchmarks.endurance [--only faults memory] [--kills N] [--stores embedded Fuseki]
"""

import argparse
import os
import random
import tempfile
import time
from contextlib import ExitStack
from itertools import product
from pathlib import Path

from ontokom_kg import Project
from tests.faults import KINDS, FaultRun, described, made_up_vocabulary, word
from tests.java import PASSWORD, USER, Fuseki
from tests.running import Daemon
from tests.support import edit, stored

PARTS, STORES = ("faults", "memory"), ("embedded", "Fuseki")


def faults(folder: Path, fuseki: Fuseki | None, kills: int) -> dict[str, int]:
    run = FaultRun(folder, seed=7, fuseki=fuseki, size=600)
    run.run(kills, during_writes=kills // 5, restarts=kills // 5 if fuseki else 0)
    return dict(run.check())


def memory(folder: Path, fuseki: Fuseki | None) -> dict[str, float]:
    """A new concept arrives about every tenth pass, up to pass 480."""
    rng, project = random.Random(7), Project(folder)
    project.init(**({"store": fuseki.emptied(), "user": USER} if fuseki else {}))
    project.load(made_up_vocabulary(folder, rng, 1000))
    with Daemon(folder, "daemon", "--every", "0.1s") as daemon:
        resident = {}
        for passes in range(0, 501, 10):
            while daemon.metric("ontokom_passes_total") < passes:
                time.sleep(0.1)
            resident[passes] = daemon.metric("process_resident_memory_bytes") / 2**20
            if passes < 480:
                edit(project, described(f"{word(rng)}-{rng.choice(KINDS)}"))
        daemon.next_logs("idle")
        settled = stored(project)
        daemon.next_logs(r"(.* idle .*\n){20}")
        assert stored(project) == settled
    return {
        "MiB at 50": resident[50],
        "MiB at 500": resident[500],
        "growth %": 100 * (resident[500] / resident[50] - 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--stores", nargs="+", choices=STORES, default=STORES)
    parser.add_argument("--kills", type=int, default=100, metavar="N")
    arguments = parser.parse_args()
    os.environ["ONTOKOM_PASSWORD"] = PASSWORD
    for name, store in product(arguments.only, arguments.stores):
        with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
            server = Fuseki(Path(scratch)).start() if store == "Fuseki" else None
            if server:
                stack.callback(server.stop)
            folder = Path(tempfile.mkdtemp(dir=scratch))
            figures = faults(folder, server, arguments.kills) if name == "faults" else memory(folder, server)
        print(f"{name}, {store}:", ", ".join(f"{key} {value:.4g}" for key, value in figures.items()), flush=True)


if __name__ == "__main__":
    main()
