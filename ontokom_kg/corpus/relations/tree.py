"""Makes one tree of seeds: the sure links, a small top level, and a suggested parent for every other concept.

Concepts are numbered: first the terms, then the topics, then any that an earlier text gave.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence, Set
from typing import NamedTuple

import networkx as nx
import numpy as np

from ontokom_kg.arrays import Floats, Ints, unit
from ontokom_kg.corpus.relations.seeds import Seed
from ontokom_kg.types import TOPIC
from ontokom_kg.vectors.clusters import centroids

Link = tuple[int, int]  # child, parent

_FEWEST_KINDS, _FEWEST_CHILDREN = 5, 3  # below a genus that is one of the commonest
_ONE_TOPIC = 0.7  # the share of a genus's kinds that makes it a matter of their topic
_WIDEST_SHARE, _NEVER_TOO_WIDE = 0.07, 12  # children of one parent
_LIKELY = 0.4  # a suggestion that counts when the top level is chosen
_BY_TOPIC = 0.15  # the confidence of a topic as a parent. A fainter seed gives way to it
_CHOICES = 3  # suggestions for one concept


class Standing(NamedTuple):
    """What is there already."""

    links: Sequence[Link] = ()
    tops: Collection[int] = ()
    decided: Collection[int] = ()  # by people, so that their place is left alone
    absent: Set[int] = frozenset()  # terms and topics that are no concept of their own


class Tree(NamedTuple):
    asserted: list[Seed]
    implied: list[Link]  # earlier links that the new ones make redundant
    tops: dict[int, str]  # each new top concept, with the reason
    queued: dict[int, list[Seed]]  # for each other concept. The first ones together make no cycle


def tidy(links: Iterable[Link]) -> list[Link]:
    """Without cycles and without links that others imply. Where links clash, the earlier one stays."""
    graph = nx.DiGraph()
    for link in links:
        _add_if_acyclic(graph, *link)
    return sorted(nx.transitive_reduction(graph).edges)


def _add_if_acyclic(graph: nx.DiGraph, child: int, parent: int) -> bool:
    graph.add_nodes_from((child, parent))
    if is_acyclic := not nx.has_path(graph, parent, child):
        graph.add_edge(child, parent)
    return is_acyclic


def grow(vectors: Floats, topics: Ints, seeds: Sequence[Seed], standing: Standing) -> Tree:
    """`vectors` and `topics` are those of the terms, and `seeds` come surest first."""
    closed = {*standing.tops, *standing.decided, *standing.absent}
    seeds = [seed for seed in seeds if seed.child not in closed and seed.parent not in standing.absent]
    asserted = _surest_links(seeds, standing.links)
    links = tidy([*standing.links, *(seed[:2] for seed in asserted)])
    roots = sorted(set(range(len(vectors))) - closed - {child for child, _ in links})
    genera = _commonest_genera(roots, links, seeds)

    # A genus of one topic, such as "star", goes under that topic. One that cuts across them, such as "process", cannot.
    room = topics.max() + 1 - sum(top < len(vectors) for top in standing.tops)
    across = [genus for genus, kinds in genera.items() if not _share_a_topic(kinds, topics)][: max(0, room)]
    tops = {genus: f"the genus of {len(genera[genus])} concepts in several topics" for genus in across}

    unplaced = [root for root in roots if root not in tops]
    offered = [seed for seed in seeds if seed.child not in genera]
    queued = _suggestions(unplaced, offered, links, vectors, topics, standing.absent)
    children = Counter(row[0].parent for row in queued.values() if row[0].source == TOPIC)
    tops |= {
        topic: f"the topic of {count} concepts" for topic, count in sorted(children.items()) if topic not in closed
    }
    return Tree(asserted, sorted(set(standing.links) - set(links)), tops, queued)


def _surest_links(seeds: Sequence[Seed], earlier: Sequence[Link]) -> list[Seed]:
    """For each child its surest link, of those that no others imply, if that is new."""
    sure = [seed for seed in seeds if seed.is_sure]
    kept, known = set(tidy([*earlier, *(seed[:2] for seed in sure)])), set(earlier)
    best = {seed.child: seed for seed in reversed(sure) if seed[:2] in kept}
    return [seed for seed in sure if best.get(seed.child) is seed and seed[:2] not in known]


def _commonest_genera(roots: Sequence[int], links: Sequence[Link], seeds: Sequence[Seed]) -> dict[int, set[int]]:
    """The roots that have no likely parent and many likely kinds, each with those kinds. The largest come first."""
    graph, free = nx.DiGraph(links), set(roots)
    graph.add_nodes_from(roots)
    for seed in seeds:
        is_likely = seed.confidence >= _LIKELY and seed.source != "ranker"
        if seed.child in free and is_likely and _add_if_acyclic(graph, *seed[:2]):
            free.remove(seed.child)
    below = sorted(((root, nx.ancestors(graph, root)) for root in sorted(free)), key=lambda pair: -len(pair[1]))
    return {
        root: kinds
        for root, kinds in below
        if len(kinds) >= _FEWEST_KINDS and graph.in_degree(root) >= _FEWEST_CHILDREN
    }


def _share_a_topic(concepts: Collection[int], topics: Ints) -> bool:
    found = Counter(topics[concept] for concept in concepts if concept < len(topics))
    return max(found.values(), default=0) >= _ONE_TOPIC * found.total()


def _suggestions(
    unplaced: Sequence[int],
    seeds: Sequence[Seed],
    links: Sequence[Link],
    vectors: Floats,
    topics: Ints,
    absent: Collection[int],
) -> dict[int, list[Seed]]:
    """First a concept's surest seed that makes no cycle and no parent too wide, or else its topic; then others."""
    graph, children, waiting, first = nx.DiGraph(links), Counter(parent for _, parent in links), set(unplaced), {}
    widest = max(_NEVER_TOO_WIDE, _WIDEST_SHARE * len(vectors))
    for seed in seeds:
        is_wanted = seed.child in waiting and seed.confidence > _BY_TOPIC and children[seed.parent] < widest
        if is_wanted and _add_if_acyclic(graph, *seed[:2]):
            first[seed.child] = seed
            waiting.remove(seed.child)
            children[seed.parent] += 1
    first |= _by_topic(sorted(waiting), vectors, topics, absent, widest)
    queued = {child: [seed] for child, seed in sorted(first.items())}
    for seed in seeds:  # the ranker queues its own
        row = queued.get(seed.child)
        if row and len(row) < _CHOICES and seed.source != "ranker" and seed.confidence < row[0].confidence:
            row.append(seed)
    return queued


def _by_topic(
    concepts: Sequence[int], vectors: Floats, topics: Ints, absent: Collection[int], widest: float
) -> dict[int, Seed]:
    """Each concept under the nearest topic that has room. Where they are too many for that, all topics take more."""
    usable = [topic for topic in range(topics.max() + 1) if len(vectors) + topic not in absent]
    nearness = vectors[list(concepts)] @ unit(centroids(vectors, topics))[usable].T
    widest = max(widest, len(concepts) / max(len(usable), 1))
    placed, children = dict[int, Seed](), Counter[int]()
    for row, column in zip(*np.unravel_index(np.argsort(-nearness, axis=None), nearness.shape), strict=True):
        child, parent = concepts[row], len(vectors) + usable[column]
        if child not in placed and children[parent] < widest:
            placed[child] = Seed(child, parent, TOPIC, _BY_TOPIC, "the nearest topic; the text names no likely parent")
            children[parent] += 1
    return placed
