"""The runs behind the placement tables. Each keeps its result in a folder, and is not repeated."""

import csv
import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
from scipy.special import logit

from benchmarks.placement_tasks import read
from ontokom_kg import Project
from ontokom_kg.ranking.scorers import network
from ontokom_kg.ranking.training.trainer import Trainer
from ontokom_kg.vectors import guesser

Result = dict[str, Any]
LAST_DIGIT = 1e-4  # of a confidence


def kept(run: Callable[..., Result]) -> Callable[..., Result]:
    @wraps(run)
    def recall(runs: "Runs", *arguments: Any) -> Result:
        file = runs.out / ("-".join(map(str, [run.__name__, *arguments])) + ".json")
        if not file.exists():
            print("Running", file.stem, file=sys.stderr)
            file.write_text(json.dumps(run(runs, *arguments)))
        return json.loads(file.read_text())

    return recall


def _top1(trainer: Trainer, scorer: str) -> float:
    held_out = trainer.train(scorer)[1]
    return 100 * np.average(held_out.right[:, 0], weights=held_out.weights)


def _without(prior: network.Network, group: str) -> network.Network:
    """The network, deaf to a group of features."""
    left_out = [name.startswith(f"{group}.") for name in prior.features]
    return replace(prior, weights=prior.weights | {"deviation": np.where(left_out, np.inf, prior.weights["deviation"])})


@dataclass(frozen=True)
class Runs:
    shared: Path
    out: Path

    def vocabulary(self, task: str) -> Path:
        return self.shared / "placement" / task / "vocabulary.ttl"

    def tool(self, name: str, *arguments: Any) -> str:
        return subprocess.check_output([sys.executable, self.shared / "tools" / name, *arguments], text=True)

    def score(self, task: str, suggestions: Path) -> Result:
        return json.loads(self.tool("score_placement.py", self.vocabulary(task).with_name("gold.tsv"), suggestions))

    @kept
    def stock(self, task: str) -> Result:
        file = self.out / f"stock-{task}.tsv"
        self.tool("stock_baseline.py", self.vocabulary(task), file, read(self.vocabulary(task))[1].text.model)
        return self.score(task, file)

    @kept
    def place(self, task: str, scorer: str, effort: str, seed: int) -> Result:
        """What `suggest --top 10` ranks, and what `enrich` would assert of it."""
        with TemporaryDirectory() as folder:
            project = Project(folder, scorer=scorer, effort=effort, seed=seed)
            project.init()
            project.load(self.vocabulary(task))
            suggested, outcomes = project.suggest(top=10), project.enrich(dry_run=True)
        suggested.save(file := self.out / f"{task}-{scorer}-{effort}-{seed}.tsv")
        with self.vocabulary(task).with_name("gold.tsv").open(encoding="utf-8") as lines:
            gold = {(row["concept"], row["parent"]) for row in csv.DictReader(lines, delimiter="\t")}

        def is_right(row: Result) -> bool:
            return (row["concept"], row["parent"]) in gold

        asserted = [row for row in outcomes if row["outcome"] == "asserted"]
        firsts = [row for row in suggested if row["rank"] == 1]
        return self.score(task, file) | {
            "asserted": len(asserted),
            "asserted_right": sum(map(is_right, asserted)),
            "firsts": [
                (logit(np.clip(row["confidence"], LAST_DIGIT, 1 - LAST_DIGIT)), is_right(row)) for row in firsts
            ],
        }

    @kept
    def leave_out(self, task: str) -> Result:
        """Top-1 on hidden links, as `evaluate` measures it: whole, and adapted again without each group of features."""
        trainer = Trainer(*read(self.vocabulary(task)))
        found = {scorer: _top1(trainer, scorer) for scorer in ("default", "network")}
        priors = [network.Network.read(network.PRIOR, number) for number in range(network.PRIORS)]
        muted = self.out / "muted.safetensors"
        for group in dict.fromkeys(name.partition(".")[0] for name in priors[0].features):
            network.write(muted, [_without(prior, group) for prior in priors])
            with patch.object(network, "PRIOR", muted):
                found[group] = _top1(trainer, "network")
        return found

    @kept
    def with_guesses(self, task: str) -> Result:
        """The same for the network with the guesser, and nothing else of high effort."""
        hierarchy, encoders = read(self.vocabulary(task), guesser=guesser.ENGLISH)
        return {"network": _top1(Trainer(hierarchy, encoders), "network")}

    @kept
    def induce(self, name: str, scorer: str, effort: str) -> Result:
        """Edge F1 of the rank-1 rows for a bare list of terms."""
        lines = (self.shared / "induction" / f"{name}_en.taxo").read_text("utf-8").lower().splitlines()
        gold = {tuple(line.split("\t")[1:]) for line in lines}
        file = self.out / f"{name}.txt"
        file.write_text("\n".join(sorted({term for edge in gold for term in edge})), "utf-8")
        rows = Project(self.out).suggest(file, top=1, scorer=scorer, effort=effort)
        edges = {(row["label"], row["parent_label"]) for row in rows}
        return {"edges": len(gold), "f1": 200 * len(edges & gold) / (len(edges) + len(gold))}
