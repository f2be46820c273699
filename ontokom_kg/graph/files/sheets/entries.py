"""The plain form that every layout of a term list leads to."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ontokom_kg.graph.files.sheets.headings import Role

PATH_STEP = " > "
IRI = re.compile(r"(https?://|urn:|file:/)[^\s<>\"{}|\\^`]+")
PREFIXED = re.compile(r"([A-Za-z][\w.-]*)?:[\w][\w./#%-]*")


class Text(NamedTuple):
    role: Role  # label, synonym, definition, scope note or notation
    value: str
    language: str = ""  # "" where the sheet names none


class Outside(NamedTuple):
    """A parent or child that is no row of the list. It may be a concept of the vocabulary."""

    name: str
    is_label: bool  # and not an identifier or a code, which can never become a label


@dataclass(eq=False)
class Entry:
    """One term, from one row or several."""

    place: str  # the file and the first row
    identifier: str = ""  # an IRI, a prefixed name, or a key that means something only in this list
    texts: list[Text] = field(default_factory=list)
    parents: list["Entry | Outside"] = field(default_factory=list)
    children: list[Outside] = field(default_factory=list)  # a child in the list has this entry as a parent instead
    retired: bool = False

    def values(self, role: Role) -> list[str]:
        return [text.value for text in self.texts if text.role is role]

    @property
    def label(self) -> str:
        return next(iter(self.values(Role.LABEL)), "")

    def add_parent(self, parent: "Entry | Outside") -> None:
        if parent is not self and parent not in self.parents:
            self.parents.append(parent)


def is_global(identifier: str) -> bool:
    """Whether an identifier is an IRI or a prefixed name, and so means something outside its list."""
    return bool(IRI.fullmatch(identifier) or PREFIXED.fullmatch(identifier))


def bare(name: str) -> str:
    """A name without what sheets put around it: <IRI>, 'a label', or an identifier with its label after it."""
    if enclosed := re.fullmatch(r"<(\S+)>|'([^']+)'", name):
        return enclosed[1] or enclosed[2]
    explained = re.fullmatch(r"(\S+) (\(.*\)|! .*)", name)
    return explained[1] if explained and is_global(explained[1]) else name


def names_in(cell: str, is_known: Callable[[str], bool]) -> list[str]:
    """The parents or children that a cell names. A label may hold a comma, so a comma parts only what is known."""
    if is_known(whole := cell.replace("\n", " ")):
        return [whole]
    names = []
    for part in filter(None, (part.strip(" ,") for part in re.split(r"[\n;|]", cell))):
        pieces = [bare(piece.strip()) for piece in part.split(",") if piece.strip()]
        words = [bare(word) for word in part.split()]
        if is_known(part):
            names.append(part)
        elif all(is_known(piece) or is_global(piece) for piece in pieces):
            names += pieces
        else:
            names += words if all(map(is_global, words)) else [bare(part)]
    return names
