"""How good a draft `learn` makes of two OpenStax textbooks, and how well it finds what a thesaurus lacks.

    python -m benchmarks.text_draft SHARED [--books astronomy] [--keep DIR]

Each draft is scored against its book's glossary, as it is asserted and once every first suggested parent is accepted.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.text_gaps import gap_figures
from ontokom_kg import Project

BOOKS = "astronomy", "psychology"
SAMPLE = 60  # links to read
ROWS = {
    "terms": "terms",
    "defined": "defined",
    "genus_rate": "genus_rate of the asserted links",
    "links": "asserted links",
    "accepted genus": "genus, once all first suggestions are accepted",
    "accepted parentless": "parentless, the same",
    "accepted widest": "widest, the same",
    "seconds": "seconds of CPU in `learn`",
}
GAP_ROWS = {
    "found": "of 100 leaves removed from UAT, those among the first 300 proposals",
    "still_there": "of those 300, concepts that UAT still has (model-labelled)",
    "unchecked": "of those 300, proposals that have no such label yet",
}


def score(shared: Path, book: str, project: Project) -> dict[str, float]:
    project.export(export := project.folder / "export.ttl")
    glossary = shared / f"corpora/openstax-{book}-glossary.tsv"
    return json.loads(subprocess.check_output([sys.executable, shared / "tools/score_draft.py", glossary, export]))


def accept_first_parents(project: Project) -> None:
    """Through the review sheet, as a reviewer would. Merges and relations stay in it, and so do placed concepts."""
    sheet, linked = project.review_list(), {row["concept"] for row in project.review_list(asserted=True)}
    firsts: dict[str, tuple] = {}
    for row, cells in zip(sheet, sheet.rows, strict=True):
        if row["kind"] == "parent" and row["concept"] not in linked:
            firsts.setdefault(row["concept"], ("accept", *cells[1:]))
    replace(sheet, rows=list(firsts.values())).save(path := project.folder / "firsts.tsv")
    for refusal in project.review_import(path).notes:
        print(refusal, file=sys.stderr)


def draft_figures(shared: Path, book: str, folder: Path) -> dict[str, float]:
    """Leaves the project in `folder`, with its report and a random sample of its asserted links."""
    project = Project(folder)
    project.init()
    started = time.process_time()
    table = project.learn(shared / f"corpora/openstax-{book}.jsonl.gz", jobs=1)
    figures = {"seconds": round(time.process_time() - started)} | score(shared, book, project)
    links = sorted(f"{row['label']}\t{row['parent_label']}\t{row['source']}\n" for row in table if row["parent"])
    (folder / "sample.tsv").write_text("".join(random.Random(0).sample(links, min(SAMPLE, len(links)))), "utf-8")
    accept_first_parents(project)
    return figures | {f"accepted {name}": value for name, value in score(shared, book, project).items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--books", nargs="+", choices=BOOKS, default=BOOKS)
    parser.add_argument("--no-gaps", action="store_true", help="leave out the rows on the thesaurus")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for the projects and their samples")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        root = arguments.keep or Path(scratch)
        figures = [draft_figures(arguments.shared, book, root / book) for book in arguments.books]
    print(f"| Figure | {', '.join(arguments.books)} |\n|---|---|")
    for name, title in ROWS.items():
        print(f"| {title} | {', '.join(str(each[name]) for each in figures)} |")
    if not arguments.no_gaps:
        gaps = gap_figures(arguments.shared)
        for name, title in GAP_ROWS.items():
            print(f"| {title} | {gaps[name]} |")


if __name__ == "__main__":
    main()
