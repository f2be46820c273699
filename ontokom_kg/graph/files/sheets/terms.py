"""Reads a term list in any layout: which rows are one term, and which term each parent is."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files.sheets import cells, headings
from ontokom_kg.graph.files.sheets.cells import Grid
from ontokom_kg.graph.files.sheets.entries import IRI, PATH_STEP, PREFIXED, Entry, Outside, is_global, names_in
from ontokom_kg.graph.files.sheets.headings import GUESSED, Header, Role
from ontokom_kg.graph.files.sheets.layouts import COLLECTIONS, Record, Table

NO_PARENT = ("none", "0", "-1", "owl:thing", "http://www.w3.org/2002/07/owl#thing")
CLASS_EXPRESSION = re.compile(r"(.*'[^']+'|.*\S[:_]\S+) (some|only|value|and|or|min|max|exactly) .+|not [('].+")
CODE = re.compile(r"[A-Z]{0,3}[\d._-]*\d")


class TermList(NamedTuple):
    entries: list[Entry]
    notes: list[str]  # on all that was left out, and on what was not obvious


def read_terms(path: Path, encoding: str = "") -> TermList:
    grids = cells.grids(path, encoding, headings.count_known)
    tables, notes = _tables(path, grids)
    records = [record for table in tables for record in table.records()]
    if not records:
        raise InputError(f"{path} holds no terms. Put one on each line.")
    notes += [note for table in tables for note in table.notes]
    prefixes = _prefixes(grids)
    for record in records:
        record.entry.identifier = _expanded(record.entry.identifier, prefixes)
    entries = _merged(records)
    _link(records, entries, prefixes)
    return TermList(_preferred(records, entries), notes)


def _tables(path: Path, grids: list[Grid]) -> tuple[list[Table], list[str]]:
    """The sheets that hold terms, and a note on each of the others. Templates have help and metadata beside them."""
    visible = [grid for grid in grids if not grid.hidden]
    chosen = [(grid, headings.find(grid.rows)) for grid in visible]
    if len(visible) > 1:
        chosen = [(grid, header) for grid, header in chosen if header and _holds_terms(grid, header)]
        if not chosen:
            raise InputError(f"{path} has several sheets and none with a `term` column. Give one that heading.")
    read = {grid.name for grid, _ in chosen}
    notes = [
        f"{grid.name}: read no terms from it, as it {'is hidden' if grid.hidden else 'has no header for them'}."
        for grid in grids
        if grid.name not in read
    ]
    return [Table(grid, header) for grid, header in chosen], notes


def _holds_terms(grid: Grid, header: Header) -> bool:
    """A sheet of help or of changes has a "Title" or a "Description" too, but no code, parent or heading for terms."""
    row = grid.rows[header.position]
    says_more = any(c.role not in (Role.LABEL, Role.DEFINITION) or c.level for c in header.columns.values())
    names_term = any(column.role is Role.LABEL and column.rank < GUESSED for column in header.columns.values())
    is_sure = says_more or (names_term and (len(header.columns) > 1 or header.position == 0))
    return is_sure and not COLLECTIONS.fullmatch(row.cell(0))


def _prefixes(grids: list[Grid]) -> dict[str, str]:
    """The prefixes that rows such as `PREFIX, ex, http://…` declare, or the rows under a heading "Prefix"."""
    prefixes = {}
    for grid in grids:
        in_table = False
        for row in grid.rows[: cells.HEADER_ROWS]:
            filled = [row.cells[at].strip("<>") for at in row.filled]
            declares = filled[0].lower().lstrip("@") in ("prefix", "prefixes")
            pair = filled[1:3] if declares else filled[:2]
            if len(pair) == 2 and IRI.fullmatch(pair[1]):
                if declares or in_table:
                    prefixes[pair[0].removesuffix(":")] = pair[1]
            else:
                in_table = in_table or declares
    return prefixes


def _expanded(name: str, prefixes: dict[str, str]) -> str:
    prefix, _, local = name.partition(":")
    return prefixes[prefix] + local if prefix in prefixes and PREFIXED.fullmatch(name) else name


def _merged(records: list[Record]) -> list[Entry]:
    """Joins the rows that are one term, and points each record at the joint entry."""
    entries: list[Entry] = []
    joined: dict[Entry | Outside, Entry] = {}
    originals: dict[str, Entry] = {}
    alike: dict[object, dict[str, list[Record]]] = defaultdict(dict)
    for record in records:
        entry = record.entry
        entry.parents = [joined[parent] for parent in entry.parents]
        # Rows with two different marks are never one, so they need no comparing.
        mark = entry.identifier or "".join(entry.values(Role.NOTATION))
        original = originals.setdefault(mark, entry) if mark else entry  # this row may be its translation
        label = entry.label if _differ(original, entry, Role.LABEL) else original.label
        # So far an entry has only the parent that its position shows.
        key = entry.identifier if is_global(entry.identifier) else (label, *entry.parents)
        marks = (mark, "") if mark else alike[key]
        rivals = (other for each in marks for other in alike[key].get(each, ()))
        first = next((other.entry for other in rivals if _are_one(other, record)), None)
        if first:
            first.identifier = first.identifier or entry.identifier
            first.texts += [text for text in entry.texts if text not in first.texts]
            first.retired |= entry.retired
            for parent in entry.parents:
                first.add_parent(parent)
        else:
            alike[key].setdefault(mark, []).append(record)
            entries.append(entry)
        record.entry = joined[entry] = first or entry
    return entries


def _are_one(first: Record, second: Record) -> bool:
    """Whether nothing tells apart two rows with one label, or with one IRI."""
    one, other = first.entry, second.entry
    if is_global(one.identifier):
        if _differ(one, other, Role.LABEL):
            raise InputError(
                f'{other.place} gives {one.identifier} a second label, "{other.label}" beside "{one.label}". '
                "Give each term its own identifier, or name the language of each row."
            )
        return True
    if one.identifier and other.identifier:
        return one.identifier == other.identifier
    if _differ(one, other, Role.NOTATION) or _differ(one, other, Role.LABEL):
        return False
    if _differ(one, other, Role.DEFINITION):
        if first.parents == second.parents:
            raise InputError(
                f'{other.place} gives "{other.label}" a second definition. '
                "Merge the rows, or give each its own parent or identifier."
            )
        return False
    return True


def _differ(one: Entry, other: Entry, role: Role) -> bool:
    """Whether both have a text of a role in some language, and share none there."""
    for language in {text.language for text in one.texts if text.role is role}:
        mine, theirs = ({t.value for t in e.texts if (t.role, t.language) == (role, language)} for e in (one, other))
        if theirs and mine.isdisjoint(theirs):
            return True
    return False


def _index(entries: list[Entry], role: Role) -> dict[str, list[Entry]]:
    index = defaultdict(list)
    for entry in entries:
        for name in {entry.identifier} - {""} if role is Role.IDENTIFIER else set(entry.values(role)):
            index[name].append(entry)
    return index


def _link(records: list[Record], entries: list[Entry], prefixes: dict[str, str]) -> None:
    """Looks up each parent and child that a cell names: among identifiers, notations and labels."""
    identifiers, notations, labels = (_index(entries, role) for role in (Role.IDENTIFIER, Role.NOTATION, Role.LABEL))
    # A code may look like another row's label or number, so the way that most cells take is tried first.
    named = {cell for record in records for cell in (*record.parents, *record.children)}
    named |= {name.removesuffix(".0") for cell in named for name in names_in(cell, str.isalnum)}
    indexes = sorted((identifiers, notations, labels), key=lambda index: -len(named & index.keys()))
    by_key = indexes[0] is not labels and not named.isdisjoint(indexes[0])
    by_code = by_key and not any(map(is_global, indexes[0]))

    def look_up(name: str) -> list[Entry]:
        # A data frame writes whole numbers as 7.0 in a column that has empty cells.
        spellings = [_expanded(name, prefixes), name.removesuffix(".0") if by_code else name.split(PATH_STEP)[-1]]
        return next((index[spelling] for spelling in spellings for index in indexes if spelling in index), [])

    def targets(record: Record, cell: str) -> list[Entry | Outside]:
        names = names_in(cell, lambda name: bool(look_up(name)))
        if len(names) > 1 and not by_code and not any(look_up(name) or is_global(name) for name in names):
            return [Outside(cell, is_label=True)]  # the vocabulary may have it as one label
        found: list[Entry | Outside] = []
        for name in names:
            if matches := look_up(name):
                others = [entry for entry in matches if entry is not record.entry] or matches
                code = "".join(record.entry.values(Role.NOTATION))  # it may show the link, as 1.9.2 does to 1.9
                others = [entry for entry in others if code.startswith(tuple(entry.values(Role.NOTATION)))] or others
                if len(others) > 1:
                    raise InputError(
                        f'{record.entry.place} names "{name}", which {len(others)} terms of the list are called '
                        f"({others[0].place}; {others[1].place}). Name it by its identifier or notation."
                    )
                found += others
            elif name.lower() not in NO_PARENT:
                is_label = not (by_code or CODE.fullmatch(name) or is_global(name) or CLASS_EXPRESSION.fullmatch(name))
                found.append(Outside(_expanded(name, prefixes), is_label))
        return found

    for record in records:
        for parent in (target for cell in record.parents for target in targets(record, cell)):
            record.entry.add_parent(parent)
        for child in (target for cell in record.children for target in targets(record, cell)):
            if isinstance(child, Entry):
                child.add_parent(record.entry)
            else:
                record.entry.children.append(child)


def _preferred(records: list[Record], entries: list[Entry]) -> list[Entry]:
    """The entries without those that say USE another term. That one gets their names, and their children."""
    pointing = [record for record in records if record.use not in ("", record.entry.label)]
    if not pointing:
        return entries
    heirs: dict[Entry | Outside, list[Entry]] = {record.entry: [] for record in pointing}
    entries = [entry for entry in entries if entry not in heirs]
    index = _index(entries, Role.IDENTIFIER) | _index(entries, Role.NOTATION) | _index(entries, Role.LABEL)
    for record in pointing:
        old = record.entry
        for name in names_in(record.use, index.__contains__):
            if len(index.get(name, ())) != 1:
                raise InputError(
                    f'{old.place} says to USE "{name}", which is not one term of the list. Give that term one row '
                    "of its own. If the column means something else, give it another heading."
                )
            heirs[old].append(heir := index[name][0])
            names = (text for text in old.texts if text.role in (Role.LABEL, Role.SYNONYM))
            heir.texts += [text._replace(role=Role.SYNONYM) for text in names]
    for entry in entries:
        parents, entry.parents = entry.parents, []
        for parent in parents:
            for preferred in heirs.get(parent, [parent]):
                entry.add_parent(preferred)
    return entries
