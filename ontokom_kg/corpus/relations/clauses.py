"""The ways in which English defines a term, and the defining clause that each of them gives."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.corpus.phrases import Phrases
from ontokom_kg.corpus.relations.sentences import Sentence
from ontokom_kg.corpus.tagging import Text, among


class Form(StrEnum):
    REFERS = "X refers to …"
    IS = "X is a …"
    IS_DOING = "X is doing …"
    OCCURS = "X occurs when …"
    HOLDS = "X states that …"
    DOES = "X involves …"
    WHICH_IS = "X, which is a …"
    WHICH_DOES = "X, which …"
    APPOSED = "X, a …"
    DASH = "X: a …"
    BRACKET = "X (a …)"
    IN = "In X, …"
    IS_CALLED = "… is called X"
    CALLED = "a … called X"
    SUMMED_UP = "…, a process called X"
    INVERTED = "the … is X"
    RENAMED = "a … (X)"


class Clause(NamedTuple):
    form: Form
    start: int
    end: int
    genus: range = range(0)  # the phrase that says what kind of thing the term is
    rest: range = range(0)  # what goes on after the term, as in "a gas called plasma that conducts"


_OPEN, _CLOSE = "[\"“']?", "[\"”']?"  # quotes
_ARTICLE = rf"(?:(?:an?|the|its|their) )?{_OPEN}"
_ADVERBS = r"(?:(?:also|often|sometimes|now|then|thus|therefore|\w+ly) )*"
_NAMING = rf"{_ADVERBS}(?:called|termed|dubbed|known as|referred to as)"
_WE_CALL = rf"\w+ {_ADVERBS}(?:call|term|refer to)"
_BRACKETS = r"(?: \([^()]*\))?"
# What may stand between a term and its verb.
_BETWEEN = [
    r",? \([^()]*\),?",
    rf", (?:or|{_NAMING}) [^,]+,",  # another name
    r",(?= is| are)",  # the end of such an aside, where the term is the other name
    r" of an? [\w-]+(?: [\w-]+)??",  # "the period of a wave"
    r", (?!is |are )\w+(?: \w+){0,3},",  # "on the other hand"
]
_TERM_END = rf"{_CLOSE}(?:{'|'.join(_BETWEEN)})?"
_CLAUSE_START = r"(?:^|^[^,]{1,40}, |[;:] |, (?:and|while|whereas|but|or) |\bthat )"
_SUBJECT = rf"(?i){_CLAUSE_START}(?:(?:an?|the(?: term| word)?) )?{_OPEN}$"
_MEANS = "(?:refers? to|denotes|means(?: that)?|describes)"
_DEFINED = "(?:defined (?:as|in terms of)|(?:described|thought of) as|used to describe)"
_OCCURS = "(?:occurs?|happens?|arises?|results?|takes? place|is) (?:when|where)"
_HOLDS = "(?:states|holds|says|asserts|proposes|posits|suggests|maintains) that"
_DOES = "(?:involves?|consists? of|focuses on|studies|measures)"
_DONE = "(?:is|are) (?:characteri[sz]ed by|concerned with|composed of|made up of|responsible for|used to)"

# Each is a form, what must stand before the term, and what must follow it. The clause begins where that ends.
_FORWARD = [
    (form, re.compile(before), re.compile(after))
    for form, before, after in [
        (Form.REFERS, _SUBJECT, rf"{_TERM_END} {_ADVERBS}{_MEANS} "),
        (Form.REFERS, _SUBJECT, rf"{_TERM_END} (?:is|are|can be|may be) {_ADVERBS}{_DEFINED} "),
        (Form.REFERS, r"\bdefine[sd]? (?:[\w']+ ){0,2}$", rf"{_TERM_END} as "),
        (Form.REFERS, rf"\bterm {_OPEN}$", rf"{_CLOSE} to (?:describe|refer to|mean|denote) "),
        (Form.REFERS, rf"\b[Bb]y {_ARTICLE}$", rf",?{_CLOSE},? \w+ means? (?:that )?"),
        (Form.OCCURS, _SUBJECT, rf"{_TERM_END} (?={_OCCURS}\b)"),
        (Form.HOLDS, "", rf"{_TERM_END}(?:, which|,)? (?={_HOLDS} )"),
        (Form.DOES, _SUBJECT, rf"{_TERM_END} (?=(?:{_DOES}|{_DONE}) )"),
        (Form.IS, _SUBJECT, rf"{_TERM_END} (?:is|are|was) {_ADVERBS}"),
        (Form.IS_DOING, rf"{_CLAUSE_START}$", rf"{_TERM_END} is (?=\w+ing )"),
        (Form.WHICH_IS, "", rf"{_TERM_END},? \(?which (?:is {_DEFINED}|{_MEANS}|is|are) "),
        (Form.WHICH_DOES, "", rf"{_TERM_END}, (?:which|in which|whereby) "),
        (Form.IN, r"^In (?:an? )?$", rf"{_BRACKETS}, "),
        (Form.APPOSED, "", rf"{_CLOSE}{_BRACKETS},{_CLOSE} (?:or (?=the)|that is, |meaning )?(?=(?:an?|the|any) )"),
        (Form.DASH, "", rf"{_CLOSE}{_BRACKETS}(?: ?—| [–-]|:) ?(?:that is, )?"),
        (Form.BRACKET, "", rf"{_CLOSE} \((?:i\.e\.,? |that is, |or |meaning )?"),
    ]
]
_PHRASES = {Form.APPOSED, Form.DASH, Form.BRACKET}  # whose clause is a noun phrase and no more
_NEEDS_NOUN = {Form.IS, Form.WHICH_IS, *_PHRASES}
_ASIDES = {Form.WHICH_IS, Form.WHICH_DOES, *_PHRASES}
_NO_GENUS = {Form.OCCURS, Form.HOLDS, Form.DOES, Form.IS_DOING, Form.WHICH_DOES, Form.IN}
_A_NAME_FOR = re.compile(
    r"(?:an?|the) (?:\w+ )?(?:term|name|word) (?:\w+ ){0,3}?(?:for|to describe|refers? to|(?:give|given) to) "
)
# An amount, a name or a verb.
_NO_NOUN = re.compile(rf"\d|{_NAMING}|another (?:term|name|word) |considered|\w+ing (?!\w+s\b(?! to))")
# A bracket on the word and not on the thing: its number, its origin, its sound or its translation.
_ON_THE_WORD = re.compile(
    r"(?:pl|sing|abbr|lit)\.|(?:plural|singular|abbreviated|pronounced|literally)\b|[A-Z]\w+:|\w*[^\x00-\u017f\W]"
    r"|.* for short$"
)
_DENIES = {
    "not",
    "never",
    "no",
    "neither",
    "rarely",
    "seldom",
    "hardly",
    "scarcely",
    "wrongly",
    "mistakenly",
    "falsely",
}
_FALSE_THAT = re.compile(
    r"(?i)\b(?:myth|misconception|fallacy|false|untrue|not (?:true|mean)|(?:wrongly|mistakenly|once) \w+)(?: is)? that "
    rf"{_ARTICLE}$"
)
_PASSIVE = re.compile(r"(?:is|are) (?:\w+ly )?(?:(?:\w+ed|made(?: up)?) (?:by|of|from|with|when)|used (?:to|for)) ")

# What stands before a term that is given as the name of something just described.
_IS_CALLED = re.compile(rf"(?<!which)(?<!that)(?<!what) (?:is|are) (?:{_NAMING}|what {_WE_CALL}) {_ARTICLE}$")
_CALLED = re.compile(rf"(?:,? | ?[—(])(?:(?:which|that) (?:is |are )?)?(?:{_NAMING}|{_WE_CALL}(?: as)?) {_ARTICLE}$")
_ALL_THIS = r"(?:[,;:] | ?—)(?:and )?(?:this|which|(?:this|an?) (?P<genus>\w+))(?: that| which)?"
_SUMMED_UP = re.compile(rf"{_ALL_THIS}(?: is)? (?:{_NAMING}|{_WE_CALL}) {_ARTICLE}$")
_INVERTED = re.compile(r" (?:is|are) (?:an?|the|its|their) $")
_CALL_THIS = re.compile(rf"\b(?:call|refer to) (?P<clause>(?:such|this|these|the|an?) [^,;]+?) (?:as )?{_ARTICLE}$")
_RENAMED = re.compile(r"(?: \(| ?—)(?:or )?(?:an?|the) $|(?: \(|, )or $")
# And what follows it.
_CLOSED = re.compile(rf"{_CLOSE}(?:[,.)—;]|$)")
_GOES_ON = re.compile(rf"{_CLOSE}{_BRACKETS},? (?=that |which |in which |where )")


def may_define(text: Text, phrases: Phrases) -> NDArray[np.bool_]:
    """A quick test that spares most occurrences the patterns: one opens or ends a clause, or is being named."""
    article = text.is_word("a an the its their \" “ '")
    cue = among(text.tags, "|,.C") | text.is_word("called termed dubbed as term word that define defines by")
    follows_cue = np.roll(cue, 1) | np.roll(np.roll(cue, 1) & article, 1)
    closes = text.is_word(", as") | among(text.tags, "|.")
    return follows_cue[phrases.starts] | closes[phrases.lasts + 1]


def find_clauses(sentence: Sentence, first: int, end: int) -> Iterator[Clause]:
    """The clauses that may define the term made of these words: one after it, and one before it."""
    opening, closing = sentence.starts[first], sentence.starts[end - 1] + len(sentence.words[end - 1])
    before = sentence.text[:opening]
    if _FALSE_THAT.search(before):
        return
    for form, precedes, follows in _FORWARD:
        if (match := follows.match(sentence.text, closing)) and precedes.search(before):
            start = sentence.word_at((_A_NAME_FOR.match(sentence.text, match.end()) or match).end())
            clause = Clause(form, start, sentence.clause_end(start, is_aside=form in _ASIDES))
            if _is_sound(sentence, first, clause):
                yield _with_genus(sentence, clause)
                break
    if summed_up := _summed_up(sentence, before):
        yield summed_up
    elif (named := _naming(sentence, before, closing)) and _is_description(sentence, named.start, named.end):
        yield _with_genus(sentence, named)


def _with_genus(sentence: Sentence, clause: Clause) -> Clause:
    if clause.form in _NO_GENUS or (clause.form is Form.REFERS and sentence.has_main_verb(clause.start, clause.end)):
        return clause
    genus = sentence.genus(clause.start, clause.end)
    return clause._replace(genus=genus) if genus and sentence.tags[genus[-1]] != "P" else clause


def _is_sound(sentence: Sentence, term: int, clause: Clause) -> bool:
    form, start, end, *_ = clause
    if start >= end or (form in _PHRASES and sentence.has_main_verb(start, end)):
        return False
    if form in _NEEDS_NOUN and not _DENIES.isdisjoint(sentence.words[start - 1 : start + 1]):
        return False  # it says what the term is not
    if form is Form.WHICH_DOES:
        return sentence.words[start - 2 : start] != [",", "which"] or _says_what_it_does(sentence, start, end)
    if form not in _NEEDS_NOUN:
        return True
    if form is Form.BRACKET and _ON_THE_WORD.match(sentence.spelt(start, end)):
        return False
    genus = sentence.genus(start, end)
    if not genus or sentence.is_list(start, end) or _NO_NOUN.match(sentence.spelt(start, end)):
        return False
    if sentence.words[start - 1] in ("is", "was") and sentence.tags[start] == "G" and sentence.tags[genus[-1]] == "S":
        return False  # "was making observations"
    is_one_word = genus == range(start, start + 1) and sentence.tags[start] != "S"
    if is_one_word and form not in _PHRASES and sentence.words[start + 1 : start + 2] in ([","], ["rather"]):
        return False  # an adjective that was taken for a noun: "is malty, with a hint of toast"
    # Neither "the Sun, the Moon, and the stars" nor "Near the horizon, the light that we see is red" is an apposition.
    is_listed = "," in sentence.words[max(0, term - 2) : term] or "and" in sentence.words[start : start + 4]
    return form is not Form.APPOSED or not (is_listed or sentence.is_in_preamble(term))


def _says_what_it_does(sentence: Sentence, start: int, end: int) -> bool:
    """Whether the words after "which" can stand alone. "We can see" cannot, and "is then shaken" tells a story."""
    if sentence.words[start] in ("is", "are", "was", "were"):
        return bool(_PASSIVE.match(sentence.spelt(start, end)))
    return sentence.tags[start] not in "DOP" and sentence.tags[start : start + 2] != "SM"


def _is_description(sentence: Sentence, start: int, end: int) -> bool:
    if start >= end or sentence.is_list(start, end) or sentence.tags[end - 1] in "CWI":
        return False
    if sentence.words[end - 1] in ("be", "been", "become", "became"):
        return False  # "meals that came to be" known as something
    if sentence.words[start] in ("when", "how"):
        return True
    is_phrase = bool(sentence.genus(start, end)) or "G" in sentence.tags[start : start + 2]
    return is_phrase and sentence.words[end - 2 : end - 1] != [","] and not sentence.has_main_verb(start, end)


def _summed_up(sentence: Sentence, before: str) -> Clause | None:
    """The statement before "a process called", with that noun as its genus."""
    if not (match := _SUMMED_UP.search(before)):
        return None
    start, end = sentence.subject_start(0), sentence.word_at(match.start())
    if not any(map(sentence.is_finite, range(start, end))):
        return None
    noun = sentence.word_at(match.start("genus"))
    return Clause(Form.SUMMED_UP, start, end, genus=range(noun, noun + 1) if match["genus"] else range(0))


def _naming(sentence: Sentence, before: str, closing: int) -> Clause | None:
    """The clause, where the description comes first and the term is then given as its name."""
    if match := _IS_CALLED.search(before):
        verb = sentence.word_at(match.start())
        is_resumed = sentence.words[max(0, verb - 2) : verb] == [",", "it"]  # "When it rains ice, it is called hail"
        return Clause(Form.IS_CALLED, sentence.subject_start(verb), verb - 2 if is_resumed else verb)
    if match := _CALLED.search(before):
        end, rest = sentence.word_at(match.start()), range(0)
        if more := _GOES_ON.match(sentence.text, closing):
            start = sentence.word_at(more.end())
            rest = range(start, sentence.clause_end(start, is_aside=True))
        return Clause(Form.CALLED, sentence.phrase_start(end), end, rest=rest)
    if not _CLOSED.match(sentence.text, closing):
        return None
    if match := _CALL_THIS.search(before):
        return Clause(Form.IS_CALLED, sentence.word_at(match.start("clause")), sentence.word_at(match.end("clause")))
    if (match := _INVERTED.search(before)) and sentence.text[closing:] == ".":
        verb = sentence.word_at(match.start())
        start = sentence.subject_start(verb)
        return Clause(Form.INVERTED, start, verb) if sentence.words[start] in ("the", "how") else None
    if (match := _RENAMED.search(before)) and (sentence.text[closing : closing + 1] == ")" or "(" not in match[0]):
        end = sentence.word_at(match.start())
        if "," not in sentence.words[max(0, end - 4) : end]:
            return Clause(Form.RENAMED, sentence.phrase_start(end), end)
    return None
