"""The whole job on real vocabularies, through the command, on each store.

Usage: python -m benchmarks.stores SHARED
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from ontokom_kg import Project
from ontokom_kg.graph.names import OK
from tests.java import PASSWORD, USER, Fuseki
from tests.promises import assert_whole, links_in, records_in
from tests.support import stored

STORES = {"embedded": None, "Fuseki, union": "ds", "Fuseki, no union": "plain"}


def job(folder: Path, task: Path, url: str | None) -> tuple[int, int, int]:
    """How many concepts were unlinked, how many links were asserted, and how many of those are right."""

    def ontokom(*arguments: str | Path) -> None:
        done = subprocess.run([sys.executable, "-m", "ontokom_kg", "-C", folder, *arguments], capture_output=True)
        assert done.returncode == 0, done.stderr.decode()

    ontokom("init", *(("--store", url, "--user", USER) if url else ()))
    ontokom("load", task / "vocabulary.ttl")
    project = Project(folder)
    before = stored(project)
    unlinked = {row["concept"] for row in project.scan() if row["state"] == "unlinked"}
    ontokom("enrich")
    ontokom("validate")
    after = stored(project)
    assert_whole(after)
    assert {record[OK.child] for record in records_in(after.provenance)} == unlinked
    ontokom("enrich")
    assert links_in(stored(project).links) == links_in(after.links)
    assert stored(project).provenance == after.provenance
    ontokom("undo", "last")
    assert (stored(project).user, stored(project).links) == (before.user, set())
    gold = {tuple(line.split("\t")) for line in (task / "gold.tsv").read_text().splitlines()}
    return len(unlinked), len(links_in(after.links)), len(links_in(after.links) & gold)


def main(shared: Path) -> None:
    os.environ["ONTOKOM_PASSWORD"] = PASSWORD
    with tempfile.TemporaryDirectory() as scratch:
        fuseki = Fuseki(Path(scratch)).start()
        try:
            print("| Task | Store | Unlinked | Asserted | Right |\n|---|---|---|---|---|")
            for task in ("mesh", "edam"):
                for name, dataset in STORES.items():
                    folder = Path(tempfile.mkdtemp(dir=scratch))
                    counts = job(folder, shared / "placement" / task, dataset and fuseki.emptied(dataset))
                    print("", task, name, *counts, "", sep=" | ", flush=True)
        finally:
            fuseki.stop()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
