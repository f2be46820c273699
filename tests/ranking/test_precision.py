import numpy as np
import pytest
from scipy.stats import binomtest

from ontokom_kg.ranking.precision import interval, precision_curve


def test_the_interval_is_wilsons():
    assert interval(18 / 20, 20) == pytest.approx(binomtest(18, 20).proportion_ci(method="wilson"), abs=1e-4)


def test_a_level_counts_the_suggestions_at_or_above_it():
    curve = precision_curve([0.2, 0.5, 0.5, 0.9], [False, True, False, True])
    assert [curve[0], curve[50], curve[-1]] == [(0, 0.5, 4), (0.5, 2 / 3, 3), (0.9, 1, 1)]
    assert precision_curve([], []) == []


def test_a_concept_asked_again_adds_no_evidence():
    assert precision_curve(np.full(30, 0.9), np.arange(30) > 2, 1 / 3)[90] == pytest.approx((0.9, 0.9, 10))
