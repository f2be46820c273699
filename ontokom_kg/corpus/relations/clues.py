"""What speaks for a link between two terms: head words, the genus of a definition, and patterns."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log10
from typing import NamedTuple

from ontokom_kg.corpus import english
from ontokom_kg.corpus.relations.definitions import Definition
from ontokom_kg.corpus.relations.patterns import Match
from ontokom_kg.corpus.terms import Term

# Weights are log odds, which `seeds` adds up.
_HEAD, _IDIOM = 4.0, 1.5
_EVERYDAY = 2.2  # what a head word loses from the first term to the last: "habitable zone" is a zone, which says little
_GENUS, _BY_SCORE, _BEST_SCORE = 1.0, 0.75, 3.0  # a genus counts for more in a clause that surely defines
_PATTERN, _FULL_SUPPORT = 3.2, 1.4
_STATED = {"synonym": 2.0, "part": 1.2}
_LONG_FORM = 1.2
# These often state a part or a role, so they count half.
_WEAK_PATTERNS = {"including", "is a", "called", "this … is called", "the … Name", ", or", "(or …)", "consists of"}
_ABBREVIATION = 3  # letters
_LONGEST_EVIDENCE = 500  # characters


class Clue(NamedTuple):
    child: int
    parent: int
    source: str  # "head word", "definition", "pattern", "wordnet" or "ranker"
    weight: float
    evidence: str  # a sentence, or synsets
    document: str = ""


class Endings:
    """Finds the terms in which a phrase ends."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.numbers = {english.stems(term.label): number for number, term in reversed(list(enumerate(terms)))}

    def of(self, phrase: str) -> list[int]:
        """The longest first, and so the phrase itself if it is a term."""
        words = phrase.split()
        endings = (english.stems(" ".join(words[start:])) for start in range(len(words)))
        return [self.numbers[ending] for ending in endings if ending in self.numbers]


def head_clues(terms: Sequence[Term]) -> Iterator[Clue]:
    """A spiral galaxy is a galaxy. The terms come best first."""
    endings = Endings(terms)
    heads = {child: found[0] for child, term in enumerate(terms) if (found := endings.of(term.label.partition(" ")[2]))}
    compounds = Counter(heads.values())
    for child, parent in heads.items():
        term = terms[child]
        # A black hole is no hole: the text speaks of it more than of holes, and knows hardly any other kinds.
        is_idiom = term.alone > terms[parent].alone and compounds[parent] < 3
        # "The Crab Nebula" is a nebula, but "Stephen King" is no king.
        if not (term.is_name and 3 * term.definite < term.alone):
            weight = _HEAD - _IDIOM * is_idiom - _EVERYDAY * parent / len(terms)
            yield Clue(child, parent, "head word", weight, term.sentence, term.source)


def genus_clues(terms: Sequence[Term], clauses: Iterable[Definition]) -> Iterator[Clue]:
    """A pulsar, defined as "a spinning neutron star", is a neutron star."""
    endings = Endings(terms)
    for each in clauses:
        if parents := [parent for parent in endings.of(each.genus) if parent != each.term]:
            weight = _GENUS + _BY_SCORE * min(each.score, _BEST_SCORE)
            yield Clue(each.term, parents[0], "definition", weight, each.sentence[:_LONGEST_EVIDENCE], each.source)


def _is_meant(term: Term, sentence: str) -> bool:
    """In "journals such as Nature", nature is not."""
    spellings = (name[: max(3, len(name) - 2)] for name in (term.label, *term.synonyms))
    return any(start in sentence or start in sentence[:1].lower() + sentence[1:] for start in spellings)


def _attested(terms: Sequence[Term], matches: Iterable[Match], relation: str) -> dict[tuple[int, int], Clue]:
    """Each pair with its plainest sentence. The weight is its support: 1 for one sentence of a strong pattern."""
    said: defaultdict[tuple[int, int], dict[str, Match]] = defaultdict(dict)
    for match in matches:
        if match.relation == relation and _is_meant(terms[match.child], match.sentence):
            said[match.child, match.parent].setdefault(match.sentence, match)
    attested = {}
    for pair, found in sorted(said.items()):
        # A second wording is worth more than the first one again.
        patterns = Counter(match.pattern for match in found.values())
        support = sum(times**0.5 / (1 + (name in _WEAK_PATTERNS)) for name, times in patterns.items())
        # The more a term is used, the more often a pattern catches it by chance.
        support /= max(1, log10(terms[pair[0]].occurrences) - 1)
        best = min(found.values(), key=lambda match: (match.pattern in _WEAK_PATTERNS, len(match.sentence)))
        attested[pair] = Clue(*pair, "pattern", support, best.sentence[:_LONGEST_EVIDENCE], best.source)
    return attested


def pattern_clues(terms: Sequence[Term], matches: Iterable[Match]) -> Iterator[Clue]:
    """The parents that patterns give, unless the text says the reverse nearly as often."""
    attested = _attested(terms, matches, "parent")
    for (child, parent), clue in attested.items():
        is_contested = (parent, child) in attested and 2 * attested[parent, child].weight >= clue.weight
        if not is_contested and terms[parent].label not in english.ROLES:
            yield clue._replace(weight=_PATTERN * min(clue.weight, _FULL_SUPPORT))


def stated_clues(terms: Sequence[Term], matches: Iterable[Match], relation: str) -> Iterator[Clue]:
    """The pairs of which the text says that they are "synonym"s, or that the child is a "part" of the parent."""
    for clue in _attested(terms, matches, relation).values():
        yield clue._replace(weight=_STATED[relation] * min(clue.weight, _FULL_SUPPORT))


def long_forms(terms: Sequence[Term], links: Iterable[tuple[int, int]]) -> Iterator[Clue]:
    """Once a white dwarf is known to be a star, "white dwarf star" is only another name for it."""
    numbers = Endings(terms).numbers
    for child, parent in links:
        short, kind = terms[child].label, terms[parent].label
        if (long := numbers.get(english.stems(f"{short} {kind}"))) is not None:
            yield Clue(long, child, "head word", _LONG_FORM, f'"{short}" is itself a kind of "{kind}"')


def towards_better_name(terms: Sequence[Term], synonyms: Iterable[Clue]) -> Iterator[Clue]:
    """Turns each pair so that its `parent` is the term to keep: the better one, unless that is an abbreviation."""
    for clue in synonyms:
        kept, merged = sorted(clue[:2], key=lambda term: (len(terms[term].label) <= _ABBREVIATION, term))
        yield clue._replace(child=merged, parent=kept)
