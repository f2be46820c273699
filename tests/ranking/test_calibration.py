import numpy as np
import pytest

from ontokom_kg.arrays import sigmoid
from ontokom_kg.ranking.calibration import Calibration, corrected, likeliest_share
from ontokom_kg.types import Verdict


def test_overconfident_scores_are_calibrated():
    rng = np.random.default_rng(0)
    odds = -np.sort(-rng.normal(-3, 2, (4000, 10)))
    right = rng.random(odds.shape) < sigmoid(odds)
    confidence = sigmoid(Calibration.fit(3 * odds + 5, right).log_odds(3 * odds + 5))
    assert np.abs(confidence - sigmoid(odds))[:, :2].mean() < 0.02


def test_reviews_count_as_they_add_up():
    def after(count):
        reviews = [Verdict(n, 0, 1, 0.9, accepted=n % 5 < 3, score=2.2) for n in range(count)]
        return corrected(np.array(2.2), reviews)

    assert after(0) == pytest.approx(0.9, abs=0.001)
    assert after(0) > after(5) > 0.8 > after(50) > after(500) == pytest.approx(0.6, abs=0.02)


def test_old_verdicts_give_way_to_new_ones():
    good, bad = ([Verdict(n, 0, 1, 0.9, accepted=n % 10 < right, score=2.2) for n in range(1000)] for right in (9, 6))
    assert corrected(np.array(2.2), 10 * good + bad) == pytest.approx(0.6, abs=0.02)


def test_good_verdicts_on_unsure_suggestions_make_nothing_sure():
    verdicts = [Verdict(n, 0, 1, 0.3, accepted=True, score=-0.8) for n in range(100)]
    log_odds = np.array([-0.8, 1.8])
    unsure, nearly_sure = corrected(log_odds, verdicts)
    assert unsure > 0.7
    assert nearly_sure == sigmoid(log_odds)[1]


@pytest.mark.parametrize("share", [0.02, 0.2, 0.6])
def test_a_share_is_found_from_chances_that_assumed_another(share):
    rng = np.random.default_rng(0)
    signs = rng.normal(np.where(rng.random(3000) < share, 1.5, -1.5))
    assert likeliest_share(sigmoid(3 * signs + np.log(0.2 / 0.8)), usual=0.2) == pytest.approx(share, abs=0.02)
