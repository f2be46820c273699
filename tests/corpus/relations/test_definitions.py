import random

import numpy as np
import pytest

from ontokom_kg.corpus import english
from ontokom_kg.corpus.reading.readers import Document
from ontokom_kg.corpus.relations.definitions import chosen, find_definitions
from ontokom_kg.corpus.tagging import key_of, tag
from ontokom_kg.corpus.terms import Term, find_terms

SILL = "a sheet of rock that lies between older beds"
DEFINING = [
    (f"A sill is {SILL}.", SILL, "sheet"),
    (f"A sill, on the other hand, is {SILL}; we met one in Scotland.", SILL, "sheet"),
    (f"The term sill refers to {SILL} (Smith, 1999).", SILL, "sheet"),
    (f"Magma may form a sill, which is {SILL}, such as the one at Whin.", SILL, "sheet"),
    (f"The magma formed a sill, {SILL}.", SILL, "sheet"),
    (f"The magma formed a sill—{SILL}—and then cooled.", SILL, "sheet"),
    (f"Sill is the name for {SILL}.", SILL, "sheet"),
    ("A sheet of rock between older beds is called a sill.", "a sheet of rock between older beds", "sheet"),
    ("Magma makes a sheet of rock, called a sill, that lies between older beds.", SILL, "sheet"),
    (
        "A sill is a kind of igneous intrusion with flat sides.",
        "a kind of igneous intrusion with flat sides",
        "igneous intrusion",
    ),
    (
        "We saw a sill, which is formed by hot magma between older beds.",
        "is formed by hot magma between older beds",
        "",
    ),
    ("When hot magma enters older beds, it is called a sill.", "when hot magma enters older beds", ""),
    ("A sill occurs when hot magma enters older beds.", "occurs when hot magma enters older beds", ""),
    (
        "Hot magma spreads between older beds, a process known as a sill.",
        "hot magma spreads between older beds",
        "process",
    ),
]


def definition(text, plural=0):
    term = Term("sill", 1.0, 10, [], "", "", is_defined=False, is_name=False, alone=10, plural=plural, definite=0)
    tagged, keys = tag([Document("a.txt", text)]), np.array([key_of(english.stems(term.label))], np.uint64)
    return chosen(find_definitions(tagged, *find_terms(tagged, keys, np.empty((0, 2), np.uint64)), [term])).get(0)


@pytest.mark.parametrize(("sentence", "clause", "genus"), DEFINING)
def test_a_definition_is_cut_to_its_clause(sentence, clause, genus):
    found = definition(sentence)
    assert (found.clause, found.genus, found.sentence, found.source) == (clause, genus, sentence, "a.txt")


@pytest.mark.parametrize(
    "sentence",
    [
        "The miners reached the sill after a week.",
        "A sill is a good example of this.",
        "A sill is 30 meters of hard rock on average.",
        "We saw a sill, a dike, a vent and a crater.",
        "Near the sill, the rock that we see is dark.",
        "The sill is a place of steep dark cliffs.",
        "That layer of dark rock is called a sill.",
        "First seen by miners in the northern hills, these are called sills.",
        "Magma forms a sill, which is then cooled by older wet beds of rock.",
        "Magma forms sills, which are thought to raise older beds of rock.",
        "Magma forms a sill, which miners can follow through older beds of rock.",
        "Magma forms sills (plural of the old miners' word for flat beds).",
        "Magma forms a sill (岩床, named after the flat stone bed of older houses).",
        "Magma forms a sill, which is round rather than shaped like older beds of rock.",
        "A sill is malty, with some toasty notes and dark fruit.",
        "A sill is another term for flat igneous rock sheets.",
        "Miners dug flat rock sheets that in later times came to be known as sills.",
        f"A sill is never {SILL}.",
        f"A sill is rarely {SILL}.",
        f"A sill is no longer {SILL}.",
        f"It is a myth that a sill is {SILL}.",
        "Is it true that a sill is a sheet of rock between older beds?",
    ],
)
def test_a_sentence_that_only_uses_the_term_defines_nothing(sentence):
    assert definition(sentence, plural=5) is None


def test_the_best_clause_wins_wherever_it_stands():
    assert definition(f"A sill is a common problem for miners. We dig on. A sill is {SILL}.").clause == SILL


def test_scrambled_sentences_give_a_piece_of_themselves_or_nothing():
    rng, words = random.Random(0), " ".join(sentence for sentence, *_ in DEFINING).replace(".", "").split()
    words += [*'(),;:—"', "sill", "and", "of", "is", "called"] * 6
    clauses = []
    for _ in range(1500):
        sentence = rng.choices(words, k=rng.randint(0, 9))
        sentence.insert(
            rng.randint(0, len(sentence)), rng.choice(["sill is", "is called a sill", ", a sill", "sill, a"])
        )
        if found := definition(" ".join(sentence) + "."):
            clauses.append(found.clause)
            assert all(word.strip(",") in found.sentence.lower() for word in found.clause.lower().split())
    assert len(clauses) > 20
