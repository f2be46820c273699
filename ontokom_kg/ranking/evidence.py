"""Why a candidate was suggested, in plain words, and whether it is the same concept again."""

import numpy as np

from ontokom_kg.arrays import Bools
from ontokom_kg.ranking.features.pairs import Pairs
from ontokom_kg.ranking.shortlist import BARRED, Shortlist

NEAREST = 10
SAME_LABEL = 0.97  # cosine
EXPECTED = 0.03  # the chance of a word


def duplicates(shortlist: Shortlist) -> Bools:
    """They share a name, apart from case, accents and plurals, or the encoder can hardly tell their labels apart."""
    pairs, index = Pairs(shortlist), shortlist.index
    names, labels = index.wording.names, index.labels
    namesake = pairs.overlap(names[pairs.concepts], names[pairs.distinct]) > 0
    alike = pairs.dot(labels[pairs.concepts], labels[pairs.distinct]) > SAME_LABEL
    return shortlist.valid & (namesake | alike & (pairs.cell(index.wording.named_in_label) == 0))


def explain(shortlist: Shortlist) -> list[list[tuple[str, ...]]]:
    """At least one reason for each candidate."""
    pairs, index = Pairs(shortlist), shortlist.index
    wording, nearest = index.wording, shortlist.neighbours[:, :NEAREST]
    as_head = pairs.cell(wording.named_as_head) > 0
    facts = {
        "seems to be the same concept": duplicates(shortlist),
        "its label is a special case of this one": as_head,
        "named in its label": (pairs.cell(wording.named_in_label) > 0) & ~as_head,
        "named in its definition": pairs.cell(wording.named_in_definition) > 0,
        "the concept nearest to it in meaning": shortlist.parents == nearest[:, :1],
    }
    if index.guesses:
        chances = index.guesses.chances(shortlist.concepts[:, None], shortlist.parents)
        facts["a language model expects such a broader term"] = chances.mean(axis=-1) > np.log(EXPECTED)
    under = pairs.above(nearest) & (shortlist.nearness[:, None, :NEAREST] > BARRED)
    similarity = pairs.dot(index.texts[pairs.concepts], index.texts[pairs.distinct])

    def reasons(row: int, column: int) -> tuple[str, ...]:
        found = [fact for fact, holds in facts.items() if holds[row, column]]
        match [index.concepts[sibling].label for sibling in nearest[row, np.flatnonzero(under[row, column])[:2]]]:
            case [one, other]:
                found.append(f'its nearest concepts "{one}" and "{other}" are under this parent')
            case [one]:
                found.append(f'the similar concept "{one}" is under this parent')
        return tuple(found) or (f"only a similarity in meaning of {similarity[row, column]:.2f}",)

    rows, columns = shortlist.parents.shape
    return [[reasons(row, column) for column in range(columns)] for row in range(rows)]
