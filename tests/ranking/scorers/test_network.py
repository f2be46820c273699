import numpy as np
import pytest

from ontokom_kg.errors import MissingError
from ontokom_kg.ranking.features import groups
from ontokom_kg.ranking.model import Model
from ontokom_kg.ranking.scorers.network import PRIOR, Network
from ontokom_kg.types import Encoders
from ontokom_kg.vectors.words import WordVectors
from tests.ranking.support import terms, train

WORDS = ["tree", "oak", "pine", "car", "van"]
HIERARCHY = terms(*WORDS, links=[(1, 0)])
ENCODERS = Encoders(WordVectors(WORDS, np.random.default_rng(0).normal(size=(5, 8)).astype(np.float32)))


def ranked():
    return train(HIERARCHY, ENCODERS).rank(HIERARCHY, ENCODERS, [2, 4], 3)


def test_the_order_of_the_features_does_not_matter(monkeypatch):
    before = ranked()
    monkeypatch.setattr(groups, "GROUPS", dict(reversed(groups.GROUPS.items())))
    assert ranked() == before


def test_a_feature_that_the_shipped_networks_do_not_know_is_named(monkeypatch):
    monkeypatch.setitem(groups.GROUPS, "further", lambda pairs: {"idea": np.zeros((1, 1))})
    with pytest.raises(MissingError, match=r"further\.idea"):
        ranked()


def test_a_network_that_was_saved_for_other_features_is_not_loaded(tmp_path):
    train(HIERARCHY, ENCODERS).save(tmp_path)
    prior = Network.read(PRIOR)
    Network(("old.idea", *prior.features[1:]), prior.weights).save(tmp_path / "network-0")
    with pytest.raises(MissingError, match="other features"):
        Model.load(tmp_path)
