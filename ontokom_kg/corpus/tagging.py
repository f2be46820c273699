"""Documents to sentences, tokens and tags, held as arrays."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.corpus import english
from ontokom_kg.corpus.reading import prose
from ontokom_kg.corpus.reading.readers import Document
from ontokom_kg.vectors.files import load_arrays

_SENTENCE_END = re.compile(
    r"([.!?](?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St|Mt|vs|al|No)\.)"
    r"""(?<!\b(?:Mrs|Fig|e\.g|i\.e)\.)["”')]*) (?=["“(]?[A-Z])"""
)
_TOKEN = re.compile(r"e\.g\.|i\.e\.|www\.\S+|\w+(?:[-–]\w+|'(?!s\b)\w+|://\S+|@\S+)*|'s\b|[^ ]")

# A word's usual tag is often wrong in technical prose ("an eclipse", "Earth orbits the Sun"), so its neighbours
# correct it. Each rule is: these tags, after one of these, before one of these, become this. "" is anything.
_RULES = [
    ("V", "DJ$", "", "N"),
    ("V", "I", "NSIB,.|", "N"),
    ("V", "N", "IBZM,.|", "N"),
    ("Z", "DJ$I", "", "S"),
    ("NS", "MO", "", "V"),
    ("N", "T", "DOQ", "V"),
    ("NS", "NSPWR", "DO", "V"),
    ("N", "SW", "IRTQ,.", "V"),
    ("S", "W", "IRTQJ", "Z"),
    ("GE", "DJ$", "NS", "J"),
    ("G", "DJ$", "IBZM,.|", "N"),
    ("G", "N", "BZM|", "N"),
    ("J", "D", "BZM.|", "N"),
    ("GV", "|", "BZM", "N"),  # "Subduction is", "Reddening occurs"
    ("G", "I", "B,.|", "N"),  # "by reddening."
    ("G", "N", ",.", "N"),
    ("E", "|I", "NS", "J"),  # "of ionized gas"
]

BASE = 0x9E3779B97F4A7C15


def key_of(stems: str) -> int:
    """The key of space-separated stems: a polynomial, so that "main-sequence star" is "main sequence star"."""
    key = 0
    for stem in stems.split(" "):
        key = (key * BASE + int.from_bytes(blake2b(stem.encode(errors="replace"), digest_size=8).digest())) % 2**64
    return key


@lru_cache(maxsize=1 << 18)
def _describe(word: str) -> tuple[str, str, int]:
    stem = english.stem(word)
    return english.tags(word), stem, key_of(stem)


def among(tags: NDArray[np.uint8], wanted: str) -> NDArray[np.bool_]:
    return np.logical_or.reduce([tags == tag for tag in wanted.encode()])


@dataclass(frozen=True)
class Text:
    """A shard of tagged text. Every sentence ends in a newline token, so a neighbour never lies in the next one."""

    words: list[str]  # the distinct tokens
    stems: list[str]  # of each distinct token
    keys: NDArray[np.uint64]  # of each stem
    sentences: list[str]
    sources: list[str]  # of each document
    tokens: NDArray[np.int32]  # positions in `words`
    tags: NDArray[np.uint8]
    documents: NDArray[np.int32]  # of each sentence

    @cached_property
    def sentence_at(self) -> NDArray[np.int32]:
        return np.cumsum(np.roll(self.tags == ord("|"), 1), dtype=np.int32) - 1

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def is_word(self, wanted: str) -> NDArray[np.bool_]:
        """Which tokens are one of these space-separated words, in any case."""
        table = np.zeros(len(self.words), bool)
        for word in wanted.split():
            table[[self._numbers[form] for form in (word, word.title(), word.upper()) if form in self._numbers]] = True
        return table[self.tokens]

    def spell(self, start: int, length: int) -> list[str]:
        return [self.words[token] for token in self.tokens[start : start + length]]

    def cite(self, position: int) -> tuple[str, str]:
        """The sentence around a token, and its source."""
        sentence = self.sentence_at[position]
        return self.sentences[sentence], self.sources[self.documents[sentence]]

    def arrays(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @classmethod
    def load(cls, path: Path) -> "Text":
        return cls(**load_arrays(path, *cls.__dataclass_fields__))


def split_sentences(text: str) -> list[str]:
    lines = "\n".join(prose.paragraphs(text))
    return [sentence for sentence in _SENTENCE_END.sub("\\1\n", lines).split("\n") if sentence]


def _tags_in_context(usual: Sequence[str], tokens: NDArray[np.int32], naming: Sequence[int]) -> NDArray[np.uint8]:
    inside, opening = np.frombuffer("".join(usual).encode(), np.uint8).reshape(-1, 2).T
    tags = inside[tokens]
    # A capital at the start of a sentence marks a name only when the name goes on.
    first = np.roll(tags == ord("|"), 1) & ~(np.roll(tags == ord("P"), -1) & among(opening[tokens], "NJ"))
    tags[first] = opening[tokens[first]]
    for old, before, after, new in _RULES:
        at = np.flatnonzero(among(tags, old))
        at = at[among(tags[at - 1], before)]
        tags[at[among(tags[at + 1], after)] if after else at] = ord(new)
    # A phrase that has an article and ends in an adjective ends in a noun: "the cosmological constant is".
    at = np.flatnonzero(tags == ord("J"))
    tags[at[(tags[at - 2] == ord("D")) & among(tags[at - 1], "JP") & among(tags[at + 1], "BZMIW.|")]] = ord("N")
    # So does a word that something is called: "a process called reddening in which".
    at = np.flatnonzero(np.isin(tokens, naming)) + 1
    tags[at[among(tags[at], "GV") & among(np.roll(tags, -1)[at], "I,.|WC")]] = ord("N")
    return tags


def tag(documents: Iterable[Document]) -> Text:
    numbers: defaultdict[str, int] = defaultdict(count(1).__next__, {"\n": 0})
    sentences, sources, lengths, tokens = [], [], [], []
    for document in documents:
        found = split_sentences(document.text)
        sentences += found
        sources.append(document.source)
        lengths.append(len(found))
        tokens.append(np.fromiter(map(numbers.__getitem__, _TOKEN.findall("\n".join([*found, ""]))), np.int32))
    usual, stems, keys = zip(*map(_describe, numbers), strict=True)
    joined = np.concatenate(tokens)
    tags = _tags_in_context(usual, joined, [numbers[word] for word in ("called", "termed") if word in numbers])
    owners = np.repeat(np.arange(len(sources), dtype=np.int32), lengths)
    return Text(list(numbers), list(stems), np.array(keys, np.uint64), sentences, sources, joined, tags, owners)
