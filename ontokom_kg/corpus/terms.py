"""From shards to terms: count every phrase, rank them, then read again for what the text says of the best."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.corpus import english
from ontokom_kg.corpus import phrases as noun_phrases
from ontokom_kg.corpus.phrases import LONGEST, Phrases, add_counts, find_phrases, look_up
from ontokom_kg.corpus.reading import markup
from ontokom_kg.corpus.reading.shards import fold, read_shard
from ontokom_kg.corpus.relations.patterns import Match, find_matches
from ontokom_kg.corpus.tagging import Text, key_of, tag
from ontokom_kg.corpus.termhood import merge_acronyms, rank_phrases, usual_top
from ontokom_kg.errors import InputError
from ontokom_kg.vectors.files import load_arrays, save_arrays

_DEFINES = 2  # the least worth of a sentence that defines its term
_ONLY_ENGLISH = "the", "and", "of", "is", "are", "that", "this", "with", "which"  # about a sixth of English prose
_LEAST_ENGLISH, _ENOUGH_TO_TELL = 0.02, 100  # their share, of so many words or more


class Term(NamedTuple):
    label: str
    score: float
    occurrences: int
    synonyms: Sequence[str]
    sentence: str
    source: str
    is_defined: bool  # the sentence defines it, and is no mere example
    is_name: bool
    alone: int  # occurrences outside any longer phrase
    plural: int
    definite: int  # occurrences alone after "the"
    plural_label: str = ""  # as the text writes it
    indefinite: int = 0  # occurrences alone after "a"
    named: int = 0  # occurrences with a capital
    measured: int = 0  # occurrences after a number, as of a unit
    acts: int = 0  # occurrences alone before a past tense, as of a person


class Ranking(NamedTuple):
    counts: NDArray  # best first
    scores: NDArray[np.float64]
    acronyms: NDArray[np.uint64]  # rows of an acronym's key and its phrase's
    tokens: int

    @property
    def usual_top(self) -> int:
        return usual_top(self.scores, self.tokens)


def count_shard(shard: Path, result: Path) -> None:
    documents = read_shard(shard)
    text = tag(each._replace(text=markup.from_wikitext(each.text)) if each.is_wikitext else each for each in documents)
    found = find_phrases(text)
    save_arrays(
        result,
        **text.arrays(),
        phrase_counts=noun_phrases.count_phrases(text, found),
        word_counts=noun_phrases.count_words(text),
        acronyms=noun_phrases.find_acronyms(text, found),
    )


def rank(counted: Sequence[Path]) -> Ranking:
    phrases, words = (
        fold((load_arrays(path, name)[name] for path in counted), add_counts)
        for name in ("phrase_counts", "word_counts")
    )
    _check_language(words)
    pairs = np.concatenate([load_arrays(path, "acronyms")["acronyms"] for path in counted])
    phrases, acronyms = merge_acronyms(phrases, pairs)
    return Ranking(*rank_phrases(phrases, words), acronyms, int(words["count"].sum()))


def _check_language(words: NDArray) -> None:
    """The tagger would take another language's articles and verbs for nouns, and so for terms."""
    keys = np.array(list(map(key_of, _ONLY_ENGLISH)), np.uint64)
    total, common = words["count"].sum(), words["count"][np.isin(words["key"], keys)].sum()
    if total >= _ENOUGH_TO_TELL and common < _LEAST_ENGLISH * total:
        raise InputError(
            f'The corpus does not look like running English text: of its {total:,} words, {common:,} are "the", "and", '
            '"of" or the like. `learn` and `terms` read English only. For a list of terms, use `ontokom load`.'
        )


def find_terms(text: Text, keys: NDArray[np.uint64], acronyms: NDArray[np.uint64]) -> tuple[Phrases, NDArray[np.int64]]:
    """The occurrences of these phrases and of their acronyms, and which phrase each is."""
    found = find_phrases(text)
    numbers = np.r_[np.arange(len(keys)), look_up(keys, acronyms[:, 1]), -1]
    terms = numbers[look_up(np.r_[keys, acronyms[:, 0]], found.keys)]
    return found.where(terms >= 0), terms[terms >= 0]


def gather_shard(shard: Path, result: Path, keys: NDArray[np.uint64], acronyms: NDArray[np.uint64]) -> None:
    text = Text.load(shard)
    found, terms = find_terms(text, keys, acronyms)
    save_arrays(
        result,
        spellings=_spellings(text, found, terms),
        sentences=_best_sentences(text, found, terms),
        matches=list(find_matches(text, found, terms)),
    )


def _spellings(text: Text, found: Phrases, terms: NDArray[np.int64]) -> list[tuple[int, str, float]]:
    """How often each term is written in each way. Where a sentence starts, the capital counts for little."""
    spelling = np.zeros(len(terms), np.uint64)
    for offset in range(LONGEST):
        spelling = spelling * np.uint64(1_000_003) + text.tokens[np.minimum(found.starts + offset, found.lasts)].astype(
            "u8"
        )
    _, first, number = np.unique(spelling, return_index=True, return_inverse=True)
    weights = np.bincount(number, np.where(text.tags[found.starts - 1] == ord("|"), 0.01, 1))
    known, spellings = set(text.words), []
    for at, weight in zip(first, weights, strict=True):
        start = found.starts[at]
        words = text.spell(start, found.lengths[at])
        # A term that only ever opens sentences keeps no capital, if its first word is also written without one.
        only_opens = weight < 1 and text.tags[start] != ord("P")
        is_ordinary = words[0].lower() in known or english.is_everyday(words[0])
        if only_opens and is_ordinary and " ".join(words) == " ".join(words).capitalize():
            words = [word.lower() for word in words]
        spellings.append((int(terms[at]), " ".join(words).replace(" 's", "'s"), float(weight)))
    return spellings


def _best_sentences(text: Text, found: Phrases, terms: NDArray[np.int64]) -> list[tuple[int, float, str, str]]:
    """For each term its worthiest sentence: a definition if there is one, of readable length, from a text about it."""
    opens, named = noun_phrases.definitions(text, found)
    sentences = text.sentence_at[found.starts]
    lengths = np.bincount(text.sentence_at)[sentences]
    _, number, mentions = np.unique(terms << 32 | text.documents[sentences], return_inverse=True, return_counts=True)
    is_readable = (lengths > 6) & (lengths < 60)
    focus = 1 - 1 / np.sqrt(1 + mentions[number])
    worth = is_readable * (1 + _DEFINES * (opens | named) + (opens + found.alone) / 8 + focus / 2)
    order = np.argsort(-worth, kind="stable")
    best = order[np.unique(terms[order], return_index=True)[1]]
    return [(int(terms[at]), float(worth[at]), *text.cite(found.starts[at])) for at in best]


def _labels(spellings: Counter[str], has_plural: bool) -> list[str]:
    """The usual spelling in the singular, then any acronym."""

    singulars: Counter[str] = Counter()
    for spelling, times in sorted(spellings.items()):
        single = english.singular(spelling)
        # "Ceres", "United States" and "quantum mechanics" have no singular, or hardly ever.
        is_plural = 10 * spellings[single] > times or (has_plural and not spelling.endswith("ics"))
        singulars[single if is_plural else spelling] += times
    acronyms = [each for each in singulars if " " not in each and english.is_acronym(each)]
    label = max(singulars, key=lambda each: (each not in acronyms, singulars[each]))
    return [label, *(each for each in acronyms if each.lower() != label.lower())]


def _plural(label: str, spellings: Counter[str]) -> str:
    """The label with its last word in the text's usual plural, or "" if the text has none."""
    before, last = english.split_last(label)
    for spelling, _ in spellings.most_common():
        plural = english.split_last(spelling)[1]
        if plural.lower() != last.lower() and english.stem(plural) == english.stem(last):
            return before + last[:1] + plural[1:]
    return ""


def describe(ranking: Ranking, gathered: Sequence[Path]) -> tuple[list[Term], list[Match]]:
    spellings: defaultdict[int, Counter[str]] = defaultdict(Counter)
    sentences: dict[int, tuple[float, str, str]] = {}
    matches = []
    for path in gathered:
        found = load_arrays(path)
        for term, spelling, weight in found["spellings"]:
            spellings[term][spelling] += weight
        for term, worth, sentence, source in found["sentences"]:
            if term not in sentences or worth > sentences[term][0]:
                sentences[term] = worth, sentence, source
        matches += [Match(*match) for match in found["matches"]]

    terms = []
    for number, (worth, sentence, source) in sorted(sentences.items()):
        row, score = ranking.counts[number], round(float(ranking.scores[number]), 3)
        count, named = row[["count", "named"]].tolist()
        # "The Moon" outnumbers "moons", but what has a plural is a kind of thing.
        is_name = 2 * named > count and 10 * row["plural"] < count
        label, *synonyms = _labels(spellings[number], row["plural"] > 0 and not is_name)
        if 2 * named > count and not is_name and label.lower() in spellings[number]:
            label = label.lower()
        terms.append(
            Term(
                label=label,
                score=score,
                occurrences=count,
                synonyms=synonyms,
                sentence=sentence[:500],
                source=source,
                is_defined=worth >= _DEFINES,
                is_name=bool(is_name),
                named=named,
                plural_label=_plural(label, spellings[number]),
                **{
                    tally: int(row[tally])
                    for tally in ("alone", "plural", "definite", "indefinite", "measured", "acts")
                },
            )
        )
    return terms, matches
