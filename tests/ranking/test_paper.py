import numpy as np
import pytest
from sklearn.svm import SVC

from ontokom_kg.ranking import model
from ontokom_kg.ranking.scorers.paper import classifiers, ctree, svm, synonym
from ontokom_kg.ranking.shortlist import shortlist_of
from ontokom_kg.types import Concept, Hierarchy
from ontokom_kg.vectors.words import WordVectors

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
    return Hierarchy(concepts, links, frozenset(range(PARENTS))), WordVectors(labels, vectors.astype(np.float32))


@pytest.mark.parametrize(
    ("scorer", "top"), [("synonym", 1), ("offset", 1), ("svm", 1), ("ctree", PARENTS), ("paper-cnn", PARENTS)]
)
def test_each_scorer_finds_the_parents_and_can_be_saved(scorer, top, tmp_path):
    hierarchy, encoder = families(132)
    trained, unlinked = model.train(hierarchy, encoder, scorer=scorer), range(120, 132)
    ranked = trained.rank(hierarchy, encoder, unlinked, top)
    assert sum(c % PARENTS in [each.parent for each in row] for c, row in zip(unlinked, ranked, strict=True)) >= 11
    trained.save(tmp_path)
    assert model.load(tmp_path).rank(hierarchy, encoder, unlinked, top) == ranked


def test_the_shared_neighbour_rule_needs_two_children():
    hierarchy, encoder = families(132)
    links = [link for link in hierarchy.links if link[1] != 0 or link[0] == PARENTS]
    course = model.Course(Hierarchy(hierarchy.concepts, links, hierarchy.tops), encoder, "normal", 0, lambda *_: None)
    shortlist = shortlist_of(course.lexicon, course.tree, np.array([120, 121]))
    one_child, many = synonym.score({}, shortlist)[shortlist.valid & (shortlist.parents == [[0], [1]])]
    assert 0.8 < one_child < 1 < many


def test_a_category_gets_its_own_classifier_only_with_links_enough():
    hierarchy, encoder = families(240, ("large", "large", "small"))
    course = model.Course(hierarchy, encoder, "normal", 0, lambda *_: None)
    lesson = classifiers.Lesson(course.lexicon, course.tree.links, course.drills)
    counting = classifiers.ByCategory(
        lambda offsets, linked, seed: {"links": linked.sum()}, lambda weights, offsets: weights["links"]
    )
    shortlist = shortlist_of(course.lexicon, course.tree, np.array([228, 230]))
    assert counting.score(counting.fit(lesson, 0), shortlist)[:, 0].tolist() == [144, 216]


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
