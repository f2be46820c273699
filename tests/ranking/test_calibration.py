import numpy as np
import pytest
from scipy.stats import binomtest

from ontokom_kg.arrays import sigmoid
from ontokom_kg.ranking.calibration import Calibration, interval, precision_curve, review_threshold, reviewed, threshold
from ontokom_kg.types import Verdict


def curve(*groups):
    """From groups of a confidence, the number right and the number wrong."""
    rows = [(level, n < right) for level, right, wrong in groups for n in range(right + wrong)]
    confidence, right = (np.array(column)[:, None] for column in zip(*rows, strict=True))
    return precision_curve(confidence, right, np.ones(len(rows)))


def test_overconfident_scores_are_calibrated():
    rng = np.random.default_rng(0)
    odds = -np.sort(-rng.normal(-3, 2, (4000, 10)))
    right = rng.random(odds.shape) < sigmoid(odds)
    confidence = sigmoid(Calibration.fit(3 * odds + 5, right).log_odds(3 * odds + 5))
    assert np.abs(confidence - sigmoid(odds))[:, :2].mean() < 0.02


def test_the_interval_is_wilsons():
    assert interval(18 / 20, 20) == pytest.approx(binomtest(18, 20).proportion_ci(method="wilson"), abs=1e-4)


def test_a_threshold_needs_evidence():
    assert threshold(curve((0.95, 8, 0)), 0.9) is None
    assert threshold(curve((0.95, 890, 110)), 0.9) is None
    assert threshold(curve((0.95, 27, 3)), 0.9) is None
    assert threshold(curve((0.95, 30, 0), (0.85, 10, 20)), 0.9) == 0.86


def test_a_concept_asked_again_adds_no_evidence():
    assert precision_curve(np.full((30, 1), 0.9), np.arange(30)[:, None] > 2, np.full(30, 1 / 3))[90] == pytest.approx(
        (0.9, 0.9, 10)
    )


def test_easy_links_do_not_carry_hard_ones():
    assert threshold(curve((0.99, 1000, 0), (0.6, 30, 20)), 0.9) == 0.85


def test_reviews_count_as_they_add_up():
    def after(count):
        reviews = [Verdict(n, 0, 1, 0.9, accepted=n % 5 < 3, score=2.2) for n in range(count)]
        return reviewed(np.array(2.2), reviews)

    assert after(0) == pytest.approx(0.9, abs=0.001)
    assert after(0) > after(5) > 0.8 > after(50) > after(500) == pytest.approx(0.6, abs=0.02)


def test_reviews_can_prove_a_threshold():
    def after(right, wrong):
        return review_threshold([Verdict(n, 0, 1, 0.93, accepted=n < right) for n in range(right + wrong)], 0.9)

    assert [after(0, 0), after(10, 0), after(20, 0), after(20, 5)] == [None, None, 0.85, None]
