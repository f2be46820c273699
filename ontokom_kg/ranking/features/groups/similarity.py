"""Do the concept and the candidate mean much the same?"""

import numpy as np

from ontokom_kg.arrays import unit
from ontokom_kg.ranking.features.pairs import SOFT, Features, Pairs


def measure(pairs: Pairs) -> Features:
    index, concepts, distinct = pairs.index, pairs.concepts, pairs.distinct
    names, senses = index.names, index.senses
    found = {
        "labels": pairs.dot(names[concepts], names[distinct]),
        "texts": pairs.dot(senses[concepts], senses[distinct]),
        "text_to_label": pairs.dot(senses[concepts], names[distinct]),
        "label_to_text": pairs.dot(names[concepts], senses[distinct]),
    }
    heads, kinds = index.heads[index.head_row[concepts]], index.kinds[concepts]
    its_heads = index.heads[index.head_row[distinct]]
    found |= {
        "head_to_label": pairs.dot(heads, names[distinct]),
        "kind_to_label": pairs.dot(kinds, names[distinct]),
        "central": pairs.dot(unit(pairs.near(SOFT) @ index.meanings), index.meanings[distinct]),
    }
    typical = index.typical
    return {
        **found,
        **{f"{name}_lead": pairs.lead(values) for name, values in found.items()},
        "heads": pairs.dot(heads, its_heads),
        "text_to_head": pairs.dot(senses[concepts], its_heads),
        "kinds": pairs.dot(kinds, index.kinds[distinct]),
        "raw": pairs.dot(index.labels[concepts], index.labels[distinct]),
        "typical": typical[pairs.parents],
        "own_typical": typical[concepts, None],
        "nearest": pairs.shortlist.nearness[:, :1].clip(min=0),
        "tenth_nearest": pairs.shortlist.nearness[:, 9:10].clip(min=0),
        "coherent": np.einsum("ij,ij->i", names[distinct], senses[distinct])[pairs.slots],
        "own_coherent": np.einsum("ij,ij->i", names[concepts], senses[concepts])[:, None],
    }
