import numpy as np

from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.scorers.adapter import Adapter
from ontokom_kg.ranking.shortlist import shortlist_of
from ontokom_kg.types import Encoders
from ontokom_kg.vectors.choice import SideBySide
from ontokom_kg.vectors.words import WordVectors
from tests.ranking.support import terms, tree

LABELS = ["violin", "cello", "viola", "musical instrument", "guitar"]
OTHER = WordVectors(LABELS, np.random.default_rng(0).normal(size=(5, 384)).astype(np.float32))


def scores(encoder):
    shortlist = shortlist_of(ConceptIndex(terms(*LABELS), Encoders(encoder)), tree(5, []), np.array([0]))
    found = zip(shortlist.parents[shortlist.valid], Adapter().score(shortlist)[shortlist.valid], strict=True)
    return {LABELS[parent]: score for parent, score in found}


def test_a_broader_term_beats_nearer_siblings(given):
    found = scores(given[1].text)
    assert max(found, key=found.get) == "musical instrument"


def test_an_encoder_beside_its_own_changes_nothing(given):
    alone, both = scores(given[1].text), scores(SideBySide([given[1].text, OTHER]))
    assert all(abs(alone[label] - both[label]) < 1e-3 for label in alone)


def test_it_has_no_say_with_another_encoder():
    assert set(scores(OTHER).values()) == {0}
