"""Prints the speed table of docs/benchmarks.md. Run it in a git checkout, on an idle machine.

    python -m benchmarks.speed SHARED [--only placing loading ...] [--glove DIR] [--cpu]

Without --only it takes seven minutes, and leaves out the parts daemon, phrases, vectors and categories, which take 25.
DIR holds the built programs of stanfordnlp/GloVe. NLTK needs its punkt_tab and averaged_perceptron_tagger_eng data.
"""

import argparse
import compileall
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from benchmarks.speed.table import HEAD, ROOT, Bench

USUAL = {
    "placing": "shell",
    "loading": "files",
    "validating": "files",
    "commands": "shell",
    "following": "files",
    "deciding": "shell",
}
MODULES = USUAL | {"daemon": "daemon", "phrases": "learning", "vectors": "learning", "categories": "learning"}

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("shared", type=Path)
parser.add_argument("--only", nargs="+", choices=MODULES, default=USUAL)
parser.add_argument("--glove", type=Path, metavar="DIR")
parser.add_argument("--cpu", action="store_true", help="compare processor time, as a busy machine requires")
arguments = parser.parse_args()
compileall.compile_dir(ROOT / "ontokom_kg", quiet=1)  # as an installed package is
print(HEAD, flush=True)
for part in arguments.only:
    with TemporaryDirectory() as scratch:
        bench = Bench(arguments.shared.resolve(), Path(scratch), arguments.glove)
        for row in resolve_name(f"benchmarks.speed.{MODULES[part]}:{part}")(bench):
            print(row.line(arguments.cpu), flush=True)
