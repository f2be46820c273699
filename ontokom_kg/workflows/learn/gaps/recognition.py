"""Which terms of a text a vocabulary already has, perhaps under another name."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from ontokom_kg.arrays import Floats
from ontokom_kg.corpus import english
from ontokom_kg.corpus.terms import Term
from ontokom_kg.graph.names import SKOS
from ontokom_kg.ranking.curation.duplicates import AMONG_NEW, duplicates
from ontokom_kg.ranking.curation.learner import Learner
from ontokom_kg.ranking.curation.merges import Merges
from ontokom_kg.ranking.curation.names import Name
from ontokom_kg.store.terms import Literal
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.vectors.words import WordVectors

_IGNORED = re.compile(r"^the |['’]s\b", re.IGNORECASE)
_QUALIFIED = re.compile(r"(.+?) ?\(([^()]+)\)")  # "Earth (planet)", "Cosmic microwave background (CMB)"
_INVERTED = re.compile(r"([^,]+?)(?:,| of(?: the)?) ([^,]+)")  # "Stars, binary", "Formation of stars"
_SLIGHT = 0.02  # a chance of being a duplicate that is too small to matter


@lru_cache(maxsize=1 << 18)
def key(name: str) -> str:
    """What a name keeps in any house style: without case, number, accents, punctuation, "the" and "'s"."""
    return Name(english.stems(_IGNORED.sub("", name.replace("_", " "))), 0).key


def _forms(name: str) -> Iterator[str]:
    """How running text would write a name of the vocabulary."""
    if qualified := _QUALIFIED.fullmatch(name):
        name, aside = qualified.groups()
        yield name
        if english.is_acronym(aside) or english.is_acronym(name):
            yield aside
    if inverted := _INVERTED.fullmatch(name):
        yield f"{inverted[2]} {inverted[1]}"


class Register:
    """Finds a term among names. The first name that has a key keeps it, and any name goes before a form of one."""

    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        """Each name comes with its concept."""
        names = list(names)
        forms = [(form, concept) for name, concept in names for form in _forms(name)]
        self._concepts = {key(name): concept for name, concept in reversed(names + forms)}

    def find(self, label: str) -> str:
        """The concept with that name, or ""."""
        return self._concepts.get(key(label), "")


def known_names(now: Snapshot) -> Iterator[tuple[str, str]]:
    """Labels, synonyms and hidden labels. Those of retired concepts count: their editors do not want them back."""
    concepts = [concept for iri, concept in now.concepts.items() if iri not in now.proposed]
    concepts.sort(key=lambda concept: not now.is_live(concept.iri))
    yield from ((concept.label, concept.iri) for concept in concepts if concept.label)
    yield from ((synonym, concept.iri) for concept in concepts for synonym in concept.synonyms)
    for iri, text in now.facts.pairs(SKOS.hiddenLabel):
        if isinstance(text, Literal) and (text.language or "en").startswith("en"):
            yield text.value, iri


def by_acronym(now: Snapshot, register: Register, term: Term) -> bool:
    """Whether a concept has the term's acronym and one of its words. Initials alone are shared by many things."""
    words = Name(term.label, 0).words
    concepts = filter(None, map(register.find, term.synonyms))
    return any(words & Name(now.label(concept), 0).words for concept in concepts)


def discarded(now: Snapshot) -> Register:
    """The terms that a reviewer has discarded, or merged into a concept."""
    return Register((record.label, record.concept) for record in now.discarded.values())


def likely_same(merges: Merges, size: int, seed: int) -> Floats:
    """For each concept from `size` on, the chance that it is one of those before."""
    if isinstance(merges.encoder, WordVectors):  # by them, an electric guitar is as near to a guitar as a synonym is
        return np.zeros(len(merges.concepts) - size, np.float32)
    learner = Learner.shipped("merge").adapted(merges.examples(np.random.default_rng(seed)), seed)
    asked = np.arange(size, len(merges.concepts))
    chances = np.zeros(len(asked), np.float32)
    for concept, target, confidence, *_ in duplicates(merges, learner, asked, _SLIGHT, AMONG_NEW):
        if concept >= size > target and confidence > chances[concept - size]:
            chances[concept - size] = confidence
    return chances
