"""Everything about the concepts that does not depend on the links."""

from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np

from ontokom_kg.arrays import Floats, Ints, lengths, marked, shares, sparse, unit
from ontokom_kg.ranking.features.guesses import Guesses, states_of, worth_asking
from ontokom_kg.ranking.features.wording import MAX_SYNONYMS, Wording
from ontokom_kg.types import Concept, Encoder, Encoders, Hierarchy, Progress, quiet

DEFINITION_WORDS = 40
SYNONYM_WEIGHT = LABEL_WEIGHT = 0.6  # beside the text's vector
TRANSLATION_WEIGHT = 1.5  # of their mean, beside the vector in the vocabulary's own language
MAX_TRANSLATIONS = 3
MULTILINGUAL = "multilingual"  # in the name of an encoder that gives translations about the same vector
SHRINKAGE = 20  # vectors of zero that count towards a mean
LEAST_DEVIATION = 0.01


class ConceptIndex:
    """`labels` are the encoder's own vectors, and `texts` those of label and definition.

    `names`, `senses` and `meanings` are centred on the vocabulary, so they show what sets a concept apart within it:
    of the label, of the text with the synonyms, and of both. So are `kinds`, of a definition's opening words, and
    `heads[head_row]`, of a label's head word. With a multilingual encoder, all but the last take in its translations.
    """

    def __init__(self, hierarchy: Hierarchy, encoders: Encoders, progress: Progress = quiet) -> None:
        self.concepts = concepts = hierarchy.concepts
        self.size = size = len(concepts)
        self.encoder = encoders.text.name
        self.wording = Wording(concepts, hierarchy.language)

        wording, defined = self.wording, np.flatnonzero(self.wording.defined)
        distinct_heads, self.head_row = np.unique(np.array(wording.head_words, object), return_inverse=True)
        self.labels, synonyms, described, openings, heads = _encode(
            encoders.text,
            progress,
            [concept.label for concept in concepts],
            [name for concept in concepts for name in concept.synonyms[:MAX_SYNONYMS]],
            [describe(concepts[row]) for row in defined.tolist()],
            wording.openings,
            distinct_heads.tolist(),
        )
        self.texts = _overlaid(self.labels, defined, described)
        self.names = self.senses = self.meanings = _centred(self.labels)
        if len(synonyms) or len(described):
            mean = shares(sparse(wording.owner[size:], np.arange(len(synonyms)), (size, len(synonyms)))) @ synonyms
            self.senses = _centred(self.texts + SYNONYM_WEIGHT * mean)
            self.meanings = _centred(LABEL_WEIGHT * self.names + self.senses)
        self.kinds = _overlaid(self.names, defined, _centred(openings))
        self.heads = _centred(heads)
        if MULTILINGUAL in self.encoder and any(concept.translations for concept in concepts):
            translated = TRANSLATION_WEIGHT * _translated(concepts, encoders.text, progress)
            self.names, self.senses, self.meanings, self.kinds = (
                _centred(vectors + translated) for vectors in (self.names, self.senses, self.meanings, self.kinds)
            )
        typical = self.labels @ unit(self.labels.sum(axis=0))
        self.typical = (typical - typical.mean()) / (typical.std() + LEAST_DEVIATION)
        self.guesses = None
        self.askable = np.ones(size, bool)  # known as well as a concept to place would be, and so fit to train on
        if encoders.guesser:
            labels = [concept.label.lower() for concept in concepts]
            self.askable = worth_asking(labels, np.isin(np.arange(size), [child for child, _ in hierarchy.links]))
            states = states_of(labels, self.askable, self.names, encoders.guesser, progress)
            self.guesses = Guesses(labels, wording.head_words, states, encoders.guesser)

        schemes: dict[str, int] = {}
        members = [(row, schemes.setdefault(s, len(schemes))) for row, c in enumerate(concepts) for s in c.schemes]
        self.schemes = marked(members, (size, len(schemes)))
        related = marked(hierarchy.related, (size, size))
        self.related = (related + related.T).sign()
        self.barred = np.array(sorted(hierarchy.barred), np.int64)
        rejected = [(verdict.child, verdict.parent) for verdict in hierarchy.verdicts if not verdict.accepted]
        self.rejected = marked(rejected, (size, size))

    def without_verdicts(self) -> Self:
        index = copy(self)
        index.rejected = marked([], self.rejected.shape)
        return index


def describe(concept: Concept) -> str:
    """The label and the start of the definition."""
    definition = " ".join(concept.definition.split(maxsplit=DEFINITION_WORDS)[:DEFINITION_WORDS])
    if definition.lower().startswith(concept.label.lower()):
        return definition
    return f"{concept.label}: {definition}" if definition else concept.label


def _encode(encoder: Encoder, progress: Progress, *lists: list[str]) -> list[Floats]:
    """Vectors for each list of texts. In lower case, since a cased encoder takes a capitalised label for a name."""
    vectors = encoder.encode([text.lower() for texts in lists for text in texts], progress)
    return np.split(vectors, np.cumsum([len(texts) for texts in lists[:-1]]))


def _translated(concepts: Sequence[Concept], encoder: Encoder, progress: Progress) -> Floats:
    """The mean direction of each concept's labels in other languages, and zero where it has none."""
    found = [(row, text) for row, c in enumerate(concepts) for text in c.translations[:MAX_TRANSLATIONS]]
    (vectors,) = _encode(encoder, progress, [text for _, text in found])
    owners = sparse([row for row, _ in found], np.arange(len(found)), (len(concepts), len(found)))
    return unit(owners @ _centred(vectors))


def _overlaid(vectors: Floats, rows: Ints, others: Floats) -> Floats:
    if len(rows):
        vectors = vectors.copy()
        vectors[rows] = others
    return vectors


def _centred(vectors: Floats) -> Floats:
    """Unit vectors from the mean. The mean is shrunk, or a tiny vocabulary would lose all that its concepts share."""
    centred = vectors - vectors.sum(axis=0) / (len(vectors) + SHRINKAGE)
    centred /= lengths(centred).clip(min=1e-6)[:, None]
    return centred
