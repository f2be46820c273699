"""The numbers that describe a concept and a candidate parent to the network, in groups.

None depends on the encoder's dimension or on a particular word, so weights carry over between vocabularies.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from ontokom_kg.arrays import Bools, Floats, lengths, pick, softmax, spread, unit
from ontokom_kg.ranking.features.pairs import Pairs, dots
from ontokom_kg.ranking.shortlist import BARRED, Shortlist

Signals = dict[str, np.ndarray]
MAX_FITTED_LINKS = 5000


def similarity(pairs: Pairs) -> Signals:
    lexicon, concepts, distinct = pairs.lexicon, pairs.concepts, pairs.distinct
    names, senses = lexicon.names, lexicon.senses
    found = {
        "labels": pairs.dot(names[concepts], names[distinct]),
        "texts": pairs.dot(senses[concepts], senses[distinct]),
        "text_to_label": pairs.dot(senses[concepts], names[distinct]),
        "label_to_text": pairs.dot(names[concepts], senses[distinct]),
    }
    heads, kinds = lexicon.heads[lexicon.head_row[concepts]], lexicon.kinds[concepts]
    its_heads = lexicon.heads[lexicon.head_row[distinct]]
    found |= {
        "head_to_label": pairs.dot(heads, names[distinct]),
        "kind_to_label": pairs.dot(kinds, names[distinct]),
        "central": pairs.dot(unit(pairs.near(0.12) @ lexicon.meanings), lexicon.meanings[distinct]),
    }
    typical = lexicon.typical
    return {
        **found,
        **{f"{name}_lead": pairs.lead(values) for name, values in found.items()},
        "heads": pairs.dot(heads, its_heads),
        "text_to_head": pairs.dot(senses[concepts], its_heads),
        "kinds": pairs.dot(kinds, lexicon.kinds[distinct]),
        "raw": pairs.dot(lexicon.labels[concepts], lexicon.labels[distinct]),
        "typical": typical[pairs.parents],
        "own_typical": typical[concepts, None],
        "nearest": pairs.shortlist.nearness[:, :1].clip(min=0),
        "tenth_nearest": pairs.shortlist.nearness[:, 9:10].clip(min=0),
        "coherent": np.einsum("ij,ij->i", names[distinct], senses[distinct])[pairs.slots],
        "own_coherent": np.einsum("ij,ij->i", names[concepts], senses[concepts])[:, None],
    }


def family(pairs: Pairs) -> Signals:
    """Is the concept like the candidate's children, and does it differ from the candidate as they do?"""
    lexicon, tree, concepts, distinct = pairs.lexicon, pairs.tree, pairs.concepts, pairs.distinct
    meanings = lexicon.meanings
    own, candidates = meanings[concepts], meanings[distinct]
    children = pairs.down @ meanings
    heads = spread(lexicon.head_row[:, None], 1, len(lexicon.heads))
    count = tree.children[distinct, None].astype(np.float32)
    prototype = unit(candidates + count * children)
    found = {
        "children": pairs.dot(own, unit(children)),
        "prototype": pairs.dot(own, prototype),
        "child_labels": pairs.dot(lexicon.names[concepts], unit(pairs.down @ lexicon.names)),
        "child_kinds": pairs.dot(lexicon.kinds[concepts], unit(pairs.down @ lexicon.kinds)),
        "child_heads": pairs.dot(heads[concepts] @ lexicon.heads, unit((pairs.down @ heads) @ lexicon.heads)),
        "grandchildren": pairs.dot(own, unit((pairs.down @ tree.mean_down) @ meanings)),
        "grandparents": pairs.dot(own, unit(tree.mean_up[distinct] @ meanings)),
        "child_letters": pairs.overlap(pairs.spelling.letters[concepts], pairs.down @ pairs.spelling.letters),
        "child_terms": pairs.overlap(pairs.spelling.terms[concepts], pairs.down @ pairs.spelling.terms),
    }
    child, parent = tree.links[:: 1 + len(tree.links) // MAX_FITTED_LINKS].T
    below, above = meanings[child], meanings[parent]
    eye = np.eye(meanings.shape[1], dtype=np.float32)
    projected = own @ np.linalg.solve(below.T @ below + 2 * eye, below.T @ above + 0.6 * eye)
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


def votes(pairs: Pairs) -> Signals:
    """The nearest concepts vote for themselves, their parents and their further ancestors."""
    lexicon, tree, shortlist = pairs.lexicon, pairs.tree, pairs.shortlist
    neighbours, nearness = shortlist.neighbours, shortlist.nearness
    by_label = np.where(pairs.real, dots(lexicon.names[pairs.concepts], lexicon.names, neighbours), BARRED)
    by_text = np.where(pairs.real, dots(lexicon.senses[pairs.concepts], lexicon.senses, neighbours), BARRED)
    near = lexicon.meanings[neighbours] * pairs.real[..., None]
    by_meaning = near @ lexicon.meanings[pairs.concepts, :, None]
    # Regression on the neighbours shares one vote among those that say the same.
    ridge = np.linalg.solve(
        np.exp(2 * (near @ near.transpose(0, 2, 1) - 1)) + 0.3 * np.eye(near.shape[1], dtype=np.float32),
        np.exp(2 * (by_meaning - 1)),
    )[..., 0]
    ballots = {
        "sharp": (softmax(nearness / 0.04), 2),
        "soft": (softmax(nearness / 0.12), 4),
        "label": (softmax(by_label / 0.08), 1),
        "text": (softmax(by_text / 0.08), 1),
        "spelt": (softmax((nearness - 0.75 * by_meaning[..., 0]) / 0.025), 1),
        "ridge": (ridge * pairs.real, 2),
    }
    found = {}
    for name, (weights, steps) in ballots.items():
        cast = spread(neighbours, weights, tree.size)
        for step in range(steps + 1):
            values = pick(cast, pairs.parents)
            found[f"{name}{step}"] = np.arcsinh(50 * values)
            cast = cast @ (tree.mean_up if step else tree.up)
    under = pairs.above(neighbours) * nearness.clip(min=0)[:, None, :]
    best = np.sort(under, axis=2)
    found |= {"best_child": best[..., -1], "second_child": best[..., -2], "best_child_lead": pairs.lead(best[..., -1])}
    found["near_share"] = (under > 0).sum(axis=2) / (tree.children[pairs.parents] + 1)
    found["related"] = np.log1p(pick(lexicon.related[pairs.concepts] @ tree.up, pairs.parents))
    found["is_related"] = pairs.cell(lexicon.related)
    return found


def labels(pairs: Pairs) -> Signals:
    """Shared words and letters, and where the concepts with the same head word or ending hang."""
    spelling, tree, concepts, distinct = pairs.spelling, pairs.tree, pairs.concepts, pairs.distinct
    named, as_head = pairs.cell(spelling.named_in_label), pairs.cell(spelling.named_as_head)
    found = {
        "letters": pairs.overlap(spelling.letters[concepts], spelling.letters[distinct]),
        "terms": pairs.overlap(spelling.terms[concepts], spelling.terms[distinct]),
        "its_words": pairs.overlap(spelling.words[concepts], spelling.word_shares[distinct]),
        "own_words": pairs.overlap(spelling.word_shares[concepts], spelling.words[distinct]),
        "its_letters": pairs.overlap(spelling.letters[concepts].sign(), spelling.letters[distinct].power(2)),
        "own_letters": pairs.overlap(spelling.letters[concepts].power(2), spelling.letters[distinct].sign()),
        "namesake": pairs.overlap(spelling.names[concepts], spelling.names[distinct]).clip(max=1),
        "named": named,
        "named_lead": pairs.lead(named),
        "as_head": as_head,
        "as_head_lead": pairs.lead(as_head),
        "names_us": pairs.reverse_cell(spelling.named_in_label),
        "child_named": pick(spelling.named_in_label[concepts] @ tree.up, pairs.parents).clip(max=1),
        "parent_named": pairs.overlap(spelling.named_in_label[concepts], tree.mean_up[distinct]),
        "parts_linked": pairs.overlap(spelling.named_in_label[concepts] @ tree.up, spelling.named_in_label[distinct]),
        "length": np.log1p(spelling.length[pairs.parents]),
        "own_length": np.log1p(spelling.length[concepts, None]),
        "compound": pairs.cell(spelling.named_in_compound),
        "head_compound": pick(spelling.in_compound[concepts], spelling.head[pairs.parents]),
        "child_compound": pick(spelling.named_in_compound[concepts] @ tree.up, pairs.parents).clip(max=1),
        "compound_count": np.log1p(spelling.in_compound.sum(axis=0))[spelling.head[pairs.parents]],
        **_habit(pairs, "named", spelling.named_in_label),
        **_habit(pairs, "as_head", spelling.named_as_head),
    }
    for name, classes in {**spelling.endings, "word": spelling.word_shares}.items():
        own = classes[concepts]
        found[f"same_{name}"] = pairs.overlap(own, classes[distinct])
        children = tree.down[distinct] @ classes.sign()
        mates = classes.sign().T @ (tree.parents > 0)
        found[f"{name}_votes"] = np.sqrt(pairs.overlap(csr_array(own * (1 / (mates + 1))), children))
        found[f"{name}_share"] = pairs.overlap(own, children) / (tree.children[pairs.parents] + 1)
    return found


def definitions(pairs: Pairs) -> Signals:
    spelling, tree, concepts, distinct = pairs.spelling, pairs.tree, pairs.concepts, pairs.distinct
    named, genus = pairs.cell(spelling.named_in_definition), pairs.cell(spelling.named_as_genus)
    own_genus = spelling.genus_words[concepts]
    heads = spread(spelling.head[distinct, None], 1, own_genus.shape[1])
    return {
        "defines": named,
        "defines_lead": pairs.lead(named),
        "genus": genus,
        "genus_lead": pairs.lead(genus),
        "defined_by_us": pairs.reverse_cell(spelling.named_in_definition),
        "child_defines": pick(spelling.named_in_definition[concepts] @ tree.up, pairs.parents).clip(max=1),
        "parent_defines": pairs.overlap(spelling.named_in_definition[concepts], tree.mean_up[distinct]),
        "words_told": pairs.overlap(spelling.all_words[concepts], spelling.word_shares[distinct]),
        "own_words_told": pairs.overlap(spelling.word_shares[concepts], spelling.all_words[distinct]),
        "genus_head": pairs.overlap(own_genus, heads),
        "same_genus": pairs.overlap(own_genus, spelling.genus_words[distinct]),
        "children_genus": pairs.overlap(own_genus, pairs.down @ spelling.genus_words),
        "defined": spelling.defined[pairs.parents],
        "own_defined": spelling.defined[concepts, None],
        **_habit(pairs, "defines", spelling.named_in_definition),
        **_habit(pairs, "genus", spelling.named_as_genus),
    }


def _habit(pairs: Pairs, name: str, named: csr_array) -> Signals:
    """How often the candidate is named in this way, and how often that has meant a link."""
    tree = pairs.tree
    by_children = named.multiply(tree.up).sum(axis=0)
    by_linked = named.T @ (tree.parents > 0)
    by_all = np.log1p(named.T @ tree.present)
    return {
        f"{name}_by_children": (by_children / (tree.children + 0.5))[pairs.parents],
        f"{name}_means_link": ((by_children + 0.2) / (by_linked + 0.6))[pairs.parents],
        f"{name}_by_neighbours": np.sqrt(pick(pairs.near(0.12) @ named, pairs.parents)),
        f"{name}_count": by_all[pairs.parents],
        f"{name}_own_count": by_all[pairs.concepts, None],
    }


def structure(pairs: Pairs) -> Signals:
    tree, parents, shortlist = pairs.tree, pairs.parents, pairs.shortlist
    inner = (tree.children > 0).astype(np.float32)
    inner_children = tree.mean_down @ inner
    unplaced = 1 - tree.placed[tree.present].mean()
    return {
        "fan": np.log1p(tree.children[parents]),
        "inner": inner[parents],
        "inner_children": inner_children[parents],
        "inner_siblings": (tree.mean_up @ inner_children)[parents],
        "siblings": np.log1p(tree.mean_up @ tree.children)[parents],
        "depth": np.log1p(tree.depth[parents]),
        "depth_lead": (tree.depth[parents] - tree.depth[shortlist.neighbours[:, :5]].mean(axis=1, keepdims=True)).clip(
            -4, 4
        ),
        "fan_in": np.log1p(tree.parents[parents]),
        "top": tree.tops[parents],
        "placed": tree.placed[parents],
        "unplaced_near": (softmax(shortlist.nearness / 0.08) * ~tree.placed[shortlist.neighbours]).sum(axis=1)[:, None],
        "bare": np.full((1, 1), max(0, 2 * unplaced - 1)),
        "novelty": np.full((1, 1), tree.novelty),
        "odds_of_place": np.log(0.01 + np.where(tree.placed[parents], 1 - tree.novelty, tree.novelty)),
        "own_inner": inner[pairs.concepts, None],
    }


def guesses(pairs: Pairs) -> Signals:
    """Does a language model expect the candidate's words above the concept, and the same above its children?"""
    if not (known := pairs.lexicon.guesses):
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
        "new": mean(chances + 10, counted & ~shared),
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
    cast = spread(pairs.shortlist.neighbours, softmax((alike + pairs.shortlist.nearness) / 0.12), tree.size)
    return found | {
        "alike": pairs.dot(own, known.distinctive(known.states[pairs.distinct])),
        "children": children,
        "children_lead": pairs.lead(children),
        "votes1": np.arcsinh(50 * pick(cast @ tree.up, parents)),
        "votes2": np.arcsinh(50 * pick(cast @ tree.up @ tree.mean_up, parents)),
    }


GROUPS: tuple[Callable[[Pairs], Signals], ...] = (similarity, family, votes, labels, definitions, structure, guesses)


def measure(shortlist: Shortlist) -> Signals:
    """Every signal by "group.name", each with a value for every candidate."""
    pairs = Pairs(shortlist)
    return {
        f"{group.__name__}.{name}": np.broadcast_to(values, shortlist.parents.shape)
        for group in GROUPS
        for name, values in group(pairs).items()
    }
