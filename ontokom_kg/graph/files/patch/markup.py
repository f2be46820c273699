"""An XML document whose elements know where they stand in its text."""

import re
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from lxml import etree

from ontokom_kg.graph.files.patch.layout import Text, commonest
from ontokom_kg.graph.files.patch.request import CannotPatch

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MARKUP = re.compile(
    r"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|"
    r"""<!(?:[^"'>\[]++|"[^"]*+"|'[^']*+')*+[>\[]|(<(?:[^"'>]++|"[^"]*+"|'[^']*+')*+>)""",
    re.DOTALL,
)
ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Span(NamedTuple):
    start: int
    inside: int  # the end of the start tag
    closing: int  # the start of the end tag
    end: int


class Markup:
    def __init__(self, text: Text) -> None:
        self.text = text
        parser = etree.XMLParser(resolve_entities="internal", no_network=True, encoding="utf-8")
        self.root = etree.fromstring(text.content.lstrip("\ufeff \t\r\n").encode(), parser)
        elements, spans = list(self.root.iter("*")), _spans(text.content)
        if len(elements) != len(spans):
            raise CannotPatch("one of its entities holds elements")
        self.spans: dict[Any, Span] = dict(zip(elements, spans, strict=True))
        tops = children(self.root)
        self.indent = commonest((self.indent_of(top) for top in tops), "    ")
        inner = commonest((self.indent_of(child) for top in tops for child in children(top)[:1]), "")
        self.step = inner.removeprefix(self.indent) or self.indent or "    "
        # Where stanzas go if there are none.
        self.end = text.above(self.spans[self.root].closing)

    def indent_of(self, element: Any) -> str:
        return self.text.indent(self.spans[element].start) or ""

    def attributes(self, element: Any) -> dict[str, str]:
        """An element's attributes as they are written, by their local names."""
        span = self.spans[element]
        found = ATTRIBUTE.findall(self.text.content, span.start, span.inside)
        return {name.rpartition(":")[2]: value for name, _, value in found}

    def cut(self, element: Any, with_gap: bool = False) -> None:
        self.text.cut(self.spans[element].start, self.spans[element].end, with_gap)


def root_name(content: str) -> str:
    """The local name of a document's root element."""
    tag = next(found[1] for found in MARKUP.finditer(content) if found[1])
    return re.split(r"[\s/>]", tag[1:])[0].rpartition(":")[2]


def children(element: Any) -> list[Any]:
    return list(element.iterchildren("*"))


def language(element: Any) -> str:
    """The language in force inside an element."""
    return next((above.get(XML_LANG) for above in (element, *element.iterancestors()) if XML_LANG in above.attrib), "")


def escaped(text: str) -> str:
    """Text for an element or an attribute, on one line, so that no change of line ends can alter it."""
    if NOT_IN_XML.search(text):
        raise CannotPatch(f"XML cannot hold the control character in {text!r}")
    return escape(text, {'"': "&quot;", "\n": "&#10;", "\r": "&#13;"})


def _spans(content: str) -> list[Span]:
    spans: list[Span] = []
    unclosed: list[int] = []
    for found in MARKUP.finditer(content):
        if not (tag := found[1]):
            continue
        if tag.startswith("</"):
            number = unclosed.pop()
            spans[number] = Span(spans[number].start, spans[number].inside, *found.span())
        else:
            if not tag.endswith("/>"):
                unclosed.append(len(spans))
            spans.append(Span(found.start(), found.end(), found.end(), found.end()))
    return spans
