"""One HTML file on a draft: its tree, a map of its terms, the validity indices, and the offsets of its links."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader

from ontokom_kg.arrays import Floats, unit
from ontokom_kg.graph.read.links import Link
from ontokom_kg.reachability import reach
from ontokom_kg.safe_writing import replacing
from ontokom_kg.suggestions.snapshot import Snapshot, is_seed
from ontokom_kg.vectors.categories import find_categories
from ontokom_kg.vectors.files import saved
from ontokom_kg.workflows.learn.changes import concepts_of, is_draft
from ontokom_kg.workflows.learn.draft import Draft
from ontokom_kg.workflows.learn.ontology import Ontology
from ontokom_kg.workflows.learn.stages import Stage
from ontokom_kg.workflows.review.queue import choices

WIDTH, HEIGHT = 1000, 680
_POINTS = 1500  # in one map
_LETTER, _LINE = 6.6, 15  # the room that a label takes
_INDICES = {"dunn": "Dunn (higher is better)", "davies_bouldin": "Davies-Bouldin (lower is better)"} | {
    "silhouette": "Silhouette (higher is better)"
}


def tally(vocabulary: Snapshot) -> dict[str, int]:
    """What a draft holds, as the store has it."""
    seeds = Counter(s.source for s in vocabulary.ledger if s.kind == "parent" and is_seed(s) and vocabulary.holds(s))
    waiting = Counter(s.kind for s in vocabulary.ledger if s.pending)
    return {
        "definitions": sum(bool(concept.definition) for concept in vocabulary.concepts.values()),
        "top concepts": len(vocabulary.tops | vocabulary.our_tops),
        **{f"{source} links": count for source, count in sorted(seeds.items())},
        "merges to review": waiting["merge"],
        "relations to review": waiting["relate"],
    }


def write_report(path: Path, ontology: Ontology, vocabulary: Snapshot) -> None:
    """Concepts, labels and links are the store's. The draft gives only their places on the maps."""
    draft, (names, members, validity) = ontology.draft, ontology.categories
    draft.progress("Drawing the report", 0, 0)
    iris = [concept.iri for concept in concepts_of(vocabulary, ontology)]
    numbers: dict[str, int] = {}
    for number, iri in enumerate(iris[: len(members)]):
        if vocabulary.is_live(iri):
            numbers.setdefault(iri, number)
    shown, labels = list(numbers.values()), list(map(vocabulary.label, numbers))
    concepts = set(filter(vocabulary.is_live, vocabulary.concepts if is_draft(vocabulary) else numbers))
    if is_draft(vocabulary):
        listed = [(vocabulary.concepts[iri].category, iri) for iri in dict.fromkeys([*numbers, *sorted(concepts)])]
    else:
        listed = [(names[members[number]], iri) for iri, number in numbers.items()]
    links = sorted((c, p) for c in concepts for p in vocabulary.links.parents.get(c, ()) if p in concepts)
    others = [s for s in vocabulary.ledger if s.pending and s.kind in ("merge", "relate") and s.concept in concepts]
    template = Environment(loader=PackageLoader(__package__, ""), autoescape=True, trim_blocks=True).get_template(
        "report.html"
    )
    page = template.render(
        draft=draft,
        label=vocabulary.label,
        counts={"concepts": len(concepts), "links": len(links)},
        size=(WIDTH, HEIGHT),
        colour=lambda number: f"hsl({number * 137.5 % 360:.0f} 65% {(42, 56, 32)[number % 3]}%)",
        categories=[(name, [vocabulary.label(iri) for category, iri in listed if category == name]) for name in names],
        terms=_map(draft, "map", ontology.vectors[shown], labels, members[shown]),
        charts=[_chart(title, [(each.k, getattr(each, name)) for each in validity]) for name, title in _INDICES.items()]
        if len(validity) > 1
        else [],
        others=sorted(others, key=lambda s: (s.kind, -s.confidence, s.key)),
        **_offsets(ontology, vocabulary, numbers, links),
        **_tree(vocabulary, concepts),
    )
    with replacing(path) as file:
        file.write_text(page, "utf-8", errors="replace")


def _map(
    draft: Draft, stage: str, vectors: Floats, labels: Sequence[str], groups: Sequence[int] | np.ndarray
) -> list[tuple]:
    """The first points with their groups and labels, and whether each label has room to be shown."""
    vectors = vectors[:_POINTS]
    if len(vectors) < 5:
        return []
    folder = Stage(draft.root, stage, vectors.shape, vectors.sum(axis=1).tolist()).folder
    places = saved(folder / "places.npz", lambda: {"places": _project(vectors)})["places"]
    places = (places - places.min(axis=0)) / np.ptp(places, axis=0).clip(1e-9) * (WIDTH - 40, HEIGHT - 40) + 20
    points, boxes = [], np.empty((0, 3))
    for (x, y), label, group in zip(places, labels, groups, strict=False):
        half = len(label) * _LETTER / 2 + 6
        clashes = (abs(boxes[:, 0] - x) < boxes[:, 2] + half) & (abs(boxes[:, 1] - y) < 2 * _LINE)
        if is_shown := half < x < WIDTH - half and not clashes.any():
            boxes = np.vstack([boxes, (x, y, half)])
        points.append((round(float(x)), round(float(y)), int(group), label, is_shown))
    return points


def _project(vectors: Floats) -> Floats:
    from sklearn.manifold import TSNE

    perplexity = min(30, (len(vectors) - 1) / 3)
    return TSNE(perplexity=perplexity, max_iter=500, init="random", random_state=0).fit_transform(vectors)


def _chart(title: str, values: Sequence[tuple[int, float]]) -> dict[str, Any]:
    """Points in a box of 100 by 100."""
    table = np.array(values)
    places = 100 * (table - table.min(axis=0)) / np.ptp(table, axis=0).clip(1e-9)
    points = [(k, value, x, 100 - y) for (k, value), (x, y) in zip(values, places.round(1).tolist(), strict=True)]
    return {"title": title, "points": points, "low": table[:, 1].min(), "high": table[:, 1].max()}


def _offsets(
    ontology: Ontology, vocabulary: Snapshot, numbers: Mapping[str, int], links: Sequence[Link]
) -> dict[str, Any]:
    """The links' offsets, `parent - child`, in clusters that are named after their commonest parents."""
    links = [link for link in links if all(end in numbers for end in link)][:_POINTS]
    if len(links) < 5:
        return {"offsets": [], "offset_groups": []}
    children, parents = ([numbers[iri] for iri in ends] for ends in zip(*links, strict=True))
    offsets = unit(ontology.vectors[parents] - ontology.vectors[children])
    labels = [" → ".join(map(vocabulary.label, link)) for link in links]
    members = find_categories(labels, offsets, np.ones(len(links))).members
    groups = []
    for group in range(members.max() + 1):
        inside = np.flatnonzero(members == group)
        commonest = Counter(links[at][1] for at in inside).most_common(3)
        groups.append(
            ("→ " + ", ".join(vocabulary.label(parent) for parent, _ in commonest), [labels[at] for at in inside])
        )
    return {"offsets": _map(ontology.draft, "offsets", offsets, labels, members), "offset_groups": groups}


def _tree(vocabulary: Snapshot, concepts: set[str]) -> dict[str, Any]:
    """The links and the first suggestions, depth first. A concept's children are listed under its first parent only."""
    children: defaultdict[str, list[str]] = defaultdict(list)
    for iri in sorted(concepts, key=lambda iri: (vocabulary.label(iri).casefold(), iri)):
        parents = (
            vocabulary.links.parents.get(iri)
            or [s.target for s in choices(vocabulary, iri) if s.kind == "parent" and s.pending][:1]
        )
        for parent in sorted(concepts.intersection(parents)) or [""]:
            children[parent].append(iri)
    sizes = {root: len(reach(children, [root])) for root in children[""]}
    roots = sorted((root for root, size in sizes.items() if size > 1), key=lambda root: -sizes[root])
    rows, opened = list[dict[str, Any] | None](), set[str]()
    waiting: list[tuple[str, str] | None] = [(root, "") for root in reversed(roots)]
    while waiting:
        if (link := waiting.pop()) is None:
            rows.append(None)  # the end of a branch
            continue
        iri, parent = link
        below = [] if iri in opened else children[iri]
        opened.add(iri)
        size = len(reach(children, below))
        rows.append(
            {
                "concept": vocabulary.concepts[iri],
                "below": size,
                "is_root": not parent,
                "record": vocabulary.ledger.get(*link),
            }
        )
        waiting += [None, *((child, iri) for child in reversed(below))] if below else []
    return {"tree": rows, "roots": len(roots), "unplaced": sorted(map(vocabulary.label, concepts - opened))}
