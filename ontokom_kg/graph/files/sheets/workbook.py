"""Reads an xlsx workbook. A cell means what it shows: 1.10 is not 1.1, and a merged cell stands in each of its rows."""

import datetime
import io
import re
import warnings
from bisect import bisect_right
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any, NamedTuple

from ontokom_kg.errors import InputError

MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
UNCALCULATED = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
INDENT = "    "
DIGITS = 15  # a spreadsheet keeps no more
# The pieces of a number format: quoted or escaped text, [colour or currency], padding, a run of one letter, a sign.
PIECES = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].|AM/PM|([a-z])\1*|.', re.IGNORECASE)
LOCAL_DATE = "mm-dd-yy"  # stands for the short date of whoever opens the file
DATE_PARTS = {"yyyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", "dddd": "%A", "ddd": "%a", "am/pm": "%p"}
DATE_PARTS |= {"mm": "%m", "dd": "%d", "hh": "%H", "nn": "%M", "ss": "%S"}
MINUTES = re.compile(r"(?<=h[:.])mm?|mm?(?=[:.]s)", re.IGNORECASE)  # elsewhere, m is the month


class Worksheet(NamedTuple):
    title: str
    hidden: bool
    rows: list[tuple[int, list[str]]]


def read(path: Path, data: bytes) -> list[Worksheet]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and drop-down lists, which we do not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return [Worksheet(sheet.title, sheet.sheet_state != "visible", _rows(path, sheet)) for sheet in book]
    except (LookupError, TypeError, ValueError, ArithmeticError, SyntaxError, OSError) as error:
        raise InputError(f"{path} is not a readable workbook: {error}. Save it again as .xlsx or .csv.") from None


def _rows(path: Path, sheet: Any) -> list[tuple[int, list[str]]]:
    from openpyxl.utils import range_boundaries

    # openpyxl gives merged ranges only in the mode that makes an object for every cell in them.
    with sheet._get_source() as source:
        xml = source.read()
    if formula := UNCALCULATED.search(xml):
        raise InputError(
            f'{path}, sheet "{sheet.title}", has a formula without a result in {formula[1].decode()}. '
            "Open the file in a spreadsheet program, and save it."
        )
    sheet.reset_dimensions()  # some programs state them wrongly
    shown = ([_cell(cell) for cell in cells] for cells in sheet.rows)
    rows = {number: cells for number, cells in enumerate(shown, 1) if any(cells)}
    numbers = list(rows)
    for reference in MERGED.findall(xml):
        column, first, _, last = range_boundaries(reference.decode())
        if len(rows.get(first, ())) >= column:
            for number in numbers[bisect_right(numbers, first) : bisect_right(numbers, last)]:
                rows[number] += [""] * (column - len(rows[number]))
                rows[number][column - 1] = rows[first][column - 1]
    return list(rows.items())


def _cell(cell: Any) -> str:
    if cell.value is None:
        return ""
    return INDENT * int(cell.alignment.indent) + shown(cell.value, cell.number_format)


def shown(value: object, number_format: str) -> str:
    """A value as a spreadsheet shows it in a number format."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(Decimal(f"{value:.{DIGITS}g}" if isinstance(value, float) else value), number_format)
    if isinstance(value, datetime.date | datetime.time):
        return _date(value, "yyyy-mm-dd" if number_format == LOCAL_DATE else number_format)
    return str(value).replace("_x000D_", "")  # an escaped carriage return


def _pieces(number_format: str) -> list[str]:
    return [match[0] for match in PIECES.finditer(number_format.partition(";")[0])]


def _literal(piece: str) -> str:
    if piece.startswith("[$"):
        return piece[2:-1].partition("-")[0]
    return "" if piece[0] in "[_*" else piece.removeprefix("\\").strip('"')


def _number(value: Decimal, number_format: str) -> str:
    pieces = _pieces(number_format)
    if not {"0", "#"}.intersection(pieces) or "/" in pieces:
        return f"{value:f}"
    point = pieces.index(".") if "." in pieces else len(pieces)
    whole, fraction = pieces[:point], pieces[point + 1 :]
    if "E" in fraction:
        return f"{float(value):.{fraction.index('E')}E}"
    places = fraction.count("0") + fraction.count("#")
    scaled = abs(value).scaleb(places + 2 * pieces.count("%")).to_integral_value(ROUND_HALF_UP)
    units, rest = divmod(int(scaled), 10**places)
    digits = f"{units:,}" if "," in whole else str(units).zfill(whole.count("0"))
    # Digits fill their slots from the right, so that 00\.00 shows 0110 as 01.10. The first slot takes all that is left.
    slots = [at for at, piece in enumerate(whole) if piece in ("0", "#")]
    text = ""
    for at in reversed(range(len(whole))):
        if at in slots:
            cut = 0 if at == slots[0] else -1
            digits, text = digits[:cut], digits[cut:] + text
        elif whole[at] != ",":
            text = _literal(whole[at]) + text
    decimals = str(rest).zfill(places).rstrip("0").ljust(fraction.count("0"), "0")
    unit = "".join(_literal(piece) for piece in fraction if piece not in ("0", "#", "?"))
    return ("-" if value < 0 else "") + text + (f".{decimals}" if decimals else "") + unit


def _date(value: datetime.date | datetime.time, number_format: str) -> str:
    parts = DATE_PARTS | ({"hh": "%I"} if "AM/PM" in number_format else {})
    text = ""
    for piece in _pieces(MINUTES.sub("nn", number_format)):
        if directive := parts.get(piece.lower()):
            text += value.strftime(directive)
        elif directive := parts.get(2 * piece.lower()):  # one letter shows no leading zero
            text += str(int(value.strftime(directive)))
        else:
            text += _literal(piece)
    return text
