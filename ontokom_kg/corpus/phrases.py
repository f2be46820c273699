"""Noun phrases, found and counted in one shard.

A phrase is known by a 64-bit key of its stems. Shards therefore agree on keys without sharing a dictionary, and
millions of phrases are counted in arrays, with no string made for any but the few that are kept.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.corpus import english
from ontokom_kg.corpus.tagging import BASE, Text, among, key_of

LONGEST = 4  # tokens
_PASSAGE = 1000  # tokens. Spread is counted in passages, so that one long book and many short pages behave alike.

TALLIES = (
    "count",
    "alone",  # no part of a longer phrase
    "passages",
    "named",  # with a capital
    "plural",
    "definite",  # after "the"
    "indefinite",  # after "a"
    "defined",
    "explained",  # in passing
    "final",  # before a full stop or the like, where English puts what is new
    "measured",  # after a number
    "acts",  # before a past tense
)
COUNTS = np.dtype(
    [("key", "u8"), ("first", "u8"), ("last", "u8"), ("length", "u1"), ("general", "f4")]
    + [(name, "u4") for name in TALLIES]
)
"""A phrase: the keys of its first and last word, its rarest word's share of general English, and its tallies."""
WORDS = np.dtype([("key", "u8"), ("count", "u4")])


class Phrases(NamedTuple):
    """Every occurrence of a noun phrase, nested ones too, the longest first."""

    starts: NDArray[np.int64]
    lengths: NDArray[np.int64]
    keys: NDArray[np.uint64]
    alone: NDArray[np.bool_]  # no part of a longer phrase

    @property
    def lasts(self) -> NDArray[np.int64]:
        return self.starts + self.lengths - 1

    def where(self, wanted: NDArray) -> "Phrases":
        return Phrases(*(column[wanted] for column in self))


def look_up(known: NDArray[np.uint64], keys: NDArray[np.uint64]) -> NDArray[np.int64]:
    """Each key's position in `known`, or -1."""
    if not len(known):
        return np.full(len(keys), -1)
    order = np.argsort(known)
    at = np.searchsorted(known[order], keys) % len(known)
    return np.where(known[order][at] == keys, order[at], -1)


def continues(text: Text) -> NDArray[np.bool_]:
    """Which tokens carry on the noun phrase of the token before them."""
    tags, before = text.tags, np.roll(text.tags, 1)
    return (
        among(before, "JLP") & among(tags, "JLPNS")
        # A plural ends its phrase, and "the planet Mars" is two.
        | (before == ord("N")) & among(tags, "LNS")
        # "A giant molecular cloud"
        | (before == ord("N")) & (tags == ord("J")) & among(np.roll(tags, -1), "NS")
    ) & ~(among(before, "P") & (tags == ord("J")))


def find_phrases(text: Text) -> Phrases:
    """Single nouns, and the paper's filters: Noun Noun+, Adj Noun+ and (Adj|Noun)+ Noun. A name is never cut."""
    tags, joined = text.tags, continues(text)
    is_name = among(tags, "PL")
    inside_name = joined & is_name & np.roll(is_name, 1)
    keys = text.keys[text.tokens]
    shifts = (np.uint64(BASE) ** np.array([stem.count(" ") + 1 for stem in text.stems], np.uint64))[text.tokens]
    is_head = among(tags, english.NOUNS) | (inside_name & ~np.roll(joined, -1))
    starts = np.flatnonzero(is_head & ~np.roll(inside_name, -1))
    key, shift = keys[starts], shifts[starts]
    found = []
    for length in range(1, LONGEST + 1):
        alone = ~joined[starts] & ~joined[starts + length]
        found.append(Phrases(starts, np.full(len(starts), length), key, alone).where(~inside_name[starts]))
        longer = joined[starts]
        starts = starts[longer] - 1
        key, shift = keys[starts] * shift[longer] + key[longer], shift[longer] * shifts[starts]
    found.append(_eponyms(text, found[0], keys, shifts))
    every = Phrases(*map(np.concatenate, zip(*found, strict=True)))
    return every.where(np.argsort(-every.lengths, kind="stable"))


def _eponyms(text: Text, singles: Phrases, keys: NDArray[np.uint64], shifts: NDArray[np.uint64]) -> Phrases:
    """What is named after somebody: "Hubble's law", "Kepler's third law"."""
    tags = text.tags
    owners = (tags == ord("P")) & np.roll(text.is_word("'s"), -1) & ~np.roll(among(tags, "DP"), 1)
    nouns = singles.starts[singles.alone & among(tags[singles.starts], "NS")]
    is_numbered = text.is_word("first second third")[nouns - 1]
    lengths = 3 + is_numbered
    starts = nouns - lengths + 1
    starts, lengths = starts[owners[starts]], lengths[owners[starts]]
    key = keys[starts]
    for offset in range(1, LONGEST):
        at = starts + np.minimum(offset, lengths - 1)
        key = np.where(offset < lengths, key * shifts[at] + keys[at], key)
    return Phrases(starts, lengths, key, np.ones(len(starts), bool))


def _after(mask: NDArray[np.bool_], optional: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The tokens that follow one of `mask`, at once or with one of `optional` between."""
    return np.roll(mask, 1) | np.roll(np.roll(mask, 1) & optional, 1)


def definitions(text: Text, phrases: Phrases) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which occurrences open a definition ("A quasar is a"), and which are being named ("called a quasar")."""
    article, quote = text.is_word("a an the"), text.is_word("\" “ '")
    naming = (
        text.is_word("called termed dubbed term")
        | text.is_word("as") & _after(text.is_word("known referred defined"), text.is_word("to"))
        | text.is_word("this it them these") & np.roll(text.is_word("call"), 1)
    )
    defining = (
        text.is_word("refers denotes describes involves")
        | text.is_word("is are") & np.roll(text.is_word("a an the defined characterized when"), -1)
        | text.is_word("occurs occur happens") & np.roll(text.is_word("when"), -1)
    )
    opens = _after(text.tags == ord("|"), article)[phrases.starts] & defining[phrases.lasts + 1]
    named = _after(naming | np.roll(naming, 1) & article, quote)[phrases.starts]
    return opens & phrases.alone, named & phrases.alone


def _explained(text: Text, phrases: Phrases) -> NDArray[np.bool_]:
    """Which occurrences the author stops to explain, in ways that are less sure than a definition."""
    article, comma, copula = text.is_word("a an the"), text.tags == ord(","), text.is_word("is are")
    starts, nexts = phrases.starts, phrases.lasts + 1
    is_subject = _after(among(text.tags, "|,"), article)[starts] & copula[nexts]  # "Here, plages are"
    is_answer = _after(copula | text.is_word(": —"), article)[starts] & (text.tags[nexts] == ord("."))  # "is a plage."
    gloss = (
        text.is_word(", — :") & np.roll(article, -1)
        | comma & np.roll(text.is_word("which"), -1) & np.roll(copula, -2)
        | comma & np.roll(text.is_word("or also"), -1)
        | text.is_word("(") & ~np.roll(among(text.tags, "Q.P"), -1)  # no number, reference or citation
        | text.is_word("(") & np.roll(text.is_word(")"), -2) & np.roll(text.tags == ord("P"), -1)
    )
    is_glossed = gloss[nexts] & ~(comma[nexts] & _after(text.tags == ord("I"), article)[starts])  # not "In Ohio, the"
    is_gloss = (np.roll(comma, 1) & text.is_word("or"))[starts - 1]
    call = text.is_word("call calls named so-called")
    is_called = _after(call | np.roll(call, 1) | np.roll(call, 2), article)[starts]
    return (is_subject | is_answer | is_glossed | is_gloss | is_called) & phrases.alone


def count_phrases(text: Text, phrases: Phrases) -> NDArray:
    keys, first, number = np.unique(phrases.keys, return_index=True, return_inverse=True)
    rows = np.zeros(len(keys), COUNTS)
    sample, words = phrases.where(first), text.keys[text.tokens]
    general = np.fromiter(map(english.frequency, text.stems), np.float32)[text.tokens]
    rows["key"], rows["length"] = keys, sample.lengths
    rows["first"], rows["last"] = words[sample.starts], words[sample.lasts]
    rows["general"] = np.min([general[np.minimum(sample.starts + i, sample.lasts)] for i in range(LONGEST)], axis=0)

    documents = text.documents[text.sentence_at]
    passage = documents + (np.arange(len(documents)) // _PASSAGE)
    spread = np.unique(number.astype(np.int64) << 32 | passage[phrases.starts]) >> 32
    heads = text.tags[phrases.lasts]
    is_number = np.array([word[0].isdigit() or word in ("million", "billion", "per") for word in text.words])
    tallies = {
        "count": number,
        "alone": number[phrases.alone],
        "passages": spread,
        "named": number[among(heads, "PL")],
        "plural": number[heads == ord("S")],
        "definite": number[phrases.alone & text.is_word("the")[phrases.starts - 1]],
        "indefinite": number[phrases.alone & text.is_word("a an")[phrases.starts - 1]],
        "defined": number[np.logical_or(*definitions(text, phrases))],
        "explained": number[_explained(text, phrases)],
        "measured": number[is_number[text.tokens[phrases.starts - 1]]],
        "acts": number[phrases.alone & ((text.tags == ord("E")) | text.is_word("was had who"))[phrases.lasts + 1]],
        "final": number[phrases.alone & (text.tags[phrases.lasts + 1] == ord("."))],
    }
    for name, numbers in tallies.items():
        rows[name] = np.bincount(numbers, minlength=len(keys))
    return rows


def count_words(text: Text) -> NDArray:
    keys, counts = np.unique(text.keys[text.tokens][~among(text.tags, "|,.$")], return_counts=True)
    return np.rec.fromarrays([keys, counts], dtype=WORDS)


def add_counts(tables: Sequence[NDArray]) -> NDArray:
    """One row for each key, with the tallies added up and the rest as in the first table that has it."""
    rows = np.concatenate(tables)
    order = np.argsort(rows["key"], kind="stable")
    keys = rows["key"][order]
    starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]][: len(keys)])
    merged = rows[order[starts]]
    for name in set(TALLIES).intersection(rows.dtype.names or ()):
        merged[name] = np.add.reduceat(rows[name][order], starts)
    return merged


def find_acronyms(text: Text, phrases: Phrases) -> NDArray[np.uint64]:
    """The keys of the acronym and of the phrase, for each "astronomical unit (AU)"."""
    opens = text.is_word("(") & np.roll(text.tags == ord("P"), -1) & np.roll(text.is_word(")"), -2)
    pairs = {}
    for start, length, key, _ in zip(*phrases.where(opens[phrases.lasts + 1]), strict=True):
        short = text.stems[text.tokens[start + length + 1]]
        long = " ".join(text.spell(start, length)).upper()
        if len(short) > 1 and _abbreviates(short, long):
            pairs[start + length] = key_of(short), key  # the shortest phrase comes last
    return np.array(list(pairs.values()), np.uint64).reshape(-1, 2)


def _abbreviates(short: str, long: str) -> bool:
    """Whether it has the initial of each word, and at most one more letter for each: "DNA", "deoxyribonucleic acid"."""
    rests = {short}  # what may be left of it after the words so far
    for word in re.findall(r"\w+", long):
        rests = {rest[1:] for rest in rests if rest.startswith(word[0])}
        rests |= {rest[1:] for rest in rests if rest[:1] in word[1:]}
    return "" in rests
