"""An adapter that teaches the encoder "is a". The encoder alone finds a concept's siblings as near as its parent.

It moves a label's vector in one way as a child and in another as a parent, so that the two ends of a link meet. The
shipped weights are for the small English encoder. With any other, all candidates score the same.
"""

from functools import cache
from pathlib import Path
from types import ModuleType

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file

from ontokom_kg.arrays import Floats, Weights, unit
from ontokom_kg.ranking.features.pairs import Pairs
from ontokom_kg.ranking.scorers.base import FrozenScorer
from ontokom_kg.ranking.shortlist import Shortlist
from ontokom_kg.ranking.training.descent import Tensor

PRIOR = Path(__file__).with_name("adapter.safetensors")
SHARPNESS = 15  # from a dot product to log-odds


class Adapter(FrozenScorer):
    def score(self, shortlist: Shortlist) -> Floats:
        """How much better each candidate fits than the concept's others do on average."""
        (encoder, weights), index = _shipped(), shortlist.index
        if not index.encoder.startswith(f"{encoder}@"):
            return np.zeros(shortlist.parents.shape, np.float32)
        pairs, valid = Pairs(shortlist), shortlist.valid
        width = len(weights["mean"])  # further encoders may stand beside the first
        children, parents = (unit(index.labels[rows, :width]) for rows in (pairs.concepts, pairs.distinct))
        scores = pairs.dot(as_children(np, weights, children), as_parents(weights, parents))
        return scores - (scores * valid).sum(axis=1, keepdims=True) / valid.sum(axis=1, keepdims=True).clip(min=1)


def as_children(xp: ModuleType, weights: dict[str, Tensor], labels: Tensor) -> Tensor:
    """Vectors of one length. `xp` is NumPy or torch."""
    moved = _moved(weights, labels, "child")
    return SHARPNESS * moved / xp.sqrt((moved * moved).sum(axis=-1, keepdims=True))


def as_parents(weights: dict[str, Tensor], labels: Tensor) -> Tensor:
    """Vectors of any length, since some labels are likelier parents than others."""
    return _moved(weights, labels, "parent")


def _moved(weights: dict[str, Tensor], labels: Tensor, role: str) -> Tensor:
    centred = labels - weights["mean"]
    return centred + (centred @ weights[f"{role}_in"]).clip(min=0) @ weights[f"{role}_out"]


@cache
def _shipped() -> tuple[str, Weights]:
    """The encoder's name, and the weights for it."""
    with safe_open(PRIOR, "numpy") as saved:
        encoder = saved.metadata()["encoder"]
    return encoder, {name: value.astype(np.float32) for name, value in load_file(PRIOR).items()}
