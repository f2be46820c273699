"""A conditional inference tree on offsets (Hothorn, Hornik and Zeileis, 2006).

Unlike CART it first tests whether the answer depends on any dimension at all, and splits only the dimension with the
strongest dependence. So it stops by itself and needs no pruning.
"""

import numpy as np
from scipy.special import chdtrc

from ontokom_kg.arrays import Bools, Floats, Ints, Weights
from ontokom_kg.ranking.scorers.paper.classifiers import ByCategory

ALPHA = 0.05
MIN_SPLIT = 20
MIN_LEAF = 7


def fit_offsets(offsets: Floats, linked: Bools, seed: int = 0) -> Weights:
    """A row for each node. A node's children are `left` and `left + 1`; a leaf has `left` 0."""
    members: list[Ints] = [np.arange(len(offsets))]
    nodes = []
    for rows in members:  # grows as nodes split
        odds = np.log((linked[rows].sum() + 1) / ((~linked[rows]).sum() + 1))
        if split := _split(offsets[rows].astype(float), linked[rows]):
            nodes.append((*split, len(members), odds))
            is_right = offsets[rows, split[0]] > split[1]
            members += [rows[~is_right], rows[is_right]]
        else:
            nodes.append((0, 0.0, 0, odds))
    return dict(zip(("dimension", "cut", "left", "odds"), map(np.array, zip(*nodes, strict=True)), strict=True))


def _split(offsets: Floats, linked: Bools) -> tuple[int, float] | None:
    size = len(linked)
    if size < MIN_SPLIT or linked.all() or not linked.any():
        return None
    # Under all permutations of the answers, the squared standardised linear statistic is (n - 1) r², and about χ²(1).
    answers, centred = linked - linked.mean(), offsets - offsets.mean(axis=0)
    statistics = (size - 1) * (answers @ centred) ** 2 / (answers @ answers * np.square(centred).sum(axis=0) + 1e-30)
    dimension = int(statistics.argmax())
    if chdtrc(1, statistics[dimension]) * offsets.shape[1] > ALPHA:  # Bonferroni
        return None
    # The same statistic, for the indicator of lying left of each cut.
    order = np.argsort(offsets[:, dimension])
    values, left = offsets[order, dimension], np.arange(1, size)
    allowed = (np.diff(values) > 0) & (np.minimum(left, size - left) >= MIN_LEAF)
    best = np.argmax(allowed * np.cumsum(answers[order])[:-1] ** 2 / (left * (size - left)))
    return (dimension, float(values[best])) if allowed[best] else None


def predict_offsets(weights: Weights, offsets: Floats) -> Floats:
    """The log-odds of a link in each offset's leaf."""
    nodes = np.zeros(len(offsets), int)
    while len(rows := np.flatnonzero(weights["left"][nodes])):
        at = nodes[rows]
        nodes[rows] = weights["left"][at] + (offsets[rows, weights["dimension"][at]] > weights["cut"][at])
    return weights["odds"][nodes]


class ConditionalTree(ByCategory):
    fit_offsets = fit_offsets
    predict_offsets = predict_offsets
