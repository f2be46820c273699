"""Terms to named categories."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.arrays import Floats, unit
from ontokom_kg.errors import InputError
from ontokom_kg.vectors import clusters
from ontokom_kg.vectors.clusters import Labels, Validity

METHODS = "hierarchical", "kmeans"
_SAMPLE = 20_000  # time grows with the square of this; further terms join the nearest category
_TRIED = 25  # values of k
_FEWEST = 4  # different terms, to make more than one category of
_NAME_PARTS, _NAME_CANDIDATES = 3, 30


class Categories(NamedTuple):
    names: list[str]  # the largest first
    members: Labels  # the category of each term
    validity: list[Validity]


def candidates(size: int) -> list[int]:
    """The values of k to try: around the rule of thumb √(n/2), since on word vectors the indices favour extremes."""
    usual = np.sqrt(size / 2)
    least, most = max(2, usual / 2), max(2, min(2 * usual, size / 3))
    return sorted({round(k) for k in np.linspace(least, most, _TRIED)})


def find_categories(
    labels: Sequence[str],
    vectors: Floats,
    weights: NDArray,
    method: str = "hierarchical",
    k: int | None = None,
) -> Categories:
    """Cluster unit vectors. `weights` say how fit each label is to appear in its category's name."""
    sample = vectors[np.sort(np.random.default_rng(0).permutation(len(vectors))[:_SAMPLE])]
    distinct = len({row.tobytes() for row in sample})
    if k is not None and not 1 <= k <= distinct:
        raise InputError(f"{distinct} different terms cannot make {k} categories. Ask for 1 to {distinct}.")
    members: Labels
    if k == 1 or (k is None and distinct < _FEWEST):
        members, scores = np.zeros(len(vectors), np.int32), list[Validity]()
    else:
        members, scores = _choose(sample, [k] if k else candidates(distinct), method)
    if len(members) < len(vectors):
        members = nearest_categories(vectors, sample, members)
    _, members, sizes = np.unique(members, return_inverse=True, return_counts=True)
    members = np.argsort(np.argsort(-sizes, kind="stable"))[members].astype(np.int32)
    return Categories(_names(labels, vectors, weights, members), members, scores)


def nearest_categories(vectors: Floats, known: Floats, members: Labels) -> Labels:
    """For each vector, the category of `known` whose centre is nearest."""
    blocks = clusters.squared_distances(vectors, clusters.centroids(known, members))
    return np.concatenate([block.argmin(axis=1) for _, block in blocks])


def _choose(vectors: Floats, ks: list[int], method: str) -> tuple[Labels, list[Validity]]:
    if method == "kmeans":
        from sklearn.cluster import KMeans

        partitions = [KMeans(k, random_state=0).fit_predict(vectors) for k in ks]
        scores = [score for partition in partitions for score in clusters.validity(vectors, [partition])]
    else:
        merges = clusters.ward(vectors)
        partitions = [clusters.cut(merges, k) for k in ks]
        scores = clusters.validity(vectors, partitions)
    return partitions[[score.k for score in scores].index(clusters.vote(scores))], scores


def _names(labels: Sequence[str], vectors: Floats, weights: NDArray, members: Labels) -> list[str]:
    """Three central and weighty members that share no word."""
    centrality = np.einsum("ij,ij->i", vectors, unit(clusters.centroids(vectors, members))[members])
    order = np.argsort(-centrality * weights, kind="stable")
    names: list[str] = []
    for category in range(members.max() + 1):
        chosen: list[str] = []
        for term in order[members[order] == category][:_NAME_CANDIDATES]:
            if not set(labels[term].lower().split()) & set(" ".join(chosen).lower().split()):
                chosen.append(labels[term])
        name = ", ".join(chosen[:_NAME_PARTS])
        names.append(f"{name} ({category + 1})" if name in names else name)
    return names
