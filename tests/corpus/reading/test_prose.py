import random
import re

import pytest

from ontokom_kg.corpus.reading.prose import paragraphs

PROSE = "A comet is an icy body that grows a tail near the Sun."


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("the heat ex-\nchanger", "the heat exchanger"),
        ("the heat ex- \r\n  changer", "the heat exchanger"),
        ("the heat ex\u00ad\nchanger", "the heat exchanger"),
        ("a pres- sure valve", "a pressure valve"),
        ("a thou-\nsand col-\nors of one col-\nor", "a thousand colors of one color"),
        ("a helioseis-\nmograph", "a helioseismograph"),
        ("a main-\nsequence star", "a main-sequence star"),
        ("the Herbig-\nHaro object", "the Herbig-Haro object"),
        ("a co-\noperative or a co-operative", "a co-operative or a co-operative"),
        ("a shock-\nfront or a shockfront", "a shockfront or a shockfront"),
        ("ground- and space-based", "ground- and space-based"),
        ("the prefix geo- means Earth", "the prefix geo- means Earth"),
    ],
)
def test_a_split_word_is_joined_and_a_compound_keeps_its_hyphen(typed, read):
    assert paragraphs(typed) == [read]


def test_a_word_split_anywhere_is_whole_again():
    rng, text = random.Random(0), "the pressure inside the cylinder moves another piston toward the crankshaft"
    for _ in range(100):
        word = rng.choice(list(re.finditer(r"\w{6,}", text)))
        at = rng.randrange(word.start() + 2, word.end() - 2)
        assert paragraphs(f"{text[:at]}-\n{text[at:]}") == [text]


@pytest.mark.parametrize(
    "credit",
    [
        "Preface\n\nWe thank our publisher.\n\nWe thank our readers.",
        "ACKNOWLEDGMENTS\n\nWe thank our publisher.",
        "© 2020 Comet Press. All rights reserved.",
        "ISBN 978-0-00-000000-0",
        "Icy bodies . . . . . . . 12",
        "Doe, J., & Roe, R. (1999). Icy bodies. Journal of Comets, 3, 1-9.",
        "Doe, Jane. Icy Bodies. 2004. A short introduction.",
        "Icy Bodies: https://example.org/comets. A short film.",
        "Jane Doe, North College " * 6,
    ],
)
def test_front_matter_and_credits_are_left_out(credit):
    assert paragraphs(f"{credit}\n\nComets\n\n{PROSE}") == ["Comets", PROSE]


def test_a_caption_loses_only_its_credit():
    assert paragraphs(f"{PROSE} (credit a: modification of work by Comet Press (CP))") == [PROSE]


@pytest.mark.parametrize(
    "text",
    [
        "Copyright\n\nCopyright protects a work for some years.",
        "References\n\nA reference is another name for a variable.",
        "However, J. Doe showed in 1999, with care, that comets melt.",
    ],
)
def test_a_text_about_such_things_stays(text):
    assert paragraphs(text) == text.split("\n\n")


def test_a_preface_does_not_swallow_a_book_without_headings():
    assert paragraphs("Preface" + f"\n\n{PROSE}" * 1000) == [PROSE] * 1000
