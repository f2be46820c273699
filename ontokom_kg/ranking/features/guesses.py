"""What a language model expects the concepts' broader terms to be, as the log-probabilities of the labels' words."""

import re
import zlib
from collections.abc import Sequence

import numpy as np

from ontokom_kg.arrays import Bools, Floats, Ints, shares, spread, unit
from ontokom_kg.ranking.features.tokens import FUNCTION_WORDS
from ontokom_kg.types import Guesser, Progress

WORDS = 4
SAMPLE = 1000
MOST_LINKED = 4000  # linked concepts that the guesser is asked about
RIDGE = 1  # the penalty of the regression from a label's vector to its guess


def worth_asking(labels: Sequence[str], linked: Bools) -> Bools:
    """The concepts without a parent, and enough of the others to train on.

    A hash chooses those, so that they stay about the same, and cached, while the vocabulary grows.
    """
    rows = np.flatnonzero(linked)
    hashes = [zlib.crc32(labels[row].encode(errors="replace")) for row in rows.tolist()]
    asked = ~linked
    asked[rows[np.argsort(hashes, kind="stable")[:MOST_LINKED]]] = True
    return asked


def states_of(labels: Sequence[str], asked: Bools, vectors: Floats, guesser: Guesser, progress: Progress) -> Floats:
    """The guesser's state for each label that it is asked about. The others' are estimated from their vectors."""
    known = guesser.guess([labels[row] for row in np.flatnonzero(asked).tolist()], progress)
    if asked.all():
        return known
    given, mean = vectors[asked], known.mean(axis=0)
    penalty = RIDGE * np.eye(vectors.shape[1], dtype=np.float32)
    states = mean + vectors @ np.linalg.solve(given.T @ given + penalty, given.T @ (known - mean))
    states[asked] = known
    return states


class Guesses:
    """`words[concept]` are the first words of its label, and then its head word. `counted` masks the repeated ones.

    For each word, `usual` is its mean log-probability over the vocabulary, and `popular` the log of its mean chance.
    `echo[concept]` is how much it expects its own words.
    """

    def __init__(self, labels: Sequence[str], heads: Sequence[str], states: Floats, guesser: Guesser) -> None:
        skipped, rows = set(FUNCTION_WORDS.split()), []
        for label, head in zip(labels, heads, strict=True):
            opening = [word for word in re.findall(r"\w+", label) if word not in skipped][: WORDS - 1]
            rows.append([*opening, *[head or label] * (WORDS - len(opening))])
        distinct, self.words = np.unique(np.array(rows, object), return_inverse=True)
        self.counted = ~np.tril(self.words[:, :, None] == self.words[:, None, :], -1).any(axis=2)
        self.bags = shares(spread(self.words, self.counted, len(distinct)))
        self.states, self.answers = states, guesser.answers(distinct.tolist())
        self.centre = self.states.mean(axis=0)
        self.usual = self.answers @ self.centre
        self.echo = np.column_stack([np.einsum("ij,ij->i", self.states, self.answers[word]) for word in self.words.T])
        sample = self.states[:: 1 + len(labels) // SAMPLE]
        self.popular = np.log(np.exp(self.answers @ sample.T).mean(axis=1) + 1e-9)

    def chances(self, guessing: Ints, guessed: Ints) -> Floats:
        """For two arrays of concepts that broadcast, how much each of the first expects each word of the second."""
        concepts, rows = np.unique(guessing, return_inverse=True)
        words, columns = np.unique(self.words[guessed], return_inverse=True)
        return (self.states[concepts] @ self.answers[words].T)[rows[..., None], columns]

    def of_all(self, guessing: Ints) -> Floats:
        """How much each of these concepts expects the mean word of every concept."""
        return (self.bags @ (self.answers @ self.states[guessing].T)).T

    def distinctive(self, states: Floats) -> Floats:
        return unit(states - self.centre)
