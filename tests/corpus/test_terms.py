import doctest
from pathlib import Path

import numpy as np
import pytest

from ontokom_kg import InputError
from ontokom_kg.corpus import english
from ontokom_kg.corpus.phrases import find_phrases
from ontokom_kg.corpus.reading.readers import Document
from ontokom_kg.corpus.tagging import split_sentences, tag
from ontokom_kg.workflows.learn.draft import Draft
from ontokom_kg.workflows.learn.options import Options


def phrases(sentence, alone=True):
    text = tag([Document("test", sentence)])
    found = find_phrases(text)
    found = found.where(found.alone) if alone else found
    return {" ".join(text.spell(start, length)) for start, length in zip(found.starts, found.lengths, strict=True)}


@pytest.fixture
def terms(tmp_path):
    def of(text):
        (tmp_path / "text.txt").write_text(text, "utf-8")
        return {t.label: t for t in Draft([tmp_path / "text.txt"], tmp_path / "stages", Options(top=100)).terms}

    return of


def test_the_examples_in_the_docstrings_run():
    results = doctest.testmod(english)
    assert results.attempted and not results.failed


@pytest.mark.parametrize(
    ("word", "stem"),
    {
        **{"planes": "plane", "masses": "mass", "ellipses": "ellipse", "wolves": "wolf", "nuclei": "nucleus"},
        **{"spectra": "spectrum", "phenomena": "phenomenon", "physics": "physics", "species": "species"},
        **{"Stars": "star", "STARS": "star", "US": "US", "gas": "gas", "indices": "index"},
    }.items(),
)
def test_stems(word, stem):
    assert english.stem(word) == stem


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The neutron star has a strong magnetic field.", {"neutron star", "strong magnetic field"}),
        ("Earth orbits the Sun.", {"Earth", "Sun"}),
        ("We saw an eclipse of the planet Mars.", {"eclipse", "planet", "Mars"}),
        ("Many other such galaxies are known.", {"galaxies"}),
        ("It lies in a giant molecular cloud.", {"giant molecular cloud"}),
        ("The cosmological constant is small.", {"cosmological constant"}),
        ("They say machine learning is hard.", {"machine learning"}),
        ("It is at https://example.org/stars/page.html or www.example.org today.", set()),
    ],
)
def test_whole_phrases(sentence, expected):
    assert phrases(sentence) == expected


def test_nested_phrases_are_found_but_a_name_is_never_cut():
    assert phrases("We saw a massive neutron star.", alone=False) >= {"neutron star", "star", "massive neutron star"}
    assert phrases("We went to New South Wales.", alone=False) == {"New South Wales"}


def test_sentences_survive_wrapping_and_abbreviations():
    text = "Title\r\nDr. Herschel found, e.g. in the year of the comet, the planet\r\nUranus. It ﬂoats.\r\n\r\nEnd"
    expected = ["Title", "Dr. Herschel found, e.g. in the year of the comet, the planet Uranus.", "It floats.", "End"]
    assert split_sentences(text) == expected


def test_a_document_without_words_is_harmless():
    text = tag([Document("empty", "\u200b")])
    assert not len(find_phrases(text).keys)
    assert np.array_equal(text.documents, [])


def test_plural_case_and_hyphen_variants_are_one_term(terms):
    found = terms("Main-sequence stars are old. We saw a main sequence star. It is a main sequence star.")
    assert found["main sequence star"].occurrences == 3


def test_an_acronym_counts_for_its_phrase(terms):
    found = terms("We use the astronomical unit (AU) here. It is one AU from us. The AU is long.")
    assert "AU" not in found
    assert (found["astronomical unit"].occurrences, found["astronomical unit"].synonyms) == (4, ["AU"])


def test_an_acronym_with_two_meanings_stays_apart(terms):
    found = terms("We met a parish council (PC) there. We have a personal computer (PC) here. " * 2)
    assert found["PC"].occurrences == 4
    assert not found["personal computer"].synonyms


def test_a_name_that_looks_plural_keeps_its_ending(terms):
    assert "United States" in terms("We left the United States. We saw the United States.")


def test_a_definition_is_preferred_to_an_example(terms):
    definition = "A quasar is a very luminous core of a galaxy."
    found = terms(f"We looked for the quasar all night long. {definition} Later we looked for the galaxy once more.")
    assert (found["quasar"].sentence, found["quasar"].source, found["quasar"].is_defined) == (
        definition,
        "text.txt",
        True,
    )
    assert not found["galaxy"].is_defined


def test_a_special_word_outranks_a_common_one_that_is_more_frequent(terms):
    found = terms("We saw the pulsar. " * 4 + "We saw the thing. " * 6)
    assert list(found) == ["pulsar", "thing"]


def test_a_law_is_named_after_somebody(terms):
    found = terms(
        "We use Hubble's law here. It follows from Kepler’s third law and Hubble's law. So says Kepler's third law."
    )
    assert (found["Hubble's law"].occurrences, found["Kepler's third law"].occurrences) == (2, 2)


def test_a_term_that_is_defined_need_not_recur(terms):
    found = terms("The plate sinks in a process called subduction. Rifting is a tearing of the plate. We saw a goat.")
    assert {"subduction", "rifting"} <= {label.lower() for label in found} and "goat" not in found


def test_a_term_that_is_explained_outranks_one_that_is_only_used(terms):
    found = list(
        terms("We saw a plage (a bright patch) there. We saw a geyser there. We saw a plage and a geyser too.")
    )
    assert found.index("plage") < found.index("geyser")


def test_an_acronym_may_take_two_letters_of_a_word(terms):
    found = terms("We study deoxyribonucleic acid (DNA) here. The DNA is long.")
    assert found["deoxyribonucleic acid"].synonyms == ["DNA"]


def test_words_split_at_line_ends_give_whole_terms(terms):
    found = terms((Path(__file__).parents[1] / "cases/text/hyphenated.txt").read_text("utf-8"))
    assert (found["heat exchanger"].occurrences, found["pressure valve"].occurrences) == (9, 9)
    assert not {"heat ex", "sure valve", "changer"} & found.keys()


def test_the_textbooks_glossary_is_found(shared, tmp_path):
    from benchmarks.text_terms import glossary, plain

    found = Draft([shared / "corpora/openstax-astronomy.jsonl.gz"], tmp_path, Options(top=1000)).terms
    assert len(glossary(shared) & {plain(term.label) for term in found}) >= 175


def test_a_plural_whose_singular_is_also_a_past_tense():
    assert english.stems("roses saws") == "rose saw"


def test_a_term_that_only_opens_sentences_gets_no_capital_from_that(terms):
    found = terms(
        "Household ammonia is a solution. Household ammonia cleans glass. Each household has some. "
        "Doppler radar is a tool. Doppler radar finds storms."
    )
    assert {"household ammonia", "Doppler radar"} <= found.keys()


@pytest.mark.parametrize(
    "sentence",
    ["Das Fall ist ein Seil, mit dem das Segel gesetzt wird. ", "La driza es un cabo que sirve para izar a la vela. "],
)
def test_a_corpus_in_another_language_is_refused(terms, sentence):
    with pytest.raises(InputError, match="English only"):
        terms(sentence * 20)
    assert "halyard" in terms(sentence * 20 + "A halyard is a rope that raises the sail. " * 20)
