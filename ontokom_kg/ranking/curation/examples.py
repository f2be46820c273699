"""Finds the siblings that a new concept's definition gives as its examples: "…, including Type Ia supernovae"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ontokom_kg.arrays import Ints
from ontokom_kg.ranking.curation.finding import Finding
from ontokom_kg.types import Concept

EXAMPLES = re.compile(r"\b(?:including|such as|for example|e\.g\.|namely|especially)([^.;)]*)", re.IGNORECASE)
BELOW, BESIDE = 2, 1  # examples that are assumed to lie there, before the vocabulary's own are counted


def named_siblings(concepts: Sequence[Concept], old: Ints, new: Ints, least: float) -> Iterator[Finding]:
    """For the new links. The confidence is the share of old concepts' examples that are children, and not siblings."""
    links = [(child, parent) for child, parent in new.tolist() if EXAMPLES.search(concepts[child].definition)]
    if not links:
        return
    children, parents = defaultdict(set), defaultdict(set)
    for child, parent in old.tolist():
        children[parent].add(child)
        parents[child].add(parent)
    below, beside = BELOW, BESIDE
    for concept, own in parents.items():
        siblings = (other for parent in own for other in children[parent] - children[concept])
        below += len(_examples(concepts, concept, children[concept]))
        beside += len(_examples(concepts, concept, siblings))
    confidence = below / (below + beside)
    for concept, parent in links if confidence >= least else ():
        for sibling in sorted(_examples(concepts, concept, children[parent])):
            evidence = ("the new concept's definition gives it as an example",)
            yield Finding(sibling, concept, confidence, evidence, old=parent)


def _examples(concepts: Sequence[Concept], concept: int, others: Iterable[int]) -> set[int]:
    if not (listed := EXAMPLES.findall(concepts[concept].definition)):
        return set()
    text = _words(" ".join(listed))
    labels = ((other, _words(concepts[other].label)) for other in others if other != concept)
    return {other for other, label in labels if label.strip() and label in text}


def _words(text: str) -> str:
    """Without plural endings, and between spaces, so that one text is found in another only as whole words."""
    words = (word.removesuffix("s") for word in re.findall(r"\w+", text.casefold()))
    return f" {' '.join(words)} "
