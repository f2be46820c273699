"""The default scorer: a small network on the features, pretrained on other vocabularies and adapted to this one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from ontokom_kg.arrays import Bools, Floats, Weights
from ontokom_kg.cores import on_cores
from ontokom_kg.errors import MissingError
from ontokom_kg.ranking.features import groups
from ontokom_kg.ranking.features.pairs import Pairs
from ontokom_kg.ranking.scorers.base import Scorer, TrainingSet
from ontokom_kg.ranking.scorers.layers import Inputs, forward, learn
from ontokom_kg.ranking.shortlist import Shortlist

PRIOR = Path(__file__).with_name("prior.safetensors")
GUESSING_PRIOR = PRIOR.with_name("guessing.safetensors")  # the same networks, taught a language model's features too
PRIORS = 4  # networks, trained apart. Each fold adapts another, so that their mean is better than any one.
EPOCHS, BATCH, RATE = 2, 64, 0.004


@dataclass(frozen=True)
class Network(Scorer):
    features: tuple[str, ...]  # the names of its inputs, in the order of its weights
    weights: Weights

    @classmethod
    def fit(cls, data: TrainingSet, seed: int) -> Self:
        """Adapts one of the shipped networks to this vocabulary."""
        prior = cls.read(GUESSING_PRIOR if data.index.guesses else PRIOR, seed % PRIORS)
        if not data.episodes:
            return prior
        parts = on_cores(lambda episode: inputs(episode.shortlist, prior.features), data.episodes)
        given = Inputs(*map(np.concatenate, zip(*parts, strict=True)))
        right = np.concatenate([episode.right for episode in data.episodes])
        return cls(prior.features, learn(prior.weights, given, right, epochs=EPOCHS, size=BATCH, rate=RATE, seed=seed))

    def score(self, shortlist: Shortlist) -> Floats:
        given = Inputs(*(array.astype(np.float32) for array in inputs(shortlist, self.features)))
        scores, _ = forward(np, self.weights, given)
        return scores

    def save(self, stem: Path) -> None:
        write(stem.with_suffix(".safetensors"), [self])

    @classmethod
    def load(cls, stem: Path) -> Self:
        network = cls.read(stem.with_suffix(".safetensors"))
        if not any(set(network.features) == set(cls.read(prior).features) for prior in (PRIOR, GUESSING_PRIOR)):
            raise ValueError("it was trained on other features")
        return network

    @classmethod
    def read(cls, file: Path, number: int = 0) -> Self:
        """One of the networks that `write` put in a file."""
        with safe_open(file, "numpy") as saved:
            keys, prefix = saved.keys(), f"{number}/"
            weights = {key.removeprefix(prefix): saved.get_tensor(key) for key in keys if key.startswith(prefix)}
            return cls(tuple(json.loads(saved.metadata()["features"])), weights)


def write(file: Path, networks: Sequence[Network]) -> None:
    """Saves networks that have the same inputs, with the names of those."""
    arrays = {
        f"{number}/{name}": np.ascontiguousarray(value)
        for number, network in enumerate(networks)
        for name, value in network.weights.items()
    }
    save_file(arrays, file, metadata={"features": json.dumps(networks[0].features)})


def inputs(shortlist: Shortlist, features: tuple[str, ...]) -> Inputs:
    return Inputs(shortlist.once(_stacked, features), shortlist.once(_links), shortlist.valid)


def _stacked(shortlist: Shortlist, names: tuple[str, ...]) -> Floats:
    measured = groups.measure(shortlist)
    if differing := measured.keys() ^ set(names):
        raise MissingError(
            f"The network was trained on other features than are measured: {', '.join(sorted(differing))}. "
            "Rebuild the shipped networks with benchmarks/rebuild_prior.py."
        )
    return np.stack([measured[name] for name in names], -1, dtype=np.float16, casting="unsafe")


def _links(shortlist: Shortlist) -> Bools:
    return Pairs(shortlist).above(shortlist.parents).swapaxes(1, 2)
