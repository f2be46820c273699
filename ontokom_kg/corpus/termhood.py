"""Which noun phrases are the corpus's terms."""

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.corpus import english
from ontokom_kg.corpus.phrases import add_counts, look_up
from ontokom_kg.corpus.tagging import key_of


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


def termhood(counts: NDArray, words: NDArray) -> NDArray[np.float64]:
    """A sum of logarithms, so each sign of a term multiplies the odds that the others give."""
    count, alone = counts["count"].astype(float), counts["alone"].astype(float)
    first, last = (words["count"][look_up(words["key"], counts[end])] for end in ("first", "last"))
    is_single = counts["length"] == 1

    # As in C-value, occurrences inside longer phrases count for less.
    use = np.log(alone + (count - alone) / 4)
    # A term recurs within the passages that are about it, while general words are spread thin.
    burst = np.log((count + 2) / (counts["passages"] + 2))
    # Authors say what they call things.
    defined = np.log1p(counts["defined"]) + (counts["defined"] > 0)
    # Its rarest word is commoner here than in general English. Adding one keeps rarities from winning.
    special = np.log((np.minimum(first, last) + 1) / (counts["general"] * words["count"].sum() + 1))
    # The words of a term keep to each other, unlike those of "bright star".
    cohesion = np.where(is_single, 0, 1 + np.log(np.minimum(count / np.minimum(first, last), 1)) / 2)
    # An ontology is about kinds of things before it is about individuals.
    name = counts["named"] / count
    vague = _is_any(counts["last"], english.VAGUE) * np.where(is_single, 2.5, 0.5)
    describes = _is_any(counts["first"], english.DESCRIPTIVE) * (1 - name)
    return 0.75 * use + burst + defined + special / 2 + cohesion - 2.5 * name - 1.5 * describes - vague


def _is_any(keys: NDArray[np.uint64], words: frozenset[str]) -> NDArray[np.bool_]:
    return np.isin(keys, np.array([key_of(word) for word in words], np.uint64))


def rank_phrases(counts: NDArray, words: NDArray) -> tuple[NDArray, NDArray[np.float64]]:
    """The phrases that recur and can stand alone, best first, and their scores."""
    counts = counts[(counts["count"] > 1) & (10 * counts["alone"] >= counts["count"])]
    scores = termhood(counts, words)
    order = np.argsort(-scores, kind="stable")
    return counts[order], scores[order]
