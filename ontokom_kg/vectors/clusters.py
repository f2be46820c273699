"""Ward's hierarchical clustering and three validity indices, with distances made a block at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ontokom_kg.arrays import Floats, Ints

_BLOCK = 1 << 21  # distances
_LEAST_ROWS = 256  # of a block

Labels = Ints


class Validity(NamedTuple):
    k: int
    dunn: float  # higher is better
    davies_bouldin: float  # lower is better
    silhouette: float  # higher is better


def squared_distances(rows: NDArray, columns: NDArray) -> Iterator[tuple[slice, Floats]]:
    # With the squared lengths as two more dimensions, one matrix product gives the distances themselves.
    left = np.column_stack([-2 * rows, np.square(rows).sum(axis=1), np.ones(len(rows), rows.dtype)])
    right = np.vstack([columns.T, np.ones(len(columns), rows.dtype), np.square(columns).sum(axis=1)])
    step = max(_LEAST_ROWS, _BLOCK // len(columns))
    for start in range(0, len(rows), step):
        yield slice(start, start + step), left[start : start + step] @ right


def ward(vectors: Floats) -> NDArray[np.int64]:
    """Ward's merges, cheapest first, each as one point from either cluster.

    A merge never brings a third cluster nearer. So all pairs of mutual nearest neighbours can merge at once, and
    only clusters whose neighbour merged have to search again.
    """
    centres, sizes = vectors.copy(), np.ones(len(vectors), np.float32)
    live = stale = np.arange(len(vectors))
    nearest, cost = np.zeros(len(vectors), np.int64), np.zeros(len(vectors), np.float32)
    pairs, costs = [np.empty((0, 2), np.int64)], [cost[:0]]
    while len(live) > 1:
        for part, block in squared_distances(centres[stale], centres[live]):
            rows, at = stale[part], np.arange(len(block))
            if len(live) < len(vectors):
                block /= 1 / sizes[rows, None] + 1 / sizes[live]
            else:
                block /= 2
            block[at, np.searchsorted(live, rows)] = np.inf
            best = block.argmin(axis=1)
            nearest[rows], cost[rows] = live[best], block[at, best]
        kept = live[(nearest[nearest[live]] == live) & (live < nearest[live])]
        if not len(kept):  # ties and rounding can leave a ring in place of a pair
            kept = live[[cost[live].argmin()]]
        gone = nearest[kept]
        pairs.append(np.column_stack([kept, gone]))
        costs.append(cost[kept])
        total = sizes[kept] + sizes[gone]
        centres[kept] += (centres[gone] - centres[kept]) * (sizes[gone] / total)[:, None]
        sizes[kept] = total
        live = np.setdiff1d(live, gone, assume_unique=True)
        stale = live[np.isin(nearest[live], pairs[-1])]
    return np.concatenate(pairs)[np.argsort(np.concatenate(costs), kind="stable")]


def cut(merges: NDArray[np.int64], k: int) -> Labels:
    size = len(merges) + 1
    made = merges[: size - k]
    return connected_components(sparse.coo_array((np.ones(len(made)), made.T), (size, size)), directed=False)[1]


def centroids(vectors: NDArray, labels: Labels) -> NDArray:
    members = sparse.csr_array((np.ones(len(labels), vectors.dtype), (labels, np.arange(len(labels)))))
    return members @ vectors / np.bincount(labels)[:, None].astype(vectors.dtype)


def validity(vectors: Floats, partitions: Sequence[Labels]) -> list[Validity]:
    """The indices of nested partitions, the finest last. One pass over the distances serves them all."""
    order = np.argsort(partitions[-1], kind="stable")
    vectors, finest = vectors[order], partitions[-1][order]
    starts = np.flatnonzero(np.diff(finest, prepend=-1))
    sums, least, most = np.empty((3, len(vectors), len(starts)), np.float32)  # from each point to each finest cluster
    for part, block in squared_distances(vectors, vectors):
        np.sqrt(np.abs(block, out=block), out=block)
        for result, reduction in (sums, np.add), (least, np.minimum), (most, np.maximum):
            result[part] = reduction.reduceat(block, starts, axis=1)
    least, most = np.minimum.reduceat(least, starts), np.maximum.reduceat(most, starts)

    scores = []
    for partition in partitions:
        labels = partition[order]
        membership = np.eye(labels.max() + 1, dtype=np.float32)[labels[starts]]
        together = labels[starts, None] == labels[starts]
        dunn = least[~together].min() / max(most[together].max(), 1e-6)
        silhouette = _silhouette(sums @ membership, labels)
        scores.append(Validity(membership.shape[1], float(dunn), _davies_bouldin(vectors, labels), silhouette))
    return scores


def _silhouette(sums: Floats, labels: Labels) -> float:
    sizes, own = np.bincount(labels), (np.arange(len(labels)), labels)
    inside = sums[own] / np.maximum(sizes[labels] - 1, 1)
    sums[own] = np.inf
    outside = (sums / sizes.astype(np.float32)).min(axis=1)
    return float(np.mean((sizes[labels] > 1) * (outside - inside) / np.maximum(inside, outside).clip(1e-6)))


def _davies_bouldin(vectors: Floats, labels: Labels) -> float:
    centres = centroids(vectors, labels)
    offsets = vectors - centres[labels]
    spread = np.bincount(labels, np.sqrt(np.einsum("ij,ij->i", offsets, offsets))) / np.bincount(labels)
    apart = np.sqrt(np.vstack([block for _, block in squared_distances(centres, centres)]).clip(1e-12))
    np.fill_diagonal(apart, np.inf)
    return float(((spread[:, None] + spread) / apart).max(axis=1).mean())


def vote(scores: Sequence[Validity]) -> int:
    """The k that two of the three indices find best; failing that, the one with the best sum of places."""
    merits = np.array([(each.dunn, -each.davies_bouldin, each.silhouette) for each in scores])
    places = (merits[None] > merits[:, None] + 1e-6).sum(axis=1)
    has_majority = (places == 0).sum(axis=1) >= 2
    return scores[np.lexsort((places.sum(axis=1), ~has_majority))[0]].k
