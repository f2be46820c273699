import numpy as np
import pytest
from sklearn.svm import SVC

from ontokom_kg.ranking.model import Model
from ontokom_kg.ranking.scorers.paper import classifiers, cnn, ctree, svm, synonym
from ontokom_kg.ranking.shortlist import shortlist_of
from ontokom_kg.ranking.training.trainer import Trainer
from ontokom_kg.types import Concept, Encoders, Hierarchy
from ontokom_kg.vectors.words import WordVectors
from tests.ranking.support import train

RNG = np.random.default_rng(0)
OFFSETS = RNG.normal(size=(600, 20)).astype(np.float32)
PARENTS = 12


def families(size, categories=("",)):
    """Parents, then children that lie near theirs and off in one direction. The last child of each is unlinked."""
    rng = np.random.default_rng(0)
    family = np.arange(size) % PARENTS
    vectors = np.eye(36)[family] + 0.05 * rng.normal(size=(size, 36))
    vectors[PARENTS:, -1] += 0.7
    labels = ["".join(rng.choice(list("bcdfghklmnprtvw"), 8)) for _ in range(size)]
    concepts = [
        Concept(f"urn:{n:04}", label, category=categories[family[n] % len(categories)])
        for n, label in enumerate(labels)
    ]
    links = [(child, child % PARENTS) for child in range(PARENTS, size - PARENTS)]
    return Hierarchy(concepts, links, frozenset(range(PARENTS))), Encoders(
        WordVectors(labels, vectors.astype(np.float32))
    )


def first_choices(scorer, folder):
    """For the last child of each parent, in the parents' order. The model must rank alike after it was saved."""
    hierarchy, encoders = families(132)
    trained, unlinked = train(hierarchy, encoders, scorer=scorer), range(120, 132)
    ranked = trained.rank(hierarchy, encoders, unlinked, 1)
    trained.save(folder)
    assert Model.load(folder).rank(hierarchy, encoders, unlinked, 1) == ranked
    return np.array([best.parent for (best,) in ranked])


@pytest.mark.parametrize("scorer", ["synonym", "offset", "svm", "paper-cnn", "cnn", "nearest-parent"])
def test_each_scorer_puts_the_parent_first(scorer, tmp_path):
    assert np.sum(first_choices(scorer, tmp_path) == np.arange(PARENTS)) >= PARENTS - 1


def test_the_tree_tells_parents_from_the_siblings_that_lie_nearer(tmp_path):
    """No single dimension says which parent it is, so that is all that the tree can learn here."""
    assert all(first_choices("ctree", tmp_path / "ctree") < PARENTS)
    assert all(first_choices("nearest", tmp_path / "nearest") >= PARENTS)


def test_the_shared_neighbour_rule_needs_two_children():
    hierarchy, encoder = families(132)
    links = [link for link in hierarchy.links if link[1] != 0 or link[0] == PARENTS]
    trainer = Trainer(Hierarchy(hierarchy.concepts, links, hierarchy.tops), encoder)
    shortlist = shortlist_of(trainer.index, trainer.tree, np.array([120, 121]))
    one_child, many = synonym.SharedNeighbours().score(shortlist)[shortlist.valid & (shortlist.parents == [[0], [1]])]
    assert 0.8 < one_child < 1 < many


def test_a_category_gets_its_own_classifier_only_with_links_enough():
    hierarchy, encoder = families(240, ("large", "large", "small"))
    trainer = Trainer(hierarchy, encoder)
    data = classifiers.TrainingSet(trainer.index, trainer.tree.links, trainer.episodes)

    class Counting(classifiers.ByCategory):
        fit_offsets = staticmethod(lambda offsets, linked, seed: {"links": linked.sum()})
        predict_offsets = staticmethod(lambda weights, offsets: weights["links"])

    shortlist = shortlist_of(trainer.index, trainer.tree, np.array([228, 230]))
    assert Counting.fit(data, 0).score(shortlist)[:, 0].tolist() == [144, 216]


@pytest.mark.parametrize("dimension", [50, 384])
def test_the_papers_cnn_learns_a_direction(dimension):
    rng = np.random.default_rng(0)
    linked = rng.random(900) < 0.5
    offsets = rng.normal(size=(900, dimension)) + 0.7 * linked[:, None] * rng.normal(size=dimension)
    weights = cnn.fit_offsets(offsets[:600], linked[:600])
    assert np.mean((cnn.predict_offsets(weights, offsets[600:]) > 0) == linked[600:]) > 0.85


def test_the_saved_svm_decides_as_scikit_learn_does():
    linked = OFFSETS[:, 0] * OFFSETS[:, 1] > 0
    expected = SVC().fit(OFFSETS, linked).decision_function(OFFSETS)
    assert np.allclose(svm.predict_offsets(svm.fit_offsets(OFFSETS, linked), OFFSETS), expected, atol=1e-3)


def test_the_tree_splits_where_there_is_dependence():
    linked = (OFFSETS[:, 3] > 0.5) & (OFFSETS[:, 7] < 0)
    tree = ctree.fit_offsets(OFFSETS, linked)
    assert set(tree["dimension"][tree["left"] > 0]) == {3, 7}
    assert np.mean((ctree.predict_offsets(tree, OFFSETS) > 0) == linked) > 0.99


def test_on_noise_the_tree_splits_as_seldom_as_its_test_allows():
    rng = np.random.default_rng(1)
    splits = [len(ctree.fit_offsets(OFFSETS, rng.random(600) < 0.5)["left"]) > 1 for _ in range(400)]
    assert 0.02 < np.mean(splits) < 0.08
