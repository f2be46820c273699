import pytest

from ontokom_kg.ranking.features.wording import Wording
from ontokom_kg.ranking.training import episodes as episodes
from ontokom_kg.types import Concept


def wording(*concepts, language="en"):
    return Wording([Concept(str(n), *fields) for n, fields in enumerate(concepts)], language)


@pytest.mark.parametrize(
    ("language", "child", "head", "modifier"),
    [
        ("en", "Water pollution", "pollution", "water"),
        ("en", "studies of galaxies", "study", "galaxy"),
        ("en", "SportsEvent", "Event", "sport"),
        ("fr", "Pollutions de l'eau", "pollution", "eau"),
        ("fr", "Énergie solaire", "energies", "solaire"),
    ],
)
def test_the_head_of_a_label(language, child, head, modifier):
    found = wording((child,), (head,), (modifier,), language=language)
    assert (found.named_as_head.toarray()[0] > 0).tolist() == [False, True, False]
    assert (found.named_in_label.toarray()[0] > 0).tolist() == [False, True, True]


def test_a_compound_names_its_last_part():
    found = wording(("Luftverschmutzung",), ("Luft",), ("Verschmutzungen",), ("Verschmutzung",), language="de")
    assert found.named_in_compound.nonzero()[1].tolist() == [3]


def test_a_definition_names_its_genus_first_also_by_a_synonym():
    found = wording(
        ("pine", "A pine, or deal, is an evergreen conifer with needles."),
        ("softwood", "", ("conifers",)),
        ("needle",),
        ("evergreen",),
        ("fir",),
    )
    _, conifer, needle, evergreen, fir = found.named_as_genus.toarray()[0]
    assert conifer > needle > evergreen == fir == 0
    assert (found.named_in_definition.toarray()[0] > 0).tolist() == [False, True, True, True, False]
    assert found.openings == ["an evergreen conifer with needles ."]
