"""Files and folders to a stream of documents."""

import bz2
import gzip
import html
import io
import json
import lzma
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from ontokom_kg.corpus.reading import markup, prose
from ontokom_kg.errors import InputError

_PIECE = 200_000  # characters; a longer text comes as several documents, so that no file has to fit in memory
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DOC = re.compile(r"<doc(\s[^>]*)?>")
_TEXT_KEYS = ("text", "content", "body", "abstract")
_CATEGORY = re.compile(r"\[\[\s*category\s*:([^|\]]+)", re.IGNORECASE)


class Document(NamedTuple):
    source: str
    text: str
    is_wikitext: bool = False  # stripping it is slow, so that is left to the workers


def find_files(corpus: Sequence[Path]) -> list[tuple[Path, str]]:
    """Each file once, with the name to cite it by. Hidden files and Word's lock files are passed over."""
    files: dict[Path, str] = {}
    for path in corpus:
        if not path.exists():
            raise InputError(f"{path} does not exist. Name a file or a folder of documents.")
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            name = file.relative_to(path) if path.is_dir() else PurePath(file.name)
            if not file.is_dir() and (file == path or not _is_hidden(name)):
                files.setdefault(file.resolve(), name.as_posix())
    return list(files.items())


def _is_hidden(name: PurePath) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in name.parts)


@dataclass
class Reader:
    """Reads what it can, and notes each file or line that it cannot in `unreadable`."""

    encoding: str = "utf-8-sig"
    wiki_categories: Sequence[str] = ()
    unreadable: list[str] = field(default_factory=list)

    def read(self, files: Iterable[tuple[Path, str]]) -> Iterator[Document]:
        for path, name in files:
            yield from self._guarded(path, name)

    def _guarded(self, path: Path | zipfile.Path, name: str) -> Iterator[Document]:
        try:
            with path.open("rb") as stream:
                yield from (document for document in self._open(stream, name) if document.text.strip())
        except UnicodeError:
            self.unreadable.append(f"{name}: its text is not {self._encoding_name}. Name its encoding with --encoding.")
        except ModuleNotFoundError as error:
            self.unreadable.append(f"{name}: it needs {error.name}. Run: pip install 'ontokom-kg[documents]'")
        except Exception as error:  # each parser fails in its own way, and no one file may end a long run
            self.unreadable.append(f"{name}: {error or type(error).__name__}")

    @property
    def _encoding_name(self) -> str:
        return self.encoding.removesuffix("-sig").upper()

    def _open(self, stream: IO[bytes], name: str) -> Iterator[Document]:
        inner = PurePath(name.lower())
        if inner.suffix in _DECOMPRESSORS:
            stream, inner = _DECOMPRESSORS[inner.suffix](stream), inner.with_suffix("")
        # Wikimedia names the parts of a dump like "pages-articles1.xml-p1p41242.bz2".
        match inner.suffix.partition("-")[0]:
            case ".zip":
                archive = zipfile.ZipFile(stream)
                for member in sorted(archive.namelist()):
                    if not member.endswith("/") and not _is_hidden(PurePath(member)):
                        yield from self._guarded(zipfile.Path(archive, member), f"{name}/{member}")
            case ".pdf":
                for number, page in enumerate(markup.pdf_pages(stream.read()), 1):
                    yield Document(f"{name}, page {number}", page)
            case ".docx":
                yield Document(name, markup.from_docx(stream.read()))
            case ".html" | ".htm" | ".xhtml":
                yield Document(name, markup.from_html(stream.read()))
            case ".md" | ".markdown":
                yield Document(name, markup.from_markdown("".join(self._lines(stream))))
            case ".jsonl" | ".ndjson":
                yield from self._records(self._lines(stream), name)
            case ".xml":
                yield from self._dump(stream, name)
            case ".txt" | ".text" | ".rst" | "":
                yield from _plain(self._lines(stream), name)
            case suffix:
                raise ValueError(f"{suffix} files are not read. Use text, Markdown, HTML, PDF, docx or JSON Lines.")

    def _lines(self, stream: IO[bytes]) -> Iterator[str]:
        for line in io.TextIOWrapper(stream, encoding=self.encoding):
            if "\0" in line:
                raise UnicodeError
            yield line

    def _records(self, lines: Iterable[str], name: str) -> Iterator[Document]:
        bad = []
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                record = {key.lower(): value for key, value in json.loads(line).items()}
                text = next(record[key] for key in _TEXT_KEYS if isinstance(record.get(key), str))
            except (ValueError, AttributeError, StopIteration):
                bad.append(number)
                continue
            title = record.get("title") or ""
            if not prose.is_front_matter(str(title)):
                yield Document(str(record.get("url") or f"{name}: {title or f'line {number}'}"), f"{title}\n\n{text}")
        if bad:
            raise ValueError(f'{len(bad)} lines are not a JSON object with a "text"; the first is line {bad[0]}.')

    def _dump(self, stream: IO[bytes], name: str) -> Iterator[Document]:
        import mwparserfromhell  # noqa: F401  if it is missing, say so here and not in every worker
        from lxml import etree

        wanted = {_category(category) for category in self.wiki_categories}
        pages = etree.iterparse(stream, tag="{*}page", resolve_entities=False)
        for _, page in pages:
            title, revisions = page.findtext("{*}title"), page.findall("{*}revision/{*}text")
            if revisions and page.findtext("{*}ns") == "0" and page.find("{*}redirect") is None:
                text = revisions[-1].text or ""
                if not wanted or wanted.intersection(map(_category, _CATEGORY.findall(text))):
                    yield Document(f"{name}: {title}", f"{title}\n\n{text}", is_wikitext=True)
            page.getparent().remove(page)
        if etree.QName(pages.root).localname != "mediawiki":
            raise ValueError("the only XML that is read is a MediaWiki dump.")


def _category(name: str) -> str:
    return name.replace("_", " ").strip().casefold().removeprefix("category:")


def _plain(lines: Iterable[str], name: str) -> Iterator[Document]:
    """Plain text, with or without the `<doc>` lines that WikiExtractor puts around each article."""
    source, piece, size = name, list[str](), 0
    for line in chain(lines, ["</doc>"]):
        opening = _DOC.match(line)
        if not (is_edge := opening or line.startswith("</doc>")):
            piece.append(line)
            size += len(line)
        if is_edge or size > (2 * _PIECE if line.strip() else _PIECE):
            yield Document(source, "".join(piece))
            piece, size = [], 0
        if opening:
            attributes = dict(re.findall(r'(\w+)="([^"]*)"', line))
            source = html.unescape(attributes.get("url") or attributes.get("title") or name)
