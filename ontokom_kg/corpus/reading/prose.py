"""A document's text to the paragraphs that are about its subject: unwrapped, and without front matter or credits."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache

from ontokom_kg.corpus import english

_TYPOGRAPHY = {"’": "'", "‘": "'", "‐": "-", "\u00ad\n": "", "\u00ad": "", "\u200b": "", "\ufeff": ""}
_WRAP = re.compile(r"\n(?:(?<=[^\n]{40}\n)(?=[^\n])|(?<=[^\n]\n)(?=[a-z]))")  # after a full line, or before lower case
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # in saved terminal output
_BREAK = re.compile(r"-(?<=[^\W\d_]-)([ \n])([^\W\d_]+)")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_SPELLING = re.compile(r"\w+(?:-\w+)?")
_LONGEST_WORD = 40  # letters
_CONJUNCTIONS = "and", "or", "nor", "to"  # as in "ground- and space-based"
_A_WORD = 1e-6  # the least share of general English of a word, as opposed to a piece of one

# "References", "Credits", "Copyright" and "Index" are also the subjects of chapters, so their lines go one by one.
_FRONT_MATTER = re.compile(
    r"preface(?: to .*)?|foreword|acknowledge?ments?|about the (?:author|editor|publisher)s?|table of contents"
    r"|(?:image|photo|picture|figure) credits|(?:list of )?contributors|bibliography|works cited"
    r"|(?:for )?further reading",
    re.IGNORECASE,
)
LONGEST_FRONT_MATTER = 30_000  # characters. What goes on for longer is the book itself, whose headings were not seen.
_HEADING = re.compile(r"[^.,;?!]{0,80}[^.,;:?!\"”)]")
_CREDIT = re.compile(r"\((?:(?:image|photo) )?credits?(?: \w+)?:(?:[^()]|\([^()]*\))*\)", re.IGNORECASE)
_NOTICE = re.compile(
    r"© ?\d{4}|Copyright (?:©|\(c\)|\d{4})|All [Rr]ights [Rr]eserved\.|ISBN(?:-1[03])?:? ?\d|doi: ?10\."
)
_LONGEST_NOTICE = 500  # characters
_CITATION = re.compile(r"([A-Z][\w'-]+), (?:[A-Z]\.|[A-Z]\w+(?: [A-Z])?\. ).{0,300}?\b(?:19|20)\d\d[a-z]?\)?[.,:;]")
_LINK = re.compile(r"[^.]{0,120}: \(?https?://")  # "Title: address. What it shows."
_DOTTED = re.compile(r"\.(?: ?\.){4} ?(?:\d+|[ivx]+)$")  # a line of the contents
_ROLL_CALL, _CAPITALISED = 20, 0.75  # a list of people: at least so many words, and this share of them with a capital


def paragraphs(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", _COLOUR.sub("", text))
    text = "\n".join(" ".join(line.split()) for line in text.splitlines())
    for typed, plain in _TYPOGRAPHY.items():
        text = text.replace(typed, plain)
    lines = _WRAP.sub(" ", _join_split_words(text)).split("\n")
    found = _without_front_matter([line for line in lines if line])
    return [_CREDIT.sub("", line).strip() if "redit" in line else line for line in found if not _is_credit(line)]


def _join_split_words(text: str) -> str:
    """Mend "ex- changer", and keep the hyphen of "main- sequence". The text's own spelling decides, then English."""

    @cache
    def spellings() -> Counter[str]:
        return Counter(_SPELLING.findall(text.lower()))

    def mend(match: re.Match[str]) -> str:
        space, second = match.groups()
        first = _LAST_WORD.findall(text[max(0, match.start() - _LONGEST_WORD) : match.start()])[0]
        whole, compound = f"{first}{second}".lower(), f"{first}-{second}".lower()
        are_words = min(english.frequency(first), english.frequency(second)) >= _A_WORD
        is_usual = english.frequency(whole) >= _A_WORD
        if second in _CONJUNCTIONS and not (is_usual and space == "\n"):
            return match[0]
        as_whole, as_compound = spellings()[whole], spellings()[compound]
        if as_compound > as_whole or (second[0].isupper() and not first.isupper()):
            return f"-{second}" if space == "\n" or as_compound else match[0]
        if as_whole or is_usual or (english.is_known(whole) and not are_words):
            return second
        if space == " ":
            return match[0]  # it may be a dash
        return f"-{second}" if are_words and not english.is_known(whole) else second

    return _BREAK.sub(mend, text)


def is_front_matter(heading: str) -> bool:
    return bool(_FRONT_MATTER.fullmatch(heading.strip()))


def _without_front_matter(lines: list[str]) -> Iterator[str]:
    """Plain text shows no levels, so a section is taken to end at the next line that looks like a heading."""
    start = 0
    while start < len(lines):
        end = start + 1
        if not is_front_matter(lines[start]):
            yield lines[start]
        else:
            while end < len(lines) and not _HEADING.fullmatch(lines[end]):
                end += 1
            if sum(map(len, lines[start:end])) > LONGEST_FRONT_MATTER:
                yield from lines[start + 1 : end]
        start = end


def _is_credit(line: str) -> bool:
    """Whether a paragraph is a copyright notice, a cited work or page, a line of the contents or a list of people."""
    if len(line) < _LONGEST_NOTICE:
        cited = _CITATION.match(line)
        # "However, J. Smith showed in 1990, that" cites in running text.
        if _NOTICE.search(line) or _LINK.match(line) or (cited and english.tags(cited[1])[1] in english.NOUNS + "J"):
            return True
    if _DOTTED.search(line[-_LONGEST_WORD:]):
        return True
    if line.endswith(".") or len(words := line.split()) < _ROLL_CALL:
        return False
    return sum(word.istitle() for word in words) >= _CAPITALISED * len(words)
