"""What the OWL API, which Protégé is built on, makes of some files."""

import subprocess
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

from tests.java import jars

HERE = Path(__file__).parent


def load(*paths):
    """For each file: `unparsed` triples, OWL 2 DL `violations`, `classes`, logical `axioms`, and `notes` by axiom.

    `others` are its declarations and annotation axioms.
    """
    command = ["java", "-Dfile.encoding=UTF-8", "-cp", f"{jars(HERE)}/*", HERE / "Check.java", *paths]
    loaded = []
    for line in subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.splitlines():
        kind, *cells = line.rstrip("\t").split("\t")
        if kind == "file":
            sets = {name: set() for name in ("unparsed", "violations", "classes", "axioms", "others")}
            loaded.append(SimpleNamespace(**sets, notes=defaultdict(dict)))
        elif kind == "note":
            loaded[-1].notes[cells[0]][cells[1]] = cells[2]
        else:
            name = {"violation": "violations", "class": "classes", "axiom": "axioms"}.get(kind, kind)
            getattr(loaded[-1], name).add(" ".join(cells))
    return loaded[0] if len(paths) == 1 else loaded
