import numpy as np
import pytest

from ontokom_kg.arrays import sigmoid
from ontokom_kg.ranking.curation.learner import Cases, Learner


def made_up(rows, seed, base=-2.0):
    """Cases whose candidates are right with known chances."""
    rng = np.random.default_rng(seed)
    signal, noise = rng.normal(size=(2, rows, 4))
    chances = sigmoid(2 * signal + base)
    valid = np.arange(4) < rng.integers(2, 5, (rows, 1))
    cases = Cases.of({"signal": signal, "noise": noise}, np.arange(rows), valid, rng.random((rows, 4)) < chances)
    return cases, chances * valid


@pytest.fixture(scope="module")
def learner():
    cases, _ = made_up(3000, seed=0)
    return Learner.untrained(cases).adapted(cases)


def test_confidences_are_the_true_chances(learner):
    cases, chances = made_up(1000, seed=1)
    assert np.abs(learner.confidences(cases) - chances).mean() < 0.03


def test_what_is_rarer_is_less_likely_and_keeps_its_order(learner):
    cases, _ = made_up(200, seed=2)
    usual, rare = (learner.confidences(cases, share)[cases.valid] for share in (learner.share, 0.01))
    assert usual.max() > 0.9 > 0.5 > np.quantile(rare, 0.98)
    assert (np.diff(rare[np.argsort(usual)]) > -1e-9).all()


def test_too_few_cases_change_nothing(learner):
    assert learner.adapted(made_up(30, seed=3)[0]) is learner


def test_a_saved_learner_answers_the_same_and_refuses_other_features(learner, tmp_path):
    cases, _ = made_up(50, seed=4)
    (tmp_path / "saved").write_bytes(learner.saved())
    loaded = Learner.load(tmp_path / "saved")
    assert (loaded.confidences(cases) == learner.confidences(cases)).all()
    with pytest.raises(ValueError, match="other features"):
        loaded.confidences(cases._replace(names=("noise", "signal")))
