from dataclasses import replace

import numpy as np
import pytest

from ontokom_kg.ranking.features import offsets
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.scorers import cnn
from ontokom_kg.ranking.shortlist import shortlist_of
from ontokom_kg.ranking.training.trainer import Trainer
from ontokom_kg.types import Encoders
from ontokom_kg.vectors.words import WordVectors
from tests.ranking.support import terms, train, tree

WORDS = ["plant", "tree", "oak", "pine", "fir", "rose"]
LINKS = [(1, 0), (3, 1), (4, 1), (5, 0)]


def shortlist(vectors):
    index = ConceptIndex(terms(*WORDS, links=LINKS), Encoders(WordVectors(WORDS, vectors.astype(np.float32))))
    return shortlist_of(index, tree(len(WORDS), LINKS), np.array([2]))


def test_the_products_give_what_a_convolution_over_the_offsets_gives():
    rng = np.random.default_rng(0)
    channels = rng.normal(size=(7, 5, 40)).astype(np.float32) / 6  # pair, channel, position
    given = (channels @ channels.swapaxes(1, 2))[:, *np.triu_indices(5)]
    filters = cnn.untrained(given, seed=0)["filters"]
    convolved = np.einsum("ncp,cf->nfp", channels, filters)
    assert np.allclose(cnn.pooled_squares(np, filters, given), np.square(convolved).sum(axis=2), atol=1e-4)


def test_offsets_reach_the_candidate_and_its_nearest_children():
    found = shortlist(np.random.default_rng(0).normal(size=(6, 30)))
    meanings, (column,) = found.index.meanings, np.flatnonzero(found.valid[0] & (found.parents[0] == 1))
    products = offsets.products(found)[0, column]
    first, second = np.triu_indices(int(np.sqrt(2 * len(products))))
    squared_lengths = products[first == second]
    to_tree, *to_children = np.square(meanings[[1, 3, 4]] - meanings[2]).sum(axis=1)
    assert np.isclose(squared_lengths, to_tree, atol=0.005).any()
    assert sorted(squared_lengths[-2:]) == pytest.approx(sorted(to_children), abs=0.005)


def test_alone_it_finds_more_hidden_links_than_the_nearest_concepts_parent(given):
    trainer = Trainer(*given)
    ours, simple = (trainer.train(scorer)[1].right[:, 0].mean() for scorer in ("cnn", "nearest-parent"))
    assert ours > simple + 0.1


def test_its_score_is_the_probability_that_a_parent_is_right(given):
    hierarchy, encoders = given
    parents = {parent for _, parent in hierarchy.links}
    hidden = sorted({child for child, _ in hierarchy.links} - parents)[::3]
    known = replace(hierarchy, links=[link for link in hierarchy.links if link[0] not in hidden])
    ranked, links = train(known, encoders).rank(known, encoders, hidden, 5), set(hierarchy.links)
    rows = zip(hidden, ranked, strict=True)
    scores, right = np.array([(c.scores["cnn"], (child, c.parent) in links) for child, row in rows for c in row]).T
    assert scores[right == 1].mean() > 0.5 > 0.15 > scores[right == 0].mean()
    for chosen in scores < 0.5, scores >= 0.5:
        assert scores[chosen].mean() == pytest.approx(right[chosen].mean(), abs=0.12)


def test_it_ranks_with_no_links_to_learn_from(given):
    hierarchy = terms("sports car", "banana", "car", "fruit")
    ranked = train(hierarchy, given[1], scorer="cnn").rank(hierarchy, given[1], [0], 1)
    assert ranked[0][0].parent == 2
