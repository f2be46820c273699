"""Reads a table whose columns the caller names, such as the review sheet."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files.sheets import cells
from ontokom_kg.graph.files.sheets.cells import HEADER_ROWS, Row


def read(path: Path, columns: Mapping[str, Collection[str]]) -> list[tuple[int, dict[str, str]]]:
    """The numbered rows, or none without the first column. `columns` gives each one's possible headings, best first."""
    key = next(iter(columns))
    grids = [grid for grid in cells.grids(path, "", lambda rows: len(_header(rows, columns)[1])) if not grid.hidden]
    headed = [grid for grid in grids if _header(grid.rows, columns)[1]]
    if len(headed) > 1:
        raise InputError(f"{path} has {len(headed)} sheets with a `{key}` column. Keep one, or save each by itself.")
    if not headed:
        return []
    start, places = _header(headed[0].rows, columns)
    header, *body = headed[0].rows[start:]
    if len(places[key]) > 1:
        raise InputError(f"{path} has two `{key}` columns. Keep one.")
    cells.check_width(headed[0], header, body)
    return [
        (row.number, {name: cells.one_line("|".join(filter(None, map(row.cell, at)))) for name, at in places.items()})
        for row in body
        if row.cells != header.cells
    ]


def _header(rows: list[Row], columns: Mapping[str, Collection[str]]) -> tuple[int, dict[str, list[int]]]:
    """Where the header stands, and the positions of each column that it names."""
    found = []
    for start, row in enumerate(rows[:HEADER_ROWS]):
        headings = [re.sub(r"\(.*?\)|@\w+|^skos:|[\W_]", "", cell.casefold()) for cell in row.cells]
        places = {}
        for name, spellings in columns.items():
            if best := next((spelling for spelling in spellings if spelling in headings), None):
                places[name] = [position for position, heading in enumerate(headings) if heading == best]
        if next(iter(columns)) in places and (start == 0 or len(row.filled) > 1):
            found.append((start, places))
    return max(found, key=lambda header: len(header[1]), default=(0, {}))
