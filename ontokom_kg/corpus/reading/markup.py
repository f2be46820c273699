"""Each document format to plain prose, with a blank line between paragraphs. Code, tables and menus are left out."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from ontokom_kg.corpus.reading import prose

OPTIONAL_PARSERS = "trafilatura", "docx", "pypdfium2", "mwparserfromhell"

_WIKI_ASIDES = re.compile(r"<ref[^>]*/>|<(ref|math|gallery|timeline)\b.*?</\1>|^\{\|.*?^\|\}", re.DOTALL | re.MULTILINE)
_WIKI_APPENDIX = re.compile(r"^==\s*(References|External links|Further reading|See also)\s*==", re.MULTILINE | re.I)
_CHAPTER = re.compile(r"(?:chapter|part|introduction)\b|\d", re.IGNORECASE)  # ends front matter at any level
_RUNNING_HEAD = 4  # pages
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?\n---[ \t]*\n", re.DOTALL)


def from_markdown(text: str) -> str:
    from markdown_it import MarkdownIt

    blocks = MarkdownIt().enable("table").parse(_FRONT_MATTER.sub("", text))
    return _join_sections(
        (
            int(opening.tag[1]) if opening.type == "heading_open" else None,
            "".join(
                " " if span.type.endswith("break") else span.content
                for span in block.children
                if span.type in ("text", "code_inline", "softbreak", "hardbreak")
            ),
        )
        for opening, block in pairwise(blocks)
        if block.children
    )


def _join_sections(paragraphs: Iterable[tuple[int | None, str]]) -> str:
    """Without front matter and its subsections. Each paragraph comes with its level, if it is a heading."""
    kept: list[str] = []
    front: list[str] = []
    front_level = 0
    for level, text in [*paragraphs, (0, "")]:
        is_chapter = level is not None and (level <= front_level or _CHAPTER.match(text))
        if front and is_chapter:
            if sum(map(len, front)) > prose.LONGEST_FRONT_MATTER:
                kept += front
            front = []
        if not front and level is not None and prose.is_front_matter(text):
            front, front_level = [text], level
        else:
            (front or kept).append(text)
    return "\n\n".join(kept[:-1])


def from_html(data: bytes) -> str:
    import trafilatura

    text = trafilatura.extract(
        data, include_comments=False, include_tables=False, favor_recall=True, prune_xpath="//nav"
    )
    if not text:
        raise ValueError("the page holds no running text.")
    return text.replace("\n", "\n\n")


def from_docx(data: bytes) -> str:
    import docx

    def level(paragraph: Any) -> int | None:
        heading = re.fullmatch(r"Heading (\d)", paragraph.style.name or "")
        return int(heading[1]) if heading else None

    return _join_sections((level(each), each.text) for each in docx.Document(io.BytesIO(data)).paragraphs)


def pdf_pages(data: bytes) -> Iterator[str]:
    import pypdfium2

    with pypdfium2.PdfDocument(data) as pdf:
        pages = [page.get_textpage().get_text_bounded() for page in pdf]
    if not any(page.strip() for page in pages):
        raise ValueError("the PDF holds no text. If it is a scan, run OCR on it first.")
    # PDFium marks a hyphen that only broke a word at the end of a line.
    return _without_running_heads([re.sub("[\x02\ufffe](\r\n)?", "", page).strip().splitlines() for page in pages])


def _without_running_heads(pages: list[list[str]]) -> Iterator[str]:
    """A running head is the first or last line of several pages, but for its page number."""

    def unnumbered(line: str) -> str:
        return re.sub(r"\d+", "", line).strip()

    edges = Counter(line for lines in pages for line in set(map(unnumbered, lines[:1] + lines[-1:])))
    for lines in pages:
        for edge in 0, -1:
            if len(lines) > 1 and edges[unnumbered(lines[edge])] >= _RUNNING_HEAD:
                del lines[edge]
        yield "\n".join(lines)


def from_wikitext(text: str) -> str:
    import mwparserfromhell

    code = mwparserfromhell.parse(_WIKI_ASIDES.sub("", _WIKI_APPENDIX.split(text)[0]), skip_style_tags=True)
    code.nodes = [node for node in code.nodes if not re.match(r"\[\[\s*(File|Image|Category):", str(node), re.I)]
    return re.sub("''+", "", code.strip_code()).replace("\n", "\n\n")
