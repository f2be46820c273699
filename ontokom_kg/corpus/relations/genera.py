"""The kinds that many terms are said to be of, and that are no terms themselves: "disorder", "theory", "particle"."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from ontokom_kg.corpus import english
from ontokom_kg.corpus.phrases import look_up
from ontokom_kg.corpus.relations.clues import Endings
from ontokom_kg.corpus.relations.definitions import Definition
from ontokom_kg.corpus.relations.seeds import has_kinds
from ontokom_kg.corpus.tagging import key_of
from ontokom_kg.corpus.terms import Ranking, Term

_FEWEST_KINDS = 3
_MOST = 0.04  # genera for each term


def common_genera(terms: Sequence[Term], definitions: Iterable[Definition], ranking: Ranking) -> list[Term]:
    """The nouns that are the genus or the head word of most terms, as terms. Vague nouns are left out."""
    endings = Endings(terms)
    named = [(each.term, each.genus, each.sentence, each.source) for each in definitions]
    named += [
        (number, term.label.partition(" ")[2], term.sentence, term.source)
        for number, term in enumerate(terms)
        if not term.is_name
    ]
    kinds: defaultdict[str, dict[int, tuple[str, str]]] = defaultdict(dict)
    for number, phrase, sentence, source in named:
        noun = english.stem(phrase.rpartition(" ")[2]) if phrase else ""
        if noun.isalpha() and noun.islower() and not endings.of(phrase):
            kinds[noun].setdefault(number, (sentence, source))
    nouns = sorted((noun for noun in kinds if len(kinds[noun]) >= _FEWEST_KINDS), key=lambda noun: -len(kinds[noun]))
    rows = look_up(ranking.counts["key"], np.array([key_of(noun) for noun in nouns], np.uint64))
    genera = []
    for noun, row in zip(nouns, rows.tolist(), strict=True):
        if row >= 0:  # or else it never stands alone
            counts, (sentence, source) = ranking.counts[row], next(iter(kinds[noun].values()))
            genus = Term(
                label=noun,
                score=round(float(ranking.scores[row]), 3),
                occurrences=int(counts["count"]),
                synonyms=(),
                sentence=sentence,
                source=source,
                is_defined=False,
                is_name=False,
                alone=int(counts["alone"]),
                plural=int(counts["plural"]),
                definite=int(counts["definite"]),
            )
            genera.append(genus)
    return list(filter(has_kinds, genera))[: round(_MOST * len(terms))]
