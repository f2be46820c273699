"""Prints the table of docs/audit.md: synonyms, wrong links, relations and insertions.

    python -m benchmarks.curation SHARED OUT

Each task runs through the product's own commands and is scored by SHARED/tools/score_curation.py. OUT keeps the
results, and a run that is there is not repeated.
"""

import argparse
import csv
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.placement_runs import Result, kept
from ontokom_kg import Project
from ontokom_kg.graph.reasons import Reason
from ontokom_kg.types import quiet
from ontokom_kg.workspace import opened

KINDS = {"synonyms": "merge", "moves": "move", "relations": "relate"}
SYNONYMS = "uat", "unesco", "edam"


@dataclass(frozen=True)
class Curation:
    shared: Path
    out: Path

    @kept
    def task(self, group: str, name: str) -> Result:
        folder, file = self.shared / "curation" / group / name, self.out / f"{group}-{name}.tsv"
        if group == "insertions":
            Project().suggest(folder / "vocabulary.ttl", children=True).save(file)
        else:
            Project().audit(folder / "vocabulary.ttl", kind=KINDS[group], top=5, above=0).save(file)
        return json.loads(
            subprocess.check_output([sys.executable, self.shared / "tools/score_curation.py", folder, file])
        )

    @kept
    def sure(self, name: str) -> Result:
        """Of the synonyms and of the other terms, how many have a sure first parent, and how many of those are free."""
        folder = self.shared / "curation" / "synonyms" / name
        with (folder / "gold.tsv").open(encoding="utf-8") as file:
            is_synonym = {row["concept"]: bool(row["target"]) for row in csv.DictReader(file, delimiter="\t")}
        with TemporaryDirectory() as place:
            project = Project(place)
            project.init()
            project.load(folder / "vocabulary.ttl")
            threshold = project.enrich(review_only=True).summary["threshold"] or 2
            with opened(Path(place), quiet) as workspace:
                firsts = [s for s in workspace.read().ledger if s.kind == "parent" and s.rank == 1]
        counts = {"synonyms": 0, "synonyms free": 0, "others": 0, "others free": 0}
        for s in firsts:
            if s.concept in is_synonym and s.confidence >= threshold:
                sort = "synonyms" if is_synonym[s.concept] else "others"
                counts[sort] += 1
                counts[f"{sort} free"] += not (s.held and s.held.reason is Reason.DUPLICATE)
        return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    runs = Curation(arguments.shared, arguments.out)

    def row(task: str, ours: str, elsewhere: str, target: str) -> None:
        print(f"| {task} | {ours} | {elsewhere} | {target} |", flush=True)

    def found(group: str, *names: str) -> str:
        figures = [runs.task(group, name)["found"] for name in names]
        return f"{mean(figures):.1f} ({', '.join(f'{name} {each}' for name, each in zip(names, figures, strict=True))})"

    row("Task", "Ours", "Prototype, or best elsewhere", "Target")
    row("---", "---", "---", "---")
    row("synonyms, mean found", found("synonyms", *SYNONYMS), "45", "52")
    sure = [runs.sure(name) for name in SYNONYMS]
    for sort, before, target in ("synonyms", "35", "at most 5"), ("others", "", ""):
        free, all_sure = (sum(counts[key] for counts in sure) for key in (f"{sort} free", sort))
        row(f"{sort} with a sure parent that no merge holds back, of 450", f"{free} of {all_sure} sure", before, target)
    row("planted wrong links, mean found", found("moves", "edam-planted", "unesco-planted"), "31", "50")
    row("links that editors retracted, mean found", found("moves", "edam-2015", "uat-2017"), "5.5", "")
    firsts = (runs.task("relations", name)["top1"] for name in ("envo-part-of", "unesco-related"))
    row("part of; related, top-1", "; ".join(map(str, firsts)), "57; 36", "62; 42")
    for name, elsewhere, target in ("mesh", "34.1; 14.2", "45; 28"), ("wordnet-food", "57.4; 20.0", "58; 28"):
        row(
            f"insertion on {name}: all; inner",
            "{all}; {inner}".format(**runs.task("insertions", name)),
            elsewhere,
            target,
        )


if __name__ == "__main__":
    main()
