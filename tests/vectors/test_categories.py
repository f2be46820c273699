import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score, davies_bouldin_score, silhouette_score

from ontokom_kg.arrays import unit
from ontokom_kg.errors import InputError
from ontokom_kg.vectors import categories, clusters
from ontokom_kg.vectors.categories import find_categories
from ontokom_kg.vectors.clusters import Validity

NOISE = unit(np.random.default_rng(0).normal(size=(600, 12)).astype(np.float32))
GROUP = np.arange(120) % 6
GROUPED = unit(np.eye(12, dtype=np.float32)[GROUP] + 0.2 * NOISE[:120])
LABELS = [f"{'abcdef'[group]}{number}" for number, group in enumerate(GROUP)]


def test_ward_agrees_with_scipy():
    merges, reference = clusters.ward(NOISE), linkage(NOISE, "ward")
    for k in 2, 7, 50, 300:
        assert adjusted_rand_score(clusters.cut(merges, k), fcluster(reference, k, "maxclust")) == 1


def test_the_indices_agree_with_their_definitions():
    merges, distances = clusters.ward(NOISE), cdist(NOISE, NOISE)
    partitions = [clusters.cut(merges, k) for k in (3, 20, 250)]
    for labels, scores in zip(partitions, clusters.validity(NOISE, partitions), strict=True):
        together = labels[:, None] == labels
        dunn = distances[~together].min() / distances[together].max()
        expected = labels.max() + 1, dunn, davies_bouldin_score(NOISE, labels), silhouette_score(NOISE, labels)
        assert scores == pytest.approx(expected, abs=1e-3)


def test_two_indices_outvote_the_third_and_places_break_a_tie():
    assert clusters.vote([Validity(2, 0.9, 1, 0.1), Validity(3, 0.8, 2, 0.8), Validity(4, 0.7, 3, 0.9)]) == 2
    assert clusters.vote([Validity(2, 0.9, 3, 0.1), Validity(3, 0.8, 1, 0.8), Validity(4, 0.7, 2, 0.9)]) == 3


@pytest.mark.parametrize("method", categories.METHODS)
def test_the_vote_finds_the_true_groups_and_names_them(method):
    found = find_categories(LABELS, GROUPED, np.ones(120), method)
    assert adjusted_rand_score(found.members, GROUP) == 1
    for label, member in zip(LABELS, found.members, strict=True):
        assert [word[0] for word in found.names[member].split(", ")] == [label[0]] * 3


def test_terms_beyond_the_sample_join_the_nearest_category(monkeypatch):
    monkeypatch.setattr(categories, "_SAMPLE", 60)
    assert adjusted_rand_score(find_categories(LABELS, GROUPED, np.ones(120), k=6).members, GROUP) == 1


@pytest.mark.parametrize("rows", [[0], [0, 1], [0] * 30, [0, 1, 2, 3, 4] * 6])
def test_few_or_equal_terms(rows):
    found = find_categories(["same"] * len(rows), GROUPED[rows], np.ones(len(rows)))
    assert len(set(found.names)) == len(set(found.members)) == (2 if len(set(rows)) > 3 else 1)


def test_more_categories_than_terms():
    with pytest.raises(InputError, match="1 to 120"):
        find_categories(LABELS, GROUPED, np.ones(120), k=121)
