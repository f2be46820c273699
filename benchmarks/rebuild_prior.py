"""Rebuilds the network weights that ship in the package. Run it whenever a signal changes.

    python -m benchmarks.rebuild_prior SHARED [--wordnet /usr/share/wordnet]

They learn from no vocabulary that the benchmarks use. docs/ranking.md credits the sources.
"""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from benchmarks.placement_tasks import read
from benchmarks.wordnet_branches import branches, nouns, part
from ontokom_kg.arrays import Weights
from ontokom_kg.config import Config
from ontokom_kg.cores import on_cores
from ontokom_kg.ranking.features.concepts import Lexicon
from ontokom_kg.ranking.scorers import network
from ontokom_kg.ranking.training.episodes import Drill, ask, drills
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.types import Concept, Encoder, Hierarchy
from ontokom_kg.vectors.guesser import ENGLISH, LanguageModel

ONTOLOGIES = "pato.obo", "envo-polar.owl", "cl-edit.owl", "schemaorg-30.jsonld", "silknow.ttl"
THESAURUS = "nasa-thesaurus.xml.gz"

Course = tuple[Hierarchy, int, int]  # with the number of drills, and of questions asked with most links gone


def keeping(hierarchy: Hierarchy, definitions: bool = False, synonyms: bool = False) -> Hierarchy:
    """Users' vocabularies often lack these, so the network must learn to do with and without."""
    concepts = [
        Concept(c.iri, c.label, c.definition if definitions else "", c.synonyms if synonyms else ())
        for c in hierarchy.concepts
    ]
    return replace(hierarchy, concepts=concepts, related=())


def linked(hierarchy: Hierarchy) -> Hierarchy:
    return part(hierarchy, sorted(set(chain(*hierarchy.links))))


def courses(thesaurus: Hierarchy, ontologies: list[Hierarchy], wordnet: list[Hierarchy]) -> Iterator[Course]:
    """Each comes twice, with other links hidden and other texts kept."""
    for turn in 0, 1:
        yield keeping(thesaurus), 3000, 500
        yield keeping(thesaurus, synonyms=True), 3000, 0
        yield replace(keeping(thesaurus), related=thesaurus.related), 1500, 0
        for number, branch in enumerate(branches(thesaurus, 60, 1000), turn):
            yield keeping(branch, synonyms=number % 2 == 1), len(branch.concepts) // 2, len(branch.concepts) // 2
        for ontology in ontologies:
            yield keeping(ontology, definitions=True, synonyms=True), 1200, 200
            yield keeping(ontology), 600, 400
        for number, branch in enumerate(wordnet, turn):
            size = len(branch.concepts)
            if number % 2 == 0:
                yield keeping(branch, definitions=True, synonyms=number % 3 == 0), size * 3 // 4, size // 8
            yield keeping(branch), size // 5 * (number % 2), size // 3


def questions(course: Course, encoder: Encoder, rng: np.random.Generator) -> Iterator[Drill]:
    hierarchy, count, bare = course
    lexicon, tree = Lexicon(hierarchy, encoder), Tree.of(hierarchy)
    if count:
        yield from drills(lexicon, tree, count, 1, rng)
    kept = rng.choice([0, 0, 0, 0.1, 0.4])
    known = Tree(tree.links[rng.random(len(tree.links)) < kept], np.zeros_like(tree.tops), tree.present, 1 - kept)
    yield from ask(lexicon, known, rng.permutation(np.flatnonzero(known.parents == 0))[:bare], tree)


def widened(narrow: Weights, wide: Weights) -> Weights:
    """A network that scores as `narrow` does, and has room for the further signals of `wide`."""
    known, more = len(narrow["mean"]), len(wide["mean"]) - len(narrow["mean"])
    layers = {name: np.insert(narrow[name], [known] * more, 0, axis=0) for name in ("screen", "enter")}
    return narrow | layers | {name: np.append(narrow[name], wide[name][known:]) for name in ("mean", "deviation")}


def build(file: Path, chosen: Iterable[Course], encoder: Encoder, start: Path | None = None) -> None:
    rng = np.random.default_rng(1 if start else 0)
    asked = (drill for course in chosen for drill in questions(course, encoder, rng))
    rows = ((*network.inputs(shortlist), right) for shortlist, right in asked)
    signals, links, valid, right = map(np.concatenate, zip(*rows, strict=True))
    print(f"{file.name} learns from {len(right):,} questions", flush=True)

    def learn(seed: int) -> Weights:
        weights, given = network.untrained(signals, seed), network.Inputs(signals, links, valid)
        weights = widened(network.shipped(start, seed), weights) if start else weights
        # Which signals hold differs between vocabularies, so none may be leaned on. More epochs carry over worse.
        epochs, rate = (2, 0.002) if start else (4, 0.004)
        return network.learn(weights, given, right, epochs=epochs, rate=rate, seed=seed, dropout=0.15)

    priors = enumerate(on_cores(learn, range(network.PRIORS)))
    save_file({f"{number}/{name}": value for number, prior in priors for name, value in prior.items()}, file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    arguments = parser.parse_args()
    thesaurus, encoder = read(arguments.shared / "vocabularies" / THESAURUS)
    sources = linked(thesaurus), [linked(read(arguments.shared / "vocabularies" / name)[0]) for name in ONTOLOGIES]
    wordnet = list(branches(nouns(arguments.wordnet), 150, 1200))
    build(network.PRIOR, courses(*sources, wordnet), encoder)
    # Guessing is slow, so the second set learns from a part.
    small = (course for course in courses(*sources, wordnet[::3]) if len(course[0].concepts) <= 1200)
    build(network.GUESSING_PRIOR, small, LanguageModel(encoder, ENGLISH, Config().cache_folder), network.PRIOR)


if __name__ == "__main__":
    main()
