"""Gradient descent on named arrays. Only training imports torch; a forward pass takes NumPy's arrays as well."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from typing import Any

import numpy as np

from ontokom_kg.arrays import Ints, Weights

Tensor = Any  # NumPy's or torch's
WARM_UP = 10  # steps
MOMENTUM = 0.9
ADAM = {"amsgrad": False, "beta1": MOMENTUM, "beta2": 0.99, "eps": 1e-8}


def xavier(rng: np.random.Generator, inputs: int, outputs: int) -> np.ndarray:
    return rng.normal(0, (2 / (inputs + outputs)) ** 0.5, (inputs, outputs)).astype(np.float32)


def batches(rng: np.random.Generator, rows: int, size: int, epochs: int) -> list[Ints]:
    return [batch for _ in range(epochs) for batch in np.array_split(rng.permutation(rows), ceil(rows / size))]


def descend(
    start: Weights,
    loss: Callable[[dict[str, Tensor], Ints], Tensor],
    steps: Sequence[Ints],
    rate: float,
    *,
    nesterov: bool = False,
    decay: float = 0.0,
) -> Weights:
    """Adam with a falling rate, or SGD with Nesterov momentum; `decay` is the L2 penalty."""
    import torch
    from torch.optim.adam import adam  # the optimiser classes import torch's compiler, which takes seconds
    from torch.optim.sgd import sgd

    weights = {name: torch.tensor(value, requires_grad=True) for name, value in start.items()}
    values = list(weights.values())
    means, squares = ([torch.zeros_like(value) for value in values] for _ in range(2))
    counts = [torch.zeros(()) for _ in values]
    common = {"weight_decay": decay, "maximize": False, "foreach": False}
    with _one_thread():
        for done, batch in enumerate(steps):
            slopes = list(torch.autograd.grad(loss(weights, batch), values))
            with torch.no_grad():
                if nesterov:
                    sgd(values, slopes, means, lr=rate, momentum=MOMENTUM, dampening=0, nesterov=True, **common)
                else:
                    now = rate * min((done + 1) / WARM_UP, 1 - done / len(steps))
                    adam(values, slopes, means, squares, [], counts, lr=now, **ADAM, **common)
    return {name: value.detach().numpy() for name, value in weights.items()}


@contextmanager
def _one_thread() -> Iterator[None]:
    """The steps are too small to share, and sums then come out the same on any number of cores."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
