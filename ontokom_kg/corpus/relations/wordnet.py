"""Clues from WordNet, through NLTK."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import nltk.data
import numpy as np
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader

from ontokom_kg.arrays import Floats
from ontokom_kg.corpus import english
from ontokom_kg.corpus.relations.clues import Clue
from ontokom_kg.corpus.terms import Term
from ontokom_kg.errors import MissingError
from ontokom_kg.types import Encoder

FOLDERS = Path("/usr/share/wordnet"), Path("/usr/local/WordNet-3.0/dict")
_CLIMB = 3  # hypernyms further up than this say little
_TOO_ABSTRACT = 3  # the depth of "whole", "cognition" and "process"
_WEIGHT, _FARTHER, _SYNONYM_WEIGHT = 3.6, 0.3, 1.5  # log odds: of a link between sure senses, and less for each step
_IDIOM = 2.0  # what a head word loses where WordNet knows the phrase as something else
_SAMPLE = 500  # glosses that show what a fit by chance is
_SHARPNESS, _BEST_FIT = 1.5, 20  # log odds for each standard deviation of fit, up to so many
_WORD_FITS, _PHRASE_FITS = 1.5, 0.5  # below this fit, the text's sense is probably one that WordNet lacks
_POSSIBLE, _LIKELY = 0.2, 0.6  # chances of a sense

Senses = dict[Synset, float]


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


def _gloss(sense: Synset) -> str:
    names = ", ".join(name.replace("_", " ") for name in sense.lemma_names())
    kinds = ", ".join(above.lemma_names()[0].replace("_", " ") for above in hypernyms(sense))
    return f"{names}: {sense.definition()} ({kinds})"


def weigh_senses(wordnet: WordNet, terms: Sequence[Term], contexts: Floats, encoder: Encoder) -> list[Senses]:
    """How likely each term is to have each of its senses, by how near the glosses lie to the term's context.

    The chances add up to less than 1, since the text's sense may be one that WordNet lacks.
    """
    found = [_senses_of(wordnet, term) for term in terms]
    every = sorted({sense for senses in found for sense in senses})
    glosses = dict(zip(every, encoder.encode([_gloss(sense) for sense in every]), strict=True))
    if not every:
        return [{} for _ in terms]
    # Encoders spread their cosines differently, so a fit is counted in standard deviations above a random gloss.
    others = np.array(list(glosses.values())[:: 1 + len(every) // _SAMPLE])
    weighed = []
    for term, context, senses in zip(terms, contexts, found, strict=True):
        chance = others @ context
        fits = (np.array([glosses[sense] @ context for sense in senses]) - chance.mean()) / max(chance.std(), 1e-6)
        odds = np.exp(_SHARPNESS * fits.clip(max=_BEST_FIT)) / np.arange(1, len(senses) + 1)
        lacking = np.exp(_SHARPNESS * (_PHRASE_FITS if " " in term.label else _WORD_FITS))
        weighed.append(dict(zip(senses, (odds / (odds.sum() + lacking)).tolist(), strict=True)))
    return weighed


def _senses_of(wordnet: WordNet, term: Term) -> list[Synset]:
    """The commonest first. "Mercury" is not "mercury", but phrases are seldom ambiguous, and their capitals vary."""
    spelt = term.label.replace(" ", "_")
    return [sense for sense in wordnet.senses(term.label) if spelt in sense.lemma_names() or "_" in spelt]


def wordnet_clues(senses: Sequence[Senses]) -> Iterator[Clue]:
    """Each term under the terms that are hypernyms of its likely senses. Both ends must have the sense in question."""
    owners = defaultdict(list)
    for term, chances in enumerate(senses):
        for sense, chance in chances.items():
            if chance > _POSSIBLE and sense.min_depth() > _TOO_ABSTRACT:
                owners[sense].append(term)
    for child, chances in enumerate(senses):
        for sense in (sense for sense, chance in chances.items() if chance > _POSSIBLE):
            level = [sense]
            for step in range(_CLIMB):
                # WordNet makes every person an organism, which no one wants to hear of an astronaut.
                level = [above for each in level if each.name() != "person.n.01" for above in hypernyms(each)]
                for above, parent in ((each, owner) for each in level for owner in owners.get(each, ())):
                    weight = _WEIGHT * chances[sense] * senses[parent][above] - _FARTHER * step
                    why = f"{sense.name()} ({sense.definition()}) is under {above.name()}"
                    yield Clue(child, parent, "wordnet", weight, why)


def checked_heads(terms: Sequence[Term], senses: Sequence[Senses], heads: Iterable[Clue]) -> Iterator[Clue]:
    """Doubts a head word that neither the phrase's gloss nor its hypernyms name: a shooting star is no star."""
    for clue in heads:
        head, doubt = english.stems(terms[clue.parent].label).split()[-1], 0.0
        for sense, chance in senses[clue.child].items():
            kinds = [name for above in sense.closure(hypernyms) for name in above.lemma_names()]
            words = re.findall(r"[^\W_]+", " ".join([sense.definition(), *kinds]))
            doubt += chance * (head not in map(english.stem, words))
        yield clue._replace(weight=clue.weight - _IDIOM * doubt)


def wordnet_synonyms(senses: Sequence[Senses]) -> Iterator[Clue]:
    """Terms that likely have the same sense, such as "km" and "kilometer"."""
    firsts: dict[Synset, int] = {}
    for term, chances in enumerate(senses):
        for sense, chance in chances.items():
            if chance > _LIKELY and (first := firsts.setdefault(sense, term)) != term:
                why = f"both are {sense.name()} ({sense.definition()})"
                yield Clue(term, first, "wordnet", _SYNONYM_WEIGHT * chance * senses[first][sense], why)
