"""Trains the adapter of ranking/scorers/adapter.py."""

from collections.abc import Sequence

import numpy as np
import torch

from ontokom_kg.arrays import Floats, Ints, Weights, largest
from ontokom_kg.ranking.scorers import adapter
from ontokom_kg.ranking.scorers.layers import WRONG_PENALTY
from ontokom_kg.ranking.shortlist import in_parts
from ontokom_kg.ranking.training.descent import Tensor, batches, descend
from ontokom_kg.types import Encoder, Hierarchy

HIDDEN = 192
NEIGHBOURS, RIVAL_NEIGHBOURS = 6, 3  # their parents are the true parent's rivals, and so are the nearest themselves
ROLES = "child", "parent"
EPOCHS, BATCH, RATE, DECAY = 3, 256, 0.004, 1e-5


def questions(hierarchy: Hierarchy, labels: Floats, rng: np.random.Generator) -> Ints:
    """A row for each linked concept: itself, one of its parents, and that parent's rivals."""
    child, parent = rng.permutation(hierarchy.links).T
    parent_of = np.arange(len(labels))
    parent_of[child] = parent
    asked = np.unique(child)
    near = np.concatenate([largest(labels[some] @ labels.T, NEIGHBOURS + 1)[:, 1:] for some in in_parts(asked)])
    return np.column_stack([asked, parent_of[asked], near[:, :RIVAL_NEIGHBOURS], parent_of[near]])


def train(hierarchies: Sequence[Hierarchy], encoder: Encoder) -> Weights:
    """Each concept must pick its parent from its rivals, and from the other parents of its batch."""
    rng = np.random.default_rng(0)
    parts = [encoder.encode([concept.label.lower() for concept in each.concepts]) for each in hierarchies]
    starts = np.cumsum([0, *map(len, parts[:-1])])
    rows = np.concatenate([questions(h, v, rng) + n for h, v, n in zip(hierarchies, parts, starts, strict=True)])
    labels = torch.tensor(np.concatenate(parts))
    fixed, width = {"mean": labels.mean(0)}, labels.shape[1]

    def loss(weights: dict[str, Tensor], batch: Ints) -> Tensor:
        asked = torch.tensor(rows[batch])
        concept, own = asked[:, :1], asked[:, 1:]
        distinct, slots = own.unique(return_inverse=True)
        children = adapter.as_children(torch, weights | fixed, labels[concept[:, 0]])
        scores = children @ adapter.as_parents(weights | fixed, labels[distinct]).T
        scores = scores - WRONG_PENALTY * (distinct == concept)
        return torch.nn.functional.cross_entropy(scores, slots[:, 0])

    start = {f"{role}_in": rng.normal(0, 0.1, (width, HIDDEN)).astype(np.float32) for role in ROLES}
    start |= {f"{role}_out": np.zeros((HIDDEN, width), np.float32) for role in ROLES}
    learned = descend(start, loss, batches(rng, len(rows), BATCH, EPOCHS), RATE, decay=DECAY)
    return learned | {"mean": fixed["mean"].numpy()}
