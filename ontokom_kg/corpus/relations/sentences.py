"""One tagged sentence, and where its noun phrases and clauses begin and end. The tags are those of `english`."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from typing import Self

from ontokom_kg.corpus.tagging import Text

KINDS = "kind kinds type types sort sorts form forms class classes variety varieties species"
_SEE_THROUGH = {*KINDS.split(), "one", "any", "each", "name"}  # "a kind of star" names a star
_SUBORDINATORS = {"because", "although", "though", "while", "whereas", "since", "if", "but", "so", "unless"}
_RELATIVES = {"that", "which", "who", "whom", "whose", "where", "when", "whereby", "how", "what", "why", "whether"}
_DASHES = {"—", "–", "-", "--"}
_BARE = 4  # tokens in a phrase that needs what follows its comma
_STOPS = {";", ":", *_DASHES}
_ADDITIONS = {*_SUBORDINATORS, "such", "including", "like", "for", "as", "e.g.", "especially"}
_MODIFIER = r"[QRJEG]|[NP]\$|(?<=[JE])(?:,C?|C)(?=[JER])|[NPL](?=J[NS])|N(?=CN[NS])"
_NOUN_PHRASE = re.compile(rf"[QR]*D?(?:{_MODIFIER})*(?P<nouns>[NPL]*[NS]|P+)")
_LIST = re.compile(r"[DQJR]*[NSP]+(?:,[DJ]*[NSP]+[,C]|,?C[DJ]*[NSP]+(?:$|[.,]))")


@dataclass(frozen=True)
class Sentence:
    text: str
    words: list[str]  # in lower case
    tags: str
    starts: list[int]  # of each word in the text, and then the end of the last

    @classmethod
    def at(cls, text: Text, first: int, end: int) -> Self:
        """The sentence made of these tokens of a shard."""
        sentence, words = text.cite(first)[0], text.spell(first, end - first)
        starts, position = [], 0
        for word in words:
            starts.append(max(position, sentence.find(word, position)))
            position = starts[-1] + len(word)
        tags = text.tags[first:end].tobytes().decode()
        return cls(sentence, [word.lower() for word in words], tags, [*starts, position])

    def word_at(self, character: int) -> int:
        return bisect_left(self.starts, character)

    def spelt(self, start: int, end: int) -> str:
        return self.text[self.starts[start] : self.starts[end]].strip()

    def genus(self, start: int, end: int) -> range:
        """The nouns and adjectives of the phrase that opens these words; empty if no noun phrase does."""
        if self.words[start + 1 : start + 2] == ["of"] and self.words[start] in _SEE_THROUGH:
            return self.genus(start + 2, end)
        if not (match := _NOUN_PHRASE.match(self.tags, start, end)):
            return range(0)
        first, after = match.span("nouns")
        if self.words[after - 1] in _SEE_THROUGH and self.words[after : after + 1] == ["of"]:
            return self.genus(after + 1, end)
        while first > start and self.tags[first - 1] == "J":
            first -= 1
        return range(first, after)

    def is_list(self, start: int, end: int) -> bool:
        """Whether these words only enumerate things, as "stars, dust, and gas" does."""
        return bool(_LIST.match(self.tags, start, end))

    def has_main_verb(self, start: int, end: int) -> bool:
        """Whether these words make a statement, and are not only a noun phrase with its relative clauses."""
        for at in range(start, end):
            if self.words[at] in _RELATIVES or self.tags[at] == "O":
                return at == start and self.tags[at] == "O"
            is_relative = at > start and self.tags[at - 1 : at + 1] in ("ND", "SD")  # "the path the Sun takes"
            if is_relative or self.words[at] == "(":
                return False
            if self.is_finite(at):
                return True
        return False

    def is_in_preamble(self, at: int) -> bool:
        """Whether a word stands in a phrase or clause that only leads up to the sentence's subject."""
        if self.tags[:at] in ("", "D"):
            return False
        leads_up = self.tags[0] in "ITG" or self.words[0] in {*_SUBORDINATORS, "when"}
        return (leads_up and "," not in self.words[:at]) or not any(map(self.is_finite, range(at)))

    def is_finite(self, at: int) -> bool:
        tag, before = self.tags[at], self.tags[at - 1] if at else ""
        if tag == "E":  # a participle takes no object
            return self.tags[at + 1 : at + 2] in ("D", "O") or self.words[at + 1 : at + 2] == ["that"]
        if before + tag == "SN":  # a plural ends its phrase, so this is a verb: "astronomers use"
            return True
        return tag in "BMZV" and before != "T" and not self.words[at].endswith("ing")

    def clause_end(self, start: int, is_aside: bool = False) -> int:
        """Where the clause that starts here ends. An aside, as between two commas, ends before the sentence goes on."""
        depth = 0
        for at in range(start, len(self.words)):
            word = self.words[at]
            depth += (word == "(") - (word == ")")
            if depth < 0 or (depth == 0 and (word in _STOPS or self._turns_away(start, at, is_aside))):
                return at
        return len(self.words)

    def _turns_away(self, start: int, at: int, is_aside: bool) -> bool:
        """Whether this "and" or comma leads on to something that is no part of the clause."""
        if self.words[at] not in ("and", ",") or at + 1 == len(self.words):
            return False
        word, tag, so_far = self.words[at + 1], self.tags[at + 1], self.words[start:at]
        if self.words[at] == "and":  # "is a measure of motion and depends on mass"
            return self.is_finite(at + 1) and _RELATIVES.isdisjoint(so_far) and not self.has_main_verb(start, at)
        if word == "and":  # unless it ends a list
            return self.tags[at + 2 : at + 3] in "DOQB" or "," not in so_far
        if word == "which" or tag == "G":
            return len(so_far) > _BARE
        return word in _ADDITIONS or (self.is_finite(at + 1) and (is_aside or tag in "BM"))

    def subject_start(self, verb: int) -> int:
        """Where the subject of this verb begins."""
        depth = 0
        for at in reversed(range(verb)):
            word = self.words[at]
            depth += (word == ")") - (word == "(")
            if depth < 0 or (depth == 0 and word in {";", ":"}):
                return at + 1
            if word == "that" and at and self.tags[at - 1] in "VZEB":
                return at + 1
            if depth == 0 and word == "," and at < verb - 1:
                if self.words[at + 1] in {"and", *_SUBORDINATORS} and any(map(self.is_finite, range(at))):
                    return at + 2
                opens_with_aside = self.tags[0] in "IRTG" or self.words[0] in {*_SUBORDINATORS, "when"}
                if opens_with_aside and self.tags[at + 1] in "DQ" and self.words[verb - 1] != ",":
                    return at + 1
        if self.tags[:2] == "R,":
            return 2
        return int(self.tags[0] == "C")

    def phrase_start(self, end: int) -> int:
        """Where the noun phrase that ends here begins, with what "of", a participle or a relative clause adds to it."""
        start = end
        for at in reversed(range(end)):
            word, tag = self.words[at], self.tags[at]
            is_verb = self.is_finite(at) or (tag in "GV" and self.tags[at + 1] == "D")
            in_relative = not _RELATIVES.isdisjoint(self.words[max(0, at - 2) : at])
            is_break = word in {*_STOPS, "(", ")", *_SUBORDINATORS} or (word == "," and self.tags[at - 1] not in "JEG")
            is_goal = word in ("by", "into", "as", "to") and self.tags[at + 1] != "V" and self.tags[at - 1] not in "EJ"
            if is_break or is_goal or (is_verb and not in_relative):
                break
            is_attached = at > 0 and (self.words[at - 1] == "of" or in_relative)
            if tag in "DQJNSP" and word not in _RELATIVES:
                start = at
            if word in ("a", "an") and not is_attached:
                break
        return start
