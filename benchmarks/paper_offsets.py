"""The product's offset CNN as a classifier of pairs, for the paper's experiment.

It starts from random weights, since the shipped ones have learned WordNet's plants and vehicles. Its further offsets,
such as those to the parent's other children, come from the training links alone.
"""

from dataclasses import replace

import numpy as np

from ontokom_kg.arrays import Bools, Floats, Ints, sigmoid
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.features.offsets import products
from ontokom_kg.ranking.scorers import cnn
from ontokom_kg.ranking.shortlist import in_parts, shortlist_of
from ontokom_kg.ranking.training.episodes import episodes
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.types import Concept, Encoder, Encoders, Hierarchy

QUESTIONS, PASSES = 2000, 5
INNER_FOLDS = 10
LIKELY_ENOUGH = 0.4  # F1 gains by a pair whose chance is above half the F1. Checked on four other branches of WordNet.


def predict(words: np.ndarray, linked: Bools, train: Ints, test: Ints, encoder: Encoder) -> Bools:
    """Whether each test pair is a link. The CNN first ranks hidden training links, then learns yes or no."""
    labels, pairs = np.unique(words, return_inverse=True)
    index = ConceptIndex(Hierarchy([Concept(label, label) for label in labels.tolist()], []), Encoders(encoder))

    def tree_of(rows: Ints) -> Tree:
        return Tree(pairs[rows[linked[rows]]], np.zeros(index.size, bool), np.ones(index.size, bool))

    rng, tree = np.random.default_rng(0), tree_of(train)
    asked = episodes(index, tree, QUESTIONS, PASSES, rng)
    rows = ((products(shortlist), shortlist.valid, right) for shortlist, right in asked)
    given, valid, right = map(np.concatenate, zip(*rows, strict=True))
    weights = cnn.learn(cnn.untrained(given, seed=0), given, valid, right, epochs=4, rate=0.006, seed=0)

    # A training pair is read without its own link, as a test pair is.
    parts = np.array_split(rng.permutation(train), INNER_FOLDS)
    given = np.concatenate([_products(index, tree_of(np.setdiff1d(train, part)), pairs[part]) for part in parts])
    right = linked[np.concatenate(parts), None]
    weights = cnn.learn(weights, given, np.ones_like(right), right, epochs=10, rate=0.003, seed=0)
    odds = cnn.forward(np, weights, _products(index, tree, pairs[test]).astype(np.float32))[:, 0]
    return sigmoid(odds) > LIKELY_ENOUGH


def _products(index: ConceptIndex, tree: Tree, pairs: Ints) -> Floats:
    """With each pair's parent as the only candidate."""
    found = []
    for some in in_parts(pairs):
        shortlist = shortlist_of(index, tree, some[:, 0])
        found.append(products(replace(shortlist, parents=some[:, 1:], valid=np.ones((len(some), 1), bool))))
    return np.concatenate(found)
