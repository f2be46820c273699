"""One HTML file on a draft: a map of its terms, the validity indices, the offsets of its links, and its tree."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader

from ontokom_kg.arrays import Floats, unit
from ontokom_kg.safe_writing import replacing
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.types import Concept
from ontokom_kg.vectors.categories import find_categories
from ontokom_kg.vectors.files import saved
from ontokom_kg.workflows.learn.draft import Draft
from ontokom_kg.workflows.learn.stages import Stage

WIDTH, HEIGHT = 1000, 680
_POINTS = 1500  # in one map
_LETTER, _LINE = 6.6, 15  # the room that a label takes
_INDICES = {"dunn": "Dunn (higher is better)", "davies_bouldin": "Davies-Bouldin (lower is better)"} | {
    "silhouette": "Silhouette (higher is better)"
}


def write_report(path: Path, draft: Draft, vocabulary: Snapshot, concepts: Sequence[Concept]) -> None:
    draft.progress("Drawing the report", 0, 0)
    names, members, validity = draft.categories
    labels = [term.label for term in draft.terms]
    template = Environment(loader=PackageLoader(__package__, ""), autoescape=True, trim_blocks=True).get_template(
        "report.html"
    )
    page = template.render(
        draft=draft,
        size=(WIDTH, HEIGHT),
        colour=lambda number: f"hsl({number * 137.5 % 360:.0f} 65% {(42, 56, 32)[number % 3]}%)",
        categories=[(name, [labels[term] for term in np.flatnonzero(members == n)]) for n, name in enumerate(names)],
        terms=_map(draft, "map", draft.vectors, labels, members),
        charts=[_chart(title, [(each.k, getattr(each, name)) for each in validity]) for name, title in _INDICES.items()]
        if len(validity) > 1
        else [],
        **_offsets(draft),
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


def _offsets(draft: Draft) -> dict[str, Any]:
    """The seeds' offsets, `parent - child`, in clusters that are named after their commonest parents."""
    seeds = draft.seeding.seeds[:_POINTS]
    if len(seeds) < 5:
        return {"offsets": [], "offset_groups": []}
    children, parents = np.array([seed[:2] for seed in seeds]).T
    offsets = unit(draft.vectors[parents] - draft.vectors[children])
    labels = [f"{draft.terms[seed.child].label} → {draft.terms[seed.parent].label}" for seed in seeds]
    members = find_categories(labels, offsets, np.ones(len(seeds))).members
    groups = []
    for group in range(members.max() + 1):
        commonest = Counter(parents[members == group].tolist()).most_common(3)
        name = "→ " + ", ".join(draft.terms[parent].label for parent, _ in commonest)
        groups.append((name, [labels[link] for link in np.flatnonzero(members == group)]))
    return {"offsets": _map(draft, "offsets", offsets, labels, members), "offset_groups": groups}


def _tree(vocabulary: Snapshot, concepts: Sequence[Concept]) -> dict[str, Any]:
    """The links among the terms' concepts, depth first. A concept's children are listed under its first parent only."""
    by_iri = {concept.iri: concept for concept in concepts}

    def children(iri: str) -> list[str]:
        return sorted(
            by_iri.keys() & vocabulary.links.children.get(iri, set()), key=lambda c: by_iri[c].label.casefold()
        )

    orphans = [iri for iri in by_iri if by_iri.keys().isdisjoint(vocabulary.links.parents.get(iri, ()))]
    roots = sorted(filter(children, orphans), key=lambda iri: -len(children(iri)))
    rows, opened = list[dict[str, Any] | None](), set[str]()
    waiting: list[tuple[str, str] | None] = [(root, "") for root in reversed(roots)]
    while waiting:
        if (link := waiting.pop()) is None:
            rows.append(None)  # the end of a branch
            continue
        below = [] if link[0] in opened else children(link[0])
        opened.add(link[0])
        rows.append({"concept": by_iri[link[0]], "children": len(below), "record": vocabulary.ledger.get(*link)})
        waiting += [None, *((child, link[0]) for child in reversed(below))] if below else []
    return {"tree": rows, "roots": len(roots), "unplaced": [by_iri[iri].label for iri in orphans if iri not in opened]}
