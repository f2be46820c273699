"""What all syntaxes share: edits by whole lines, the order of stanzas, and the way that a file spells names."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from ontokom_kg.graph.names import RDF

T = TypeVar("T", bound=Hashable)
# The share of neighbours in order at which a file counts as sorted. Editors add the odd stanza by hand.
SORTED = 0.9
REST_OF_LINE = re.compile(r"[ \t]*(?:#[^\r\n]*|<!--(?:(?!-->).)*-->[ \t]*)?(?:\r?\n|\Z)")
LOCAL_NAME = re.compile(r"(.*[/#:]|)(.*)", re.DOTALL)


def commonest(values: Iterable[T], default: T) -> T:
    counts = Counter(values)
    return max(counts, key=counts.__getitem__, default=default)


class Text:
    """A file's text, and the edits to it. All positions are those of the unedited text."""

    def __init__(self, content: str) -> None:
        self.content = content
        self.line_end = "\r\n" if 2 * content.count("\r\n") > content.count("\n") else "\n"
        self._edits: list[tuple[int, int, str]] = []

    def edited(self) -> str:
        parts, position = [], 0
        for start, end, new in sorted(self._edits, key=lambda edit: edit[:2]):
            parts += [self.content[position:start], new]
            position = max(position, end)
        return "".join([*parts, self.content[position:]])

    def indent(self, position: int) -> str | None:
        """The white space before a position; None if something else stands before it on its line."""
        start = position
        while start and self.content[start - 1] in " \t":
            start -= 1
        return self.content[start:position] if self._starts_line(start) else None

    def above(self, position: int) -> int:
        """Where lines go that are to stand before a position."""
        return position - len(self.indent(position) or "")

    def below(self, position: int) -> int:
        """Where lines go that are to stand after a position, and after the comment on its line."""
        rest = REST_OF_LINE.match(self.content, position)
        return rest.end() if rest else position

    def insert(self, position: int, lines: Sequence[str]) -> None:
        if self._starts_line(position):
            self.replace(position, position, "".join(line + self.line_end for line in lines))
        else:
            self.replace(position, position, "".join(self.line_end + line for line in lines))

    def replace(self, start: int, end: int, new: str) -> None:
        self._edits.append((start, end, new))

    def cut(self, start: int, end: int, with_gap: bool = False) -> None:
        """Takes a span out, with its lines if it has them to itself, and if asked with the empty lines above it."""
        after = end
        while self.content[after : after + 1] in (" ", "\t"):
            after += 1
        if self.content[after : after + 1] not in ("", "\r", "\n"):
            self.replace(start, after, "")
        elif self.indent(start) is None:
            self.replace(self._after_last(start, " \t"), after, "")
        elif with_gap:
            self.replace(self.below(self._after_last(start, " \t\r\n")), self.below(end), "")
        else:
            self.replace(self.above(start), self.below(end), "")

    def language_tag(self, tag: str) -> str:
        """A tag as the file spells it, such as en-GB, which parsers give in lower case."""
        found = "-" in tag and re.search(rf"""(?:["']@|lang=["'])({tag})(?![\w-])""", self.content, re.IGNORECASE)
        return found[1] if found else tag

    def _starts_line(self, position: int) -> bool:
        return position == 0 or self.content[position - 1] in "\n\ufeff"

    def _after_last(self, position: int, skipped: str) -> int:
        while position and self.content[position - 1] in skipped:
            position -= 1
        return position


class Stanza(NamedTuple):
    """Some lines of a file, with their heading."""

    name: str  # what it is sorted by
    kind: str  # files keep the stanzas of one kind together
    start: int
    end: int


class NewStanza(NamedTuple):
    name: str
    kind: str
    lines: list[str]


def stanza(text: Text, name: str, kind: str, start: int, end: int) -> Stanza:
    """The stanza of a span, with the comment above it that holds just its IRI, as Protégé writes one."""
    reach = max(0, start - len(name) - 100)
    position = text.content.rfind(name, reach, start)
    if position > 0 and re.fullmatch(r"( -->)?\s+", text.content[position + len(name) : start]):
        mark = re.search(r"(#+|<!--) +\Z", text.content[reach:position])
        start = reach + mark.start() if mark else start
    return Stanza(name, kind, text.above(start), text.below(end))


def heading(text: Text, stanzas: Sequence[Stanza], name: str) -> list[str]:
    """The lines that head a new stanza, where the file heads its own with their IRIs."""
    if not stanzas or "--" in name:
        return []
    model = stanzas[-1]
    found = re.match(r"[ \t]*(#|<!--).*\n([ \t]*\r?\n)*", text.content[model.start : model.end])
    return found[0].replace(model.name, name).splitlines() if found else []


def add_stanzas(
    text: Text, stanzas: Sequence[Stanza], new: Sequence[NewStanza], end: int, gap: int = 1, by_kind: bool = False
) -> None:
    """Puts each new stanza where the file's order wants it, or else after the last.

    Where the file has no stanza to follow, they go to `end`, with `gap` empty lines before each. A file is taken to
    be sorted kind by kind if `by_kind` says so, or if it is not sorted as a whole.
    """
    is_sorted = not by_kind and _order(stanzas, share=1)
    usual_gap = _gap(text, stanzas, [""] * gap)
    unplaced = set()
    for kind in dict.fromkeys(one.kind for one in new):
        alike = [old for old in stanzas if old.kind == kind]
        peers = stanzas if is_sorted or not (alike or by_kind) else alike
        between = _gap(text, peers, usual_gap)
        of_kind = [one for one in new if one.kind == kind]
        if order := _order(peers, share=SORTED):
            keys = [(order(old.name), old.end) for old in peers]
            for key, lines in sorted(((order(one.name), one.lines) for one in of_kind), key=lambda pair: pair[0]):
                if earlier := max((pair for pair in keys if pair[0] <= key), default=None):
                    text.insert(earlier[1], between + lines)
                else:
                    text.insert(peers[0].start, lines + between)
        elif by_kind and peers:
            for one in of_kind:
                text.insert(peers[-1].end, between + one.lines)
        else:
            unplaced.add(kind)
    # Adding to a last line that has no line end would change it.
    end = next((old.end for old in reversed(stanzas) if text.content.endswith("\n", 0, old.end)), end)
    for one in new:
        if one.kind in unplaced:
            text.insert(end, usual_gap + one.lines)


def usual_places(sequences: Iterable[Sequence[str]]) -> Callable[[str], float]:
    """A key that sorts properties as the file's stanzas do: by how far down they stand on average."""
    places = defaultdict(list)
    for sequence in sequences:
        for place, name in enumerate(sequence if len(sequence) > 1 else ()):
            places[name].append(place / (len(sequence) - 1))
    means = {name: fmean(found) for name, found in places.items()}
    return lambda name: -1 if name == RDF.type else means.get(name, 0.5)


def _gap(text: Text, stanzas: Sequence[Stanza], default: list[str]) -> list[str]:
    gaps = (text.content[first.end : second.start] for first, second in pairwise(stanzas))
    gap = commonest((gap for gap in gaps if not gap.strip()), None)
    return default if gap is None else gap.splitlines()


def _order(stanzas: Sequence[Stanza], share: float) -> Callable[[str], Any] | None:
    """The key by which that share of the stanzas is sorted, if there is one."""
    neighbours = [(first.name, second.name) for first, second in pairwise(stanzas) if first.name != second.name]
    orders: list[Callable[[str], Any]] = [_by_number, str, str.casefold]
    counts = [sum(order(first) <= order(second) for first, second in neighbours) for order in orders]
    return orders[counts.index(max(counts))] if stanzas and max(counts) >= share * len(neighbours) else None


def _by_number(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def split(iri: str) -> tuple[str, str]:
    """An IRI's namespace and local name."""
    found = LOCAL_NAME.fullmatch(iri)
    assert found
    return found[1], found[2]


def spellings(examples: Iterable[tuple[str, str]]) -> dict[str, str]:
    """What a file mostly writes for each namespace, such as `#` or `&obo;`, from pairs of an IRI and its spelling."""
    seen = defaultdict(list)
    for iri, spelled in examples:
        namespace, local = split(iri)
        if local and spelled.endswith(local):
            seen[namespace].append(spelled.removesuffix(local))
    return {namespace: commonest(starts, namespace) for namespace, starts in seen.items()}


def prefixed(iri: str, prefixes: dict[str, str]) -> str | None:
    """An IRI's shortest prefixed name, if it has one that every parser reads."""
    names = [
        f"{prefix}:{iri.removeprefix(start)}"
        for prefix, start in prefixes.items()
        if iri.startswith(start) and re.fullmatch(r"\w([\w.-]*[\w-])?", iri.removeprefix(start), re.ASCII)
    ]
    return min(names, key=len, default=None)
