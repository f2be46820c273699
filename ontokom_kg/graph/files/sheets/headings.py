"""Finds a term list's header, and says what each column holds."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from ontokom_kg.graph.files.sheets.cells import HEADER_ROWS, Row


class Role(StrEnum):
    LABEL = "label"
    SYNONYM = "synonym"
    USE = "use"  # the term of which the row's is only a synonym
    DEFINITION = "definition"
    SCOPE_NOTE = "scope note"
    NOTATION = "notation"
    IDENTIFIER = "identifier"
    PARENT = "parent"
    PARENT_LABEL = "parent label"  # says in words what a column of parents beside it says by identifier
    CHILD = "child"
    PATH = "path"
    DEPTH = "depth"
    STATUS = "status"
    DEPRECATED = "deprecated"
    TYPE = "type"
    LANGUAGE = "language"


TEXTS = (Role.LABEL, Role.SYNONYM, Role.DEFINITION, Role.SCOPE_NOTE, Role.NOTATION)

# Headings are compared in lower case, without spaces, punctuation, a namespace or a language.
THING = "(?:term|concept|class|category|subject|topic|item|node)"
KEY = "(?:id|identifier|uri|iri|url|curie|key)"
CODE = "(?:code|notation|number|no)"
NAME = "(?:label|name|title)"
ABOVE = "(?:parent|broader|broadertransitive|super(?=class|cat)|subclassof|isa|bt|hypernym|oberbegriff|übergeordnet)"
BELOW = "(?:narrower|narrowertransitive|children|child|subclasses|nt|hyponym|unterbegriffe?)"
SPELLINGS = {  # of several columns for the label or the definition, the one spelled as an earlier line is taken
    "terms?|pref(erred)?(label|term|name)s?": Role.LABEL,
    f"labels?|{THING}{NAME}|begriff|benennung|bezeichnung|terme|libellé|término|termine": Role.LABEL,
    "names?|concepts?|keywords?|descriptors?": Role.LABEL,
    r"((exact)?synonyme?|alt(ernate|ernative)?(label|term|name)|alias(es)?|usedfor|uf|iao0000118)s?\d*": Role.SYNONYM,
    f"{THING}?(definition|définition|gloss|def)s?|iao0000115": Role.DEFINITION,
    f"{THING}?descriptions?": Role.DEFINITION,
    "scopenotes?|sn": Role.SCOPE_NOTE,
    f"{THING}?(code|notation)s?": Role.NOTATION,
    f"({THING}|unique|ontology)?{KEY}": Role.IDENTIFIER,
    rf"{ABOVE}s?{THING}?(pref(erred)?)?{NAME}s?\d*": Role.PARENT_LABEL,
    rf"{ABOVE}s?{THING}?({KEY}|{CODE})?(e?s)?\d*|({KEY}|{CODE})(of)?parent|parent.*{KEY}": Role.PARENT,
    rf"{BELOW}s?{THING}?({KEY}|{CODE}|{NAME})?s?\d*": Role.CHILD,
    "(hierarchy)?level|depth": Role.DEPTH,
    f"{THING}?status": Role.STATUS,
    "(is)?(deprecated|obsolete|retired)": Role.DEPRECATED,
    f"({THING}|full)?path": Role.PATH,
    "type": Role.TYPE,
    "use(instead|term)?": Role.USE,
    "(pref(erred)?label|label|term|definition)?lang(uage)?(code|tag)?": Role.LANGUAGE,
}
# Where no heading says outright that it holds the label or the code, the first that fits one of these does.
STAND_INS = dict.fromkeys((f"title|{THING}|heading|child", f".*({NAME}|term)", "path", ".*description"), Role.LABEL)
STAND_INS[".*code"] = Role.NOTATION
GUESSED = len(SPELLINGS)  # the rank of a stand-in
MAY_BE_LABELS = ("child", "description", "path")
LEVEL = re.compile(rf"(?:level|lvl|tier|l|{THING}(?:level)?|ebene|niveau)(\d+)(.*)")
LADDERS = (  # what classifications call their levels, from the top; "sub" before a word is a step further down
    ("domain", "theme", "category", "topic", "item"),
    ("section", "division", "group", "class"),
    ("segment", "family", "class", "commodity"),
    ("sector", "industrygroup", "industry"),
    ("major", "majorgroup", "minor", "minorgroup", "broadgroup", "unitgroup", "detailedoccupation"),
    ("kingdom", "phylum", "class", "order", "family", "genus", "species"),
)
RUNG = re.compile(rf"(?:main)?((?:sub)*)(.*?)({NAME}|{CODE}|{KEY}|definition|description|)")
A_CODE = re.compile(r"[A-Z]{0,3}[\d._-]*\d[A-Z]?|[A-Z]|[IVX]+")
NAMESPACE = re.compile(r"^<?https?://\S*[/#]|^(skos(-?xl)?|rdfs?|owl|dc|dct|dcterms|schema|obo|oboinowl)[\W_]+", re.I)
LANGUAGES = {
    **{"english": "en", "german": "de", "french": "fr", "spanish": "es", "italian": "it", "dutch": "nl"},
    **{"portuguese": "pt", "swedish": "sv", "finnish": "fi", "danish": "da", "polish": "pl", "russian": "ru"},
    **{"chinese": "zh", "japanese": "ja", "arabic": "ar", "deutsch": "de", "français": "fr", "español": "es"},
}
LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", re.IGNORECASE)
LANGUAGE_SUFFIX = re.compile(r"(.+?)[\s_.:(\[-]+([a-z]{2}(?:[-_][a-z]{2})?|\w{5,})[)\]]?", re.IGNORECASE)
LANGUAGE_PREFIX = re.compile(r"(\w{5,}) (.+)")
ROBOT = re.compile(r"LABEL|A[LTI]? \S.*|S?C .*%.*")
LONGEST_HEADING = 120
NEARBY = 4  # rows, within which a template repeats its header for people and for programs


class Column(NamedTuple):
    role: Role
    language: str = ""
    level: int | None = None  # where each level of the tree has its own columns
    separator: str = ""  # of several values in a cell, if the heading names one
    rank: int = 0


class Header(NamedTuple):
    position: int  # among the rows
    columns: dict[int, Column]

    @property
    def is_full(self) -> bool:
        return len(set(self.columns.values())) > 1


def find(rows: list[Row]) -> Header | None:
    """The first row that names a column for the label, unless a better header follows: below a title or metadata."""
    best = None
    for position, row in enumerate(rows[:HEADER_ROWS]):
        header = Header(position, _columns(row.cells, rows[position + 1 :]))
        if not any(column.role is Role.LABEL for column in header.columns.values()):
            continue
        if best is None:
            if header.is_full or _stands_apart(rows, header):
                best = header
        elif header.is_full and (position < best.position + NEARBY or not best.is_full):
            old = rows[best.position]
            is_wider = len(row.filled) > len(old.filled) and len(header.columns) > len(best.columns)
            if _is_for_programs(row.cells) or is_wider:
                best = header
    return best


def count_known(rows: list[Row]) -> int:
    """How well a split of a file into rows fits a header."""
    header = find(rows)
    return len(header.columns) + len(rows[header.position].filled) if header else 0


def _stands_apart(rows: list[Row], header: Header) -> bool:
    """In a bare list, "name" is a term, unless it comes first or an empty row parts it from a title."""
    row, above = rows[header.position], rows[: header.position]
    if len(row.filled) > 1:
        return all(len(title.filled) < len(row.filled) for title in above) and "://" not in row.cells[0]
    if not _spelled(_parts(row.cells[row.filled[0]])[0]):
        return False
    return not above or (len(above) < NEARBY and row.number > above[-1].number + 1)


def is_robot(cells: list[str]) -> bool:
    return ("ID" in cells or "LABEL" in cells) and any(" " in cell and ROBOT.fullmatch(cell) for cell in cells)


def _is_for_programs(cells: list[str]) -> bool:
    has_property = any(NAMESPACE.match(cell) and _parts(cell)[0] in ("preflabel", "label") for cell in cells)
    has_key = any(column and column.role is Role.IDENTIFIER for column in map(_column, cells))
    return is_robot(cells) or cells[:2] == ["ID", "LABEL"] or (has_property and has_key)


def _columns(cells: list[str], body: list[Row]) -> dict[int, Column]:
    if is_robot(cells):
        cells = list(map(_from_robot, cells))
    names = [_parts(cell)[0] for cell in cells]
    columns = {at: column for at, cell in enumerate(cells) if (column := _column(cell))} | _levels(cells, body)
    for pattern, role in STAND_INS.items():
        if not any(column.role is role for column in columns.values()):
            # A classification's code comes before its texts, unlike a zip code or a colour code.
            texts = [at for at, column in columns.items() if column.role in TEXTS and role is Role.NOTATION]
            free = [
                at for at in range(min(texts, default=len(cells))) if at not in columns or names[at] in MAY_BE_LABELS
            ]
            fitting = [at for at in free if re.fullmatch(pattern, names[at])]
            alike = [at for at in fitting if names[at] == names[fitting[0]]]
            columns |= {at: Column(role, _parts(cells[at])[1], rank=GUESSED) for at in alike}
    if not any(column.role is Role.LABEL for column in columns.values()):  # a glossary with a column for each language
        tags = {at: LANGUAGES.get(name, name) for at, name in enumerate(names)}
        if len(tags := {at: tag for at, tag in tags.items() if tag in LANGUAGES.values()}) > 1:
            columns |= {at: Column(Role.LABEL, tag) for at, tag in tags.items()}
    for role in (Role.LABEL, Role.DEFINITION):
        rivals = {at: column for at, column in columns.items() if column.role is role and column.level is None}
        for at, column in rivals.items():
            if any(other.rank < column.rank and column.language in ("", other.language) for other in rivals.values()):
                del columns[at]
    return dict(sorted(columns.items()))


def _levels(cells: list[str], body: list[Row]) -> dict[int, Column]:
    """The columns that each belong to one level of the tree. One that holds codes gives no labels."""
    names = [_parts(cell)[0] for cell in cells]
    found = {at: (int(match[1]), match[2]) for at, name in enumerate(names) if (match := LEVEL.fullmatch(name))}
    found = found or max((_rungs(names, ladder) for ladder in LADDERS), key=len)
    codes = {at: [bool(A_CODE.fullmatch(row.cell(at))) for row in body if row.cell(at)] for at in found}
    worded = {at: level for at, (level, _) in found.items() if 2 * sum(codes[at]) < len(codes[at])}
    columns = {}
    for at, (level, rest) in found.items():
        is_code = not rest and at not in worded and (not worded or level in worded.values())
        column = _spelled("code" if is_code else "label" if rest in ("", "title") else rest)
        if column and column.role in (*TEXTS, Role.IDENTIFIER):
            columns[at] = Column(column.role, _parts(cells[at])[1], level=level)
    return columns


def _rungs(names: list[str], ladder: tuple[str, ...]) -> dict[int, tuple[int, str]]:
    """Each heading's level, and the rest of it. Two words may be unrelated facts; three, or one with its "sub", not."""
    found = {at: match for at, name in enumerate(names) if (match := RUNG.fullmatch(name)) and match[2] in ladder}
    steps = {at: (ladder.index(match[2]), len(match[1])) for at, match in found.items()}
    order = sorted(set(steps.values()))
    is_ladder = len(order) > 2 or len(order) > len({match[2] for match in found.values()})
    return {at: (order.index(steps[at]), match[3]) for at, match in found.items() if is_ladder}


def _from_robot(template: str) -> str:
    """A ROBOT template string as an ordinary heading. A restriction or an axiom's annotation becomes none."""
    template, _, separator = template.partition(" SPLIT=")
    if template in ("SC %", "C %"):
        template = "parent"
    elif re.match("A[LTI]? ", template):
        template = template.partition(" ")[2]
    elif template not in ("ID", "LABEL", "TYPE"):
        return ""
    return f'{template}(separator="{separator}")' if separator else template


@lru_cache(maxsize=1024)
def _parts(heading: str) -> tuple[str, str]:
    """A heading's bare name and its language: "skos:prefLabel@fr", "Pref. label (French)" and "preflabel_fr" agree."""
    heading, language = NAMESPACE.sub("", heading.partition("\n")[0].strip("* ")), ""
    if len(heading) > LONGEST_HEADING:
        return "", ""
    if heading.startswith("^"):  # SKOS Play's sign for the inverse property
        return {"broader": "narrower", "narrower": "broader"}.get(_parts(heading.lstrip("^"))[0], ""), ""
    if tagged := re.search(f"@({LANGUAGE_TAG.pattern})", heading, re.IGNORECASE):
        heading, language = heading[: tagged.start()], tagged[1].lower()
    elif (suffixed := LANGUAGE_SUFFIX.fullmatch(heading)) and (tag := _language(suffixed[2])):
        heading, language = suffixed[1], tag
    elif (prefixed := LANGUAGE_PREFIX.fullmatch(heading)) and (tag := _language(prefixed[1])):
        heading, language = prefixed[2], tag
    return re.sub(r"\(.*?\)|\[.*?\]|\^\^.*|^has|[\W_]", "", heading.lower()), language


def _language(word: str) -> str:
    import langcodes

    word = word.lower().replace("_", "-")
    if word in ("id", "no", "of"):  # more often an identifier or a number than Indonesian or Norwegian
        return ""
    return LANGUAGES.get(word) or (word if LANGUAGE_TAG.fullmatch(word) and langcodes.tag_is_valid(word) else "")


def _spelled(name: str) -> Column | None:
    fits = (
        Column(role, rank=at) for at, (pattern, role) in enumerate(SPELLINGS.items()) if re.fullmatch(pattern, name)
    )
    return next(fits, None)


def _column(heading: str) -> Column | None:
    name, language = _parts(heading)
    if not (column := _spelled(name)):
        return None
    separator = re.search(r'separator="(.+?)"', heading)
    return column._replace(language=language, separator=separator[1] if separator else "")
