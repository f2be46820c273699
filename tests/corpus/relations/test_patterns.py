import numpy as np
import pytest

from ontokom_kg.corpus.phrases import find_phrases
from ontokom_kg.corpus.reading.readers import Document
from ontokom_kg.corpus.relations.patterns import find_matches
from ontokom_kg.corpus.tagging import tag


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("We like planets such as Mars, Venus, and Earth.", {"Mars<planets", "Venus<planets", "Earth<planets"}),
        ("We mine such metals as iron and copper.", {"iron<metals", "copper<metals"}),
        ("We saw comets, asteroids and other bodies.", {"comets<bodies", "asteroids<bodies"}),
        ("They sell fruits, including apples.", {"apples<fruits"}),
        ("A pulsar is a kind of neutron star.", {"pulsar<neutron star"}),
        ("The piccolo is a flute that sounds high.", {"piccolo<flute"}),
        ("It emits a particle called a neutrino.", {"neutrino<particle"}),
        ("This process is called fusion.", {"fusion<process"}),
        ("We saw the planet Mars.", {"Mars<planet"}),
        ("We saw moons of planets such as Titan.", set()),
        ("We saw features such as the rings of Saturn.", set()),
        ("The corona is a layer of the Sun.", set()),
        ("A whale is not a fish.", set()),
        ("The mass of the star is a mystery.", set()),
        ("A cloud of hydrogen is called a nebula.", set()),
    ],
)
def test_patterns(sentence, expected):
    assert stated(sentence, "parent") == expected


@pytest.mark.parametrize(
    ("sentence", "relation", "expected"),
    [
        ("The kettledrum, also called the timpano, is loud.", "synonym", {"kettledrum<timpano"}),
        ("Meteors are often referred to as fireballs.", "synonym", {"Meteors<fireballs"}),
        ("We use a reflector, or mirror, to see it.", "synonym", {"reflector<mirror"}),
        ("We use a lens, a prism, or a mirror.", "synonym", set()),
        ("The corona is the outer layer of the Sun.", "part", {"corona<Sun"}),
        ("An atom consists of protons and electrons.", "part", {"protons<atom", "electrons<atom"}),
        ("The part of the flute called the head is short.", "part", {"head<flute"}),
        ("The corona is part of the study of the Sun.", "part", set()),
    ],
)
def test_synonyms_and_parts(sentence, relation, expected):
    assert stated(sentence, relation) == expected and not stated(sentence, "parent")


def stated(sentence, relation):
    text = tag([Document("a.txt", sentence)])
    found = find_phrases(text)
    labels = [" ".join(text.spell(*span)) for span in zip(found.starts, found.lengths, strict=True)]
    matches = list(find_matches(text, found, np.arange(len(labels))))
    assert all((match.sentence, match.source) == (sentence, "a.txt") for match in matches)
    return {f"{labels[match.child]}<{labels[match.parent]}" for match in matches if match.relation == relation}
