"""Reads a term list for a vocabulary: every text gets its language."""

import codecs
import re
from pathlib import Path
from typing import NamedTuple

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import limits, sheets
from ontokom_kg.graph.files.sheets.entries import Entry
from ontokom_kg.graph.files.sheets.headings import LANGUAGE_TAG, Role
from ontokom_kg.graph.read.texts import MAX_LABEL

# What a browser or a colleague may have saved as .txt or .csv, by how it begins, and the next step for each.
OTHER_FILES = {
    rb"PK\x03\x04": "a workbook or an archive. If it is a workbook, end its name with .xlsx",
    rb"(?i)\s*<(!doctype html|html)\b": "a web page. Download the raw file",
    rb"\s*<(\?xml|rdf:RDF)\b": "XML. If it is RDF or OWL, end its name with .owl",
    rb"\s*(format-version:|\[Term\])": "OBO. End its name with .obo",
    rb'\s*(\[\s*)?\{\s*"': "JSON. If it is JSON-LD, end its name with .jsonld",
    rb"(\s|#.*\n)*+(@?(?i:prefix|base) +([\w.-]*: *)?<|<\S+> <\S+> )": "Turtle. End its name with .ttl",
    rb"\s*(Prefix ?\(|Prefix: [\w.-]*: )": "OWL. End its name with .owl",
}
RELATIONS = re.compile(r"(BT|NT|RT|UF|SN|USE)\d?:? ")  # as a printed thesaurus has them under each term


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
    if limits.suffix(path) != ".xlsx":
        data = limits.content(path).removeprefix(codecs.BOM_UTF8)
        if kind := next((kind for opening, kind in OTHER_FILES.items() if re.match(opening, data)), None):
            raise InputError(f"{path} is not a list of terms, but {kind}.")
        limits.check_converted(path, data, "a list of terms")
    entries, notes = sheets.read_terms(path, options.encoding)
    if len(entries) > limits.MAX_TERMS:
        raise InputError(f"{path} has more than the limit of {limits.MAX_TERMS:,} terms. Split it.")
    tagged = [(entry, tag[1]) for entry in entries if entry.parents and (tag := RELATIONS.match(entry.label))]
    if len({tag for _, tag in tagged}) > 1 and 2 * len(tagged) > sum(bool(entry.parents) for entry in entries):
        raise InputError(
            f'{tagged[0][0].place}, "{tagged[0][0].label}", is a relation of a printed thesaurus, which is not read. '
            "Give a table with the columns term,BT,NT,UF,SN."
        )
    for entry in entries:
        others = [other.name for other in (*entry.parents, *entry.children) if not isinstance(other, Entry)]
        if any(len(name) > MAX_LABEL for name in (*entry.values(Role.LABEL), *others)):
            raise InputError(f"{entry.place} has a term longer than the limit of {MAX_LABEL:,} characters. Shorten it.")
    # Beside a column `label@de`, a plain `definition` or `parent` is German too.
    tags = {text.language for entry in entries for text in entry.texts if text.role is Role.LABEL}
    return Listed(path.name, entries, options.language.lower() or (tags.pop() if len(tags) == 1 else "")), notes
