from collections import Counter

import networkx as nx
import numpy as np
import pytest

from ontokom_kg.arrays import unit
from ontokom_kg.corpus.relations.seeds import Seed
from ontokom_kg.corpus.relations.tree import Standing, grow, tidy

SIZE, TOPICS = 300, 8
MEMBERS = np.arange(SIZE) % TOPICS
VECTORS = unit(np.eye(TOPICS)[MEMBERS] + np.random.default_rng(0).normal(size=(SIZE, TOPICS)) / 5).astype(np.float32)


def seed(child, parent, confidence):
    return Seed(child, parent, "pattern", confidence, "")


def test_tidy_leaves_no_cycle_loop_or_shortcut():
    assert tidy([(0, 2), (0, 1), (1, 2), (2, 0), (3, 3)]) == [(0, 1), (1, 2)]


@pytest.mark.parametrize("number", range(5))
def test_any_seeds_make_one_tree_and_the_same_again_adds_nothing(number):
    rng = np.random.default_rng(number)
    pairs = {
        (int(child), int(parent))
        for child, parent in zip(rng.integers(SIZE, size=500), rng.zipf(1.3, 500) % SIZE, strict=True)
    }
    seeds = sorted(
        (seed(*pair, round(rng.uniform(0, 0.85), 2)) for pair in sorted(pairs) if pair[0] != pair[1]),
        key=lambda s: -s.confidence,
    )
    tree = grow(VECTORS, MEMBERS, seeds, Standing())
    links = [each[:2] for each in (*tree.asserted, *(row[0] for row in tree.queued.values()))]
    assert nx.is_branching(nx.DiGraph(links).reverse())
    assert {node for link in links for node in link} - {child for child, _ in links} == tree.tops.keys()
    assert {child for child, _ in links} | tree.tops.keys() >= set(range(SIZE)) and len(tree.tops) <= 2 * TOPICS
    assert max(Counter(parent for _, parent in links).values()) <= 0.08 * SIZE
    again = grow(VECTORS, MEMBERS, seeds, Standing([each[:2] for each in tree.asserted], tree.tops))
    assert again == ([], [], {}, tree.queued)


def test_a_genus_across_topics_is_a_top_concept_and_one_within_a_topic_goes_under_it():
    across, within = (
        [seed(child, 0, 0.9) for child in range(10, 16)],
        [seed(1 + TOPICS * n, 1, 0.9) for n in range(3, 9)],
    )
    tree = grow(VECTORS, MEMBERS, [*across, *within, seed(1, 2, 0.3)], Standing())
    assert 0 in tree.tops and 1 not in tree.tops and tree.queued[1][0].parent >= SIZE


def test_of_two_sure_parents_the_nearer_is_asserted():
    tree = grow(VECTORS, MEMBERS, [seed(2, 0, 0.95), seed(2, 1, 0.9), seed(1, 0, 0.9)], Standing(links=[(2, 0)]))
    assert [each[:2] for each in tree.asserted] == [(2, 1), (1, 0)] and tree.implied == [(2, 0)]


def test_decided_and_absent_concepts_are_left_alone():
    seeds = [seed(1, 0, 0.9), seed(2, 3, 0.9)]
    tree = grow(VECTORS, MEMBERS, seeds, Standing(decided={1}, absent={3, SIZE}))
    assert not tree.asserted and tree.queued.keys().isdisjoint({1, 3}) and SIZE not in tree.tops
