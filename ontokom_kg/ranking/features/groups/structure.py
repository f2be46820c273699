"""Where is the candidate in the tree, and how much of the tree is still to be placed?"""

import numpy as np

from ontokom_kg.arrays import softmax
from ontokom_kg.ranking.features.pairs import Features, Pairs

NEAREST = 5  # neighbours whose depth the candidate's is compared with
MAX_DEPTH_LEAD = 4
TEMPERATURE = 0.08
LEAST_CHANCE = 0.01


def measure(pairs: Pairs) -> Features:
    tree, parents, shortlist = pairs.tree, pairs.parents, pairs.shortlist
    inner = (tree.children > 0).astype(np.float32)
    inner_children = tree.mean_down @ inner
    unplaced = 1 - tree.placed[tree.present].mean()
    usual_depth = tree.depth[shortlist.neighbours[:, :NEAREST]].mean(axis=1, keepdims=True)
    unplaced_near = softmax(shortlist.nearness / TEMPERATURE) * ~tree.placed[shortlist.neighbours]
    return {
        "fan": np.log1p(tree.children[parents]),
        "inner": inner[parents],
        "inner_children": inner_children[parents],
        "inner_siblings": (tree.mean_up @ inner_children)[parents],
        "siblings": np.log1p(tree.mean_up @ tree.children)[parents],
        "depth": np.log1p(tree.depth[parents]),
        "depth_lead": (tree.depth[parents] - usual_depth).clip(-MAX_DEPTH_LEAD, MAX_DEPTH_LEAD),
        "fan_in": np.log1p(tree.parents[parents]),
        "top": tree.tops[parents],
        "placed": tree.placed[parents],
        "unplaced_near": unplaced_near.sum(axis=1, keepdims=True),
        "bare": np.full((1, 1), max(0, 2 * unplaced - 1)),
        "novelty": np.full((1, 1), tree.novelty),
        "odds_of_place": np.log(LEAST_CHANCE + np.where(tree.placed[parents], 1 - tree.novelty, tree.novelty)),
        "own_inner": inner[pairs.concepts, None],
    }
