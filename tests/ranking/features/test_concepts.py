from dataclasses import replace

import numpy as np
import pytest

from ontokom_kg.ranking.features import guesses
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.training.trainer import Trainer
from ontokom_kg.types import Encoders
from ontokom_kg.vectors.words import WordVectors
from tests.ranking.support import terms


@pytest.mark.parametrize(("name", "nearest"), [("a-multilingual-model", 2), ("a-french-model", 1)])
def test_translations_tell_a_labels_sense_if_the_encoder_reads_them(name, nearest):
    """An "avocat" is a lawyer or an avocado."""
    words = ["avocat", "juge", "fruit", "avocado"]
    encoder = WordVectors(words, np.array([[1, 0.6, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0]], np.float32))
    encoder.name = name
    hierarchy = terms(*words[:3])
    translated = [hierarchy.concepts[0]._replace(translations=("avocado",)), *hierarchy.concepts[1:]]
    meanings = ConceptIndex(replace(hierarchy, concepts=translated), Encoders(encoder)).meanings
    assert 1 + np.argmax(meanings[1:] @ meanings[0]) == nearest


class Echo:
    """A guesser whose state for a label is its vector, and which notes what it was asked."""

    name = "echo"

    def __init__(self, encoder):
        self.answers, self.asked = encoder.encode, set()

    def guess(self, labels, progress):
        self.asked.update(labels)
        return self.answers(labels)


def test_in_a_large_vocabulary_the_guesser_reads_the_unlinked_and_a_sample_to_train_on(monkeypatch):
    monkeypatch.setattr(guesses, "MOST_LINKED", 50)
    words = [f"w{n}" for n in range(200)]
    encoder = WordVectors(words, np.random.default_rng(0).normal(size=(200, 6)).astype(np.float32))
    guesser = Echo(encoder)
    trainer = Trainer(terms(*words, links=[(n, n % 10) for n in range(10, 190)]), Encoders(encoder, guesser))
    hidden = {words[concept] for episode in trainer.episodes for concept in episode.shortlist.concepts}
    assert len(guesser.asked) == 50 + 20
    assert hidden and hidden | {*words[190:]} <= guesser.asked
    assert np.allclose(trainer.index.guesses.states, encoder.encode(words), atol=0.25)
