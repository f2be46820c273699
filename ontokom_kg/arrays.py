"""Array types, and the few operations on them that NumPy and SciPy lack."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

# The names are for the reader: NumPy's stubs lose the element type in most operations.
Floats = NDArray[Any]
Ints = NDArray[Any]
Bools = NDArray[Any]
Weights = dict[str, NDArray[Any]]

STRIPS = 16


def sparse(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], values: ArrayLike = 1.0) -> csr_array:
    """A matrix with these cells set. The values of a repeated cell add up."""
    rows, columns, values = (array.ravel() for array in np.broadcast_arrays(rows, columns, values))
    return csr_array((values.astype(np.float32), (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def marked(pairs: ArrayLike, shape: tuple[int, int]) -> csr_array:
    """A matrix with 1 at each pair of row and column."""
    rows, columns = np.reshape(pairs, (-1, 2)).T
    return sparse(rows, columns, shape).sign()


def spread(columns: Ints, values: ArrayLike, width: int) -> csr_array:
    """A matrix whose row i has `values[i]` at `columns[i]`."""
    return sparse(np.arange(len(columns))[:, None], columns, (len(columns), width), values)


def pick(matrix: csr_array, columns: Ints) -> Floats:
    """The cells of row i at `columns[i]`; the inverse of `spread`."""
    matrix.sum_duplicates()  # sorted rows are searched by bisection
    rows = np.repeat(np.arange(len(columns)), columns.shape[1])
    return matrix[rows, columns.ravel()].reshape(columns.shape)


def scale_rows(matrix: csr_array, factors: Floats) -> csr_array:
    data = matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr))
    return csr_array((data, matrix.indices.copy(), matrix.indptr), shape=matrix.shape)


def shares(matrix: csr_array) -> csr_array:
    """Each row divided by its sum."""
    return scale_rows(matrix, 1 / matrix.sum(axis=1).clip(min=1e-9))


def largest(values: Floats, count: int) -> Ints:
    """The columns of each row's largest values, the largest first."""
    rows, width = values.shape
    if width > 4 * STRIPS * count:
        # Cut into strips that lie on top of each other, the winners can only be where the piles are highest.
        length = width // STRIPS
        piles = largest(values[:, : length * STRIPS].reshape(rows, STRIPS, length).max(axis=1), count)
        rest = np.broadcast_to(np.arange(length * STRIPS, width), (rows, width % STRIPS))
        columns = np.hstack([*(piles + strip * length for strip in range(STRIPS)), rest])
        return np.take_along_axis(columns, largest(np.take_along_axis(values, columns, 1), count), 1)
    count = min(count, width)
    columns = np.argpartition(values, -count, axis=1)[:, -count:]
    return np.take_along_axis(columns, np.argsort(-np.take_along_axis(values, columns, 1), kind="stable"), 1)


def lengths(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def unit(vectors: Floats) -> Floats:
    return vectors / lengths(vectors).clip(min=1e-6)[..., None]


def softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def sigmoid(scores: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(scores / 2)


def runs(starts: Ints, counts: Ints) -> Ints:
    """The ranges `start .. start + count`, joined."""
    return np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
