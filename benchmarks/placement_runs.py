"""The runs behind the placement tables. Each keeps its result in a folder, and is not repeated."""

import csv
import json
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
from scipy.special import logit

from benchmarks import paper_relations
from benchmarks.placement_tasks import read
from benchmarks.timing import ONTOKOM, timed
from ontokom_kg import Project
from ontokom_kg.corpus.relations.wordnet import open_wordnet
from ontokom_kg.ranking.scorers import BLENDS, network
from ontokom_kg.ranking.training.trainer import Trainer
from ontokom_kg.vectors import guesser
from ontokom_kg.vectors.words import WordVectors
from ontokom_kg.workflows.learn.draft import Draft
from ontokom_kg.workflows.learn.options import Options

Result = dict[str, Any]
LAST_DIGIT = 1e-4  # of a confidence
CORPUS = "corpora/enwiki-2018-AC.txt.gz"  # 8 million words
GLOVE_EPOCHS = 10
WORTH_KEEPING = 0.15  # a confidence. F1 gains by an edge whose chance is above half the F1, and that is about 0.3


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
    seeds: Sequence[int]
    high: Sequence[str]  # the tasks and term lists to run at high effort too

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
    def alone(self, task: str, scorer: str) -> Result:
        file = self.out / f"{task}-{scorer}.tsv"
        Project(self.out).suggest(self.vocabulary(task), top=10, scorer=scorer).save(file)
        return self.score(task, file)

    @kept
    def place(self, task: str, effort: str, seed: int) -> Result:
        """What `suggest --top 10` ranks, and what `enrich` would assert of it."""
        with TemporaryDirectory() as folder:
            project = Project(folder, effort=effort, seed=seed)
            project.init()
            project.load(self.vocabulary(task))
            suggested, outcomes = project.suggest(top=10, explain=True), project.enrich(dry_run=True)
        suggested.save(file := self.out / f"{task}-{effort}-{seed}.tsv")
        with self.vocabulary(task).with_name("gold.tsv").open(encoding="utf-8") as lines:
            gold = {(row["concept"], row["parent"]) for row in csv.DictReader(lines, delimiter="\t")}

        def is_right(row: Result) -> bool:
            return (row["concept"], row["parent"]) in gold

        asked = {concept for concept, _ in gold}
        asserted = [row for row in outcomes if row["outcome"] == "asserted"]
        firsts = [row for row in suggested if row["rank"] == 1]
        return self.score(task, file) | {
            "asserted": len(asserted),
            "asserted_right": sum(map(is_right, asserted)),
            "cnn": [(row["cnn"], is_right(row)) for row in suggested if row["concept"] in asked],
            "firsts": [
                (logit(np.clip(row["confidence"], LAST_DIGIT, 1 - LAST_DIGIT)), is_right(row)) for row in firsts
            ],
        }

    @kept
    def cold(self, task: str, effort: str) -> Result:
        """With an empty cache of vectors and guesses."""
        with TemporaryDirectory() as cache:
            command = "suggest", self.vocabulary(task), "--effort", effort, "-o", Path(cache, "out.tsv")
            return {"seconds": timed(*ONTOKOM, *command, ONTOKOM_CACHE=cache).seconds}

    @kept
    def blend(self, task: str) -> Result:
        """Top-1 on hidden links, as `evaluate` measures it: whole, and without each scorer but the first."""
        trainer, whole = Trainer(*read(self.vocabulary(task))), BLENDS["default"]
        found = {"default": _top1(trainer, "default")}
        for left_out in list(whole)[1:]:
            with patch.dict(BLENDS, default={name: weight for name, weight in whole.items() if name != left_out}):
                found[left_out] = _top1(trainer, "default")
        return found

    @kept
    def leave_out(self, task: str) -> Result:
        """The same for the network: whole, and adapted again without each group of features."""
        trainer = Trainer(*read(self.vocabulary(task)))
        found = {"network": _top1(trainer, "network")}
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
    def induce(self, name: str, effort: str) -> Result:
        """Edge F1 for a bare list of terms: of all first choices, of the likelier ones, and of a head-word rule."""
        lines = (self.shared / "induction" / f"{name}_en.taxo").read_text("utf-8").lower().splitlines()
        gold = {(fields[1].strip(), fields[2].strip()) for line in lines if len(fields := line.split("\t")) == 3}
        terms, file = {term for edge in gold for term in edge}, self.out / f"{name}.txt"
        file.write_text("\n".join(sorted(terms)) + "\n", "utf-8")
        rows = Project(self.out).suggest(file, effort=effort)
        ours = {(row["label"], row["parent_label"]): row["confidence"] for row in rows if row["rank"] == 1}
        with patch.object(sys, "path", [str(self.shared / "tools"), *sys.path]):
            rule = import_module("score_induction").by_head(terms)
        likelier = {edge for edge, confidence in ours.items() if confidence >= WORTH_KEEPING}
        trees = {"all": set(ours), "likelier": likelier, "rule": rule}
        return {"edges": len(gold)} | {k: 200 * len(own & gold) / (len(own) + len(gold)) for k, own in trees.items()}

    def glove(self) -> WordVectors:
        return Draft([self.shared / CORPUS], self.out / "learned", Options(vectors="glove", epochs=GLOVE_EPOCHS)).words

    @kept
    def paper(self, negatives: str) -> Result:
        """Our CNN's F1 in the paper's experiment, by encoder."""
        words = self.glove()
        pairs = paper_relations.joined(paper_relations.domains(open_wordnet(), words, negatives == "switched"))
        return {
            name: paper_relations.classify(pairs, list(pairs.folds()), encoder, classifiers={})["our CNN"]
            for name, encoder in paper_relations.encoders_with(words).items()
        }
