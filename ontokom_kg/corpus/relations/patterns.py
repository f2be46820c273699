"""Lexico-syntactic patterns ("planets such as Mars"), after Hearst (1992).

A shard is rewritten with one character for each noun phrase and for each other token, and a pattern is a regular
expression over that: `n` is a phrase, `s` a plural one, `p` a name; cue words have the letters below; other tokens
keep their tags.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.corpus.phrases import Phrases, continues
from ontokom_kg.corpus.relations.sentences import KINDS
from ontokom_kg.corpus.tagging import Text, among

_CUES = {
    "a": "a an",
    "t": "the",
    "u": "such",
    "z": "as",
    "i": "including especially notably",
    "o": "other",
    "b": "is are",
    "f": "of",
    "c": "called termed",
    "w": "known",
    "h": "this these",
    "r": "referred",
    "l": "also sometimes often",
    "d": "consists consist composed",
    "g": "contains contain",
    "&": "and",
    "y": "or",
    "(": "(",
    ")": ")",
}
_BEFORE_OF = {"k": KINDS, "m": "part parts portion portions component components constituent constituents layer layers"}

_ITEM = "[at]?[nsp]"
_LIST = rf"(?P<children>{_ITEM}(?:,{_ITEM})*,?[&y]{_ITEM}(?![f$])|{_ITEM}(?![f$&y]))"
# In "moons of planets such as Titan" nothing tells which noun is meant, so a parent may not follow "noun of".
_ATTACHED = re.compile(r"[nspm](?:[fI][athQoDEGJRl,]*(?:[ns][&y])?|\$Q?)$")
_SUBJECT = rf"(?<![^|])(?P<children>{_ITEM})(?:\([^()|]*\))?b"
_ALSO_CALLED = r"l(?:c|wz|rTz)[at]?(?P<parent>[nsp])(?=[),.y])"
_WHOLE = r"(?:[atD]|[at]?p\$)?(?P<parent>[nsp])(?![f$])"
_STATES = {
    "parent": {
        "such as": rf"(?P<parent>[ns])[,(]?uz{_LIST}",
        "such … as": rf"u(?P<parent>s)z{_LIST}",
        "including": rf"(?P<parent>s)[,(]?i{_LIST}",
        "and other": r"(?<![nspm]f)(?P<children>[nsp](?:,[nsp])*),?[&y]Q?o(?P<parent>s)(?![f$])",
        "is a kind of": rf"{_SUBJECT}[at]Q?J?kf(?P<parent>[ns])(?![f$])",
        "is a": rf"{_SUBJECT}(?:aR?(?:J,)?Q?|tQJ?)(?P<parent>n)(?![f$&y,])",
        "called": rf"(?:aQ?(?=n)|(?=s))(?P<parent>[ns])(?:,|Wb)?(?:c|wz)(?P<children>{_ITEM})(?![f$Qa])",
        "this … is called": rf"h(?P<parent>[ns])b(?:c|wz)(?P<children>{_ITEM})(?![f$Qa])",
        "the … Name": r"(?<=t)(?P<parent>n)(?P<children>p)(?![f$Qa])",
    },
    "synonym": {
        "also called": rf"(?<!f)(?<!f[at])(?P<children>[nsp])[,(](?:Wb)?{_ALSO_CALLED}",
        "is also called": rf"{_SUBJECT}{_ALSO_CALLED}",
        ", or": r"(?<![,f])(?<![,f][at])(?P<children>[nsp]),y[at]?(?P<parent>[nsp])[,.]",
        "(or …)": r"(?P<children>[nsp])\(y[at]?(?P<parent>[nsp])\)",
    },
    "part": {
        "is part of": rf"{_SUBJECT}l?(?:Qf)?[at]?Q?mf{_WHOLE}",
        ", part of": rf"(?<![,f])(?P<children>[nsp])(?:,|,Wb|\()[at]Q?mf{_WHOLE}",
        "part of … called": rf"mf{_WHOLE}(?:,|b|Wb)?(?:c|wz)(?P<children>{_ITEM})(?![f$])",
        "parts of … such as": rf"mf{_WHOLE},?(?:uz|i|b){_LIST}",
        "consists of": rf"(?<![^|,])[at]?(?P<parent>[nsp])(?:,?W)?(?:b?R?dR?f|g)Q?{_LIST}",
    },
}
_PATTERNS = {name: re.compile(pattern) for patterns in _STATES.values() for name, pattern in patterns.items()}
_RELATIONS = {name: relation for relation, patterns in _STATES.items() for name in patterns}


class Match(NamedTuple):
    child: int
    parent: int
    pattern: str
    sentence: str
    source: str

    @property
    def relation(self) -> str:
        """What `parent` is to `child`: its "parent", its "synonym", or the whole of which it is a "part"."""
        return _RELATIONS[self.pattern]


def _rewrite(text: Text) -> tuple[str, NDArray[np.int64]]:
    """The shard's characters, and the last token that each stands for."""
    symbols = text.tags.copy()
    for tag, symbol in zip("NSP", "nsp", strict=True):
        symbols[text.tags == ord(tag)] = ord(symbol)
    for symbol, words in _CUES.items():
        symbols[text.is_word(words)] = ord(symbol)
    for symbol, words in _BEFORE_OF.items():
        symbols[text.is_word(words) & np.roll(symbols == ord("f"), -1)] = ord(symbol)
    kept = np.flatnonzero(~np.roll(continues(text), -1) & ~text.is_word('" “ ”'))
    return symbols[kept].tobytes().decode(), kept


def find_matches(text: Text, phrases: Phrases, terms: NDArray[np.int64]) -> Iterator[Match]:
    """Each sentence that relates one term to another. `terms` holds the term of each of the phrases.

    A child has to be a whole phrase. A parent may lose modifiers, since a kind of icy moon is a kind of moon.
    """
    whole, ending = np.full((2, len(text.tokens)), -1)
    whole[phrases.lasts[phrases.alone]] = terms[phrases.alone]
    lasts, longest = np.unique(phrases.lasts, return_index=True)
    ending[lasts] = terms[longest]
    ending[among(text.tags, "PL")] = -1  # nothing is a kind of an individual

    symbols, tokens = _rewrite(text)
    for name, pattern in _PATTERNS.items():
        is_parent = _RELATIONS[name] == "parent"
        for match in pattern.finditer(symbols):
            position = tokens[match.start("parent")]
            is_unclear = (
                is_parent
                and match.start("parent") < match.start("children")
                and _ATTACHED.search(symbols, max(0, match.start("parent") - 8), match.start("parent"))
            )
            if (parent := int((ending if is_parent else whole)[position])) >= 0 and not is_unclear:
                for child in whole[tokens[slice(*match.span("children"))]].tolist():
                    if child not in (-1, parent):
                        yield Match(child, parent, name, *text.cite(position))
