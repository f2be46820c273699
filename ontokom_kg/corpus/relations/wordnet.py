"""Seed links from WordNet, through NLTK."""

import io
import warnings
from collections.abc import Container, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import nltk.data
import numpy as np
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader

from ontokom_kg.arrays import Floats, unit
from ontokom_kg.corpus.relations.seeds import RELATED, Seed, has_kinds
from ontokom_kg.corpus.terms import Term
from ontokom_kg.errors import MissingError
from ontokom_kg.types import Encoder
from ontokom_kg.vectors.clusters import Labels, centroids

FOLDERS = Path("/usr/share/wordnet"), Path("/usr/local/WordNet-3.0/dict")
_CLIMB = 3  # hypernyms further up than this say little
_TOO_ABSTRACT = 3  # the depth of "whole", "cognition" and "process"
_RARER = 0.1  # what a sense loses, in cosine, each time its place in WordNet's order of frequency grows e-fold
_FEW_SENSES = 2
_SYNONYMOUS = 0.3  # the least cosine of two names for one concept
_CLEAR = 0.05  # the lead that the best sense needs
_FITS = 0.1  # below this, the text's sense is probably one that WordNet lacks


class WordNet(WordNetCorpusReader):
    """NLTK's reader, made to do without the files that Debian's WordNet lacks and that hypernyms do not need."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{number} {number} 0\n" for number in range(45)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        """Only other languages need a map between versions."""

    def senses(self, label: str) -> list[Synset]:
        return [lemma.synset() for lemma in self.lemmas(label.replace(" ", "_"), "n")]


@cache
def open_wordnet(folder: str | Path | None = None) -> WordNet:
    """From this folder; else from the usual system folders or NLTK's data."""
    for root in _roots(folder):
        try:
            with warnings.catch_warnings(action="ignore"):  # of the other languages
                return WordNet(root, None)
        except (OSError, ValueError) as error:
            raise MissingError(f"NLTK cannot read the WordNet in {root}: {error}") from error
    raise MissingError(
        "WordNet was not found. Get it with `apt install wordnet-base` or `python -m nltk.downloader wordnet`, "
        "or name its folder with --wordnet-folder."
    )


def _roots(folder: str | Path | None) -> Iterator[Any]:
    for each in [Path(folder).resolve()] if folder else FOLDERS:
        if (each / "data.noun").is_file():
            nltk.data.path.append(str(each))  # NLTK reads only from the folders registered here
            yield str(each)
    for name in "corpora/wordnet", "corpora/wordnet.zip/wordnet/":
        try:
            yield nltk.data.find(name)
        except LookupError:
            continue


def hypernyms(sense: Synset) -> list[Synset]:
    return sorted(sense.hypernyms() + sense.instance_hypernyms())


def _signature(sense: Synset) -> str:
    names = [name for each in (sense, *hypernyms(sense)) for name in each.lemma_names()]
    return " ".join([*names, sense.definition()])


def choose_senses(
    wordnet: WordNet, terms: Sequence[Term], vectors: Floats, categories: Labels, encoder: Encoder
) -> dict[int, Synset]:
    """For each term, the sense whose words and gloss lie nearest to the term and its category, if one clearly does."""
    contexts, chosen = unit(vectors + unit(centroids(vectors, categories))[categories]), {}
    for number, term in enumerate(terms):
        senses, spelt = wordnet.senses(term.label), term.label.replace(" ", "_")
        # "Mercury" is not "mercury". Phrases are seldom ambiguous, and their capitals vary.
        senses = [sense for sense in senses if spelt in sense.lemma_names() or "_" in spelt]
        if senses:
            fit = encoder.encode([_signature(sense) for sense in senses]) @ contexts[number]
            fit = fit - _RARER * np.log1p(np.arange(len(senses)))
            if np.count_nonzero(fit > fit.max() - _CLEAR) == 1 and (fit.max() > _FITS or "_" in spelt):
                chosen[number] = senses[fit.argmax()]
    return chosen


def wordnet_seeds(
    wordnet: WordNet, terms: Sequence[Term], vectors: Floats, senses: dict[int, Synset], placed: Container[int] = ()
) -> Iterator[Seed]:
    """Each term under its nearest hypernym that is the sense of another term.

    An ambiguous term that the text has `placed` is left where it is.
    """
    owners = {
        sense: term
        for term, sense in reversed(senses.items())
        if sense.min_depth() > _TOO_ABSTRACT and has_kinds(terms[term])
    }
    for child, sense in senses.items():
        level, is_plain = [sense], len(wordnet.senses(terms[child].label)) <= _FEW_SENSES
        if child in placed and not is_plain:
            continue
        for step in range(_CLIMB):
            # WordNet makes every person an organism, which no one wants to hear of an astronaut.
            level = [above for each in level if each.name() != "person.n.01" for above in hypernyms(each)]
            if parents := [owners[each] for each in level if each in owners]:
                parent = min(parents)
                # Wherever a sense may have been mistaken, the text has to bear the link out.
                if (is_plain and step == 0) or vectors[child] @ vectors[parent] >= RELATED:
                    why = f"{sense.name()} ({sense.definition()}) is under {senses[parent].name()}"
                    yield Seed(child, parent, "wordnet", why)
                break


def wordnet_synonyms(
    wordnet: WordNet, terms: Sequence[Term], vectors: Floats, senses: dict[int, Synset]
) -> Iterator[tuple[int, int]]:
    """Terms that share their commonest sense and are used alike, such as "km" and "kilometer"."""
    firsts: dict[Synset, int] = {}
    for term, sense in senses.items():
        if sense != wordnet.senses(terms[term].label)[0]:
            continue
        if (first := firsts.setdefault(sense, term)) != term and vectors[first] @ vectors[term] >= _SYNONYMOUS:
            yield first, term
