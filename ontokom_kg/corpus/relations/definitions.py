"""Scores the clauses that may define a term, and chooses its definition."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.corpus import english
from ontokom_kg.corpus.phrases import Phrases
from ontokom_kg.corpus.relations.clauses import Clause, Form, find_clauses, may_define
from ontokom_kg.corpus.relations.sentences import Sentence
from ontokom_kg.corpus.tagging import Text, key_of
from ontokom_kg.corpus.terms import Term, find_terms
from ontokom_kg.types import Encoder
from ontokom_kg.vectors.files import save_arrays

DEFINES = 1.5  # the least score of a clause that is kept as a definition
KEPT = 4  # clauses for each term
_LONGEST = 90  # tokens in a sentence
_FORMS = {
    Form.REFERS: 2.5,
    Form.IS_CALLED: 2.3,
    Form.IS: 2.0,
    Form.WHICH_IS: 2.0,
    Form.OCCURS: 2.3,
    Form.IS_DOING: 1.5,
    Form.CALLED: 1.8,
    Form.DASH: 1.6,
    Form.APPOSED: 1.6,
    Form.BRACKET: 1.5,
    Form.DOES: 1.8,
    Form.HOLDS: 2.3,
    Form.SUMMED_UP: 1.5,
    Form.WHICH_DOES: 1.3,
    Form.INVERTED: 1.2,
    Form.IN: 0.9,
    Form.RENAMED: 0.5,
}
_WEIGHTS = {
    "first mention": 0.5,  # authors define a term when they bring it in
    "earlier mentions": -0.2,  # for each e-fold
    "focus": 0.5,  # its document is about it
    "restricted": 0.5,  # the genus is followed by what sets the term apart
    "short": -0.35,  # for each content word that it lacks
    "long": -0.05,  # for each word too many
    "points elsewhere": -1.0,  # "this", "such", "another"
    "judges": -0.8,  # "an important", "the most"
    "remark": -1.5,  # "an example of", "the result of"
    "one of many": -1.6,  # "the star is a …" speaks of one star
    "circular": -2.5,
    "in passing": -0.5,  # the term does not open the sentence that says what it is
    "past": -1.0,
    "an actor": -2.0,  # "Smith suggests that …" does not define Smith
    "in a name": -1.5,  # "Theory of Everything" does not define a theory
    "of something else": -1.0,  # in "the color of a star, a sign of heat", it is not the star that is defined
}
_LIKENESS = 0.4  # for each standard deviation of the cosine of clause and term
_LEAST_SPREAD = 0.1
_AGREEMENT = 0.3  # another clause gives the same genus
_FEWEST_WORDS, _ENOUGH_WORDS, _MOST_WORDS = 3, 4, 30
_BRIEF = 9  # words, too few to hold what a pointer among them points at
_POINTERS = {
    "both",
    "this",
    "these",
    "those",
    "such",
    "another",
    "other",
    "it",
    "they",
    "here",
    "he",
    "she",
    "his",
    "her",
}
_INTRODUCERS = {"process", "concept", "idea", "notion", "phenomenon", "principle", "theory", "field"}  # "… of X"
_REMARKS = {"example", "result", "reason", "problem", "exception", "key", "subject", "topic", "case", "fact", "factor"}
_DEMONSTRATIVE = re.compile(r"^(?:this|these|such(?= an? )|such) ", re.IGNORECASE)
_LEFTOVERS = re.compile(
    r" ?\((?:\W*|(?:see|figure|table)\b[^()]*|[^()]*\b(?:1[89]|20)\d\d\b[^()]*)\)|[ ,.]+$", re.IGNORECASE
)


class Definition(NamedTuple):
    term: int
    score: float
    clause: str
    genus: str  # the phrase that says what kind of thing the term is, in the singular; empty if there is none
    sentence: str
    source: str


def definitions_shard(shard: Path, result: Path, terms: Sequence[Term], acronyms: NDArray[np.uint64]) -> None:
    text = Text.load(shard)
    keys = np.array([key_of(english.stems(term.label.replace("'s", " 's"))) for term in terms], np.uint64)
    save_arrays(result, definitions=find_definitions(text, *find_terms(text, keys, acronyms), terms))


def find_definitions(
    text: Text, phrases: Phrases, numbers: NDArray[np.int64], terms: Sequence[Term]
) -> list[Definition]:
    """Each term's best clauses in one shard. `numbers` holds the term of each of the phrases."""
    order = np.lexsort((phrases.starts, numbers))
    stands_alone = phrases.alone | text.is_word("term word")[phrases.starts - 1]
    order = order[stands_alone[order]]
    phrases, numbers = phrases.where(order), numbers[order]
    sentences = text.sentence_at[phrases.starts]
    ends = np.flatnonzero(text.tags == ord("|"))
    starts = np.r_[0, ends[:-1] + 1]
    earlier = np.arange(len(numbers)) - np.searchsorted(numbers, numbers)
    _, document, mentions = np.unique(
        numbers << 32 | text.documents[sentences], return_inverse=True, return_counts=True
    )
    focus = 1 - 1 / np.sqrt(mentions[document])

    found = []
    for at in np.flatnonzero(may_define(text, phrases) & ((ends - starts)[sentences] <= _LONGEST)).tolist():
        offset, number = int(starts[sentences[at]]), int(numbers[at])
        sentence = Sentence.at(text, offset, int(ends[sentences[at]]))
        if not sentence.text.rstrip('"”)').endswith("."):
            continue  # a heading, a question or an item of a list
        words = range(int(phrases.starts[at]) - offset, int(phrases.starts[at] + phrases.lengths[at]) - offset)
        for clause in find_clauses(sentence, words.start, words.stop):
            genus, signs = clause.genus, _signs(sentence, clause, words, terms[number])
            signs |= {"first mention": earlier[at] == 0, "earlier mentions": log(1 + earlier[at]), "focus": focus[at]}
            score = _FORMS[clause.form] + sum(_WEIGHTS[name] * float(value) for name, value in signs.items())
            phrase = english.singular(" ".join(sentence.words[genus.start : genus.stop])) if genus else ""
            found.append(Definition(number, score, _worded(sentence, clause), phrase, *text.cite(offset)))
    return list(best_few(found))


def _signs(sentence: Sentence, clause: Clause, place: range, term: Term) -> dict[str, float]:
    """What speaks for and against a clause. `place` is where the term stands."""
    genus = clause.genus if clause.form is not Form.SUMMED_UP else range(0)
    span = [*range(clause.start, clause.end), *clause.rest]
    words, tags = [sentence.words[at] for at in span], "".join(sentence.tags[at] for at in span)
    before = sentence.words[: place.start]
    own = set(sentence.words[place.start : place.stop])
    content = [word for word, tag in zip(words, tags, strict=True) if tag in english.CONTENT and word not in own]
    modifiers = range(clause.start + 1, genus.stop)
    is_first = place.start < clause.start  # the term comes before its description
    opening = words if len(words) <= _BRIEF else words[: len(modifiers) + 4]
    is_statement = clause.form in (Form.IS, Form.DOES, Form.OCCURS)
    is_countable = 5 * term.plural > term.occurrences
    is_possessor = "of" in before[-4:] and not (
        before[-1] == "of" and before[-2] in _INTRODUCERS if len(before) > 1 else False
    )
    has_owner = sentence.words[place.stop : place.stop + 1] == ["of"]
    return {
        "restricted": bool(genus) and genus.stop + 1 < span[-1],
        "short": max(0, _ENOUGH_WORDS - len(content)),
        "long": max(0, len(words) - _MOST_WORDS),
        "points elsewhere": not _POINTERS.isdisjoint(opening[not is_first :]) or words[0] in ("it", "they", "that"),
        "judges": (is_first or clause.form is Form.INVERTED) and any(sentence.tags[at] == "Q" for at in modifiers),
        "remark": bool(genus) and english.stem(sentence.words[genus[-1]]) in _REMARKS,
        "one of many": is_first and is_countable and before[-1:] in (["the"], ["its"], ["their"]) and not has_owner,
        "circular": english.stems(term.label) in english.stems(" ".join(words[: len(modifiers) + 5])),
        "in passing": is_statement and len(before) > 2,
        "in a name": not term.is_name
        and sentence.tags[place[-1]] == "P"
        and term.label.islower()
        and len(place) == len(term.label.split()),
        "past": is_first and sentence.words[clause.start - 1] == "was" and not term.is_name,
        "an actor": term.is_name and clause.form in (Form.IS_DOING, Form.HOLDS, Form.DOES),
        "of something else": is_first and not is_statement and is_possessor and clause.form is not Form.REFERS,
    }


def _worded(sentence: Sentence, clause: Clause) -> str:
    """The clause as it can stand alone: without a pointer to the sentence before, or to figures and literature."""
    text = sentence.spelt(clause.start, clause.end)
    if clause.rest:
        text += " " + sentence.spelt(clause.rest.start, clause.rest.stop)
    if clause.start == 0 and sentence.tags[0] not in "PL":
        text = text[:1].lower() + text[1:]
    return _LEFTOVERS.sub("", _DEMONSTRATIVE.sub("", text))


def best_few(found: Iterable[Definition]) -> Iterator[Definition]:
    """Each term's best different clauses, the best first."""
    kept: defaultdict[int, dict[str, Definition]] = defaultdict(dict)
    for each in sorted(found, key=lambda each: -each.score):
        if each.score > 0 and len(kept[each.term]) < KEPT:
            kept[each.term].setdefault(each.clause, each)
    return (each for _, clauses in sorted(kept.items()) for each in clauses.values())


def rescored(found: Sequence[Definition], terms: Sequence[Term], encoder: Encoder) -> list[Definition]:
    """With what one sentence cannot show: whether a clause means what the term does, and agrees with its others."""
    if not found:
        return []
    labels = encoder.encode([term.label for term in terms])[[each.term for each in found]]
    likeness = np.einsum("ij,ij->i", labels, encoder.encode([each.clause for each in found]))
    likeness = (likeness - likeness.mean()) / max(likeness.std(), _LEAST_SPREAD)
    genera = Counter((each.term, each.genus.rpartition(" ")[2]) for each in found if each.genus)
    scored = []
    for each, cosine in zip(found, likeness.tolist(), strict=True):
        agrees = genera[each.term, each.genus.rpartition(" ")[2]] > 1
        scored.append(each._replace(score=each.score + _LIKENESS * cosine + _AGREEMENT * agrees))
    return sorted(scored, key=lambda each: (each.term, -each.score))


def chosen(found: Iterable[Definition]) -> dict[int, Definition]:
    """The definition of each term that has one. A clause of a word or two gives a genus, but defines nothing."""
    best: dict[int, Definition] = {}
    for each in sorted(found, key=lambda each: -each.score):
        if each.score >= DEFINES and len(each.clause.split()) >= _FEWEST_WORDS:
            best.setdefault(each.term, each)
    return best
