"""Everything about the concepts that does not depend on the links."""

import numpy as np

from ontokom_kg.ranking.arrays import Floats, lengths, marked, shares, sparse
from ontokom_kg.ranking.spelling import MAX_SYNONYMS, Spelling
from ontokom_kg.types import Concept, Encoder, Hierarchy, Progress, quiet

DEFINITION_WORDS = 40


class Lexicon:
    """`labels` are the encoder's own vectors, and `texts` those of label and definition.

    `names`, `senses` and `meanings` are centred on the vocabulary, so they show what sets a concept apart within it:
    of the label, of the text with the synonyms, and of both.
    """

    def __init__(self, hierarchy: Hierarchy, encoder: Encoder, progress: Progress = quiet) -> None:
        self.concepts = concepts = hierarchy.concepts
        self.size = size = len(concepts)
        self.encoder = encoder
        self.spelling = Spelling(concepts, hierarchy.language)

        defined = [row for row, concept in enumerate(concepts) if concept.definition.strip()]
        synonyms = [name for concept in concepts for name in concept.synonyms[:MAX_SYNONYMS]]
        texts = [concept.label for concept in concepts] + synonyms + [describe(concepts[row]) for row in defined]
        vectors = encoder.encode(texts, progress)
        self.labels = self.texts = vectors[:size]
        self.centre = self.labels.sum(axis=0) / (size + 20)  # shrunk, or a tiny vocabulary would lose what it shares
        self.names = self.senses = self.meanings = _centred(self.labels)
        if len(texts) > size:
            self.texts = self.labels.copy()
            self.texts[defined] = vectors[size + len(synonyms) :]
            owners = self.spelling.owner[size:]
            mean = shares(sparse(owners, size + np.arange(len(owners)), (size, len(texts)))) @ vectors
            self.senses = _centred(self.texts + 0.6 * mean)
            self.meanings = _centred(0.6 * self.names + self.senses)

        schemes: dict[str, int] = {}
        members = [(row, schemes.setdefault(s, len(schemes))) for row, c in enumerate(concepts) for s in c.schemes]
        self.schemes = marked(members, (size, len(schemes)))
        related = marked(hierarchy.related, (size, size))
        self.related = (related + related.T).sign()
        self.barred = np.array(sorted(hierarchy.barred), np.int64)
        rejected = [(review.child, review.parent) for review in hierarchy.reviews if not review.accepted]
        self.rejected = marked(rejected, (size, size))


def describe(concept: Concept) -> str:
    """The label and the start of the definition."""
    definition = " ".join(concept.definition.split()[:DEFINITION_WORDS])
    if definition.lower().startswith(concept.label.lower()):
        return definition
    return f"{concept.label}: {definition}" if definition else concept.label


def _centred(vectors: Floats) -> Floats:
    centred = vectors - vectors.sum(axis=0) / (len(vectors) + 20)
    centred /= lengths(centred).clip(min=1e-6)[:, None]
    return centred
