"""Features of any two concepts that several questions read. The arrays of concepts broadcast against each other."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from ontokom_kg.arrays import Bools, Floats, Ints, unit
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.features.pairs import Features
from ontokom_kg.ranking.tree import MAX_DEPTH, Tree


def cell(matrix: csr_array, rows: Ints, columns: Ints) -> Floats:
    rows, columns = np.broadcast_arrays(rows, columns)
    if not rows.size:
        return np.zeros(rows.shape)
    matrix.sum_duplicates()  # sorted rows are searched by bisection
    return matrix[rows.ravel(), columns.ravel()].reshape(rows.shape)


def row_of(matrix: csr_array, row: int) -> Ints:
    """The columns that are set."""
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def overlap(left: csr_array, ones: Ints, right: csr_array, others: Ints) -> Floats:
    """The dot products of rows of two sparse matrices."""
    ones, others = np.broadcast_arrays(ones, others)
    return left[ones.ravel()].multiply(right[others.ravel()]).sum(axis=1).reshape(ones.shape)


def dot(left: Floats, right: Floats) -> Floats:
    return np.einsum("...d,...d->...", left, right)


def mean_of(members: csr_array, vectors: Floats, concepts: Ints) -> Floats:
    """For each concept, the direction of its members' vectors, such as its children's; zero where it has none."""
    distinct, slots = np.unique(concepts, return_inverse=True)
    return unit(members[distinct] @ vectors)[slots]


def leads(features: Features, valid: Bools, *names: str) -> Features:
    """How far each candidate is behind the best of its row."""
    return {
        f"{name}_lead": np.where(valid, features[name], features[name].min()).max(axis=1, keepdims=True)
        - features[name]
        for name in names
    }


def lineage(tree: Tree) -> csr_array:
    """1 for each concept itself, and for its ancestors within a bounded number of steps."""
    found = own = csr_array(eye_array(tree.size, dtype=np.float32))
    for _ in range(MAX_DEPTH):
        found = (own + tree.up @ found).sign()
    return found


def likeness(index: ConceptIndex, lower: Ints, upper: Ints, prefix: str = "") -> Features:
    """What their words say about two concepts, and about the first lying under the second."""
    wording, names, senses = index.wording, index.names, index.senses
    its_name = names[upper]
    found = {
        "labels": dot(names[lower], its_name),
        "meanings": dot(index.meanings[lower], index.meanings[upper]),
        "text_to_label": dot(senses[lower], its_name),
        "label_to_text": dot(names[lower], senses[upper]),
        "kind_to_label": dot(index.kinds[lower], its_name),
        "letters": overlap(wording.letters, lower, wording.letters, upper),
        "terms": overlap(wording.terms, lower, wording.terms, upper),
        "its_words": overlap(wording.words, lower, wording.word_shares, upper),
        "own_words": overlap(wording.word_shares, lower, wording.words, upper),
        "its_words_told": overlap(wording.all_words, lower, wording.word_shares, upper),
        "own_words_told": overlap(wording.word_shares, lower, wording.all_words, upper),
        "same_head": wording.head[lower] == wording.head[upper],
        "named": cell(wording.named_in_label, lower, upper),
        "as_head": cell(wording.named_as_head, lower, upper),
        "compound": cell(wording.named_in_compound, lower, upper),
        "defines": cell(wording.named_in_definition, lower, upper),
        "genus": cell(wording.named_as_genus, lower, upper),
        "names_us": cell(wording.named_in_label, upper, lower),
        "defined_by_us": cell(wording.named_in_definition, upper, lower),
        "its_length": np.log1p(wording.length[upper]),
        "its_typical": index.typical[upper],
    }
    return {prefix + name: values for name, values in found.items()}
