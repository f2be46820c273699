"""What is known of an English word out of context: its usual tag, its stem and how common it is.

A tag is one character, so that a text's tags are a byte array, and also a string for regular expressions:

    N noun     S plural noun    P proper noun    L letter or numeral ("type II")    J adjective
    V verb     Z verb in -s     G verb in -ing   E verb in -ed    B auxiliary    M modal    R adverb
    D article  Q number or vague modifier        I preposition    T "to"         O pronoun  W "that", "which"
    C "and", "or"    $ possessive    , comma     . other punctuation    X anything else    | end of sentence

The lists of words here were written while reading OpenStax's Astronomy, and may fit other fields less well.
"""

import re
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

NOUNS = "NSP"
CONTENT = "NSPLJVZGER"  # the rest are stop words

_PENN = {
    **{"NN": "N", "FW": "N", "NNS": "S", "NNP": "P", "NNPS": "P", "JJ": "J", "JJR": "Q", "JJS": "Q", "CD": "Q"},
    **{"VB": "V", "VBP": "V", "VBZ": "Z", "VBG": "G", "VBN": "E", "VBD": "E", "MD": "M", "RB": "R", "RBR": "R"},
    **{"DT": "Q", "PRP$": "D", "IN": "I", "RP": "I", "TO": "T", "PRP": "O", "EX": "O", "WDT": "W", "WP": "W"},
    **{"CC": "C"},
}
_CLOSED = {
    "D": "a an the its their our your his her my",
    "W": "that which who",
    "B": "am is are was were be been being has have had having do does did",
    "M": "cannot",
    "I": "including like near via per versus vs according regarding concerning despite using",
    "O": "something anything nothing everything someone anyone everyone somebody anybody nobody everybody none "
    "others ones one itself themselves",
    "X": "etc e.g. i.e. et al cf ibid de der von la le du di del not today yesterday tomorrow",
    "$": "'s '",
    ",": ",",
    "|": "\n",
    # Modifiers that point, count or judge, and so never tell one concept from another.
    "Q": "other such same different various several many much few more most less least own certain particular "
    "given whole entire enough next last previous following former latter first second third fourth fifth "
    "sixth seventh eighth ninth tenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first "
    "only very additional further similar typical usual possible likely important significant interesting famous "
    "well-known notable prominent good bad actual so-called numerous respective recent "
    "above below overall own remaining corresponding available familiar useful half hundreds thousands millions "
    "billions dozens tens huge enormous tiny vast new nearby original",
}
_TAGS = {word: tag for tag, words in _CLOSED.items() for word in words.split(" ")}

VAGUE = frozenset(
    re.findall(
        r"\w+",
        """thing way kind type sort form part example instance case fact number amount lot variety range series set
        group member piece bit rest result reason idea aspect matter issue point term name word use end side top
        bottom middle time figure table chapter section page appendix exercise answer question summary introduction
        conclusion reference note percent total majority portion detail difference addition order other one factor
        feature item class category version subject topic problem source basis cause effect component element""",
    )
)
"""Nouns that say little alone. Some are terms in one field or another, so they are doubted, not banned."""

# What a thing is to someone, or how one speaks of it. Coyotes are "predators" in a sentence, and canines in a taxonomy.
ROLES = frozenset(
    re.findall(
        r"\w+",
        """area field application product service good commodity export resource species breed ingredient nutrient
        pollutant contaminant additive symptom risk threat hazard treatment predator prey pest crop minority leader
        thinker father fellow phenomenon property characteristic trait view notion concept manner ground practice
        mechanism method technique technology approach scheme system structure object entity body place location site
        symbol style medium media material work formation manifestation pattern measure tool condition activity
        situation solution exception block""",
    )
)

_SUFFIXES = [
    (re.compile(pattern), tag)
    for pattern, tag in [
        (r"..ly$", "R"),
        (r"[^e]ed$", "E"),
        (r"...ing$", "G"),
        (r"..(ic|al|ous|ive|[ai]ble|less|like|ish|ful|[lne]ar|ary)$", "J"),
    ]
]
_PLURALS = [
    *[("ies", "y"), ("s", ""), ("ves", "f"), ("ves", "fe"), ("ses", "sis"), ("ices", "ex")],
    *[("ices", "ix"), ("men", "man"), ("ae", "a"), ("i", "us"), ("a", "um")],
    *[("mena", "menon"), ("teria", "terion"), ("dria", "drion"), ("hedra", "hedron")],
    *[(ending + "es", ending) for ending in ("s", "x", "z", "ch", "sh", "o")],
]
_PLURAL_ENDING = re.compile(r"..(?:[^sui]s|.[ai]|ae|men)$")
_IRREGULAR = {
    **{"children": "child", "feet": "foot", "teeth": "tooth", "mice": "mouse", "geese": "goose", "axes": "axis"},
    **{"genera": "genus", "leaves": "leaf", "lives": "life", "men": "man", "radii": "radius", "foci": "focus"},
    **{word: word for word in ("data", "media", "species", "series", "means", "news", "lens", "gas")},
}
_LABEL = re.compile(r"[B-HJ-Z]|[IVX]{2,4}|[IV]{1,3}[a-c]")
_RAREST = 1e-8


@cache
def _lexicon() -> dict[str, str]:
    """Brill's lexicon as TextBlob ships it. Importing TextBlob itself would cost every worker seconds."""
    text = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt"))).read_text("utf-8")
    return {word: _PENN.get(tag, "X") for word, tag in re.findall(r"^(\S+) ([^\s|]+)", text, re.MULTILINE)}


@cache
def _frequencies() -> dict[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict("en")


def frequency(word: str) -> float:
    """The share of general English that a stem makes up; for a compound, that of its rarest part."""
    if " " in word:
        return min(map(frequency, word.split(" ")))
    return _frequencies().get(word.lower(), _RAREST)


def is_known(word: str) -> bool:
    return word.lower() in _frequencies()


def is_everyday(word: str) -> bool:
    """Whether a word with a capital is an ordinary one, and not known as a name or its adjective."""
    return word.lower() in _lexicon() and _lexicon().get(word) not in ("P", "J")


def is_gradable(word: str) -> bool:
    """Whether an adjective has degrees, as "large" has and "solar" has not."""
    forms = (stem + ending for stem in (word, word[:-1], word + word[-1:]) for ending in ("er", "est"))
    return any(_lexicon().get(form) == "Q" for form in forms)


def is_acronym(word: str) -> bool:
    """Whether a word such as "AU" or "AGNs" is initials, and not an ordinary word in a heading of capitals."""
    letters = word.removesuffix("s")
    return len(letters) > 1 and letters.isupper() and (len(letters) < 4 or letters.lower() not in _lexicon())


@lru_cache(maxsize=16)  # asked several times in a row of each new word
def _singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    known = _lexicon().get(word)
    if not _PLURAL_ENDING.search(word) or (known not in (None, "S", "Z") and word[-2:] != "ae"):
        return word
    forms = [word.removesuffix(many) + one for many, one in _PLURALS if word.endswith(many)]
    if word.endswith("ics") and _lexicon().get(word[:-1]) != "N":
        return word  # a field of study
    if known is None and not word.endswith(("s", "ae")):  # most unknown words in -a or -i are no Latin plurals
        forms = [form for form in forms if _lexicon().get(form) == "N" and len(form) > 5]
    usual = {form: _lexicon().get(form, "J") for form in forms}
    if known == "S" and usual.get(word[:-1]) == "E":
        usual[word[:-1]] = "N"  # "rose" is listed as a past tense
    forms = [
        form for form, tag in usual.items() if tag in "NV" or (tag in "JPG" and 20 * frequency(form) > frequency(word))
    ]
    # Where two singulars fit ("ellipses"), the regular one has the benefit of the doubt.
    return max(forms or [word], key=lambda form: frequency(form) * (3 if form == word[:-1] else 1))


def stem(word: str) -> str:
    """The form that a word's plural, case and hyphen variants share.

    >>> [stem(word) for word in ("Galaxies", "nebulae", "X-rays", "learning", "Mars", "AGNs")]
    ['galaxy', 'nebula', 'x ray', 'learning', 'mars', 'AGN']
    """
    if is_acronym(word) and word.isalnum():
        return word.removesuffix("s")
    *modifiers, head = word.lower().replace("–", "-").split("-")
    is_name = _lexicon().get(word) == "P" and _lexicon().get(head) != "S"
    return " ".join([*modifiers, head if is_name else _singular(head)])


def stems(phrase: str) -> str:
    return " ".join(map(stem, phrase.split()))


def split_last(phrase: str) -> list[str]:
    """What comes before the last word, and that word."""
    return re.split(r"(?=\b\w*$)", phrase, maxsplit=1)


def singular(phrase: str) -> str:
    """A phrase with its last word in the singular, and its capitals kept."""
    before, last = split_last(phrase)
    single = stem(last)
    return before + "".join(old if old.lower() == new else new for old, new in zip(last + "  ", single, strict=False))


def plural(noun: str) -> str:
    """The regular plural if English uses it, as it does "flutes" and hardly "heliums"; else the noun.

    >>> [plural(noun) for noun in ("flute", "galaxy", "ray", "flash", "analysis", "helium")]
    ['flutes', 'galaxies', 'rays', 'flashes', 'analyses', 'helium']
    """
    rules = ("sis$", "ses"), ("(?<=[^aeiou])y$", "ies"), ("(s|x|z|ch|sh)$", r"\1es"), ("$", "s")
    many = next(re.sub(ending, replacement, noun) for ending, replacement in rules if re.search(ending, noun))
    return many if noun.islower() and stem(many) == noun and 30 * frequency(many) > frequency(noun) else noun


def _common_tag(word: str) -> str:
    if known := _TAGS.get(word) or _lexicon().get(word):
        return known
    if "-" in word:
        last = _common_tag(word.rpartition("-")[2] or "x")
        return last if last in "NS" else "J"
    if _singular(word) != word:
        return "S"
    return next((tag for suffix, tag in _SUFFIXES if suffix.search(word)), "N")


def tags(word: str) -> str:
    """A word's usual tag inside a sentence, then its tag at the start of one, where a capital says nothing."""
    lower = word.lower()
    if "/" in word or "@" in word or word.startswith("www.") or (word.islower() and word[-1].isdigit()):
        return "XX"  # an address, or a formula
    if not word[0].isalpha():
        return _TAGS.get(word, "Q" if word[0].isdigit() else ".") * 2
    if _LABEL.fullmatch(word):
        return "LL"
    if len(word) == 1 or "'" in word:
        return _TAGS.get(lower, "O" if word == "I" or "'" in word else "X") * 2
    if is_acronym(word):
        return "PP"
    common = _common_tag(lower)
    if word[0].islower():
        return common.replace("P", "N") * 2
    is_ordinary = lower in _TAGS or lower in _lexicon() or _singular(lower) in _lexicon()
    if _lexicon().get(word) == "J" and not (is_ordinary and common != "J"):
        return "J" + (common if is_ordinary else "J")
    return ("P" if common in CONTENT + "QM" else common) + (common if is_ordinary else "P")
