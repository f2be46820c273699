"""Reads the rows under a header as entries, with the hierarchy that their positions show."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files.sheets.cells import Grid, Row, check_width, one_line
from ontokom_kg.graph.files.sheets.entries import PATH_STEP, Entry, Text, bare, is_global, names_in
from ontokom_kg.graph.files.sheets.headings import LANGUAGE_TAG, LANGUAGES, TEXTS, Column, Header, Role, is_robot

NO_VALUE = ("n/a", "#n/a", "null", "-", "–", "—")
FAILED_FORMULA = re.compile(r"#(REF!|VALUE!|NAME\?|DIV/0!|NUM!|N/A)")
RETIRED = re.compile("deprecated|obsolete|retired|withdrawn|superseded|inactive|invalid|deleted|rejected", re.I)
YES = ("true", "yes", "y", "x", "1", "wahr", "vrai")
NO_CONCEPT = re.compile(r"\w+:(\w*Collection|ConceptScheme|\w*Property|\w*Individual|Ontology)|\w+ property|individual")
A_CLASS = re.compile(r"(.*[:#])?(class|concept)>?|", re.IGNORECASE)  # any other TYPE in ROBOT is an individual's class
TITLE_WORD = re.compile(r"\b(terms|terminology|keywords|concepts|list|glossary|vocabulary|thesaurus|requests)\b", re.I)
TITLE_LENGTH = 3  # words, from which a line that stands apart may be a title
COLLECTIONS = re.compile(r"collection (iri|uri)\W*", re.IGNORECASE)  # VocExcel's heading of a table of groups
CLASS_TYPE = "CLASS_TYPE"  # ROBOT's column that says whether `C %` is a parent, an equivalent or a disjoint class
BULLET = re.compile(r"^[-*+•] ")
PATH_START = re.compile(r"(?:(\d+) - )?(.*)", re.DOTALL)
STAIR = 1000  # a step to the next column is deeper than any indentation
LINKS = (Role.PARENT, Role.PARENT_LABEL, Role.CHILD)


@dataclass
class Record:
    """A row's entry, and its cells that name other terms. Those are looked up once all rows are read."""

    entry: Entry
    parents: list[str] = field(default_factory=list)
    children: list[str] = field(default_factory=list)
    use: str = ""


class Table:
    """The rows of one sheet, and what their columns hold."""

    def __init__(self, grid: Grid, header: Header | None) -> None:
        self.grid, self.notes = grid, list[str]()
        self.codes: list[int] = []  # level columns that hold only codes, beside one column of terms
        self.header = grid.rows[header.position] if header else Row(0, [], [])
        self.rows = grid.rows[header.position + 1 :] if header else grid.rows
        self.columns = dict(header.columns) if header else self._without_header()
        if header and header.position:
            self.notes.append(f"{grid.name}: took row {self.header.number} as the header, and read no terms above it.")
        self._drop_other_rows()
        self.stairs = self._stairs()
        if header:
            check_width(grid, self.header, (row for row in self.rows if row.filled[-1] not in self.stairs))
        self._find_keys()
        self._drop_purposes()

    def records(self) -> list[Record]:
        self._split_paths()
        levels = {at: column for at, column in self.columns.items() if column.level is not None}
        has_labels = any(column.role is Role.LABEL for column in levels.values())
        if has_labels and not (self._is_linked() and self._at(Role.LABEL)):
            records = self._from_levels()
        else:
            self.columns = {at: column for at, column in self.columns.items() if at not in levels}
            codes = [at for at, column in levels.items() if column.role is Role.NOTATION]
            has_top = any(list(filter(row.cell, codes)) == codes[:1] for row in self.rows)
            self.codes = codes if has_top and not (self._is_linked() or self._at(Role.NOTATION)) else []
            records = self._from_outline([self._record(row, self._own_columns(row)) for row in self.rows])
        # A column of types only tells which rows are no concepts.
        read = {at for at, column in self.columns.items() if column.role not in (Role.TYPE, Role.DEPTH, Role.PATH)}
        read.update(self.stairs, self.codes, self._depth_column())
        if unread := {at for row in self.rows for at in row.filled} - read:
            names = [one_line(self.header.cell(at)) or f"number {at + 1}" for at in sorted(unread)]
            self.notes.append(f"{self.grid.name}: did not read the columns {', '.join(names)}.")
        return records

    def _at(self, *roles: Role) -> list[int]:
        return [at for at, column in self.columns.items() if column.role in roles and column.level is None]

    def _is_linked(self) -> bool:
        return any(_value(row, at) for at in self._at(*LINKS) for row in self.rows)

    def _without_header(self) -> dict[int, Column]:
        """One term a row, in any column; or Annif's identifier, label and notation."""
        wide = [row for row in self.rows if len(row.filled) > 1]
        if not wide:
            return {min((row.filled[0] for row in self.rows), default=0): Column(Role.LABEL)}
        if all(is_global(bare(row.cell(0))) and not is_global(bare(row.cell(1))) for row in self.rows):
            return dict(enumerate(map(Column, (Role.IDENTIFIER, Role.LABEL, Role.NOTATION))))
        raise InputError(
            f"{self.grid.name} has several columns (row {wide[0].number}) but no header that names a term. "
            "Add one, such as: term,definition,synonyms,parent"
        )

    def _drop_other_rows(self) -> None:
        """Leaves out repeated headers, a template's help and spare rows, and what is declared to be no concept."""
        rows = [row for row in self.rows if row.cells != self.header.cells or len(row.filled) == 1]
        end = next((at for at, row in enumerate(rows) if COLLECTIONS.fullmatch(row.cell(0))), len(rows))
        has_title = not self.header.cells and self._has_title()
        telling = [at for at, c in self.columns.items() if c.role in (*TEXTS, *LINKS) and c.role is not Role.NOTATION]
        keys = [at for at in self._at(Role.IDENTIFIER) if rows and is_global(bare(rows[end - 1].cell(at)))]
        self.rows = []
        for position, row in enumerate(rows[:end]):
            is_help = position < 2 and any(len(bare(row.cell(at)).split()) > 2 for at in keys)
            is_spare = len(row.filled) == 1 and row.filled[0] not in telling and self.header.cell(row.filled[0])
            if not (is_help or is_spare or (position == 0 and has_title) or self._is_no_concept(row)):
                self.rows.append(row)
        if left := sorted({row.number for row in rows} - {row.number for row in self.rows}):
            numbers = ", ".join(map(str, left[:10])) + (f" and {len(left) - 10} more" if left[10:] else "")
            self.notes.append(f"{self.grid.name}: found no term in the rows {numbers}.")

    def _is_no_concept(self, row: Row) -> bool:
        kinds = [row.cell(at) for at in self._at(Role.TYPE)]
        if kinds and is_robot(self.header.cells):
            return not all(map(A_CLASS.fullmatch, kinds))
        return any(map(NO_CONCEPT.fullmatch, kinds))

    def _has_title(self) -> bool:
        """Whether the first line of a list without a header is no term."""
        if self.rows and self.rows[0].cell(0).startswith("# "):
            return True
        if len(self.rows) < 2 or len(self.rows[0].filled) > 1:
            return False
        first, second = self.rows[:2]
        at = first.filled[0]
        if second.filled != [at] or second.indents[at] > first.indents[at]:
            return False  # the top of an outline
        line, gaps = first.cells[at], [row for row, below in pairwise(self.rows) if below.number > row.number + 1]
        if line.endswith(":") and not any(row.cell(at).endswith(":") for row in self.rows[1:]):
            return True
        if first in gaps and TITLE_WORD.search(line):
            return True
        if gaps == [first] and len(line.split()) >= TITLE_LENGTH:
            raise InputError(
                f'{self.grid.place(first)}, "{line}", stands apart like a title. If it is one, delete it. '
                "If it is a term, delete the empty line below it."
            )
        return False

    def _drop_purposes(self) -> None:
        """A column "Use" that names no term of the list says what things are for. A thesaurus writes "USE"."""
        for at in self._at(Role.USE):
            labels = {row.cell(label) for row in self.rows for label in self._at(Role.LABEL)} - {""}
            named = (name for row in self.rows for name in names_in(row.cell(at), labels.__contains__))
            if self.header.cell(at) in ("use", "Use") and labels.isdisjoint(named):
                del self.columns[at]

    def _stairs(self) -> list[int]:
        """The columns over which the label moves to the right as the tree goes down. They share one heading."""
        if not (labels := self._at(Role.LABEL)):
            return []
        first, width = labels[0], max((len(row.cells) for row in self.rows), default=0)
        stairs = [first]
        while stairs[-1] + 1 < width and self.header.cell(stairs[-1] + 1) in ("", self.header.cell(first)):
            stairs.append(stairs[-1] + 1)
        if any(sum(at in stairs for at in row.filled) > 1 for row in self.rows):
            stairs = [first]
        self.columns = {at: column for at, column in self.columns.items() if at not in stairs[1:]}
        labels = self._at(Role.LABEL)
        if len({self.columns[at].language for at in labels}) < len(labels):
            headings = ", ".join(f"`{self.header.cell(at)}`" for at in labels)
            raise InputError(f"{self.grid.name} has several columns for the term: {headings}. Keep one a language.")
        return stairs

    def _find_keys(self) -> None:
        """Takes the column that the parents refer to as the identifiers, whatever its heading."""
        cells = {_value(row, at) for at in self._at(Role.PARENT, Role.CHILD) for row in self.rows}
        names = cells | {name for cell in cells for name in names_in(cell, str.isalnum)}
        fits = Counter[int]()
        free = [at for at in range(len(self.header.cells)) if at not in self.columns and at not in self.stairs]
        for at in (*self._at(Role.IDENTIFIER, Role.NOTATION), *self._at(Role.LABEL), *free):
            values = [bare(row.cell(at)) for row in self.rows if row.cell(at)]
            is_key = at not in free or (len(set(values)) == len(values) and 2 * len(values) > len(self.rows))
            fits[at] = len(names.intersection(values)) if is_key else 0
        best = max(fits, key=fits.__getitem__, default=0)
        keys = self._at(Role.IDENTIFIER) + ([best] if fits[best] and best in free else [])
        # Of several columns of identifiers, IRIs name the concepts. Codes that are referred to are notations.
        if keys:
            kept = max(keys, key=lambda at: (any(is_global(bare(row.cell(at))) for row in self.rows), at == best))
            self.columns = {at: column for at, column in self.columns.items() if at not in keys}
            self.columns[kept] = Column(Role.IDENTIFIER)
            if fits[best] and best in keys and best != kept:
                self.columns[best] = Column(Role.NOTATION)

    def _own_columns(self, row: Row) -> dict[int, Column]:
        columns = {at: self.columns[self.stairs[0]] for at in self.stairs[1:] if row.cell(at)} | self.columns
        if CLASS_TYPE in self.header.cells and row.cell(self.header.cells.index(CLASS_TYPE)) not in ("", "subclass"):
            columns = {at: column for at, column in columns.items() if not self.header.cell(at).startswith("C ")}
        # A row's last code is its own, and the one before that is its parent's.
        codes = [at for at in reversed(self.codes) if _value(row, at)]
        return columns | dict(zip(codes, (Column(Role.NOTATION), Column(Role.PARENT)), strict=False))

    def _record(self, row: Row, columns: dict[int, Column]) -> Record:
        entry, links, use = Entry(self.grid.place(row)), {role: list[str]() for role in LINKS}, ""
        for at, column in columns.items():
            if not (cell := row.cell(at) if column.role is Role.LABEL else _value(row, at)):
                continue
            if FAILED_FORMULA.fullmatch(cell):
                raise InputError(f"{entry.place}, shows {cell}. Mend its formula.")
            if column.role in TEXTS:
                language = "" if column.role is Role.NOTATION else column.language or self._language(row, at)
                texts = (Text(column.role, value, language) for value in _texts(cell, column))
                entry.texts = list(dict.fromkeys([*entry.texts, *texts]))
            elif column.role in LINKS:
                links[column.role] += map(str.strip, cell.split(column.separator)) if column.separator else [cell]
            elif column.role is Role.USE:
                use = cell
            elif column.role is Role.IDENTIFIER:
                entry.identifier = bare(one_line(cell))
            elif column.role in (Role.STATUS, Role.DEPRECATED):
                entry.retired |= bool(RETIRED.match(cell)) or (column.role is Role.DEPRECATED and cell.lower() in YES)
        if not (entry.label or is_global(entry.identifier)):
            raise InputError(f"{entry.place} has no term. Fill it in, or delete the row.")
        return Record(entry, links[Role.PARENT] or links[Role.PARENT_LABEL], links[Role.CHILD], use)

    def _language(self, row: Row, position: int) -> str:
        """The language that the row gives a text: in the column after it, or else in its first such column."""
        columns = self._at(Role.LANGUAGE)
        if not columns or not (tag := _value(row, position + 1 if position + 1 in columns else columns[0])):
            return ""
        tag = LANGUAGES.get(tag.lower(), tag)
        if not LANGUAGE_TAG.fullmatch(tag):
            raise InputError(f'{self.grid.place(row)}, has the language "{tag}". Write one tag, such as en or pt-BR.')
        return tag.lower()

    def _split_paths(self) -> None:
        """Turns "animal > mammal > dog" into level columns, if that is how most of a column is written."""
        for at in self._at(Role.PATH, Role.LABEL):
            paths = [row.cell(at).split(PATH_STEP) for row in self.rows]
            deep = sum(len(path) > 1 and not path[0].isdecimal() for path in paths)
            if deep < 2 or 2 * deep < len(paths) or self._is_linked():
                continue
            width, language = max(len(row.cells) for row in self.rows), self.columns[at].language
            self.columns[at] = Column(Role.NOTATION)  # the cell keeps only the number of "17 - animal > mammal"
            self.columns |= {
                width + depth: Column(Role.LABEL, language, depth) for depth in range(max(map(len, paths)))
            }
            for row, path in zip(self.rows, paths, strict=True):
                row.cells.extend([""] * (width - len(row.cells)))
                row.cells[at], path[0] = PATH_START.fullmatch(path[0]).groups("")  # type: ignore[union-attr]
                row.cells.extend(path)

    def _from_levels(self) -> list[Record]:
        """Each row is a path from the top. Empty cells at its start repeat the row above."""
        levels = sorted({column.level for column in self.columns.values() if column.level is not None})
        groups = [{at: column for at, column in self.columns.items() if column.level == level} for level in levels]
        rest = {at: column for at, column in self.columns.items() if column.level is None}
        records, above = [], dict[int, Entry]()
        for row in self.rows:
            names = [_label(row, group) for group in groups]
            steps = {depth: group for depth, group in enumerate(groups) if names[depth]}
            last = max(steps, default=0)
            if steps and _label(row, rest) in ("", names[last]):
                steps[last] = steps[last] | rest
            else:
                steps[len(groups)] = rest
            above = {depth: entry for depth, entry in above.items() if depth < min(steps) and any(names)}
            for depth, columns in steps.items():
                records.append(record := self._record(row, columns))
                if above:
                    record.entry.add_parent(above[max(above)])
                above[depth] = record.entry
        return records

    def _from_outline(self, records: list[Record]) -> list[Record]:
        """Each row is under the nearest row above it that is less deep: by a level number, stairs or indentation."""
        if 2 * sum(bool(BULLET.match(record.entry.label)) for record in records) > len(records):
            for entry in (record.entry for record in records):
                entry.texts = [text._replace(value=BULLET.sub("", text.value)) for text in entry.texts]
        numbered = self._depth_column()
        depths = [int(row.cell(numbered[0])) for row in self.rows] if numbered else self._indentation()
        top = min(depths, default=0)
        outline = list(zip(depths, records, strict=True))
        if any(record.children or (record.parents and depth > top) for depth, record in outline):
            return records  # the cells name the links, and the outline is for the eye
        above = dict[int, Entry]()
        for depth, record in outline:
            above = {level: entry for level, entry in above.items() if level < depth}
            if above:
                record.entry.add_parent(above[max(above)])
            above[depth] = record.entry
        if any(record.entry.parents for record in records):
            self.notes.append(f"{self.grid.name}: read each row as a child of the nearest less deep row above it.")
        return records

    def _depth_column(self) -> list[int]:
        """The column of level numbers, if the rows are in the order of a tree's outline."""
        for at in self._at(Role.DEPTH):
            if self.rows and not self._is_linked() and all(row.cell(at).isdecimal() for row in self.rows):
                depths = [int(row.cell(at)) for row in self.rows]
                sorted_by_level = depths == sorted(depths) and any(depths.count(d) > 1 for d in range(depths[-1]))
                no_jump = all(deeper <= depth + 1 for depth, deeper in pairwise(depths))
                if no_jump and depths[0] == min(depths) and not sorted_by_level:
                    return [at]
        return []

    def _indentation(self) -> list[int]:
        steps = [max(filter(row.cell, self.codes or self.stairs), default=0) for row in self.rows]
        widths = [row.indents[at] for row, at in zip(self.rows, steps, strict=True)]
        least = min(widths, default=0)
        # One space is a slip of the hand, unless the list goes on to two.
        unit = 1 if {least + 1, least + 2} <= set(widths) else 2
        if unit == 2 and least + 1 in widths:
            self.notes.append(f"{self.grid.name}: did not take a single space before a term as indentation.")
        return [STAIR * at + (width - least) // unit for at, width in zip(steps, widths, strict=True)]


def _value(row: Row, position: int) -> str:
    return "" if (cell := row.cell(position)).lower() in NO_VALUE else cell


def _label(row: Row, columns: dict[int, Column]) -> str:
    return next((cell for at, column in columns.items() if column.role is Role.LABEL and (cell := _value(row, at))), "")


def _texts(cell: str, column: Column) -> list[str]:
    if column.role is not Role.SYNONYM:
        return [one_line(cell)]
    separator = re.escape(column.separator) or ("[;|\n]" if re.search("[;|\n]", cell) else r", |(?<=[^\W\d]{2}),")
    return [one_line(part).strip() for part in re.split(separator, cell) if part.strip()]
