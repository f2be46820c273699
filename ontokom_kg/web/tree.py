"""The hierarchy, opened along the way to one concept."""

import heapq
from typing import NamedTuple

from flask import Blueprint, render_template, request

from ontokom_kg.graph.names import folded
from ontokom_kg.graph.read.states import State, standing
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.web.desk import desk
from ontokom_kg.workflows import wording

pages = Blueprint("tree", __name__)
PAGE, NEIGHBOURS, LEVELS, FOUND = 200, 12, 12, 50


class Line(NamedTuple):
    depth: int
    iri: str = ""
    label: str = ""
    children: int = 0
    mark: str = ""  # how the link to its parent was learned
    is_open: bool = False
    hidden: int = 0  # on a line that stands for those left out; `iri` is then their parent


def matches(vocabulary: Snapshot, text: str, most: int) -> list[str]:
    """Live concepts whose label or synonym has all the words, the closest first."""
    wanted = folded(text)
    names = vocabulary.by_name.keys() if wanted else []
    for word in wanted.split():
        names = [name for name in names if word in name]
    best = heapq.nsmallest(3 * most, names, key=lambda name: (not name.startswith(wanted), len(name), name))
    found = [text.strip(), *(iri for name in best for iri in vocabulary.by_name[name])]
    return list(dict.fromkeys(filter(vocabulary.is_live, found)))[:most]


def path_labels(vocabulary: Snapshot, iri: str) -> list[str]:
    labels = [vocabulary.label(step) for step in vocabulary.links.path(iri)]
    return labels if len(labels) <= 9 else [*labels[:2], "…", *labels[-6:]]


@pages.get("/tree")
def page() -> str:
    vocabulary, focus, text = desk().vocabulary(), request.args.get("concept", ""), request.args.get("q", "")
    focus = focus if focus in vocabulary.concepts else ""
    path = [step for step in vocabulary.links.path(focus) if step in vocabulary.concepts][-LEVELS:] if focus else []
    start = max(request.args.get("start", 0, int), 0)
    return render_template(
        "tree.html",
        text=text,
        found=[(iri, path_labels(vocabulary, iri)) for iri in matches(vocabulary, text, FOUND)],
        lines=_lines(vocabulary, "", path, 0, start),
        following=start + PAGE,
        concept=vocabulary.concepts.get(focus),
        standing=focus and standing(vocabulary, focus),
        records=[(s, wording.target_label(vocabulary, s)) for s in vocabulary.ledger.of(focus)],
    )


def _lines(vocabulary: Snapshot, parent: str, path: list[str], depth: int, start: int) -> list[Line]:
    """A page of the children where the path ends, and only the path's neighbours above that."""
    children = sorted(
        {*_children(vocabulary, parent), *path[:1]}, key=lambda iri: (vocabulary.label(iri).casefold(), iri)
    )
    first = max(children.index(path[0]) - NEIGHBOURS // 2, 0) if path else start
    shown = children[first : first + (NEIGHBOURS if path else PAGE)]
    lines = []
    for iri in shown:
        record = vocabulary.ledger.get(iri, parent)
        mark = ("reviewed" if record.reviewed else record.source or "learned") if record and record.accepted else ""
        mark = "unlinked" if not parent and standing(vocabulary, iri).state is State.UNLINKED else mark
        count = len(vocabulary.links.children.get(iri, ()))
        lines.append(Line(depth, iri, vocabulary.label(iri), count, mark, is_open := [iri] == path[:1]))
        lines += _lines(vocabulary, iri, path[1:], depth + 1, start) if is_open else []
    left_out = len(children) - len(shown) - (0 if path else first)
    return lines + [Line(depth, parent, hidden=left_out, is_open=not path)] * (left_out > 0)


def _children(vocabulary: Snapshot, parent: str) -> list[str]:
    links, concepts = vocabulary.links, vocabulary.concepts
    if parent:
        return [iri for iri in links.children.get(parent, ()) if iri in concepts]
    heads = {*links.children, *vocabulary.tops, *vocabulary.our_tops}
    inside = (iri for iri in heads if iri in concepts and iri not in vocabulary.retired)
    return [iri for iri in inside if concepts.keys().isdisjoint(links.parents.get(iri, ()))]
