"""Reads a term list for a vocabulary: every text gets its language."""

from pathlib import Path
from typing import NamedTuple

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import sheets
from ontokom_kg.graph.files.sheets.entries import Entry
from ontokom_kg.graph.files.sheets.headings import LANGUAGE_TAG, Role
from ontokom_kg.graph.read.texts import MAX_LABEL


class ListOptions(NamedTuple):
    language: str = ""  # of the columns that name none
    encoding: str = ""


class Listed(NamedTuple):
    name: str
    entries: list[Entry]
    language: str  # of the texts that have none; "" stands for the vocabulary's


def read(path: Path, options: ListOptions) -> tuple[Listed, list[str]]:
    """A file's terms, and notes on what was left out."""
    if options.language and not LANGUAGE_TAG.fullmatch(options.language):
        raise InputError(f'--language is "{options.language}". Give a tag such as fr or pt-BR.')
    entries, notes = sheets.read_terms(path, options.encoding)
    for entry in entries:
        others = [other.name for other in (*entry.parents, *entry.children) if not isinstance(other, Entry)]
        if any(len(name) > MAX_LABEL for name in (*entry.values(Role.LABEL), *others)):
            raise InputError(f"{entry.place} has a term longer than the limit of {MAX_LABEL:,} characters. Shorten it.")
    # Beside a column `label@de`, a plain `definition` or `parent` is German too.
    tags = {text.language for entry in entries for text in entry.texts if text.role is Role.LABEL}
    return Listed(path.name, entries, options.language.lower() or (tags.pop() if len(tags) == 1 else "")), notes
