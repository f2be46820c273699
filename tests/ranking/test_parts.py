import numpy as np
import pytest

from ontokom_kg.ranking.cycles import settle
from ontokom_kg.ranking.features.wording import Wording
from ontokom_kg.ranking.scorers import cnn
from ontokom_kg.ranking.training import episodes as episodes
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.types import Candidate, Concept


def wording(*concepts, language="en"):
    return Wording([Concept(str(n), *fields) for n, fields in enumerate(concepts)], language)


def tree(size, links):
    return Tree(links, np.arange(size) == 0, np.ones(size, bool))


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


@pytest.mark.parametrize("novelty", [0, 0.3])
def test_a_drill_hides_every_answer_and_has_the_novelty_asked_for(novelty):
    rng = np.random.default_rng(0)
    whole = tree(5000, [(child, (child - 1) // 5) for child in range(1, 5000)])
    shares = []
    for _ in range(20):
        rest, hidden = episodes.hide(whole, rng.permutation(np.arange(1, 5000))[:500], novelty, rng)
        assert not rest.placed[hidden].any()
        shares.append(np.mean(np.isin((hidden - 1) // 5, hidden) | ~rest.present[(hidden - 1) // 5]))
    assert np.mean(shares) == pytest.approx(novelty, abs=0.06)


def test_a_hidden_concepts_children_do_not_give_its_place_away():
    rng = np.random.default_rng(0)
    whole = tree(2000, [(child, (child - 1) // 3) for child in range(1, 2000)])
    rest, hidden = episodes.hide(whole, rng.permutation(np.arange(1, 2000))[:400], 0, rng)
    assert whole.children[hidden].any()
    assert rest.links.tolist() == [link for link in whole.links.tolist() if link[0] not in hidden]


def test_the_surer_concept_keeps_its_choice_and_no_cycle_forms():
    wishes = {
        1: [Candidate(2, 0.6), Candidate(0, 0.1)],
        2: [Candidate(3, 0.9)],  # a child of 1
        4: [Candidate(5, 0.8)],
        5: [Candidate(4, 0.7)],
    }
    assert settle(tree(6, [(3, 1)]), wishes) == {1: [Candidate(0, 0.1)], 2: wishes[2], 4: wishes[4]}


@pytest.mark.parametrize("dimension", [50, 384])
def test_the_cnn_learns_a_direction(dimension):
    rng = np.random.default_rng(0)
    linked = rng.random(900) < 0.5
    offsets = rng.normal(size=(900, dimension)) + 0.7 * linked[:, None] * rng.normal(size=dimension)
    weights = cnn.fit_offsets(offsets[:600], linked[:600])
    assert np.mean((cnn.predict_offsets(weights, offsets[600:]) > 0) == linked[600:]) > 0.85
