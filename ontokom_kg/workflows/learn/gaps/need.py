"""How much a vocabulary lacks each of the terms that it does not have."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from ontokom_kg.arrays import Floats, largest
from ontokom_kg.corpus import english
from ontokom_kg.corpus.phrases import LONGEST
from ontokom_kg.corpus.terms import Term
from ontokom_kg.ranking.shortlist import CELLS, in_parts
from ontokom_kg.types import Concept
from ontokom_kg.workflows.learn.gaps.labels import SMALL_WORDS

# Log odds. They began as a logistic regression on leaves hidden from the Unified Astronomy Thesaurus, and were then set
# by hand with `benchmarks.text_gaps --practice`. The signs of a duplicate weigh more than that alone would ask.
WEIGHTS = {
    "termhood": 0.6,
    "use": 0.7,
    "name": 2.5,
    "name_use": 2.0,
    "single": 0.7,
    "eponym": 0.7,
    "symbol": -1.0,
    "unit": -1.2,
    "person": -2.0,
    "counted": 1.5,
    "common": -0.2,
    "describes": -1.8,
    "owned": -1.5,
    "near": 1.8,
    "like_found": 3.0,
    "known_head": 1.2,
    "in_definition": 0.6,
    "in_labels": -1.5,
    "shortened": -2.5,
    "same": 1.0,
}
_LONGEST_SYMBOL = 3  # characters
_CROWD, _PEERS = 5, 3  # nearest terms
_SOME_NAMES = 0.05  # the share of names among the found terms from which a vocabulary is one that lists individuals

Words = tuple[str, ...]
_stem = cache(english.stem)


def _words(text: str) -> Words:
    return tuple(_stem(word).lower() for word in re.findall(r"\w+", re.sub(r"['’]s\b", "", text)))


def _starts_with_name(label: str) -> bool:
    """As "Fermi paradox" does, and neither "American astronomer" nor "Earth's orbit"."""
    first = label.split()[0]
    return english.tags(first)[0] in "PL" and not first.endswith("'s")


def _mean_nearest(vectors: Floats, others: Floats, count: int, skip: int = 0) -> Floats:
    """For each vector, its mean cosine to the nearest others, after the `skip` very nearest."""
    if len(others) <= skip:
        return np.zeros(len(vectors), np.float32)
    parts = (vectors[some] @ others.T for some in in_parts(np.arange(len(vectors)), max(1, CELLS // len(others))))
    return np.concatenate(
        [np.take_along_axis(part, largest(part, count + skip), 1)[:, skip:].mean(1) for part in parts]
    )


def by_text(terms: Sequence[Term], found: Sequence[Term], often: float) -> dict[str, np.ndarray]:
    """What the corpus says of the terms. `found` are those of its terms that the vocabulary has."""
    words = [_words(term.label) for term in terms]
    count = np.array([term.occurrences for term in terms])
    use = np.log(count / (count + often))
    is_name, is_defined = np.array([(term.is_name, term.is_defined) for term in terms]).T
    is_single = np.array([len(term.label.split()) == 1 for term in terms])
    definite = np.array([term.definite / (term.alone + 1) for term in terms])
    takes_names = min(1, sum(term.is_name for term in found) / max(len(found), 1) / _SOME_NAMES)
    return {
        "termhood": np.array([term.score for term in terms]),
        "use": use,
        "name": [term.named for term in terms] / count * takes_names,
        "name_use": is_name * use,
        "single": is_single,
        "eponym": [_starts_with_name(term.label) for term in terms] & ~(is_single | is_name),
        "symbol": np.array([len(term.label) <= _LONGEST_SYMBOL for term in terms]),
        "unit": np.sqrt([term.measured / (term.occurrences + 1) for term in terms]),
        "person": is_name * np.sqrt([term.acts / (term.alone + 1) for term in terms]) * (1 - definite),
        "counted": np.array([term.indefinite / (term.alone + 1) for term in terms]),
        "common": np.log1p([1e6 * min(map(english.frequency, each), default=0) for each in words]),
        # "Large galaxy" and "Earth's orbit" describe a thing, unless the text defines them.
        "describes": [english.is_gradable(term.label.split()[0]) for term in terms]
        & ~(is_single | is_name | is_defined),
        "owned": ["'s " in term.label for term in terms] & ~is_defined,
    }


def by_words(terms: Sequence[Term], concepts: Sequence[Concept]) -> dict[str, np.ndarray]:
    """What the vocabulary's labels and definitions say of the terms."""
    words = [_words(term.label) for term in terms]
    wanted, is_single = set(words), np.array([len(each) == 1 for each in words])
    labels = [_words(concept.label) for concept in concepts]
    heads = {label[-1] for label in labels if len(label) > 1}
    uses = Counter(word for label in labels for word in set(label))
    shortened, initials, mentioned = set[Words](), set[str](), set[Words]()
    for concept, label in zip(concepts, labels, strict=True):
        for name in (label, *map(_words, concept.synonyms)):
            initials.add("".join(word[0] for word in name if word not in SMALL_WORDS).upper())
            for at in range(1, len(name)):
                shortened.update((name[:at], name[at:], name[:at] + name[at + 1 :]))
        text = _words(concept.definition)
        mentioned |= wanted & {text[at : at + size] for at in range(len(text)) for size in range(1, LONGEST + 1)}
    return {
        "known_head": [not heads.isdisjoint(each[-1:]) for each in words] & ~is_single,
        "in_definition": np.array([each in mentioned for each in words]),
        # A word of many labels is too general, or short for one of them. So is "RR Lyrae star".
        "in_labels": is_single * np.log1p([sum(uses[word] for word in each) for each in words]),
        "shortened": np.where(
            is_single, [term.label in initials for term in terms], [each in shortened for each in words]
        ),
    }


def by_meaning(vectors: Floats, found: Floats, labels: Floats) -> dict[str, np.ndarray]:
    """From the vectors of the terms, of the terms that the vocabulary has, and of all its labels."""
    return {
        # Some terms are near to everything, so nearness to a label counts beyond that to other terms.
        "near": _mean_nearest(vectors, labels, 1) - _mean_nearest(vectors, vectors, _CROWD, skip=1),
        "like_found": _mean_nearest(vectors, found if len(found) >= _PEERS else labels, _PEERS),
    }


def need(signs: dict[str, np.ndarray]) -> Floats:
    return np.sum([weight * signs[name] for name, weight in WEIGHTS.items()], axis=0)
