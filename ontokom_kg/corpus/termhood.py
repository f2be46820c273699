"""Which noun phrases are the corpus's terms."""

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.corpus.phrases import add_counts, look_up

# Log odds of being a term. They are a logistic regression on the glossary of OpenStax's Astronomy, rounded, with more
# weight for use and for `special` than it gave: a glossary leaves out the everyday words that an ontology needs.
WEIGHTS = {
    "use": 1.1,
    "burst": 1.8,
    "is_defined": 1.2,
    "defined": 2.4,
    "explained": 2.0,
    "final": 1.4,
    "special": 0.2,
    "common": -0.5,
    "cohesion": 0.45,
    "single": -0.2,
    "name": -2.3,
}
_OFFSET = -0.4  # so that a phrase above 0 is worth a reader's look
_OFTEN = 1 / 60  # times the root of the corpus's words: 10 occurrences in a textbook, 100 in 40 million words
_FEWEST, _MOST, _FLOOR = 1.0, 1.6, 100  # terms, times that root; and of any corpus


def merge_acronyms(counts: NDArray, pairs: NDArray[np.uint64]) -> tuple[NDArray, NDArray[np.uint64]]:
    """Count each acronym as its phrase, unless the corpus seems to use it for other things too."""
    pairs, times = np.unique(pairs, axis=0, return_counts=True)
    _, number = np.unique(pairs[:, 0], return_inverse=True)
    short, long = look_up(counts["key"], pairs[:, 0]), look_up(counts["key"], pairs[:, 1])
    is_sole = 3 * times > 2 * np.bincount(number, times)[number]
    sure = is_sole & (short >= 0) & (counts["passages"][short] <= 10 * counts["passages"][long])
    moved = counts[short[sure]]
    moved["key"], moved["named"] = pairs[sure, 1], 0
    return add_counts([np.delete(counts, short[sure]), moved]), pairs[sure]


def often(tokens: int) -> float:
    """The count from which more occurrences say little more for a term."""
    return max(_OFTEN * tokens**0.5, 3)


def signs(counts: NDArray, words: NDArray) -> dict[str, NDArray]:
    """What speaks for and against each phrase being a term. No list of words has a part in it."""
    count, alone, total = counts["count"].astype(float), counts["alone"].astype(float), words["count"].sum()
    rarer = np.minimum(*(words["count"][look_up(words["key"], counts[end])] for end in ("first", "last")))
    is_single = counts["length"] == 1
    many = often(total)
    use = alone + (count - alone) / 4  # as in C-value, occurrences inside longer phrases count for less

    def share(tally: str) -> NDArray:
        """Of the occurrences alone, since any common word is now and then the subject of "is a"."""
        return np.sqrt(counts[tally] / (alone + many / 3))

    return {
        "use": np.log(use / (use + many)),
        # A term recurs within the passages that are about it, while general words are spread thin.
        "burst": np.log((count + many / 5) / (counts["passages"] + many / 5)),
        # Authors say what they call things.
        "is_defined": counts["defined"] > 0,
        "defined": share("defined"),
        "explained": share("explained"),
        "final": share("final"),
        # Its rarest word is commoner here than in general English. Adding one keeps rarities from winning.
        "special": np.log((rarer + 1) / (counts["general"] * total + 1)),
        "common": is_single * np.log1p(counts["general"] * 1e6),
        # The words of a term keep to each other, unlike those of "bright star".
        "cohesion": ~is_single * np.log(np.minimum(count / rarer, 1)),
        "single": is_single,
        # An ontology is about kinds of things before it is about individuals.
        "name": counts["named"] / count,
    }


def rank_phrases(counts: NDArray, words: NDArray) -> tuple[NDArray, NDArray[np.float64]]:
    """The phrases that are defined, or that recur and can stand alone, best first, and their scores."""
    recurs = (counts["count"] > 1) & (10 * counts["alone"] >= counts["count"])
    counts = counts[recurs | (counts["defined"] > 0)]
    scores = _OFFSET + np.sum([WEIGHTS[name] * sign for name, sign in signs(counts, words).items()], axis=0)
    order = np.argsort(-scores, kind="stable")
    return counts[order], scores[order]


def usual_top(scores: NDArray[np.float64], tokens: int) -> int:
    """How many terms to keep: those above 0, within bounds that grow with the root of the corpus's size."""
    above = int(np.count_nonzero(scores > 0))
    return max(_FLOOR, round(min(max(above, _FEWEST * tokens**0.5), _MOST * tokens**0.5)))
