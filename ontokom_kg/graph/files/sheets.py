"""Reads tables as people save them: CSV with any usual separator, TSV, plain lines and xlsx."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import limits
from ontokom_kg.results import FORMULA

SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx")
INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff\u00ad\u2060\x1a"))
TITLE_ROWS = 20
Rows = list[tuple[int, list[str]]]


class Sheet(NamedTuple):
    records: list[tuple[int, dict[str, str]]]  # each with its row number
    ignored: list[str]  # headings that mean nothing to us


def read(path: Path, columns: Mapping[str, Collection[str]]) -> Sheet:
    """`columns` gives each column's possible headings, best first. The first column must be there."""
    data, key = limits.content(path), next(iter(columns))
    readings = _workbook(path, data) if path.suffix.lower() == ".xlsx" else _delimited(path, limits.text(path, data))
    headed = [(found, rows) for rows in readings if (found := _header(rows, columns))]
    if headed:
        if path.suffix.lower() == ".xlsx" and len(headed) > 1:
            raise InputError(
                f"{path} has {len(headed)} sheets with a `{key}` column. Keep one, or save each by itself."
            )
        (start, places), rows = max(headed, key=lambda pair: len(pair[0][1]))
        return _records(path, rows[start:], places)
    if path.suffix.lower() == ".xlsx" and len(readings) > 1:
        raise InputError(f"{path} has several sheets and none with a `{key}` column. Give one that heading.")
    filled = [(number, [cell for cell in cells if cell]) for number, cells in (readings or [[]])[0]]
    if wide := next((number for number, cells in filled if len(cells) > 1), None):
        raise InputError(
            f"{path} has several columns (row {wide}) but no header. Add one, such as: {','.join(columns)}"
        )
    return Sheet([(number, {key: cells[0]}) for number, cells in filled], [])


def _clean(cell: object) -> str:
    text = " ".join(("" if cell is None else str(cell)).translate(INVISIBLE).split())
    return text[1:] if text.startswith("'") and FORMULA.match(text, 1) else text


def _rows(numbered: Iterable[tuple[int, Iterable[object]]]) -> Rows:
    cleaned = ((number, [_clean(cell) for cell in cells]) for number, cells in numbered)
    return [(number, cells) for number, cells in cleaned if any(cells)]


def _workbook(path: Path, data: bytes) -> list[Rows]:
    import openpyxl

    try:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs state them wrongly
        sheets = [_rows(enumerate(sheet.values, 1)) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except (KeyError, ValueError, SyntaxError, OSError) as error:
        raise InputError(f"{path} is not a readable workbook: {error}. Save it again as .xlsx or .csv.") from None
    return [rows for rows in sheets if rows]


def _delimited(path: Path, text: str) -> list[Rows]:
    """The file as each separator would split it, the likeliest first."""
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it again with the UTF-8 encoding.")
    suffix = limits.suffix(path)
    lines = ["\n" if line.startswith("```") else line for line in io.StringIO(text, newline=None)]
    if suffix == ".txt" and not any("\t" in line.strip() for line in lines):
        return [_rows(enumerate(([line] for line in lines), 1))]
    readings, fault = list[Rows](), None
    usual = "," if suffix == ".csv" else "\t"
    for separator in sorted(",;\t|", key=lambda mark: (-sum(mark in line for line in lines[:50]), mark != usual)):
        if separator == usual or any(separator in line for line in lines[: TITLE_ROWS + 1]):
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            try:
                rows = [(reader.line_num, cells) for cells in reader]
            except csv.Error as error:
                fault = f"{error} (row {reader.line_num})"
                continue
            runs_on = rows and rows[-1][1] and rows[-1][1][-1].count("\n") > 1 and not text.rstrip().endswith('"')
            if runs_on and not readings:
                raise InputError(
                    f"{path} has a quotation mark that is never closed, after row {len(rows) - 1}. Mend it."
                )
            readings.append(_rows(rows))
    if not readings:
        raise InputError(f"{path} is not a readable table: {fault}. Mend that row.")
    return readings


def _heading(cell: str) -> str:
    return re.sub(r"\(.*?\)|@\w+|^skos:|[\W_]", "", cell.casefold())


def _header(rows: Rows, columns: Mapping[str, Collection[str]]) -> tuple[int, dict[str, list[int]]] | None:
    """Where the header stands, and the positions of each column that it names."""
    key, found = next(iter(columns)), []
    widths = [sum(map(bool, cells)) for _, cells in rows]
    for start, (_, cells) in enumerate(rows[:TITLE_ROWS]):
        headings = [_heading(cell) for cell in cells]
        places = {}
        for name, spellings in columns.items():
            if best := next((spelling for spelling in spellings if spelling in headings), None):
                places[name] = [place for place, heading in enumerate(headings) if heading == best]
        # In a bare list, a later "term" is a term, unless an empty row sets it apart from a title.
        apart = start == 0 or max(widths) > 1 or rows[start][0] > rows[start - 1][0] + 1
        if key in places and apart:
            found.append((start, places))
    return max(found, key=lambda header: len(header[1]), default=None)


def _records(path: Path, rows: Rows, places: dict[str, list[int]]) -> Sheet:
    (_, header), *body = rows
    key = next(iter(places))
    if len(places[key]) > 1:
        raise InputError(f"{path} has two `{header[places[key][0]]}` columns. Keep one.")
    width = max(place for place, heading in enumerate(header) if heading) + 1
    records = []
    for number, cells in body:
        if any(cells[width:]):
            raise InputError(
                f"{path}, row {number}, has more cells than the header. Put a cell with a separator in quotes."
            )
        if cells != header:
            padded = cells + [""] * width
            records.append(
                (number, {name: "|".join(filter(None, (padded[at] for at in where))) for name, where in places.items()})
            )
    used = {place for where in places.values() for place in where}
    return Sheet(records, [heading for place, heading in enumerate(header) if heading and place not in used])
