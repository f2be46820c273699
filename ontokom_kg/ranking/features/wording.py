"""What the concepts' words say about them, whatever the links."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from ontokom_kg.arrays import Floats, Ints, marked, scale_rows, shares, sparse
from ontokom_kg.ranking.features.tokens import FUNCTION_WORDS, Stems, Tokens, head_last
from ontokom_kg.types import Concept

MAX_SYNONYMS = 4
MAX_DEFINITION = 400  # characters
COPULAS = "is are was refers means est ist"
OPENING = 6  # words after the copula
COPULA_WITHIN = 16  # words from a definition's start
RELATIVE_PRONOUNS = "that which who whose where when"
PHRASE_BEFORE_COPULA, DISTANCE_BEFORE_COPULA = 4, 8  # words before it count as if they came this late after it
HALF_WEIGHT_AT, HALF_NAMING_AT = 8, 4  # words into a definition at which a word, or a name, counts half
SYNONYM_WORD, SYNONYM_NAMING = 0.5, 0.7  # what a synonym counts, where a label counts 1
SHORTEST_PART, LONGEST_PART = 3, 19  # letters, of the parts of a compound
SUFFIXES = (3, 5)  # letters: "-ine", "-ology"


class Wording:
    """Sparse matrices with a row for each concept. In those called `named_…`, the columns are the concepts named."""

    def __init__(self, concepts: Sequence[Concept], language: str) -> None:
        self.size = size = len(concepts)
        synonyms = [(row, name) for row, concept in enumerate(concepts) for name in concept.synonyms[:MAX_SYNONYMS]]
        self.owner = np.array([*range(size), *(row for row, _ in synonyms)])
        stems = Stems()
        written = stems.split([concept.label for concept in concepts] + [name for _, name in synonyms])
        definitions = stems.split([concept.definition[:MAX_DEFINITION] for concept in concepts])
        names = head_last(written, stems, language)
        vocabulary = list(stems.numbers)
        shape = size, len(vocabulary)

        self.length = names.counts[:size]
        self.defined = definitions.counts > 0
        last, before_last = names.from_end(0)[:size], names.from_end(1)[:size]
        padded, forms = np.append(names.word, 0), np.array([*stems, ""], object)
        self.head = padded[last]
        self.head_words: list[str] = forms[np.append(names.form, -1)[last]].tolist()
        worded = names.counts > 0
        self.names = _classes(names.keys[worded], self.owner[worded], size)

        in_label = names.text < size
        self.words = sparse(names.text[in_label], names.word[in_label], shape).sign()
        in_names = sparse(self.owner[names.text], names.word, shape, np.where(in_label, 1, SYNONYM_WORD)).minimum(1)
        told = definitions[~stems.among(definitions.word, FUNCTION_WORDS)]
        in_definition = sparse(told.text, told.word, shape, 1 / (1 + told.position / HALF_WEIGHT_AT)).minimum(1)
        self.all_words = in_names.maximum(in_definition)
        self.word_shares = shares(csr_array(self.words * _rarity(self.all_words)))
        self.terms = _tf_idf(in_names + in_definition)
        self.letters = _tf_idf(in_names @ _trigrams(vocabulary))

        head = self.head
        self.endings = {
            "head": _classes(head),
            "last_two": _classes(head * len(vocabulary) + padded[before_last]),
            "modifier": _classes(padded[names.starts[:size]]),
            **{f"suffix{n}": _classes(np.array([word[-n:] for word in vocabulary])[head]) for n in SUFFIXES},
        }
        self._read_labels(names)
        self._read_compounds(vocabulary)
        self._read_definitions(definitions, written, stems)
        self.surface = csr_array(hstack([self.letters, self.terms])) * 0.5**0.5
        self.surface_t = csr_array(self.surface.T)
        for matrix in self.all_words, self.word_shares, self.surface:
            matrix.sum_duplicates()  # or SciPy would do it later, in place, while other threads read

    def _read_labels(self, names: Tokens) -> None:
        place, name = names.find(names)
        text, length = names.text[place], names.counts[name]
        both_labels = (text < self.size) & (name < self.size)
        covered = length / names.counts[text] * np.where(both_labels, 1, SYNONYM_NAMING)
        inside, last = length < names.counts[text], names.position[place] + length == names.counts[text]
        self.named_in_label = self._pairs(text, name, covered * inside)
        self.named_as_head = self._pairs(text, name, covered * inside * last)

    def _read_compounds(self, vocabulary: Sequence[str]) -> None:
        """`in_compound` has the words in which each head word ends: "physics" for "astrophysics"."""
        number = {word: column for column, word in enumerate(vocabulary)}
        ends = (
            (row, word[-letters:])
            for row, word in enumerate(vocabulary)
            for letters in range(SHORTEST_PART, min(len(word) - SHORTEST_PART, LONGEST_PART) + 1)
        )
        parts = marked([(row, number[end]) for row, end in ends if end in number], (len(number), len(number)))
        self.in_compound = parts[self.head]
        single = np.flatnonzero(self.length == 1)
        words, first = np.unique(self.head[single], return_index=True)
        self.named_in_compound = self.in_compound @ sparse(words, single[first], (len(number), self.size))

    def _read_definitions(self, definitions: Tokens, names: Tokens, stems: Stems) -> None:
        """The parent tends to end the first phrase after "is": "a pine is an evergreen tree with needles"."""
        copula = stems.among(definitions.word, COPULAS) & (definitions.position < COPULA_WITHIN)
        clause = definitions.count_so_far(stems.among(definitions.word, RELATIVE_PRONOUNS)) > 0
        copula &= ~clause
        has_copula = np.isin(definitions.text, definitions.text[copula])
        begun = ~has_copula | (definitions.count_so_far(copula) > 0)
        content = ~stems.among(definitions.word, FUNCTION_WORDS)
        opens = content & ~(np.roll(content, 1) & (definitions.position > 0))
        closes = content & (~np.roll(content, -1) | np.roll(opens, -1))
        phrase = np.where(begun, definitions.count_so_far(opens & begun), PHRASE_BEFORE_COPULA).clip(min=1)
        distance = np.where(begun, definitions.count_so_far(content & begun), DISTANCE_BEFORE_COPULA)

        place, name = definitions.find(names)
        text, end = definitions.text[place], place + names.counts[name] - 1
        further = distance[place].clip(min=1) - 1
        self.named_in_definition = self._pairs(text, name, content[end] * HALF_NAMING_AT / (HALF_NAMING_AT + further))
        self.named_as_genus = self._pairs(text, name, closes[end] / phrase[place])
        opening = definitions[begun & ~copula & (definitions.count_so_far(begun & ~copula) <= OPENING)]
        written = np.array(list(stems), object)[opening.form].tolist()
        spans = zip(opening.starts[self.defined].tolist(), opening.counts[self.defined].tolist(), strict=True)
        self.openings = [" ".join(written[start : start + count]) for start, count in spans]
        shape = self.words.shape
        self.genus_words = sparse(definitions.text, definitions.word, shape, closes / phrase**2).minimum(1)

    def _pairs(self, text: Ints, name: Ints, values: Floats) -> csr_array:
        """The best value for each two different concepts."""
        rows, columns = self.owner[text], self.owner[name]
        order = np.argsort(-values, kind="stable")
        order = order[(values[order] > 0) & (rows[order] != columns[order])]
        best = order[np.unique((rows * self.size + columns)[order], return_index=True)[1]]
        return sparse(rows[best], columns[best], (self.size, self.size), values[best])


def _classes(keys: np.ndarray, rows: Ints | None = None, size: int = 0) -> csr_array:
    """A column for each distinct key."""
    distinct, columns = np.unique(keys, return_inverse=True)
    return sparse(np.arange(len(keys)) if rows is None else rows, columns, (size or len(keys), len(distinct))).sign()


def _trigrams(vocabulary: Sequence[str]) -> csr_array:
    letters = np.frombuffer(f" {' '.join(vocabulary)} ".encode("utf-32-le"), np.uint32).astype(np.int64)
    within = letters[1:-1] != ord(" ")
    keys = letters[:-2] << 42 | letters[1:-1] << 21 | letters[2:]
    return _classes(keys[within], np.cumsum(~within)[within], len(vocabulary))


def _rarity(counts: csr_array) -> Floats:
    found = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.log((counts.shape[0] + 2) / (found + 1)).astype(np.float32)


def _tf_idf(counts: csr_array) -> csr_array:
    counts = csr_array(counts)
    counts.data *= _rarity(counts)[counts.indices]
    return scale_rows(counts, 1 / np.sqrt(counts.power(2).sum(axis=1)).clip(min=1e-9))
