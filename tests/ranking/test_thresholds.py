import numpy as np
import pytest

from ontokom_kg.ranking.precision import precision_curve
from ontokom_kg.ranking.thresholds import threshold
from ontokom_kg.types import Doubt, Verdict

GUARDS = Doubt.NEW_FAMILIES, Doubt.LOOK_ALIKES


def curve(*groups):
    """From groups of a confidence, the number right and the number wrong."""
    rows = [(level, n < right) for level, right, wrong in groups for n in range(right + wrong)]
    return precision_curve(*zip(*rows, strict=True))


def judged(right, wrong=0, confidence=0.95, doubt=None):
    return [Verdict(n, 0, 1, confidence, accepted=n < right, doubt=doubt) for n in range(right + wrong)]


HIDDEN = curve((0.95, 380, 20))


def gate(verdicts, doubt=None):
    return threshold(HIDDEN, 0.9, verdicts, doubt)


def test_a_threshold_needs_evidence():
    for groups in [(0.95, 8, 0)], [(0.95, 890, 110)], [(0.95, 27, 3)]:
        assert threshold(curve(*groups), 0.9, [], None) is None
    assert threshold(curve((0.95, 30, 0), (0.9, 10, 20)), 0.9, [], None) == 0.91


def test_easy_links_do_not_carry_hard_ones():
    assert threshold(curve((0.99, 1000, 0), (0.6, 30, 20)), 0.9, [], None) == 0.9


def test_a_first_pass_starts_from_the_hidden_links():
    assert [gate([], doubt) for doubt in (None, Doubt.FEW_ARRIVALS, *GUARDS)] == [0.9, 0.99, None, None]


@pytest.mark.parametrize("doubt", [None, *Doubt])
def test_a_bad_week_closes_the_gate_after_fifty_good_ones_and_good_ones_open_it_again(doubt):
    year = judged(1000, doubt=doubt)
    bad_week = judged(4, 6, doubt=doubt)
    assert gate(year, doubt) == 0.9
    assert gate(year + bad_week, doubt) is None
    assert gate(year + bad_week + judged(50, doubt=doubt), doubt) == 0.9


def test_one_mistake_leaves_the_gate_open_and_a_few_close_it():
    assert [gate(judged(0, wrong)) for wrong in (1, 3)] == [0.9, None]
    assert gate(judged(0, 3, doubt=Doubt.FEW_ARRIVALS)) is None


@pytest.mark.parametrize("doubt", GUARDS)
def test_only_sure_suggestions_with_the_same_doubt_lift_a_guard(doubt):
    others = [verdict for other in (None, *Doubt) if other != doubt for verdict in judged(200, doubt=other)]
    assert gate(others + judged(200, confidence=0.6, doubt=doubt), doubt) is None
    assert [gate(judged(count, doubt=doubt), doubt) for count in (24, 25)] == [None, 0.9]


def test_mistakes_on_unsure_or_doubted_suggestions_close_no_other_gate():
    assert gate(judged(0, 100, confidence=0.3) + judged(0, 100, doubt=Doubt.LOOK_ALIKES)) == 0.9


@pytest.mark.parametrize(("doubt", "most"), [(None, 0.15), (Doubt.NEW_FAMILIES, 0.01)])
def test_suggestions_that_are_right_four_times_in_five_are_seldom_let_through(doubt, most):
    answers = np.random.default_rng(0).random(2000) < 0.8
    verdicts = [Verdict(n, 0, 1, 0.95, bool(right), doubt=doubt) for n, right in enumerate(answers)]
    assert np.mean([gate(verdicts[:count], doubt) is not None for count in range(0, 2000, 5)]) < most
