"""GloVe (Pennington, Socher and Manning, 2014), in numba.

Words are dealt into strata, and the counts into one block for each pair of strata. Blocks that share no stratum
train at once without locks, so the result does not depend on the number of threads, and a block's vectors fit in the
processor's cache. The counts are symmetric, so only half are held.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

X_MAX = 10.0
POWER = 0.75
RATE = 0.05
_STRATA = 64
_BIAS, _VECTOR_SUM, _BIAS_SUM = range(3)  # the columns of `State.scalars`
_CELL = np.dtype([("row", "i4"), ("column", "i4"), ("log_count", "f4"), ("weight", "f4")])


class State(NamedTuple):
    """All that training changes. The first axis is words, then contexts."""

    vectors: NDArray[np.float32]
    scalars: NDArray[np.float32]  # for each vector its bias, then the AdaGrad sums of the vector and of the bias
    epoch: int


def start(words: int, dimensions: int, seed: int = 0) -> State:
    vectors = np.random.default_rng(seed).random((2, words, dimensions), np.float32)
    vectors -= 0.5
    vectors /= dimensions
    return State(vectors, np.tile(np.array([0, 1, 1], np.float32), (2, words, 1)), 0)


def train(
    counts: sparse.csr_array, state: State, epochs: int, jobs: int | None = None, seed: int = 0
) -> Iterator[State]:
    """Go on from `state`, in place, and yield after each epoch. `counts` is an upper triangle."""
    cells, bounds = _blocks(counts.indptr, counts.indices, counts.data, seed)
    del counts
    numba.set_num_threads(min(jobs or numba.config.NUMBA_NUM_THREADS, numba.config.NUMBA_NUM_THREADS))
    for epoch in range(state.epoch, epochs):
        for shift in np.random.default_rng([seed, epoch]).permutation(_STRATA):
            _round(cells, bounds, shift, state.vectors, state.scalars)
        yield state._replace(epoch=epoch + 1)


@numba.njit(cache=True)
def _block(row: int, column: int) -> int:
    return min(row % _STRATA, column % _STRATA) * _STRATA + max(row % _STRATA, column % _STRATA)


@numba.njit(cache=True)
def _blocks(indptr: NDArray, columns: NDArray, counts: NDArray, seed: int) -> tuple[NDArray, NDArray]:
    """The cells, block by block and shuffled within each, with the word of the lower stratum as their row."""
    np.random.seed(seed)
    sizes = np.zeros(_STRATA * _STRATA + 1, np.int64)
    for row in range(len(indptr) - 1):
        for column in columns[indptr[row] : indptr[row + 1]]:
            sizes[_block(row, column) + 1] += 1
    bounds = np.cumsum(sizes)
    cells, filled = np.empty(len(counts), _CELL), bounds.copy()
    for row in range(len(indptr) - 1):
        for at in range(indptr[row], indptr[row + 1]):
            column = columns[at]
            block, count = _block(row, column), counts[at] * (2 if row == column else 1)
            cell = cells[filled[block]]
            filled[block] += 1
            cell.row, cell.column = (row, column) if row % _STRATA <= column % _STRATA else (column, row)
            cell.log_count, cell.weight = np.log(count), min(count / X_MAX, 1.0) ** POWER
    for block in range(len(bounds) - 1):
        members = cells[bounds[block] : bounds[block + 1]]
        members[:] = members[np.random.permutation(len(members))]
    return cells, bounds


@numba.njit(cache=True, parallel=True)
def _round(cells: NDArray, bounds: NDArray, shift: int, vectors: NDArray, scalars: NDArray) -> None:
    for stratum in numba.prange(_STRATA):
        own, other = np.int64(stratum), (np.int64(stratum) + shift) % _STRATA
        block = _block(own, other)
        members = cells[bounds[block] : bounds[block + 1]]
        if own <= other:
            _descend(members, vectors[0], vectors[1], scalars[0], scalars[1])
        if own >= other:
            _descend(members, vectors[1], vectors[0], scalars[1], scalars[0])


@numba.njit(cache=True, fastmath=True, error_model="numpy")
def _descend(cells: NDArray, rows: NDArray, columns: NDArray, row_scalars: NDArray, column_scalars: NDArray) -> None:
    """AdaGrad as in the reference program, but with one sum for a whole vector and not one for each dimension."""
    dimensions = rows.shape[1]
    for cell in cells:
        i, j = np.uint32(cell.row), np.uint32(cell.column)
        dot = row_square = column_square = np.float32(0)
        for d in range(dimensions):
            dot += rows[i, d] * columns[j, d]
            row_square += rows[i, d] * rows[i, d]
            column_square += columns[j, d] * columns[j, d]
        error = cell.weight * (dot + row_scalars[i, _BIAS] + column_scalars[j, _BIAS] - cell.log_count)
        step = np.float32(RATE) * error
        row_step, column_step = (
            step / np.sqrt(row_scalars[i, _VECTOR_SUM]),
            step / np.sqrt(column_scalars[j, _VECTOR_SUM]),
        )
        for d in range(dimensions):
            row, column = rows[i, d], columns[j, d]
            rows[i, d] = row - row_step * column
            columns[j, d] = column - column_step * row
        row_scalars[i, _BIAS] -= error / np.sqrt(row_scalars[i, _BIAS_SUM])
        column_scalars[j, _BIAS] -= error / np.sqrt(column_scalars[j, _BIAS_SUM])
        row_scalars[i, _VECTOR_SUM] += step * step * column_square / dimensions
        column_scalars[j, _VECTOR_SUM] += step * step * row_square / dimensions
        row_scalars[i, _BIAS_SUM] += error * error
        column_scalars[j, _BIAS_SUM] += error * error
