"""Rebuilds the weights that ship in the package: the networks' after a feature changes, the CNN's after an offset does.

    python -m benchmarks.rebuild_prior SHARED [--only network guessing cnn adapter] [--wordnet /usr/share/wordnet]

They learn from no vocabulary that the benchmarks use. docs/ranking.md credits the sources.
"""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from benchmarks import prior_adapter
from benchmarks.placement_tasks import read
from benchmarks.wordnet_branches import branches, nouns, part
from ontokom_kg.arrays import Weights
from ontokom_kg.config import Config
from ontokom_kg.cores import on_cores
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.features.groups import measure
from ontokom_kg.ranking.features.offsets import products
from ontokom_kg.ranking.scorers import adapter, cnn, layers, network
from ontokom_kg.ranking.training.episodes import Episode, ask, episodes
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.types import Concept, Encoders, Hierarchy
from ontokom_kg.vectors.guesser import ENGLISH, LanguageModel

ONTOLOGIES = "pato.obo", "envo-polar.owl", "cl-edit.owl", "schemaorg-30.jsonld", "silknow.ttl"
THESAURUS = "nasa-thesaurus.xml.gz"
PRIORS = "network", "guessing", "cnn", "adapter"

Source = tuple[
    Hierarchy, int, int
]  # with the number of questions in episodes, and of questions asked with most links gone


def keeping(hierarchy: Hierarchy, definitions: bool = False, synonyms: bool = False) -> Hierarchy:
    """Users' vocabularies often lack these, so the network must learn to do with and without."""
    concepts = [
        Concept(c.iri, c.label, c.definition if definitions else "", c.synonyms if synonyms else ())
        for c in hierarchy.concepts
    ]
    return replace(hierarchy, concepts=concepts, related=())


def linked(hierarchy: Hierarchy) -> Hierarchy:
    return part(hierarchy, sorted(set(chain(*hierarchy.links))))


def sources(thesaurus: Hierarchy, ontologies: list[Hierarchy], wordnet: list[Hierarchy]) -> Iterator[Source]:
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


def questions(source: Source, encoders: Encoders, rng: np.random.Generator) -> Iterator[Episode]:
    hierarchy, count, bare = source
    index, tree = ConceptIndex(hierarchy, encoders), Tree.of(hierarchy)
    if count:
        yield from episodes(index, tree, count, 1, rng)
    kept = rng.choice([0, 0, 0, 0.1, 0.4])
    known = Tree(tree.links[rng.random(len(tree.links)) < kept], np.zeros_like(tree.tops), tree.present, 1 - kept)
    yield from ask(index, known, rng.permutation(np.flatnonzero(known.parents == 0))[:bare], tree)


def widened(narrow: network.Network, wide: network.Network) -> Weights:
    """Weights for the inputs of `wide` that score as `narrow` does."""
    known = [wide.features.index(name) for name in narrow.features]
    weights = narrow.weights | {name: wide.weights[name].copy() for name in ("mean", "deviation")}
    for name in "mean", "deviation":
        weights[name][known] = narrow.weights[name]
    for name, rows in ("screen", known), ("enter", [*known, -1]):  # the last row reads a candidate's share
        weights[name] = np.zeros_like(wide.weights[name])
        weights[name][rows] = narrow.weights[name]
    return weights


def build(file: Path, chosen: Iterable[Source], encoders: Encoders, start: Path | None = None) -> None:
    rng = np.random.default_rng(1 if start else 0)
    asked = (episode for source in chosen for episode in questions(source, encoders, rng))
    first = next(asked)
    names = tuple(measure(first.shortlist))
    rows = ((*network.inputs(shortlist, names), right) for shortlist, right in chain([first], asked))
    features, links, valid, right = map(np.concatenate, zip(*rows, strict=True))
    print(f"{file.name} learns from {len(right):,} questions", flush=True)

    def learn(seed: int) -> network.Network:
        weights, given = layers.untrained(features, seed), layers.Inputs(features, links, valid)
        if start:
            weights = widened(network.Network.read(start, seed), network.Network(names, weights))
        # Which features hold differs between vocabularies, so none may be leaned on. More epochs carry over worse.
        epochs, rate = (2, 0.002) if start else (4, 0.004)
        weights = layers.learn(weights, given, right, epochs=epochs, size=32, rate=rate, seed=seed, dropout=0.15)
        return network.Network(names, weights)

    network.write(file, list(on_cores(learn, range(network.PRIORS))))


def build_cnn(chosen: Iterable[Source], encoders: Encoders) -> None:
    rng = np.random.default_rng(0)
    asked = (episode for source in chosen for episode in questions(source, encoders, rng))
    rows = ((products(shortlist), shortlist.valid, right) for shortlist, right in asked)
    given, valid, right = map(np.concatenate, zip(*rows, strict=True))
    print(f"{cnn.PRIOR.name} learns from {len(right):,} questions", flush=True)
    save_file(cnn.learn(cnn.untrained(given, seed=0), given, valid, right, epochs=4, rate=0.006, seed=0), cnn.PRIOR)


def build_adapter(hierarchies: list[Hierarchy], encoders: Encoders) -> None:
    halves = {name: value.astype(np.float16) for name, value in prior_adapter.train(hierarchies, encoders.text).items()}
    save_file(halves, adapter.PRIOR, metadata={"encoder": encoders.text.model})


def beyond(whole: Hierarchy, parts: list[Hierarchy]) -> Hierarchy:
    """The concepts that are in none of the parts."""
    used = {concept.iri for each in parts for concept in each.concepts}
    return part(whole, [row for row, concept in enumerate(whole.concepts) if concept.iri not in used])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--only", nargs="+", choices=PRIORS, default=PRIORS)
    arguments = parser.parse_args()
    thesaurus, encoders = read(arguments.shared / "vocabularies" / THESAURUS)
    thesaurus = linked(thesaurus)
    ontologies = [linked(read(arguments.shared / "vocabularies" / name)[0]) for name in ONTOLOGIES]
    all_nouns = nouns(arguments.wordnet)
    wordnet = list(branches(all_nouns, 150, 1200))
    if "network" in arguments.only:
        build(network.PRIOR, sources(thesaurus, ontologies, wordnet), encoders)
    if "guessing" in arguments.only:
        # Guessing is slow, so the second set learns from a part.
        small = (source for source in sources(thesaurus, ontologies, wordnet[::3]) if len(source[0].concepts) <= 1200)
        guessing = encoders._replace(guesser=LanguageModel(ENGLISH, Config().cache_folder))
        build(network.GUESSING_PRIOR, small, guessing, network.PRIOR)
    if "cnn" in arguments.only:
        build_cnn(sources(thesaurus, ontologies, wordnet), encoders)
    if "adapter" in arguments.only:
        build_adapter([beyond(all_nouns, wordnet), *wordnet, thesaurus, *ontologies], encoders)


if __name__ == "__main__":
    main()
