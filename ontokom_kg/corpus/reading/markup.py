"""Each document format to plain prose, with a blank line between paragraphs. Code, tables and menus are left out."""

import io
import re
from collections.abc import Iterator

OPTIONAL_PARSERS = "trafilatura", "docx", "pypdfium2", "mwparserfromhell"

_WIKI_ASIDES = re.compile(r"<ref[^>]*/>|<(ref|math|gallery|timeline)\b.*?</\1>|^\{\|.*?^\|\}", re.DOTALL | re.MULTILINE)
_WIKI_APPENDIX = re.compile(r"^==\s*(References|External links|Further reading|See also)\s*==", re.MULTILINE | re.I)
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)


def from_markdown(text: str) -> str:
    from markdown_it import MarkdownIt

    blocks = MarkdownIt().enable("table").parse(_FRONT_MATTER.sub("", text))
    return "\n\n".join(
        "".join(
            " " if span.type.endswith("break") else span.content
            for span in block.children
            if span.type in ("text", "code_inline", "softbreak", "hardbreak")
        )
        for block in blocks
        if block.children
    )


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

    return "\n\n".join(paragraph.text for paragraph in docx.Document(io.BytesIO(data)).paragraphs)


def pdf_pages(data: bytes) -> Iterator[str]:
    import pypdfium2

    with pypdfium2.PdfDocument(data) as pdf:
        pages = [page.get_textpage().get_text_bounded() for page in pdf]
    if not any(page.strip() for page in pages):
        raise ValueError("the PDF holds no text. If it is a scan, run OCR on it first.")
    # PDFium marks a hyphen that only broke a word at the end of a line.
    return (re.sub("[\x02\ufffe](\r\n)?", "", page) for page in pages)


def from_wikitext(text: str) -> str:
    import mwparserfromhell

    code = mwparserfromhell.parse(_WIKI_ASIDES.sub("", _WIKI_APPENDIX.split(text)[0]), skip_style_tags=True)
    code.nodes = [node for node in code.nodes if not re.match(r"\[\[\s*(File|Image|Category):", str(node), re.I)]
    return re.sub("''+", "", code.strip_code()).replace("\n", "\n\n")
