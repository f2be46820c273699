"""How much a file may hold. Each limit is checked before the work that it bounds."""

import codecs
import gzip
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from pathlib import Path
from typing import TypeVar

from ontokom_kg.errors import InputError

# With these, loading a file and loading its next version each fit in 8 GB.
MAX_BYTES = 300 * 2**20
MAX_CONVERTED = 80 * 2**20  # bytes, in a syntax that is held whole while it is turned into triples
MAX_TRIPLES = 3_000_000
MAX_TERMS = 300_000
MAX_NESTING = 250
TOO_LARGE = "Split it, or load it into Fuseki."
Item = TypeVar("Item")
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "UTF-8",
    codecs.BOM_UTF32_LE: "UTF-32",  # it begins like the next but one
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}
# Strings, IRIs and comments, in which a bracket nests nothing.
QUOTED = re.compile(
    rb'"""(?:[^"\\]++|\\.|"(?!""))*+"""|' rb"'''(?:[^'\\]++|\\.|'(?!''))*+'''|"
    rb'"(?:[^"\\]++|\\.)*+"|' rb"'(?:[^'\\\n]++|\\.)*+'|<[^<>\s]*+>|#[^\n]*+",
    re.DOTALL,
)  # fmt: skip
NOT_BRACKETS = bytes(set(range(256)) - set(b"([{}])"))


def suffix(path: Path) -> str:
    """The extension that tells the format, behind any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def content(path: Path) -> bytes:
    """A file's bytes, unpacked."""
    try:
        _check_size(path, path.stat().st_size, "is")
        if path.suffix.lower() == ".xlsx":
            with zipfile.ZipFile(path) as archive:
                _check_size(path, sum(member.file_size for member in archive.infolist()), "unpacks to")
        if path.suffix.lower() == ".gz":
            with gzip.open(path) as file:
                _check_size(path, file.seek(MAX_BYTES + 1), "unpacks to")  # seeking keeps nothing in memory
            data = gzip.decompress(path.read_bytes())
        else:
            data = path.read_bytes()
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path} is damaged, or is not what its name says: {error}. Save or fetch it again.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if not data.removeprefix(b"\xef\xbb\xbf").strip():
        raise InputError(f"{path} is empty. Give a file that holds a vocabulary or terms.")
    return data


def text(path: Path, data: bytes, encoding: str = "") -> str:
    """A byte-order mark decides the encoding, or else `encoding`. Without one, the format allows only UTF-8."""
    marked = next((name for mark, name in BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)
    name = marked or encoding or "UTF-8"
    mend = "Save it again with the UTF-8 encoding"
    if encoding and not marked:
        mend += ", or name its own, as in --encoding cp1252"
    try:
        decoded = data.decode(name).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f'There is no encoding "{name}". Give one such as cp1252, latin-1 or utf-16.') from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"{path} is not {name} text (line {line}). {mend}.") from None
    if encoding and "\0" in decoded:
        raise InputError(f"{path} is not {name} text. {mend}.")
    return decoded


def check_nesting(path: Path, data: bytes) -> None:
    """Deep nesting overflows the stack of a parser written in Rust, which no exception reports."""
    brackets = QUOTED.sub(b"", data).translate(None, NOT_BRACKETS)
    if any(depth > MAX_NESTING for depth in accumulate(1 if bracket in b"([{" else -1 for bracket in brackets)):
        raise InputError(f"{path} nests brackets deeper than the limit of {MAX_NESTING}. Name the inner nodes.")


def check_converted(path: Path, data: bytes, syntax: str) -> None:
    if len(data) > MAX_CONVERTED:
        raise InputError(f"{path} is more than the limit of {MAX_CONVERTED // 2**20} MiB for {syntax}. {TOO_LARGE}")


def counted(path: Path, triples: Iterable[Item]) -> Iterator[Item]:
    """The same triples, up to the limit. Terse Turtle holds ten times as many in a byte as N-Triples does."""
    stream = iter(triples)
    yield from islice(stream, MAX_TRIPLES)
    if next(stream, None) is not None:
        raise InputError(f"{path} has more than the limit of {MAX_TRIPLES:,} triples. {TOO_LARGE}")


def _check_size(path: Path, size: int, verb: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path} {verb} more than the limit of {MAX_BYTES // 2**20} MiB. {TOO_LARGE}")
