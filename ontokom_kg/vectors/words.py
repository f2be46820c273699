"""Word vectors as an encoder: trained on a corpus, or read from a pretrained file."""

import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.arrays import sparse, unit
from ontokom_kg.errors import InputError, MissingError
from ontokom_kg.types import Progress, quiet
from ontokom_kg.vectors.files import load_arrays, save_arrays

_LONGEST = 6  # words in one token
_COMMON = 100  # the rank at which a word counts half
_UNKNOWN = 0.2  # the weight of a word without a vector: enough to tell "type 1" from "type 2"


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


class WordVectors:
    """Tokens, the commonest first, and their vectors. `forms` maps other spellings of a word to its token."""

    def __init__(self, tokens: Sequence[str], vectors: NDArray[np.float32], forms: Mapping[str, str] | None = None):
        self.tokens, self.vectors, self.forms = list(tokens), vectors, dict(forms or {})
        self._numbers = {re.sub("[- ]", "_", token.lower()): at for at, token in reversed(list(enumerate(tokens)))}
        digest = blake2b(np.ascontiguousarray(vectors).data, digest_size=8)
        digest.update(repr((self.tokens, self.forms)).encode())
        self.name = f"words-{digest.hexdigest()}"

    @classmethod
    def load(cls, path: Path | str) -> "WordVectors":
        """Read our own .npz, a GloVe, fastText or word2vec text file, or word2vec's .bin; compressed too."""
        path = Path(path)
        if not path.is_file():
            raise MissingError(f"There are no word vectors at {path}. Name a file of them, or run `ontokom learn`.")
        try:
            return cls(**load_arrays(path)) if path.suffix == ".npz" else cls(*_pretrained(path))
        except Exception as error:  # gensim, numpy and the decompressors each fail in their own way
            raise InputError(
                f"{path} cannot be read as word vectors ({error}). Use GloVe's or word2vec's text or binary format."
            ) from error

    def save(self, path: Path) -> None:
        save_arrays(path, tokens=self.tokens, vectors=self.vectors, forms=self.forms)

    def find(self, text: str) -> int | None:
        """The row of a word or term that has a vector of its own."""
        return self._find(_words(text))

    def _find(self, words: list[str]) -> int | None:
        return self._numbers.get("_".join(self.forms.get(word, word) for word in words))

    def _split(self, text: str) -> Iterator[int | str]:
        """The rows of the longest tokens that make up a text, and its words that have none."""
        words = _words(text) or [text]
        while words:
            for length in range(min(_LONGEST if words[0] in self._openers else 1, len(words)), 0, -1):
                if (row := self._find(words[:length])) is not None:
                    break
            yield words[0] if row is None else row
            del words[:length]

    @cached_property
    def _openers(self) -> set[str]:
        firsts = {token.partition("_")[0] for token in self._numbers if "_" in token}
        return firsts | {form for form, token in self.forms.items() if token in firsts}

    def encode(self, texts: Sequence[str], progress: Progress = quiet) -> NDArray[np.float32]:
        """The mean of each text's tokens, common ones counting less. An unknown word gets a vector from its hash."""
        parts: dict[int | str, int] = {}
        cells = [
            (at, parts.setdefault(part, len(parts))) for at, text in enumerate(texts) for part in self._split(text)
        ]
        table = np.empty((len(parts), self.vectors.shape[1]), np.float32)
        for at, part in enumerate(parts):
            if isinstance(part, int):
                table[at] = unit(self.vectors[part]) * (part + 1) / (part + 1 + _COMMON)
            else:
                noise = np.random.default_rng(zlib.crc32(part.encode(errors="replace"))).normal(size=table.shape[1])
                table[at] = unit(noise) * _UNKNOWN
        rows, columns = np.reshape(cells, (-1, 2)).T
        return unit(sparse(rows, columns, (len(texts), len(parts))) @ table).astype(np.float32, copy=False)


def _pretrained(path: Path) -> tuple[list[str], NDArray[np.float32]]:
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_compressed

    with open_compressed(str(path), "rb") as file:
        has_header = len(file.readline().split()) == 2
    read = KeyedVectors.load_word2vec_format(str(path), binary=".bin" in path.suffixes, no_header=not has_header)
    if not np.isfinite(read.vectors).all():
        raise ValueError("some values are not numbers")
    tokens = [token for token in read.index_to_key if token is not None]  # gensim leaves a gap for each duplicate
    return tokens, read.vectors[: len(tokens)]


class _Counted:
    """Lines without the tokens that get no vector. gensim would count those too, and lower its learning rate early."""

    def __init__(self, lines: Iterable[list[str]], counts: Mapping[str, int]) -> None:
        self.lines, self.counts = lines, counts

    def __iter__(self) -> Iterator[list[str]]:
        return ([token for token in line if token in self.counts] for line in self.lines)


def train_word2vec(
    lines: Iterable[list[str]], counts: Mapping[str, int], dimensions: int, window: int, epochs: int, jobs: int
) -> NDArray[np.float32]:
    """Skip-gram vectors in the order of `counts`. With more than one job they differ from run to run."""
    from gensim.models import Word2Vec

    model = Word2Vec(vector_size=dimensions, window=window, min_count=1, sg=1, workers=jobs, seed=0)
    model.build_vocab_from_freq(counts)
    model.train(_Counted(lines, counts), total_words=sum(counts.values()), epochs=epochs)
    return model.wv[list(counts)]
