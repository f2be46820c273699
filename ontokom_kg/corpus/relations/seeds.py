"""The first links of a draft, from head words, patterns and WordNet. They aim to be right rather than many."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log10
from typing import NamedTuple, TypeVar

import networkx as nx

from ontokom_kg.arrays import Floats
from ontokom_kg.corpus import english
from ontokom_kg.corpus.relations.patterns import Match
from ontokom_kg.corpus.terms import Term

# These often state a part or a role, so they count half.
_WEAK_PATTERNS = {"including", "is a", "called", "this … is called", "the … Name"}
RELATED = 0.15  # the least cosine of a child and its parent
_CLOSE = 0.25  # the least where one sentence, or a shared word, is all that speaks for the link
_RARE = 20  # occurrences

Node = TypeVar("Node", int, str)


class Seed(NamedTuple):
    child: int
    parent: int
    source: str  # "head word", "pattern" or "wordnet"
    evidence: str  # a sentence, or synsets
    document: str = ""


class Seeding(NamedTuple):
    seeds: list[Seed]
    keepers: list[int]  # for each term, the one whose concept it names: itself, or a better synonym


def _stems(term: Term) -> list[str]:
    return [english.stem(word) for word in term.label.split()]


def has_kinds(term: Term) -> bool:
    """Nothing is a kind of an individual, of the only one there is ("the universe"), or of a vague word."""
    is_unique = 50 * term.plural < term.occurrences and 3 * term.definite > 2 * term.alone
    return not (term.is_name or is_unique or term.label.lower() in english.VAGUE)


def _are_near(terms: Sequence[Term], vectors: Floats, child: int, parent: int, least: float) -> bool:
    """Whether two terms keep like company. A rare term's vector is too rough to tell."""
    is_rare = min(terms[child].occurrences, terms[parent].occurrences) < _RARE
    return is_rare or bool(vectors[child] @ vectors[parent] >= least)


def _is_meant(term: Term, sentence: str) -> bool:
    """In "journals such as Nature", nature is not."""
    spellings = (name[: max(3, len(name) - 2)] for name in (term.label, *term.synonyms))
    return any(start in sentence or start in sentence[:1].lower() + sentence[1:] for start in spellings)


def head_seeds(terms: Sequence[Term], vectors: Floats) -> Iterator[Seed]:
    """A spiral galaxy is a galaxy."""
    numbers = {" ".join(_stems(term)): number for number, term in enumerate(terms)}
    heads = {}
    for child, stems in enumerate(map(_stems, terms)):
        for start in reversed(range(1, len(stems))):  # the longest comes last
            if (head := numbers.get(" ".join(stems[start:]))) is not None:
                heads[child] = head
    compounds = Counter(heads.values())
    for child, parent in heads.items():
        term = terms[child]
        # A black hole is no hole: the text speaks of it more than of holes, and knows hardly any other kinds.
        is_idiom = term.alone > terms[parent].alone and compounds[parent] < 3
        # "The Crab Nebula" is a nebula, but "Stephen King" is no king.
        is_personal = term.is_name and 3 * term.definite < term.alone
        is_related = _are_near(terms, vectors, child, parent, _CLOSE)
        if has_kinds(terms[parent]) and is_related and not (is_idiom or is_personal):
            yield Seed(child, parent, "head word", term.sentence, term.source)


def pattern_seeds(terms: Sequence[Term], vectors: Floats, matches: Iterable[Match]) -> Iterator[Seed]:
    """Each term's best attested parent, if the text says it often enough and seldom says the reverse."""
    said: defaultdict[tuple[int, int], dict[str, Match]] = defaultdict(dict)
    for match in matches:
        if _is_meant(terms[match.child], match.sentence) and terms[match.parent].label not in english.ROLES:
            said[match.child, match.parent].setdefault(match.sentence, match)
    support: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for (child, parent), found in said.items():
        patterns = Counter(match.pattern for match in found.values())
        # A second wording is worth more than the first one again.
        support[child][parent] = sum(n**0.5 / (1 + (name in _WEAK_PATTERNS)) for name, n in patterns.items())

    for child, parents in sorted(support.items()):
        if terms[child].label in english.VAGUE:
            continue
        # The more a term is used, the more often a pattern catches it by chance.
        needed = max(0.5, log10(terms[child].occurrences) - 1)
        for parent, weight in parents.most_common():
            is_contested = 2 * support.get(parent, Counter())[child] >= weight or 2 * weight < max(parents.values())
            # Two phrases with one head are siblings, or the other way round, unless the parent is that head.
            own, other = _stems(terms[child]), _stems(terms[parent])
            is_sibling = own[-1] == other[-1] and own[-len(other) :] != other
            is_related = _are_near(terms, vectors, child, parent, RELATED if len(said[child, parent]) > 1 else _CLOSE)
            # One loose sentence does not make a "tectonic feature" a force.
            is_enough = weight >= (needed if len(own) == 1 or terms[child].is_name else max(needed, 0.7))
            if is_enough and is_related and has_kinds(terms[parent]) and not (is_contested or is_sibling):
                best = min(said[child, parent].values(), key=lambda m: (m.pattern in _WEAK_PATTERNS, len(m.sentence)))
                yield Seed(child, parent, "pattern", best.sentence[:500], best.source)
                break


def long_forms(terms: Sequence[Term], seeds: Iterable[Seed]) -> Iterator[tuple[int, int]]:
    """Once a white dwarf is known to be a star, "white dwarf star" is only another name for it."""
    numbers = {english.stems(term.label): number for number, term in enumerate(terms)}
    for child, parent, *_ in seeds:
        if (long := numbers.get(english.stems(f"{terms[child].label} {terms[parent].label}"))) is not None:
            yield child, long


def tidy(links: Iterable[tuple[Node, Node]]) -> list[tuple[Node, Node]]:
    """Without cycles and without links that others imply. Where links clash, the earlier one stays."""
    graph = nx.DiGraph()
    for child, parent in links:
        graph.add_nodes_from((child, parent))
        if not nx.has_path(graph, parent, child):
            graph.add_edge(child, parent)
    return sorted(nx.transitive_reduction(graph).edges)


def combine(size: int, seeds: Sequence[Seed], synonyms: Iterable[tuple[int, int]]) -> Seeding:
    """One tidy hierarchy, with synonyms merged into their best term. A link is credited to its first source."""
    keepers = list(range(size))
    for group in nx.connected_components(nx.Graph(list(synonyms))):
        for term in group:
            keepers[term] = min(group)
    seeds = [seed._replace(child=keepers[seed.child], parent=keepers[seed.parent]) for seed in seeds]
    first = {seed[:2]: seed for seed in reversed(seeds)}
    return Seeding([first[link] for link in tidy(seed[:2] for seed in seeds)], keepers)
