"""Weighs the clues for each link against the other evidence, and gives it a confidence."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ontokom_kg.arrays import Floats, sigmoid
from ontokom_kg.corpus import english
from ontokom_kg.corpus.relations.clues import Clue
from ontokom_kg.corpus.relations.definitions import Definition
from ontokom_kg.corpus.terms import Term

SURE = 0.8  # the least confidence of a link that is asserted
SUREST, _FAINTEST = 0.95, 0.05

# Log odds.
_DOUBT = -2.6  # of a link with no clue
_PAIR_DOUBT = 1.2  # of a merge or a relation
_SECOND_CLUE = 0.5  # the share of its weight that a further clue adds, as clues often rest on one sentence
_LIKENESS, _USUAL_LIKENESS, _MOST_LIKENESS = 0.45, 2.5, 4.5  # by standard deviations above two random terms
_OTHER_GENUS = -1.0  # the child's definition says that it is something else
_UNIQUE = -1.5  # the parent is the only one there is, such as "the universe"
_SIBLING, _SYNONYM = -1.5, -2.0
_RARER, _MUCH_RARER = -0.6, 3  # for each e-fold by which the parent is used less than the child, up to so many
_HAS_KINDS = 0.35  # for each e-fold of the parent's other likely kinds
_SAYS_NOTHING = {"object", "entity", "phenomenon", "place", "body"}  # whatever the field
_SOURCES = "head word", "definition", "pattern", "wordnet", "ranker"  # the plainest evidence first
_RANKER = 2.6  # times the root of the ranker's confidence
_SAMPLE, _ENOUGH = 1000, 60  # terms that show what likeness by chance is; among fewer, likeness counts for less


class Seed(NamedTuple):
    """A link that the text suggests. For a merge or a relation, `parent` is the other term."""

    child: int
    parent: int
    source: str  # of its plainest clue
    confidence: float
    evidence: str
    document: str = ""
    others: Sequence[str] = ()  # the sources that agree

    @property
    def is_sure(self) -> bool:
        """The ranker alone proves nothing."""
        return self.confidence >= SURE and self.source != "ranker"


def has_kinds(term: Term, is_defined: bool = False) -> bool:
    """Nothing is a kind of an individual, or of a vague word that the text does not define."""
    label = term.label.lower()
    return not (term.is_name or label in _SAYS_NOTHING or (label in english.VAGUE and not is_defined))


def ranker_weight(confidence: float) -> float:
    return _RANKER * confidence**0.5


class Likeness:
    """How alike two terms are, in standard deviations above two random ones. So any vectors will do."""

    def __init__(self, vectors: Floats) -> None:
        sample = vectors[:: 1 + len(vectors) // _SAMPLE]
        cosines = (sample @ sample.T)[np.triu_indices(len(sample), 1)] if len(sample) > 1 else np.zeros(1)
        self.vectors, self.mean, self.spread = vectors, float(cosines.mean()), max(float(cosines.std()), 0.01)

    def log_odds(self, first: int, second: int) -> float:
        likeness = (float(self.vectors[first] @ self.vectors[second]) - self.mean) / self.spread
        return _LIKENESS * min(1, len(self.vectors) / _ENOUGH) * (min(likeness, _MOST_LIKENESS) - _USUAL_LIKENESS)


def weigh(
    terms: Sequence[Term],
    clues: Iterable[Clue],
    vectors: Floats,
    definitions: Mapping[int, Definition],
    synonyms: Container[frozenset[int]] = (),
) -> list[Seed]:
    """A seed for each link that has a clue, the surest first."""
    likeness, log_odds = Likeness(vectors), {}
    pairs = {
        pair: found for pair, found in _by_pair(clues).items() if has_kinds(terms[pair[1]], pair[1] in definitions)
    }
    for (child, parent), (best, *others) in pairs.items():
        support = best.weight + _SECOND_CLUE * sum(max(0, clue.weight) for clue in others)
        against = _objections(terms[child], terms[parent], definitions.get(child))
        against += _SYNONYM * (frozenset((child, parent)) in synonyms)
        log_odds[child, parent] = _DOUBT + support + likeness.log_odds(child, parent) + against
    kinds = Counter(parent for (_, parent), value in log_odds.items() if value > 0)
    return _surest_first(
        _seed(pairs[pair], value + _HAS_KINDS * np.log1p(kinds[pair[1]] - (value > 0)))
        for pair, value in log_odds.items()
    )


def weigh_pairs(clues: Iterable[Clue], vectors: Floats) -> list[Seed]:
    """The same for synonyms or parts, for which only likeness is further evidence."""
    likeness, seeds = Likeness(vectors), []
    for pair, found in _by_pair(clues).items():
        seeds.append(_seed(found, sum(clue.weight for clue in found) + likeness.log_odds(*pair) - _PAIR_DOUBT))
    return _surest_first(seeds)


def _by_pair(clues: Iterable[Clue]) -> dict[tuple[int, int], list[Clue]]:
    """Each pair's best clue from each source, the weightiest first."""
    best: defaultdict[tuple[int, int], dict[str, Clue]] = defaultdict(dict)
    for clue in sorted(clues, key=lambda clue: -clue.weight):
        if clue.child != clue.parent:
            best[clue.child, clue.parent].setdefault(clue.source, clue)
    return {pair: list(found.values()) for pair, found in best.items()}


def _objections(child: Term, parent: Term, definition: Definition | None) -> float:
    own, other = english.stems(child.label).split(), english.stems(parent.label).split()
    # Two phrases with one head are siblings, or the other way round, unless the parent is that head.
    is_sibling = own[-1] == other[-1] and own[-len(other) :] != other
    is_unique = 50 * parent.plural < parent.occurrences and 3 * parent.definite > 2 * parent.alone
    has_other_genus = definition and definition.genus and other[-1] not in english.stems(definition.genus).split()
    rarity = float(np.clip(np.log(child.occurrences / parent.occurrences), 0, _MUCH_RARER))
    return _RARER * rarity + _SIBLING * is_sibling + _UNIQUE * is_unique + _OTHER_GENUS * bool(has_other_genus)


def _seed(found: Sequence[Clue], log_odds: float) -> Seed:
    clue, *others = sorted(found, key=lambda clue: _SOURCES.index(clue.source))
    confidence = round(min(float(sigmoid(np.array(log_odds))), SUREST), 2)
    return Seed(
        clue.child, clue.parent, clue.source, confidence, clue.evidence, clue.document, [each.source for each in others]
    )


def _surest_first(seeds: Iterable[Seed]) -> list[Seed]:
    return sorted(
        (seed for seed in seeds if seed.confidence >= _FAINTEST), key=lambda seed: (-seed.confidence, seed[:2])
    )
