"""The confidence from which a suggestion may be asserted: hidden links set it, and verdicts open or close the gate."""

from collections.abc import Sequence

from ontokom_kg.ranking.precision import Curve, Level, interval
from ontokom_kg.types import DECIMALS, Doubt, Verdict

WINDOW = 50  # the latest verdicts that count
SLACK = 0.25  # of the allowed risk: how far below the wanted precision the interval on hidden links may reach
FIRST_RISK = 0.1  # of the allowed risk: what a link may have while too few concepts have arrived to know their kind
HIDDEN_ERRORS, PROOF_ERRORS = 1.28, 1.645  # standard errors of one-sided intervals of 90% and 95%
LEAST_CONFIDENCE = 0.5
LIKE_HIDDEN_LINKS = None, Doubt.FEW_ARRIVALS  # no sign that hidden links mislead


def threshold(curve: Curve, precision: float, verdicts: Sequence[Verdict], doubt: Doubt | None) -> float | None:
    """The lowest confidence at which to assert suggestions with this doubt, or None if the gate is closed."""
    level = sure_level(curve, precision)
    if level is None:
        return None
    if doubt in LIKE_HIDDEN_LINKS:
        running = _running_precision(latest(verdicts, level.confidence, LIKE_HIDDEN_LINKS), level)
        if running < precision:
            return None
    if doubt is None or _proves(latest(verdicts, level.confidence, [doubt]), precision):
        return level.confidence
    if doubt is Doubt.FEW_ARRIVALS:
        return max(level.confidence, round(1 - FIRST_RISK * (1 - precision), DECIMALS))
    return None


def sure_level(curve: Curve, precision: float) -> Level | None:
    """The lowest level at which hidden links reached the precision, and were enough to rule out a much lower one.

    Each single link must be that sure too: easy links must not carry hard ones, which a later batch may hold alone.
    """
    floor = round(precision - SLACK * (1 - precision), DECIMALS)
    for level in curve:
        reached = level.confidence >= max(precision, LEAST_CONFIDENCE) and level.precision >= precision
        if reached and interval(level.precision, level.links, HIDDEN_ERRORS)[0] >= floor:
            return level
    return None


def latest(verdicts: Sequence[Verdict], confidence: float, doubts: Sequence[Doubt | None]) -> list[bool]:
    """Whether each of the latest suggestions that were this sure, and had one of these doubts, was right."""
    sure = [v.accepted for v in verdicts if v.doubt in doubts and round(v.confidence, DECIMALS) >= confidence]
    return sure[-WINDOW:]


def _running_precision(answers: Sequence[bool], hidden: Level) -> float:
    """The share that is right in the window. Hidden links fill the places that verdicts have not taken yet."""
    return round((sum(answers) + (WINDOW - len(answers)) * hidden.precision) / WINDOW, DECIMALS)


def _proves(answers: Sequence[bool], precision: float) -> bool:
    return bool(answers) and interval(sum(answers) / len(answers), len(answers), PROOF_ERRORS)[0] >= precision
