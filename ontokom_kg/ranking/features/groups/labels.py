"""Do they share words and letters, and where do the concepts with the same head word or ending hang?"""

import numpy as np
from scipy.sparse import csr_array

from ontokom_kg.arrays import pick
from ontokom_kg.ranking.features.pairs import Features, Pairs


def measure(pairs: Pairs) -> Features:
    wording, tree, concepts, distinct = pairs.wording, pairs.tree, pairs.concepts, pairs.distinct
    named, as_head = pairs.cell(wording.named_in_label), pairs.cell(wording.named_as_head)
    found = {
        "letters": pairs.overlap(wording.letters[concepts], wording.letters[distinct]),
        "terms": pairs.overlap(wording.terms[concepts], wording.terms[distinct]),
        "its_words": pairs.overlap(wording.words[concepts], wording.word_shares[distinct]),
        "own_words": pairs.overlap(wording.word_shares[concepts], wording.words[distinct]),
        "its_letters": pairs.overlap(wording.letters[concepts].sign(), wording.letters[distinct].power(2)),
        "own_letters": pairs.overlap(wording.letters[concepts].power(2), wording.letters[distinct].sign()),
        "namesake": pairs.overlap(wording.names[concepts], wording.names[distinct]).clip(max=1),
        "named": named,
        "named_lead": pairs.lead(named),
        "as_head": as_head,
        "as_head_lead": pairs.lead(as_head),
        "names_us": pairs.reverse_cell(wording.named_in_label),
        "child_named": pick(wording.named_in_label[concepts] @ tree.up, pairs.parents).clip(max=1),
        "parent_named": pairs.overlap(wording.named_in_label[concepts], tree.mean_up[distinct]),
        "parts_linked": pairs.overlap(wording.named_in_label[concepts] @ tree.up, wording.named_in_label[distinct]),
        "length": np.log1p(wording.length[pairs.parents]),
        "own_length": np.log1p(wording.length[concepts, None]),
        "compound": pairs.cell(wording.named_in_compound),
        "head_compound": pick(wording.in_compound[concepts], wording.head[pairs.parents]),
        "child_compound": pick(wording.named_in_compound[concepts] @ tree.up, pairs.parents).clip(max=1),
        "compound_count": np.log1p(wording.in_compound.sum(axis=0))[wording.head[pairs.parents]],
        **pairs.habit("named", wording.named_in_label),
        **pairs.habit("as_head", wording.named_as_head),
    }
    for name, classes in {**wording.endings, "word": wording.word_shares}.items():
        own = classes[concepts]
        found[f"same_{name}"] = pairs.overlap(own, classes[distinct])
        children = tree.down[distinct] @ classes.sign()
        mates = classes.sign().T @ (tree.parents > 0)
        found[f"{name}_votes"] = np.sqrt(pairs.overlap(csr_array(own * (1 / (mates + 1))), children))
        found[f"{name}_share"] = pairs.overlap(own, children) / (tree.children[pairs.parents] + 1)
    return found
