"""Writes a term of a text as a vocabulary writes its labels: in its case, and in its number."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from ontokom_kg.corpus import english
from ontokom_kg.corpus.terms import Term

SMALL_WORDS = {"a", "an", "and", "at", "by", "for", "in", "of", "on", "or", "the", "to", "with"}
_CAMEL = re.compile(r"(?:[A-Z][a-z]+){2,}")
_MOST = 0.7  # the share of labels that makes a habit
_SOME = 0.15  # the share of plural labels in a thesaurus that writes all countable things so
_COUNTABLE = 0.2  # the least share of a term's uses that are plural or follow "a", if no label ends as it does
_FEW = 3  # occurrences


class LabelStyle:
    def __init__(self, labels: Sequence[str]) -> None:
        labels = [label for label in labels if label[:1].isalpha()]
        phrases = [words for words in map(str.split, labels) if len(words) > 1]
        later = [word for words in phrases for word in words[1:] if word.isalpha() and word not in SMALL_WORDS]

        def are_most(facts: list[bool]) -> bool:
            return sum(facts) > _MOST * len(facts)

        self._is_upper = are_most([label.isupper() for label in labels])
        self._starts_upper = are_most([label[0].isupper() for label in labels])
        self._is_title = self._starts_upper and are_most([word[0].isupper() for word in later])
        self._is_camel = sum(bool(_CAMEL.fullmatch(label)) for label in labels) > len(phrases)

        self._singulars: Counter[str] = Counter()  # of last words, by their stems
        self._plurals: dict[str, list[str]] = defaultdict(list)
        for label in labels:
            for last in re.findall(r"[^\W\d_]+", label.partition(" (")[0].partition(" of ")[0].lower())[-1:]:
                if english.stem(last) == last:
                    self._singulars[last] += 1
                else:
                    self._plurals[english.stem(last)].append(last)
        self._has_plurals = sum(map(len, self._plurals.values())) > _SOME * len(labels)

    def label(self, term: Term) -> str:
        return self._in_case(self._in_number(term) if self._has_plurals and not term.is_name else term.label)

    def _in_number(self, term: Term) -> str:
        """As the labels with the same last word are or, where there are none, plural if the text counts the thing."""
        before, last = english.split_last(term.label)
        singulars, plurals = self._singulars[last], self._plurals.get(last, [])
        counted = term.plural / term.occurrences + term.indefinite / max(term.alone, 1)
        if singulars > len(plurals):
            is_plural = False
        elif plurals:
            # There is only one of "the asteroid belt" and of "Wien's law", and "light" alone is not counted.
            is_unique = term.definite >= max(_FEW, term.alone / 2) or not term.label.islower() or not before
            is_plural = counted > 0 or not (is_unique or singulars)
        else:
            is_plural = counted >= _COUNTABLE
        if not is_plural:
            return term.label
        return term.plural_label or before + (plurals[0] if plurals else english.plural(last))

    def _in_case(self, label: str) -> str:
        if self._is_upper:
            return label.upper()
        if self._is_camel:
            return "".join(map(_capitalised, re.findall(r"\w+", label.replace("'", ""))))
        if self._is_title:
            label = " ".join(word if word in SMALL_WORDS else _capitalised(word) for word in label.split())
        return _capitalised(label) if self._starts_upper else label


def _capitalised(text: str) -> str:
    """A word that has a capital inside, such as "pH" or "mRNA", stays as it is."""
    return text[0].upper() + text[1:] if re.split(r"\W", text)[0].islower() else text
