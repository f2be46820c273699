"""The result of every command: rows that can save themselves, with a summary and notes."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from ontokom_kg.errors import InputError
from ontokom_kg.safe_writing import replacing

FORMATS = (".tsv", ".csv", ".json", ".xlsx")
FORMULA = re.compile(r"\s*[=+\-@]")
NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Table:
    """Iterating gives one dict a row. `passed` is False when the data failed a check."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    summary: dict[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()
    passed: bool = True

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def write(self, file: IO[str], delimiter: str = "\t") -> None:
        writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
        writer.writerow(self.columns)
        writer.writerows([_inert(cell) for cell in row] for row in self.rows)

    def save(self, path: str | Path) -> None:
        """Write the rows in the format of the path's extension."""
        suffix = table_format(path)
        with replacing(path) as draft:
            if suffix == ".json":
                draft.write_text(json.dumps(list(self), ensure_ascii=False, indent=1) + "\n", "utf-8")
            elif suffix == ".xlsx":
                self._save_workbook(draft)
            else:
                # Excel reads a CSV file as UTF-8 only after a byte order mark.
                with draft.open("w", encoding="utf-8-sig" if suffix == ".csv" else "utf-8", newline="") as file:
                    self.write(file, "," if suffix == ".csv" else "\t")

    def _save_workbook(self, path: Path) -> None:
        import openpyxl

        book = openpyxl.Workbook()
        sheet = book.active
        for number, row in enumerate([self.columns, *self.rows], 1):
            for column, value in enumerate(row, 1):
                if isinstance(value, str):
                    sheet.cell(number, column, NOT_IN_XML.sub(" ", value)).data_type = "s"
                else:
                    sheet.cell(number, column, value)
        sheet.freeze_panes = "A2"
        book.save(path)


def table_format(path: str | Path) -> str:
    if (suffix := Path(path).suffix.lower()) not in FORMATS:
        raise InputError(f"Cannot write a table as {path}. End the name with one of {', '.join(FORMATS)}.")
    return suffix


def _inert(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running a label as a formula."""
    risky = isinstance(cell, str) and FORMULA.match(cell) and not NUMBER.fullmatch(cell)
    return f"'{cell}" if risky else cell
