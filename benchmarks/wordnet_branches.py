"""WordNet's nouns (Princeton University) as vocabularies to learn from, without food and the sciences."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ontokom_kg.ranking.tree import Tree
from ontokom_kg.reachability import reach
from ontokom_kg.types import Concept, Hierarchy

BARRED_FILES = {9, 13}  # noun.cognition and noun.food
BARRED_ROOTS = {"food", "science", "discipline"}


def nouns(folder: Path) -> Hierarchy:
    """Benchmarks come from food and science, so those go, and so does whatever shares a name with them."""
    concepts, files, links = [], [], []
    for line in (folder / "data.noun").read_text().splitlines():
        if not line.startswith(" "):
            fields, gloss = line.split(" | ", 1)
            offset, file, _, count, *rest = fields.split()
            label, *synonyms = (word.replace("_", " ") for word in rest[: 2 * int(count, 16) : 2])
            concepts.append(Concept(offset, label, gloss.split('; "')[0].strip(), tuple(synonyms)))
            files.append(int(file))
            links += [(offset, rest[i + 1]) for i, mark in enumerate(rest) if mark == "@"]
    number = {concept.iri: row for row, concept in enumerate(concepts)}
    whole = Hierarchy(concepts, [(number[child], number[parent]) for child, parent in links])
    tree = Tree.of(whole)
    names = [{name.lower() for name in (concept.label, *concept.synonyms)} for concept in concepts]
    barred = {row for row, file in enumerate(files) if file in BARRED_FILES}
    barred.update(*(reach(tree.children_of, [row]) for row, own in enumerate(names) if own & BARRED_ROOTS))
    barred_names = set().union(*(names[row] for row in barred))
    return part(whole, [row for row, own in enumerate(names) if not own & barred_names and tree.parents[row]])


def branches(whole: Hierarchy, smallest: int, largest: int) -> Iterator[Hierarchy]:
    """Subtrees that share no concept, the largest first."""
    tree = Tree.of(whole)
    found = sorted(
        (reach(tree.children_of, [row]) for row in np.flatnonzero(tree.children).tolist()), key=len, reverse=True
    )
    used: set[int] = set()
    for branch in found:
        if smallest <= len(branch) <= largest and len(branch & used) < len(branch) / 10:
            yield part(whole, sorted(branch - used))
            used |= branch


def part(whole: Hierarchy, rows: list[int]) -> Hierarchy:
    """These concepts with the links among them. A parent that has none of its own is a top concept."""
    number = {row: new for new, row in enumerate(rows)}
    links, related = (
        [(number[a], number[b]) for a, b in pairs if a in number and b in number]
        for pairs in (whole.links, whole.related)
    )
    tops = frozenset({parent for _, parent in links} - {child for child, _ in links})
    return Hierarchy([whole.concepts[row] for row in rows], links, tops, related)
