import numpy as np
import pytest

from ontokom_kg.ranking.scorers import cnn
from ontokom_kg.ranking.training import episodes as episodes


@pytest.mark.parametrize("dimension", [50, 384])
def test_the_cnn_learns_a_direction(dimension):
    rng = np.random.default_rng(0)
    linked = rng.random(900) < 0.5
    offsets = rng.normal(size=(900, dimension)) + 0.7 * linked[:, None] * rng.normal(size=dimension)
    weights = cnn.fit_offsets(offsets[:600], linked[:600])
    assert np.mean((cnn.predict_offsets(weights, offsets[600:]) > 0) == linked[600:]) > 0.85
