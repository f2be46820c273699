"""The hierarchy, opened along one way to a concept, and the search."""

from itertools import pairwise
from typing import NamedTuple

from flask import Blueprint, render_template, request

from ontokom_kg.graph.read.states import State, standing
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.web import hierarchy
from ontokom_kg.web.backend import backend
from ontokom_kg.web.search import search

pages = Blueprint("tree", __name__)
PAGE, NEIGHBOURS, FOUND = 200, 12, 50


class Line(NamedTuple):
    above: list[str]  # the way to it
    iri: str = ""
    children: int = 0
    marks: tuple[str, ...] = ()
    is_open: bool = False
    hidden: int = 0  # on a line that stands for those left out


@pages.get("/tree")
def page() -> str:
    now, focus, text = backend().vocabulary(), request.args.get("concept", ""), request.args.get("q", "")
    start = max(request.args.get("start", 0, int), 0)
    if text:
        hits, total = search(now, text, start + FOUND)
        return render_template("search.html", now=now, text=text, hits=hits[start:], start=start, total=total)
    path = _path(now, focus, request.args.getlist("via")) if focus in now.concepts else []
    lines = _lines(now, [], path, start)
    return render_template("tree.html", now=now, lines=lines, path=path, following=start + PAGE)


def _path(now: Snapshot, focus: str, via: list[str]) -> list[str]:
    """The way that the address names, if it still is one."""
    path = [*via, focus]
    if not via or not all((child, parent) in now.links and parent in now.concepts for parent, child in pairwise(path)):
        roots = set(hierarchy.roots(now))
        path = hierarchy.paths(now, focus)[0][0]
        path = path[max((place for place, iri in enumerate(path) if iri in roots), default=0) :]
    return path[-hierarchy.LEVELS :]


def _lines(now: Snapshot, above: list[str], path: list[str], start: int) -> list[Line]:
    """A page of the children where the path ends, and only the path's neighbours above that."""
    parent = above[-1] if above else ""
    children = hierarchy.children(now, parent) if above else hierarchy.roots(now)
    if path and path[0] not in children:  # the path is too long to be shown from its root
        children = [path[0], *children]
    first = max(children.index(path[0]) - NEIGHBOURS // 2, 0) if path else start
    shown = children[first : first + (NEIGHBOURS if path else PAGE)]
    lines = []
    for iri in shown:
        is_open = [iri] == path[:1]
        lines.append(Line(above, iri, len(now.links.children.get(iri, ())), _marks(now, iri, parent), is_open))
        if is_open:
            lines += _lines(now, [*above, iri], path[1:], start)
    left_out = len(children) - len(shown) - (0 if path else first)
    if left_out > 0:
        lines.append(Line(above, hidden=left_out, is_open=not path))
    return lines


def _marks(now: Snapshot, iri: str, parent: str) -> tuple[str, ...]:
    marks = []
    if (state := standing(now, iri).state) not in (State.LINKED, State.TOP, State.ROOT):
        marks.append(str(state))
    for record in now.ledger.of(iri):
        if record.accepted and record.target == parent and (iri, parent) not in now.own:
            marks.append("reviewed" if record.reviewed else record.source or "learned")
    parents = hierarchy.parents(now, iri)
    if len(parents) > 1:
        marks.append(f"{len(parents)} parents")
    if not parent and iri in now.links.above(*parents):
        marks.append("on a cycle")
    return tuple(marks)
