"""Splits all labels and definitions into words at once, and finds which concepts they name."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.arrays import Bools, Ints, runs

TOKEN = re.compile(r"[\w\u0300-\u036f\u0900-\u0dff]+|[\0,;:.(]")
ACCENTS = re.compile("[\u0300-\u036f]")
CAMEL = re.compile(r"[A-Z](?<=[a-z]{2}[A-Z])(?=[a-z])")  # with the capital first, the search skips ahead to it
PLURAL = re.compile(r"(?<=\w\w)ies?$|(?<=\w\w[^su])(?:es|e|s|y)$|(?<=\w\w[su])(?:es|e|x|y)$")

HEAD_FIRST = {"ar", "ca", "es", "fr", "he", "id", "it", "pt", "ro", "vi"}  # "énergie solaire", not "solar energy"
PREPOSITIONS = "of for in on with to by from at as , ("
FUNCTION_WORDS = f"""{PREPOSITIONS} ; : . a an the any some one and or that which who whose where when is are was
    be it its this these such used having into between de du des la le les l d et en au aux der die das und el y"""
MAX_NAME = 6  # words
MAX_NAMESAKES = 4  # so that a label shared by thousands does not pair them all
REMEMBERED_STEMS = 100_000  # a daemon meets the same words in every pass


@lru_cache(maxsize=REMEMBERED_STEMS)
def stem(word: str) -> str:
    """A key that a noun's singular and plural share.

    >>> [stem(word) for word in ("galaxy", "galaxies", "virus", "viruses", "bottle", "bottles")]
    ['galax', 'galax', 'virus', 'virus', 'bottl', 'bottl']
    """
    return PLURAL.sub("", word if word.isascii() else ACCENTS.sub("", unicodedata.normalize("NFKD", word.casefold())))


class Stems(dict[str, int]):
    """Numbers each written form as it is first seen, and each stem."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.of_form: list[int] = []

    def __missing__(self, form: str) -> int:
        self.of_form.append(self.numbers.setdefault(stem(form), len(self.numbers)))
        self[form] = len(self)
        return self[form]

    def among(self, words: Ints, listed: str) -> Bools:
        return np.isin(words, [self.numbers.get(stem(word), -1) for word in listed.split()])

    def split(self, texts: Sequence[str]) -> "Tokens":
        joined = CAMEL.sub(r" \g<0>", "".join(text.replace("\0", " ") + "\0" for text in texts))
        forms = np.fromiter(map(self.__getitem__, TOKEN.findall(joined.lower().replace("_", " "))), np.int64)
        ends = forms == self["\0"]
        return Tokens(forms[~ends], np.array(self.of_form)[forms[~ends]], np.cumsum(ends)[~ends], len(texts))


@dataclass(frozen=True)
class Tokens:
    """The words of many texts, end to end."""

    form: Ints
    word: Ints  # its stem
    text: Ints
    texts: int

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.text, minlength=self.texts)

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def position(self) -> Ints:
        return np.arange(len(self.word)) - self.starts[self.text]

    def __getitem__(self, chosen: Bools | Ints) -> "Tokens":
        return Tokens(self.form[chosen], self.word[chosen], self.text[chosen], self.texts)

    def count_so_far(self, marked: Bools) -> Ints:
        """For each word, the marked words of its text up to and including it."""
        total = np.concatenate([[0], np.cumsum(marked)])
        return total[1:] - total[self.starts[self.text]]

    def from_end(self, steps: int) -> Ints:
        """The place of each text's last word, or of one so many steps before it; -1 where there is none."""
        return np.where(self.counts > steps, self.starts + self.counts - 1 - steps, -1)

    @cached_property
    def keys(self) -> NDArray[np.uint64]:
        """A hash of each text."""
        keys = np.zeros(self.texts, np.uint64)
        np.add.at(keys, self.text, _hash(self.word, self.position))
        return keys

    def find(self, names: "Tokens") -> tuple[Ints, Ints]:
        """Every occurrence of a name: the place of its first word among these words, and which name it is."""
        order = np.argsort(names.keys, kind="stable")
        known, first, count = np.unique(names.keys[order], return_index=True, return_counts=True)
        places, keys = np.arange(len(self.word)), np.zeros(len(self.word), np.uint64)
        room, opening = self.counts[self.text] - self.position, np.isin(self.word, names.word[names.position == 0])
        found = []
        for step in range(MAX_NAME):
            fits = opening[places] & (room[places] > step)
            places = places[fits]
            keys = keys[fits] + _hash(self.word[places + step], np.full(len(places), step))
            slots = np.searchsorted(known, keys).clip(max=len(known) - 1)
            hit = known[slots] == keys
            repeats = count[slots[hit]].clip(max=MAX_NAMESAKES)
            found.append((np.repeat(places[hit], repeats), order[runs(first[slots[hit]], repeats)]))
        place, name = np.concatenate(found, axis=1)
        return place, name


def head_last(words: Tokens, stems: Stems, language: str) -> Tokens:
    """Labels without function words, reordered to end in their head: "pollution of water" as "water pollution"."""
    if language.lower().partition("-")[0] in HEAD_FIRST:
        order = -words.position
    else:
        order = -words.count_so_far(stems.among(words.word, PREPOSITIONS) & (words.position > 0))
    last = words.position == words.counts[words.text] - 1  # as in "vitamin A"
    kept = ~stems.among(words.word, FUNCTION_WORDS) | last & ~stems.among(words.word, ", ; : . (")
    order = np.lexsort((order, words.text))
    return words[order[kept[order]]]


def _hash(word: Ints, position: Ints) -> NDArray[np.uint64]:
    mixed = (word * 64 + position + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
