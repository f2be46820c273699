"""Turns a file into rows of text: plain lines, a table with any usual separator, or the sheets of a workbook."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import limits
from ontokom_kg.graph.files.sheets import workbook
from ontokom_kg.results import FORMULA

SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx")
SEPARATORS = "\t,;|"
WHOLE_LINES = ""  # the separator of a bare list
HEADER_ROWS = 100  # how far down a header is looked for
TAB_WIDTH = 4
INVISIBLE = re.compile("[\u200b\ufeff\u00ad\u2060\x1a]")
MARKDOWN = re.compile(r"```.*|\|?( *:?-{3,}:? *\|)+( *:?-{3,}:? *)?")  # a fence, or the rule under a header


class Row(NamedTuple):
    number: int
    cells: list[str]  # trimmed, with their line breaks
    indents: list[int]  # the width of the space before each cell

    def cell(self, position: int) -> str:
        """The cell at a position. Rows may end early."""
        return self.cells[position] if position < len(self.cells) else ""

    @property
    def filled(self) -> list[int]:
        return [position for position, cell in enumerate(self.cells) if cell]


class Grid(NamedTuple):
    name: str  # the file's, and the sheet's if there are several
    rows: list[Row]  # without the empty ones
    hidden: bool = False
    has_separators: bool = False

    def place(self, row: Row) -> str:
        return f"{self.name}, row {row.number}"


def grids(path: Path, encoding: str, known_headings: Callable[[list[Row]], int]) -> list[Grid]:
    """Each sheet of a file. Text is split by the separator that gives the most `known_headings`."""
    data = limits.content(path)
    if path.suffix.lower() == ".xlsx":
        sheets = [(sheet, rows) for sheet in workbook.read(path, data) if (rows := _rows(sheet.rows))]
        return [
            Grid(f'{path.name}, sheet "{sheet.title}"' if len(sheets) > 1 else path.name, rows, sheet.hidden)
            for sheet, rows in sheets
        ]
    text = limits.text(path, data, encoding or "UTF-8")
    lines = ["\n" if MARKDOWN.fullmatch(line.strip()) else line for line in io.StringIO(text, newline=None)]
    separator = _separator(limits.suffix(path), lines[:HEADER_ROWS], known_headings)
    split, faults = _split(lines, separator)
    if faults:
        raise InputError(f"{path}, {faults[0]}")
    return [Grid(path.name, _rows(split), has_separators=True)]


def one_line(cell: str) -> str:
    return cell.replace("\n", " ")


def check_width(grid: Grid, header: Row, body: Iterable[Row]) -> None:
    """A cell beyond the header usually means that a separator in a text has shifted the others."""
    width = header.filled[-1] + 1
    for row in body:
        if grid.has_separators and any(row.cells[width:]):
            raise InputError(
                f"{grid.place(row)}, has more cells than the header. "
                "Put a cell with a separator in quotes, or give the column a heading."
            )


def _separator(suffix: str, lines: list[str], known_headings: Callable[[list[Row]], int]) -> str:
    usual = {".csv": ",", ".tsv": "\t"}.get(suffix, WHOLE_LINES)
    lines_with = {mark: sum(mark in line.strip() for line in lines) for mark in SEPARATORS}
    marks = [usual, *(mark for mark in SEPARATORS if lines_with[mark])]
    known = {mark: known_headings(_rows(_split(lines, mark)[0])) for mark in marks}
    if any(known.values()):
        return max(marks, key=known.__getitem__)
    if suffix == ".txt":
        return "\t" if lines_with["\t"] else WHOLE_LINES
    commonest = max(marks, key=lines_with.__getitem__)
    return commonest if 2 * lines_with[commonest] > len(lines) else usual


def _split(lines: list[str], separator: str) -> tuple[list[tuple[int, list[str]]], list[str]]:
    """The numbered rows, and what is wrong with any. A quotation mark that does not enclose a cell is text."""
    if separator == WHOLE_LINES:
        return [(number, [line]) for number, line in enumerate(lines, 1)], []
    mark = re.escape(separator)
    padded = re.compile(rf'(^|{mark}) *+("(?:[^"]|"")*+") *+(?={mark}|$)')  # spaces around a quoted cell
    rows: list[tuple[int, list[str]]] = []
    faults, start = [], 0
    while start < len(lines):
        cells, length = lines[start].split(separator), 1
        if any(cell.lstrip(" ").startswith('"') for cell in cells):
            rest = (padded.sub(r"\1\2", lines[at]) for at in range(start, len(lines)))
            reader = csv.reader(rest, delimiter=separator, strict=True)
            try:
                quoted = next(reader)
                # Two inch marks in a file with tabs would enclose the rows between them.
                if separator != "\t" or not any("\t" in cell and "\n" in cell for cell in quoted):
                    cells, length = quoted, reader.line_num
            except csv.Error:
                if separator != "\t" and lines[start].count('"') % 2:
                    faults.append(f"row {len(rows) + 1}, has a quotation mark that is never closed. Mend it.")
        rows.append((len(rows) + 1, cells))
        start += length
    return rows, faults


def _rows(numbered: Iterable[tuple[int, list[str]]]) -> list[Row]:
    rows = (Row(number, list(map(_tidy, cells)), list(map(_indent, cells))) for number, cells in numbered)
    return [row for row in rows if any(row.cells)]


def _indent(cell: str) -> int:
    return len(cell[: len(cell) - len(cell.lstrip())].expandtabs(TAB_WIDTH))


def _tidy(cell: str) -> str:
    lines = unicodedata.normalize("NFC", INVISIBLE.sub("", cell)).splitlines()
    text = "\n".join(" ".join(words) for line in lines if (words := line.split()))
    return text[1:] if text.startswith("'") and FORMULA.match(text, 1) else text
