"""Array work on all cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_cores(work: Callable[[Item], Result], items: Sequence[Item], most: int = 8) -> Iterator[Result]:
    """The results in order. An item for each core scales better than all cores for each product of matrices.

    That holds for a single item too: on a busy machine, the threads of one product spend their time waiting.
    """
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(min(CORES, most)) as pool:
        yield from (pool.map if len(items) > 1 else map)(work, items)
