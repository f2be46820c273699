"""The stream that word vectors learn from: stems without stop words, each multi-word term joined into one token."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontokom_kg.corpus import english
from ontokom_kg.corpus.phrases import LONGEST
from ontokom_kg.corpus.reading.shards import fold
from ontokom_kg.corpus.tagging import Text, among
from ontokom_kg.corpus.terms import find_terms
from ontokom_kg.vectors.files import load_arrays, save_arrays

_LONGEST_LINE = 10_000  # gensim ignores the tokens of a line beyond these


def join_shard(shard: Path, result: Path, keys: NDArray[np.uint64], acronyms: NDArray[np.uint64]) -> None:
    """Save a shard as tokens, with the phrases that have these keys joined. The longest wins, then the last."""
    text = Text.load(shard)
    names = [stem.lower().replace(" ", "_").lstrip("'") for stem in text.stems]
    tokens, kept = text.tokens.copy(), among(text.tags, english.CONTENT)
    found, terms = find_terms(text, keys, acronyms)
    taken = np.zeros(len(tokens), bool)
    for length in range(LONGEST, 1, -1):
        at = np.flatnonzero(found.lengths == length)
        spans = found.starts[at, None] + np.arange(length)
        is_free = ~taken[spans].any(axis=1) & (np.diff(found.starts[at], append=len(tokens) + length) >= length)
        at, spans = at[is_free], spans[is_free]
        _, first, number = np.unique(terms[at], return_index=True, return_inverse=True)
        tokens[spans[:, 0]] = len(names) + number
        names += ["_".join(names[token] for token in text.tokens[span]) for span in spans[first]]
        taken[spans], kept[spans[:, 1:]] = True, False
    forms = {word.lower(): name for word, name in zip(text.words, names, strict=False) if word.isalpha()}
    save_arrays(
        result,
        names=names,
        tokens=tokens[kept],
        documents=text.documents[text.sentence_at][kept],
        plurals={form: name for form, name in forms.items() if form != name},
    )


def count_tokens(joined: Sequence[Path], min_count: int) -> dict[str, dict]:
    """The tokens that occur often enough, commonest first, and the token for each of their other forms."""
    counts: Counter[str] = Counter()
    plurals: dict[str, str] = {}
    for path in joined:
        shard = load_arrays(path, "names", "tokens", "plurals")
        for name, count in zip(shard["names"], np.bincount(shard["tokens"]).tolist(), strict=False):
            counts[name] += count
        plurals |= shard["plurals"]
    common = {name: count for name, count in counts.most_common() if count >= min_count}
    return {"counts": common, "forms": {form: name for form, name in plurals.items() if form not in common}}


def cooccurrence_shard(shard: Path, result: Path, vocabulary: Path, window: int) -> None:
    """Save how often two tokens are near each other in a document, weighted by 1/distance, as an upper triangle."""
    numbers = {name: number for number, name in enumerate(load_arrays(vocabulary, "counts")["counts"])}
    saved = load_arrays(shard, "names", "tokens", "documents")
    tokens = np.array([numbers.get(name, -1) for name in saved["names"]], np.int32)[saved["tokens"]]
    tokens, documents = tokens[tokens >= 0], saved["documents"][tokens >= 0]
    cells = []
    for distance in range(1, window + 1):
        near = documents[distance:] == documents[:-distance]
        left, right = tokens[:-distance][near], tokens[distance:][near]
        cells.append((np.minimum(left, right), np.maximum(left, right), np.full(len(left), 1 / distance, np.float32)))
    rows, columns, weights = map(np.concatenate, zip(*cells, strict=True))
    counts = sparse.csr_array((weights, (rows, columns)), shape=(len(numbers), len(numbers)))
    save_arrays(result, data=counts.data, indices=counts.indices, indptr=counts.indptr)


def add_cooccurrences(counted: Sequence[Path]) -> sparse.csr_array:
    def load(path: Path) -> sparse.csr_array:
        saved = load_arrays(path)
        size = len(saved["indptr"]) - 1
        return sparse.csr_array((saved["data"], saved["indices"], saved["indptr"]), shape=(size, size))

    return fold(map(load, counted), lambda parts: sum(parts[1:], parts[0]))


class Lines:
    """The tokens as lists of strings, to be read once for each epoch of word2vec."""

    def __init__(self, joined: Sequence[Path]) -> None:
        self.joined = joined

    def __iter__(self) -> Iterator[list[str]]:
        for path in self.joined:
            shard = load_arrays(path, "names", "tokens", "documents")
            tokens = np.array(shard["names"], object)[shard["tokens"]]
            for document in np.split(tokens, np.flatnonzero(np.diff(shard["documents"])) + 1):
                for start in range(0, len(document), _LONGEST_LINE):
                    yield document[start : start + _LONGEST_LINE].tolist()
