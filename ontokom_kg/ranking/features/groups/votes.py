"""The nearest concepts vote for themselves, their parents and their further ancestors."""

from typing import NamedTuple

import numpy as np

from ontokom_kg.arrays import Floats, pick, softmax, spread
from ontokom_kg.ranking.features.pairs import SOFT, Features, Pairs, dots, squashed
from ontokom_kg.ranking.shortlist import BARRED, MEANING_SHARE

SHARP, BY_ONE_VECTOR, BY_LETTERS = 0.04, 0.08, 0.025  # temperatures: the lower, the more the nearest one counts
KERNEL_SHARPNESS, RIDGE = 2, 0.3


class Ballot(NamedTuple):
    weights: Floats  # of each neighbour
    steps: int  # how many links up the votes travel


def measure(pairs: Pairs) -> Features:
    index, tree, shortlist = pairs.index, pairs.tree, pairs.shortlist
    neighbours, nearness = shortlist.neighbours, shortlist.nearness
    by_label = np.where(pairs.real, dots(index.names[pairs.concepts], index.names, neighbours), BARRED)
    by_text = np.where(pairs.real, dots(index.senses[pairs.concepts], index.senses, neighbours), BARRED)
    near = index.meanings[neighbours] * pairs.real[..., None]
    by_meaning = near @ index.meanings[pairs.concepts, :, None]
    # Regression on the neighbours shares one vote among those that say the same.
    ridge = np.linalg.solve(
        _kernel(near @ near.transpose(0, 2, 1)) + RIDGE * np.eye(near.shape[1], dtype=np.float32),
        _kernel(by_meaning),
    )[..., 0]
    by_letters = nearness - MEANING_SHARE * by_meaning[..., 0]
    ballots = {
        "sharp": Ballot(softmax(nearness / SHARP), steps=2),
        "soft": Ballot(softmax(nearness / SOFT), steps=4),
        "label": Ballot(softmax(by_label / BY_ONE_VECTOR), steps=1),
        "text": Ballot(softmax(by_text / BY_ONE_VECTOR), steps=1),
        "spelt": Ballot(softmax(by_letters / BY_LETTERS), steps=1),
        "ridge": Ballot(ridge * pairs.real, steps=2),
    }
    found = {}
    for name, (weights, steps) in ballots.items():
        cast = spread(neighbours, weights, tree.size)
        for step in range(steps + 1):
            values = pick(cast, pairs.parents)
            found[f"{name}{step}"] = squashed(values)
            cast = cast @ (tree.mean_up if step else tree.up)
    under = pairs.above(neighbours) * nearness.clip(min=0)[:, None, :]
    best = np.sort(under, axis=2)
    found |= {"best_child": best[..., -1], "second_child": best[..., -2], "best_child_lead": pairs.lead(best[..., -1])}
    found["near_share"] = (under > 0).sum(axis=2) / (tree.children[pairs.parents] + 1)
    found["related"] = np.log1p(pick(index.related[pairs.concepts] @ tree.up, pairs.parents))
    found["is_related"] = pairs.cell(index.related)
    return found


def _kernel(cosines: Floats) -> Floats:
    return np.exp(KERNEL_SHARPNESS * (cosines - 1))
