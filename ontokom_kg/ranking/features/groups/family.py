"""Is the concept like the candidate's children, and does it differ from the candidate as they do?"""

import numpy as np

from ontokom_kg.arrays import lengths, spread, unit
from ontokom_kg.ranking.features.pairs import Features, Pairs

MAX_FITTED_LINKS = 5000
RIDGE = 2  # the penalty of the regression from a child to its parent
TOWARDS_IDENTITY = 0.6  # with no links, the regression leaves a vector as it is


def measure(pairs: Pairs) -> Features:
    index, tree, concepts, distinct = pairs.index, pairs.tree, pairs.concepts, pairs.distinct
    meanings = index.meanings
    own, candidates = meanings[concepts], meanings[distinct]
    children = pairs.down @ meanings
    heads = spread(index.head_row[:, None], 1, len(index.heads))
    count = tree.children[distinct, None].astype(np.float32)
    prototype = unit(candidates + count * children)
    found = {
        "children": pairs.dot(own, unit(children)),
        "prototype": pairs.dot(own, prototype),
        "child_labels": pairs.dot(index.names[concepts], unit(pairs.down @ index.names)),
        "child_kinds": pairs.dot(index.kinds[concepts], unit(pairs.down @ index.kinds)),
        "child_heads": pairs.dot(heads[concepts] @ index.heads, unit((pairs.down @ heads) @ index.heads)),
        "grandchildren": pairs.dot(own, unit((pairs.down @ tree.mean_down) @ meanings)),
        "grandparents": pairs.dot(own, unit(tree.mean_up[distinct] @ meanings)),
        "child_letters": pairs.overlap(pairs.wording.letters[concepts], pairs.down @ pairs.wording.letters),
        "child_terms": pairs.overlap(pairs.wording.terms[concepts], pairs.down @ pairs.wording.terms),
    }
    child, parent = tree.links[:: 1 + len(tree.links) // MAX_FITTED_LINKS].T
    below, above = meanings[child], meanings[parent]
    eye = np.eye(meanings.shape[1], dtype=np.float32)
    projected = own @ np.linalg.solve(below.T @ below + RIDGE * eye, below.T @ above + TOWARDS_IDENTITY * eye)
    found["projection"] = pairs.dot(unit(projected), candidates)
    offsets = below - above
    scatter = offsets.T @ offsets
    whiten = np.linalg.inv(np.linalg.cholesky(scatter + (np.trace(scatter) / len(eye) + 1) * eye)).T
    found["whitened"] = pairs.dot(unit(own @ whiten), unit(prototype @ whiten))
    return {
        **found,
        **{f"{name}_lead": pairs.lead(found[name]) for name in ("children", "prototype", "projection", "whitened")},
        "cohesion": lengths(children)[pairs.slots],
        "usual_similarity": np.einsum("ij,ij->i", children, candidates)[pairs.slots],
    }
