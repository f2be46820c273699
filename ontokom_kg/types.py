"""The values that pass between layers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Progress = Callable[[str, int, int], None]
"""Told a stage's name, the work done and the work in all (0 when that is unknown)."""

DECIMALS = 4  # of a stored confidence
TOPIC = "category"  # the source of a draft's topic, and of what is suggested under it


def quiet(stage: str, done: int, total: int) -> None:
    """The progress that shows nothing."""


class Concept(NamedTuple):
    iri: str
    label: str
    definition: str = ""
    synonyms: tuple[str, ...] = ()
    schemes: frozenset[str] = frozenset()
    category: str = ""
    example: str = ""  # a sentence that uses a term found in text
    source: str = ""  # the document that its definition or example is from
    translations: tuple[str, ...] = ()  # a label for each other language, English first


class Doubt(StrEnum):
    """Why hidden links say too little about a suggestion. Each doubt has its own threshold."""

    NEW_FAMILIES = "NewFamilies"  # it came with related concepts, or its parent is new too
    LOOK_ALIKES = "LookAlikes"  # only its label's likeness to the parent's children speaks for it
    FEW_ARRIVALS = "FewArrivals"  # too few concepts have arrived to tell whether they are new families


class Verdict(NamedTuple):
    """Whether a ranked suggestion was right, as a reviewer said, or as an editor showed by placing its concept."""

    child: int
    parent: int
    rank: int
    confidence: float
    accepted: bool
    score: float = 0.0
    doubt: Doubt | None = None


@dataclass(frozen=True)
class Hierarchy:
    """What a scorer may learn from. Concepts are live, labelled and sorted by IRI; numbers are positions among them.

    The links may hold cycles, and never hold a link of ours that nobody reviewed.
    """

    concepts: Sequence[Concept]
    links: Sequence[tuple[int, int]]  # child, parent
    tops: frozenset[int] = frozenset()  # declared top concepts, and roots
    related: Sequence[tuple[int, int]] = ()
    verdicts: Sequence[Verdict] = ()  # the oldest first
    language: str = "en"
    unmeasured: frozenset[int] = frozenset()  # linked by unreviewed seeds alone: no proof of precision
    barred: frozenset[int] = frozenset()  # concepts that may be placed but are never offered as a parent


class Candidate(NamedTuple):
    """One possible parent of a concept."""

    parent: int
    confidence: float  # the probability that the parent is right
    score: float = 0.0  # the scorer's own value, before calibration
    scores: Mapping[str, float] = MappingProxyType({})  # what single scorers made of it, by their names
    evidence: tuple[str, ...] = ()
    duplicate: bool = False  # the concept seems to be this very concept again, not its child
    doubt: Doubt | None = None


class Encoder(Protocol):
    """Turns texts into unit-length float32 rows. `name` changes whenever the vectors would."""

    name: str

    def encode(self, texts: Sequence[str], progress: Progress = quiet) -> "NDArray[np.float32]": ...


class Guesser(Protocol):
    """Guesses broader terms. `name` changes whenever the guesses would.

    `guess(labels) @ answers(words).T` is the log-probability that a label's broader term begins with a word.
    """

    name: str

    def guess(self, labels: Sequence[str], progress: Progress = quiet) -> "NDArray[np.float32]": ...

    def answers(self, words: Sequence[str]) -> "NDArray[np.float32]": ...


class Encoders(NamedTuple):
    """The pretrained models through which the ranker reads labels and definitions."""

    text: Encoder
    guesser: Guesser | None = None

    @property
    def name(self) -> str:
        return f"{self.text.name} with {self.guesser.name}" if self.guesser else self.text.name
