"""Rebuilds the learners of `audit` that ship in the package. Run it whenever one of their features changes.

    python -m benchmarks.rebuild_curation SHARED [QUESTION...] [--wordnet /usr/share/wordnet]

They learn from no vocabulary that the benchmarks use. docs/audit.md credits the sources.
"""

import argparse
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.placement_tasks import read
from benchmarks.rebuild_prior import THESAURUS, keeping, linked
from benchmarks.wordnet_branches import branches, nouns, part
from ontokom_kg.ranking.curation import moves, positions
from ontokom_kg.ranking.curation.learner import SHIPPED, Cases, Learner
from ontokom_kg.ranking.curation.merges import Merges
from ontokom_kg.ranking.curation.relations import Relation
from ontokom_kg.ranking.curation.targets import Surroundings
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.model import Model
from ontokom_kg.ranking.training.trainer import Trainer
from ontokom_kg.ranking.tree import Tree

QUESTIONS = "merge", "move", "position", "relate"
PART_FILES = 8, 17  # noun.body and noun.object


class Sources:
    def __init__(self, shared: Path, wordnet: Path) -> None:
        self.folder, self.rng = shared / "vocabularies", np.random.default_rng(0)
        thesaurus, self.encoders = read(self.folder / THESAURUS)
        self.thesaurus = linked(thesaurus)
        self.ontologies = [linked(read(self.folder / name)[0]) for name in ("pato.obo", "cl-edit.owl")]
        self.wordnet_folder, self.nouns = wordnet, nouns(wordnet)
        self.wordnet = list(branches(self.nouns, 150, 1200))[2::14]

    @cached_property
    def trained(self) -> list[tuple[Model, ConceptIndex, Tree]]:
        """With and without definitions, as users' vocabularies are."""
        chosen = [self.ontologies[0], keeping(self.ontologies[1]), self.thesaurus, *self.wordnet[:2]]
        trainers = [Trainer(hierarchy, self.encoders) for hierarchy in chosen]
        return [(trainer.train()[0], trainer.index, trainer.tree) for trainer in trainers]

    def merge(self) -> Iterator[Cases]:
        for hierarchy in (*self.ontologies, self.thesaurus, *self.wordnet):
            yield Merges(hierarchy, self.encoders.text).examples(self.rng)

    def move(self) -> Iterator[Cases]:
        return (moves.doubted(*source, self.rng).examples for source in self.trained)

    def position(self) -> Iterator[Cases]:
        return (positions.examples(*source, self.rng) for source in self.trained)

    def relate(self) -> Iterator[Cases]:
        """The thesaurus's related terms, and WordNet's parts of bodies and of natural objects."""
        offsets, pairs = set(), []
        for line in (self.wordnet_folder / "data.noun").read_text().splitlines():
            if not line.startswith(" "):
                offset, file, *rest = line.partition(" | ")[0].split()
                offsets |= {offset} if int(file) in PART_FILES else set()
                pairs += [(offset, rest[place + 1]) for place, mark in enumerate(rest) if mark == "#p"]
        things = part(self.nouns, [row for row, concept in enumerate(self.nouns.concepts) if concept.iri in offsets])
        number = {concept.iri: row for row, concept in enumerate(things.concepts)}
        parts = [(number[one], number[whole]) for one, whole in pairs if one in number and whole in number]
        for hierarchy, links, symmetric in (self.thesaurus, self.thesaurus.related, True), (things, parts, False):
            around = Surroundings(ConceptIndex(hierarchy, self.encoders), Tree.of(hierarchy))
            yield Relation(around, np.array(links), symmetric).examples(self.rng)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("questions", nargs="*", default=QUESTIONS, metavar="QUESTION")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    arguments = parser.parse_args()
    sources = Sources(arguments.shared, arguments.wordnet)
    for question in arguments.questions:
        cases = Cases.joined(list(getattr(sources, question)()))
        print(f"{question} learns from {len(cases.concepts):,} cases", flush=True)
        learner = Learner.untrained(cases).adapted(cases)
        (SHIPPED / f"{question}.safetensors").write_bytes(learner.saved())


if __name__ == "__main__":
    main()
