"""Does a language model expect the candidate's words above the concept, and the same above its children?"""

import numpy as np

from ontokom_kg.arrays import Bools, Floats, pick, softmax, spread
from ontokom_kg.ranking.features.pairs import SOFT, Features, Pairs, dots, squashed

UNLIKELY = -10  # the log-probability that counts as zero, as having no new word does


def measure(pairs: Pairs) -> Features:
    if not (known := pairs.index.guesses):
        return {}
    tree, concepts, parents = pairs.tree, pairs.concepts[:, None], pairs.parents
    words, counted = known.words[parents], known.counted[parents]
    chances, reverse = known.chances(concepts, parents), known.chances(parents, concepts)
    surprise = chances - known.usual[words]
    shared = (words[..., None] == known.words[concepts][..., None, :]).any(axis=-1)

    def mean(values: Floats, chosen: Bools = counted) -> Floats:
        return (values * chosen).sum(axis=-1) / chosen.sum(axis=-1).clip(min=1)

    found = {"head": chances[..., -1], "all": mean(chances), "best": chances.max(axis=-1), "surprise": mean(surprise)}
    found |= {f"{name}_lead": pairs.lead(values) for name, values in found.items()}
    found |= {
        "first": chances[..., 0],
        "worst": chances.min(axis=-1),
        "head_surprise": surprise[..., -1],
        "new": mean(chances - UNLIKELY, counted & ~shared),
        "new_surprise": mean(surprise, counted & ~shared),
        "popular": mean(known.popular[words]),
        "head_popular": known.popular[words[..., -1]],
        "least_popular": known.popular[words].min(axis=-1),
        "own_popular": mean(known.popular[known.words[concepts]], known.counted[concepts]),
        "reverse": mean(reverse, known.counted[concepts]),
        "reverse_head": reverse[..., -1],
        "echo": mean(known.echo[parents]),
    }
    own = known.distinctive(known.states[pairs.concepts])
    children = pairs.dot(own, known.distinctive(pairs.down @ known.states)) * (tree.children[parents] > 0)
    near, slots = np.unique(pairs.shortlist.neighbours, return_inverse=True)
    alike = dots(own, known.distinctive(known.states[near]), slots)
    cast = spread(pairs.shortlist.neighbours, softmax((alike + pairs.shortlist.nearness) / SOFT), tree.size)
    return found | {
        "alike": pairs.dot(own, known.distinctive(known.states[pairs.distinct])),
        "children": children,
        "children_lead": pairs.lead(children),
        "votes1": squashed(pick(cast @ tree.up, parents)),
        "votes2": squashed(pick(cast @ tree.up @ tree.mean_up, parents)),
    }
