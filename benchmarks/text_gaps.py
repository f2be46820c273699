"""How well `terms --missing` finds what the Unified Astronomy Thesaurus lacks of OpenStax's Astronomy.

    python -m benchmarks.text_gaps SHARED [--practice]

The task's vocabulary lacks 100 leaves that the book uses. Settings are chosen with --practice, which hides other leaves
and never reads the task's answers.
"""

import argparse
import csv
import gzip
import json
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from pyoxigraph import NamedNode, RdfFormat, parse, serialize

from benchmarks.text_terms import plain
from ontokom_kg import Project
from ontokom_kg.graph.names import SKOS
from ontokom_kg.results import Table

TASK, BOOK = "curation/gaps/uat", "corpora/openstax-astronomy.jsonl.gz"
READ = 300  # proposals
LEAST_USES, FOLDS = 3, 2
# Model-labelled: for each proposal that was checked, the concept of the task's vocabulary that it is again, if any.
CHECKED = Path(__file__).with_name("text_gaps_checked.tsv")


def missing(vocabulary: Path, corpus: Path) -> Table:
    with TemporaryDirectory() as folder:
        project = Project(folder)
        project.init()
        project.load(vocabulary)
        return project.terms(corpus, missing=True)


def gap_figures(shared: Path) -> dict[str, float]:
    """Of the first 300 proposals: the removed leaves `found`, those that are `still_there`, and those `unchecked`."""
    table = missing(shared / TASK / "vocabulary.ttl", shared / BOOK)
    with TemporaryDirectory() as folder:
        table.save(out := Path(folder, "gaps.tsv"))
        score = subprocess.check_output([sys.executable, shared / "tools/score_curation.py", shared / TASK, out])
    with CHECKED.open(encoding="utf-8") as file:
        again = {plain(row["term"]): row["concept"] for row in csv.DictReader(file, delimiter="\t")}
    read = [plain(row["term"]) for row in table][:READ]
    return {
        "found": json.loads(score)["found"],
        "still_there": sum(bool(again.get(term)) for term in read),
        "unchecked": sum(term not in again for term in read),
    }


def _words(text: str) -> tuple[str, ...]:
    return tuple(map(plain, re.findall(r"\w+", plain(text))))


def practice(shared: Path) -> dict[str, int]:
    """Hides the other leaves that the book uses, a half at a time."""
    with gzip.open(shared / BOOK, "rt", encoding="utf-8") as file:
        book = [word for line in file for word in _words(json.loads(line)["text"])]
    quads = list(parse(path=shared / TASK / "vocabulary.ttl"))
    parents = {quad.object for quad in quads if quad.predicate == NamedNode(SKOS.broader)}
    labels = {q.subject: _words(q.object.value) for q in quads if q.predicate == NamedNode(SKOS.prefLabel)}
    uses = Counter(tuple(book[at : at + size]) for size in range(1, 5) for at in range(len(book)))
    leaves = [leaf for leaf, label in labels.items() if leaf not in parents and uses[label] >= LEAST_USES]
    random.Random(0).shuffle(leaves)
    found = 0
    for hidden in (set(leaves[fold::FOLDS]) for fold in range(FOLDS)):
        with TemporaryDirectory() as folder:
            kept = [quad for quad in quads if quad.subject not in hidden and quad.object not in hidden]
            serialize(kept, path := Path(folder, "vocabulary.nt"), RdfFormat.N_TRIPLES)
            read = [_words(row["term"]) for row in missing(path, shared / BOOK)][:READ]
        found += sum(labels[leaf] in read for leaf in hidden)
    return {"hidden": len(leaves), "found": found}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--practice", action="store_true", help="hide other leaves than the task's")
    arguments = parser.parse_args()
    print(json.dumps((practice if arguments.practice else gap_figures)(arguments.shared)))


if __name__ == "__main__":
    main()
