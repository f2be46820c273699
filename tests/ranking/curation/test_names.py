import pytest

from ontokom_kg.ranking.curation.names import Name, Names
from ontokom_kg.types import Concept


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Black hole", "black holes"),
        ("X-ray", "X ray"),
        ("café", "Cafes"),
        ("DataSet", "data set"),
        ("DNA", "dna"),
        ("galaxy", "galaxies"),
        ("virus", "viruses"),
        ("disease", "diseases"),
        ("nova", "novae"),
    ],
)
def test_spellings_of_one_name_share_a_key(one, other):
    assert Name(one, 0).key == Name(other, 1).key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("C", "C++"),
        ("AIDS", "aid"),
        ("MPEG-4 part 2", "MPEG-4 part 3"),
        ("1 23", "12 3"),
        ("?", "!"),
        ("A+", "A-"),
        ("German", "Germany"),
        ("plan", "plane"),
    ],
)
def test_other_names_do_not(one, other):
    assert Name(one, 0).key != Name(other, 1).key


def test_a_difference_is_usual_only_by_the_synonyms_of_other_concepts():
    concepts = [Concept(thing, f"{thing} identifier", synonyms=(f"{thing} ID",)) for thing in ("gene", "cell")]
    for known, is_usual in (concepts[:1], False), (concepts, True):
        names = Names(known)
        label, synonym = (names.all[place] for place in names.of[0])
        assert bool(names.compared(synonym, label)["usual_difference"]) is is_usual
