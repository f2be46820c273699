"""The offsets from a concept to the points around a candidate parent, which the CNN reads as its channels."""

import numpy as np
from scipy.sparse import csr_array

from ontokom_kg.arrays import Floats, Ints, sparse
from ontokom_kg.ranking.features.pairs import Pairs
from ontokom_kg.ranking.shortlist import Shortlist, in_parts

TEMPERATURE = 0.08  # of the weights on a concept's neighbours
NEAREST_CHILDREN = 2
CELLS = 500_000  # numbers in the offsets that are held at once, so that they stay in the processor's cache


def products(shortlist: Shortlist) -> Floats:
    """For each concept and candidate, the dot product of every two channels, in the order of `np.triu_indices`.

    That is all that the CNN needs to know of them, whatever the encoder's dimension.
    """
    pairs = Pairs(shortlist)
    meanings = pairs.index.meanings
    own, its, children = _around_concepts(pairs), _around_candidates(pairs), _nearest_children(pairs)
    rows, width = pairs.parents.shape
    channels = own.shape[1] + its.shape[1] + NEAREST_CHILDREN
    first, second = np.triu_indices(channels)
    found = np.empty((rows, width, len(first)), np.float16)
    for some in in_parts(np.arange(rows), max(1, CELLS // (width * channels * meanings.shape[1]))):
        points = (
            np.broadcast_to(own[some, None], (len(some), width, *own.shape[1:])),
            its[pairs.slots[some]],
            meanings[children[some]] * (children[some, ..., None] >= 0),
        )
        offsets = np.concatenate(points, axis=2)
        offsets -= meanings[pairs.concepts[some], None, None]
        found[some] = (offsets @ offsets.swapaxes(2, 3))[..., first, second]
    return found


def _around_concepts(pairs: Pairs) -> Floats:
    """Concept, point, dimension. Vectors are centred, so zero is the vocabulary's centre; a missing point is there."""
    index, concepts, near = pairs.index, pairs.concepts, pairs.near(TEMPERATURE)
    points = {
        "the vocabulary's centre": np.zeros_like(index.meanings[concepts]),
        "its label": index.names[concepts],
        "its definition's opening": index.kinds[concepts],
        "its head word": index.heads[index.head_row[concepts]],
        "its neighbours": near @ index.meanings,
        "their parents": near @ pairs.tree.mean_up @ index.meanings,
        "its spelling": _spellings(pairs, index.wording.surface[concepts]),
    }
    return np.stack(list(points.values()), axis=1, dtype=np.float32)


def _around_candidates(pairs: Pairs) -> Floats:
    """Distinct candidate, point, dimension."""
    index, candidates = pairs.index, pairs.distinct
    points = {
        "the candidate": index.meanings[candidates],
        "its label": index.names[candidates],
        "its head word": index.heads[index.head_row[candidates]],
        "its children": pairs.down @ index.meanings,
        "their definitions' openings": pairs.down @ index.kinds,
        "its parents": pairs.tree.mean_up[candidates] @ index.meanings,
        "its spelling": _spellings(pairs, index.wording.surface[candidates]),
        "its children's spelling": _spellings(pairs, pairs.down @ index.wording.surface),
    }
    return np.stack(list(points.values()), axis=1, dtype=np.float32)


def _spellings(pairs: Pairs, surface: csr_array) -> Floats:
    """Words and letter trigrams, hashed to the encoder's width. Dot products stay about what they were."""
    count, width = surface.shape[1], pairs.index.meanings.shape[1]
    rng = np.random.default_rng(0)
    hashing = sparse(np.arange(count), rng.integers(width, size=count), (count, width), rng.choice([-1, 1], count))
    return (surface @ hashing).toarray()


def _nearest_children(pairs: Pairs) -> Ints:
    """For each concept and candidate, its first children among the concept's neighbours; -1 where there are no more."""
    neighbours = pairs.shortlist.neighbours
    under = pairs.above(neighbours) & pairs.real[:, None]
    place = under.cumsum(axis=2, dtype=np.int16)
    found = []
    for number in range(1, NEAREST_CHILDREN + 1):
        reached = place >= number
        found.append(np.where(reached[..., -1], np.take_along_axis(neighbours, reached.argmax(axis=2), 1), -1))
    return np.stack(found, axis=-1)
