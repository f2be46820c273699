import numpy as np
import pytest

from ontokom_kg.corpus.phrases import find_phrases
from ontokom_kg.corpus.reading.readers import Document
from ontokom_kg.corpus.relations import seeds, wordnet
from ontokom_kg.corpus.relations.patterns import Match, find_matches
from ontokom_kg.corpus.relations.seeds import Seed
from ontokom_kg.corpus.tagging import tag
from ontokom_kg.corpus.terms import Term
from ontokom_kg.vectors.words import WordVectors


def term(label, occurrences=10, **facts):
    usual = {"is_defined": False, "is_name": label[0].isupper(), "alone": occurrences, "plural": 2, "definite": 0}
    return Term(label, 1.0, occurrences, [], f"On {label}.", "a.txt", **(usual | facts))


def alike(terms):
    return np.ones((len(terms), 1), np.float32)


def named(terms, found):
    return {(terms[seed.child].label, terms[seed.parent].label) for seed in found}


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
    text = tag([Document("a.txt", sentence)])
    found = find_phrases(text)
    labels = [" ".join(text.spell(*span)) for span in zip(found.starts, found.lengths, strict=True)]
    matches = list(find_matches(text, found, np.arange(len(labels))))
    assert {f"{labels[match.child]}<{labels[match.parent]}" for match in matches} == expected
    assert all((match.sentence, match.source) == (sentence, "a.txt") for match in matches)


def test_head_words_link_kinds_and_not_idioms_persons_or_parts():
    terms = [
        *(term("galaxy", 90), term("spiral galaxy", 40), term("barred spiral galaxy")),
        *(term("hole"), term("black hole", 90)),
        *(term("king", 90), term("Stephen King"), term("nebula", 90), term("Crab Nebula", definite=9)),
        *(term("universe", 90, plural=0, definite=80), term("early universe")),
        *(term("way", 90), term("Milky Way", definite=9)),
    ]
    assert named(terms, seeds.head_seeds(terms, alike(terms))) == {
        ("spiral galaxy", "galaxy"),
        ("barred spiral galaxy", "spiral galaxy"),
        ("Crab Nebula", "nebula"),
    }


def test_frequent_terms_that_keep_different_company_are_not_linked():
    terms = [term("horse", 90), term("sea horse", 30)]
    assert not list(seeds.head_seeds(terms, np.eye(2, dtype=np.float32)))


def test_a_frequent_term_needs_more_sentences_and_a_contested_link_is_dropped():
    terms = [term("metal"), term("iron", 900), term("tin"), term("zinc", 900), term("alloy")]
    said = [(1, 0, "such as"), (2, 0, "such as"), (3, 0, "such as"), (3, 0, "and other")]
    said += [(4, 0, "such as"), (0, 4, "such as")]
    matches = [Match(*each, f"{terms[each[0]].label}, sentence {number}.", "a.txt") for number, each in enumerate(said)]
    assert named(terms, seeds.pattern_seeds(terms, alike(terms), matches)) == {("tin", "metal"), ("zinc", "metal")}


def test_a_role_is_no_parent_and_a_name_is_not_the_common_noun():
    terms = [term("coyote"), term("predator"), term("nature"), term("journal"), term("mammal")]
    said = {
        (0, 1): "Predators such as coyotes.",
        (2, 3): "Journals such as Nature.",
        (0, 4): "Mammals such as coyotes.",
    }
    matches = [Match(*pair, "such as", sentence, "a.txt") for pair, sentence in said.items()]
    assert named(terms, seeds.pattern_seeds(terms, alike(terms), matches)) == {("coyote", "mammal")}


def test_tidy_leaves_no_cycle_loop_or_shortcut():
    assert seeds.tidy([(0, 2), (0, 1), (1, 2), (2, 0), (3, 3)]) == [(0, 1), (1, 2)]


def test_a_long_form_is_merged_into_its_term():
    terms = [term("star"), term("white dwarf"), term("white dwarf star")]
    found = [Seed(2, 0, "head word", ""), Seed(1, 0, "pattern", "")]
    assert seeds.combine(3, found, seeds.long_forms(terms, found)) == ([Seed(1, 0, "head word", "")], [0, 1, 1])


@pytest.mark.parametrize(("company", "parent"), [("bird", "wading bird"), ("machine", "device")])
def test_the_category_chooses_the_wordnet_sense(with_wordnet, company, parent):
    tokens = [*map(str, range(1000)), "bird", "wading", "lifts", "device", "machine"]  # common words would count less
    words = WordVectors(tokens, np.eye(300, dtype=np.float32)[[2] * 1000 + [0, 0, 1, 1, 1]])
    terms = [term("crane"), term("wading bird"), term("device")]
    vectors = words.encode(["bird machine", "bird", "machine"])  # the term's own vector leans neither way
    categories = np.array([company == "machine", 0, 1], np.int32)
    reader = wordnet.open_wordnet()
    senses = wordnet.choose_senses(reader, terms, vectors, categories, words)
    senses[2] = reader.synset("device.n.01")
    (seed,) = wordnet.wordnet_seeds(reader, terms, vectors, senses)
    assert (seed.child, terms[seed.parent].label, seed.source) == (0, parent, "wordnet")
    assert seed.evidence.startswith("crane.n.")
