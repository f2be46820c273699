"""Compares two names word by word, in the light of all names of the vocabulary."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from math import log

from ontokom_kg.ranking.features.tokens import ACCENTS, CAMEL, REMEMBERED_STEMS, stem
from ontokom_kg.types import Concept

WORD = re.compile(r"\d+(?:\.\d+)*|(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff])+|[+#*<>=%′]")
PLURAL = re.compile(r"(?<=\w\w[sxzhoa])es?$|(?<=\w\w[^su])s$|(?<=\w\wu)x$")
FILLERS = frozenset(map(stem, ("of", "the", "and", "for", "in", "on", "de", "des", "du", "la", "le")))
MARK = re.compile(r"[\d.]+|.|[ivx]+")  # what tells the members of a series apart
MOST_NAMES = 12  # of a concept
SAME_ROOT = 4  # letters at the start of two words
UNSEEN = 2  # added to counts, so that a share of few is moderate

Words = frozenset[str]


@lru_cache(maxsize=REMEMBERED_STEMS)
def _spelling(word: str) -> str:
    """What a word shares with its plural alone. A stem is shared by "German" and "Germany" too."""
    if word[0].isdigit():
        return f" {word} "
    plain = ACCENTS.sub("", unicodedata.normalize("NFKD", word.casefold()))
    return plain if word.isupper() else PLURAL.sub("", re.sub(r"(?<=\w\w)ies?$", "y", plain))


class Name:
    """A label or a synonym. Those with one `key` differ only in case, accents, plurals, spaces or punctuation."""

    def __init__(self, text: str, concept: int) -> None:
        self.text, self.concept = text, concept
        self.written = WORD.findall(CAMEL.sub(r" \g<0>", text))
        # An acronym has no plural: AIDS is not "aid".
        self.stems = [word.lower() if word.isupper() else stem(word.lower()) for word in self.written]
        self.words = frozenset(self.stems) - FILLERS or frozenset(self.stems)
        self.key = "".join(map(_spelling, self.written)) or text

    @cached_property
    def letters(self) -> str:
        return "".join(self.written).lower()

    @cached_property
    def trigrams(self) -> Words:
        padded = f" {self.letters} "
        return frozenset(padded[start : start + 3] for start in range(len(self.letters)))

    @cached_property
    def marks(self) -> Words:
        """Its numbers and single letters, as in "part 2" and "type B"."""
        return frozenset(filter(MARK.fullmatch, self.stems))

    @cached_property
    def capitals(self) -> float:
        return sum(map(str.isupper, self.text[1:])) / max(len(self.text) - 1, 1)

    def without(self, other: "Name") -> list[str]:
        """Its words that the other lacks, as they are written."""
        own = self.words - other.words
        return [word.lower() for word, key in zip(self.written, self.stems, strict=True) if key in own]

    def abbreviates(self, other: "Name") -> float:
        """1 if one of its own words is the initials of the other's, and 0.5 if it only has their letters in order."""
        own, others = self.without(other), other.without(self)
        if not own or len(others) < 2 or len(own[0]) < 2:
            return 0
        if "".join(word[0] for word in others) in (own[0], own[0].removesuffix("s")):
            return 1
        letters = iter("".join(others))
        return 0.5 * (own[0][0] == others[0][0] and all(letter in letters for letter in "".join(own)))


def _roots(words: Words) -> set[str]:
    return {word[:SAME_ROOT] for word in words if len(word) >= SAME_ROOT}


class Names:
    """`all` has the labels, in the order of their concepts, and then the synonyms. `of[concept]` are its places."""

    def __init__(self, concepts: Sequence[Concept]) -> None:
        self.all = [Name(concept.label, row) for row, concept in enumerate(concepts)]
        self.of = [[row] for row in range(len(concepts))]
        for row, concept in enumerate(concepts):
            for text in concept.synonyms[: MOST_NAMES - 1]:
                self.of[row].append(len(self.all))
                self.all.append(Name(text, row))
        self.by_key: dict[str, list[int]] = defaultdict(list)
        for place, name in enumerate(self.all):
            self.by_key[name.key].append(place)

        self._uses = Counter(word for name in self.all for word in name.words)
        self._differing: dict[Words, set[int]] = defaultdict(set)  # concepts with two names that differ just so
        self._optional: dict[str, set[int]] = defaultdict(set)  # concepts with the word in only some names
        for row, places in enumerate(self.of):
            names = [self.all[place].words for place in places]
            for one, other in combinations(names, 2):
                self._differing[one ^ other].add(row)
                for word in one ^ other:
                    self._optional[word].add(row)

    def weight(self, words: Words) -> float:
        """How much the words say: the rarer, the more."""
        return sum(log((len(self.all) + UNSEEN) / self._uses[word]) for word in words)

    def share(self, name: Name, words: Words) -> float:
        """How much of the name is among the words."""
        return self.weight(name.words & words) / (self.weight(name.words) or 1)

    def compared(self, name: Name, other: Name) -> dict[str, float]:
        """Features of two names. What their own concepts' synonyms show is left out, as it would tell the answer."""
        own, others, both = name.words - other.words, other.words - name.words, {name.concept, other.concept}

        def besides(concepts: set[int]) -> int:
            return len(concepts) - len(concepts & both)

        optional = [
            besides(self._optional.get(word, set())) / (self._uses[word] + UNSEEN) for word in sorted(own | others)
        ]
        same_root = len(_roots(own) & _roots(others))
        return {
            "same_key": name.key == other.key,
            "same_words": name.words == other.words,
            "trigrams": 2 * len(name.trigrams & other.trigrams) / (len(name.trigrams) + len(other.trigrams) or 1),
            "own_share": self.share(name, other.words),
            "its_share": self.share(other, name.words),
            "own_words": log(1 + len(own)),
            "its_words": log(1 + len(others)),
            "longer": bool(own and not others),
            "shorter": bool(others and not own),
            "one_swapped": len(own) == len(others) == 1,
            "same_head": name.stems[-1:] == other.stems[-1:],
            "same_start": name.stems[:1] == other.stems[:1],
            "own_head_new": not own.isdisjoint(name.stems[-1:]),
            "its_head_new": not others.isdisjoint(other.stems[-1:]),
            "same_roots": same_root / max(len(own), len(others), 1),
            "other_marks": bool(name.marks - other.marks and other.marks - name.marks),
            "one_marked": bool(name.marks) != bool(other.marks),
            "same_marks": bool(name.marks) and name.marks == other.marks,
            "abbreviates": name.abbreviates(other),
            "abbreviated": other.abbreviates(name),
            "usual_difference": log(1 + besides(self._differing.get(own | others, set()))) if optional else 0,
            "least_optional": min(optional, default=0),
            "most_optional": max(optional, default=0),
            "own_rarity": self.weight(own) / max(len(own), 1) / log(len(self.all) + UNSEEN),
            "its_rarity": self.weight(others) / max(len(others), 1) / log(len(self.all) + UNSEEN),
            "its_capitals": other.capitals,
        }
