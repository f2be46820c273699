"""What a question answers with."""

from typing import NamedTuple

NOBODY = -1  # in place of a concept
FEW_SLIPS = 3  # that even a small vocabulary may have
MOST_ODDS = 5


class Finding(NamedTuple):
    concept: int
    target: int
    confidence: float
    evidence: tuple[str, ...] = ()
    old: int = NOBODY  # the parent that the target is to replace


def odds(probability: float) -> float:
    return probability / max(1 - probability, 1e-6)


def probability(odds: float) -> float:
    return odds / (1 + odds)


def slip_odds(seen: int, concepts: int, rate: float) -> float:
    """The odds that one of `seen` oddities of a sort is a slip, if this `rate` of all concepts has such a slip.

    The more of them a vocabulary has, the likelier they are its habit.

    >>> slip_odds(3, 2000, rate=0.005) > 1 > slip_odds(300, 2000, rate=0.005)
    True
    """
    return min((FEW_SLIPS + rate * concepts) / max(seen, 1), MOST_ODDS)
