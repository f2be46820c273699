"""The paper's offset CNN: reads `parent - child` as a grey image and says whether the pair is a link.

Two layers of convolution and max-pooling and a dense layer, as in LeNet. As in the paper, it trains for 30 epochs of
Nesterov's SGD, and each category has its own.
"""

from collections.abc import Callable
from math import isqrt

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ontokom_kg.arrays import Bools, Floats, Ints, Weights
from ontokom_kg.ranking.scorers.paper.classifiers import ByCategory
from ontokom_kg.ranking.training.descent import Tensor, batches, descend, xavier

EPOCHS, BATCH, RATE, DECAY = 30, 200, 0.01, 5e-4
WIDTHS = 20, 50, 500  # the filters of each convolution, and the dense layer
KERNEL, POOL = 3, 2  # the side of a filter, and of what is pooled
LEAST_SIDE = 10  # of an image, for both layers to leave a pixel
PART = 128  # images that are scored at once


def fit_offsets(offsets: Floats, linked: Bools, seed: int = 0) -> Weights:
    """Learn to tell the offsets of links from those of other pairs."""
    import torch
    from torch.nn.functional import binary_cross_entropy_with_logits, conv2d, max_pool2d

    rng = np.random.default_rng(seed)
    scale = np.array(1 / (offsets.std() + 1e-6), np.float32)
    images, answers = torch.tensor(_images(offsets * scale)), torch.tensor(linked, dtype=torch.float32)
    side = _after_layer(_after_layer(images.shape[1]))
    first, second, hidden = WIDTHS
    sizes = {
        "conv0": (KERNEL**2, first),
        "conv1": (KERNEL**2 * first, second),
        "dense": (side**2 * second, hidden),
        "out": (hidden, 1),
    }
    start = {name: xavier(rng, *size) for name, size in sizes.items()}
    start |= {f"{name}_bias": np.zeros(size[1], np.float32) for name, size in sizes.items()}

    def convolve(x: Tensor, kernel: Tensor) -> Tensor:
        maps = conv2d(x.permute(0, 3, 1, 2), kernel.T.reshape(kernel.shape[1], -1, KERNEL, KERNEL))
        return max_pool2d(maps, POOL).permute(0, 2, 3, 1)

    def loss(weights: dict[str, Tensor], batch: Ints) -> Tensor:
        return binary_cross_entropy_with_logits(_forward(weights, images[batch], convolve), answers[batch])

    steps = batches(rng, len(offsets), BATCH, EPOCHS)
    weights = descend(start, loss, steps, RATE, nesterov=True, decay=DECAY)
    return weights | {"scale": scale}


def predict_offsets(weights: Weights, offsets: Floats) -> Floats:
    """The log-odds that each offset is a link's."""
    parts = np.array_split(offsets, 1 + len(offsets) // PART)
    return np.concatenate([_forward(weights, _images(part * weights["scale"]), _convolve) for part in parts])


class PaperCnn(ByCategory):
    fit_offsets = fit_offsets
    predict_offsets = predict_offsets


def _after_layer(side: int) -> int:
    return (side - KERNEL + 1) // POOL


def _images(offsets: Floats) -> Floats:
    """Each offset as a square, padded with zeros to a side that both layers use whole."""
    side = max(LEAST_SIDE, isqrt(offsets.shape[1] - 1) + 1)
    side += (2 - side) % 4
    return np.pad(offsets.astype(np.float32), ((0, 0), (0, side * side - offsets.shape[1]))).reshape(-1, side, side, 1)


def _forward(weights: dict[str, Tensor], x: Tensor, convolve: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
    for layer in ("conv0", "conv1"):
        x = (convolve(x, weights[layer]) + weights[f"{layer}_bias"]).clip(min=0)
    x = (x.reshape(len(x), len(weights["dense"])) @ weights["dense"] + weights["dense_bias"]).clip(min=0)
    return (x @ weights["out"] + weights["out_bias"])[:, 0]


def _convolve(x: Floats, kernel: Floats) -> Floats:
    """A 3 by 3 convolution, then 2 by 2 max-pooling."""
    by_pixel = np.ascontiguousarray(x.transpose(1, 2, 3, 0))  # with the batch last, windows are copied in long runs
    windows = np.moveaxis(sliding_window_view(by_pixel, (KERNEL, KERNEL), axis=(0, 1)), 3, -1)
    maps = kernel.T @ windows.reshape(*windows.shape[:2], len(kernel), len(x))
    maps = np.maximum(maps[::2], maps[1::2])
    return np.maximum(maps[:, ::2], maps[:, 1::2]).transpose(3, 0, 1, 2)
