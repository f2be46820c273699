"""Does the concept's definition name the candidate, or open as its children's definitions do?"""

from ontokom_kg.arrays import pick, spread
from ontokom_kg.ranking.features.pairs import Features, Pairs


def measure(pairs: Pairs) -> Features:
    wording, tree, concepts, distinct = pairs.wording, pairs.tree, pairs.concepts, pairs.distinct
    named, genus = pairs.cell(wording.named_in_definition), pairs.cell(wording.named_as_genus)
    own_genus = wording.genus_words[concepts]
    heads = spread(wording.head[distinct, None], 1, own_genus.shape[1])
    return {
        "defines": named,
        "defines_lead": pairs.lead(named),
        "genus": genus,
        "genus_lead": pairs.lead(genus),
        "defined_by_us": pairs.reverse_cell(wording.named_in_definition),
        "child_defines": pick(wording.named_in_definition[concepts] @ tree.up, pairs.parents).clip(max=1),
        "parent_defines": pairs.overlap(wording.named_in_definition[concepts], tree.mean_up[distinct]),
        "words_told": pairs.overlap(wording.all_words[concepts], wording.word_shares[distinct]),
        "own_words_told": pairs.overlap(wording.word_shares[concepts], wording.all_words[distinct]),
        "genus_head": pairs.overlap(own_genus, heads),
        "same_genus": pairs.overlap(own_genus, wording.genus_words[distinct]),
        "children_genus": pairs.overlap(own_genus, pairs.down @ wording.genus_words),
        "defined": wording.defined[pairs.parents],
        "own_defined": wording.defined[concepts, None],
        **pairs.habit("defines", wording.named_in_definition),
        **pairs.habit("genus", wording.named_as_genus),
    }
