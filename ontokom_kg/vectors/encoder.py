"""The sentence encoder: texts in, unit vectors out, each computed once."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.types import Progress, quiet
from ontokom_kg.vectors.cache import Runtime, VectorCache, model_folder, model_name
from ontokom_kg.vectors.hub import REVISIONS
from ontokom_kg.vectors.runtimes import on_gpu, start

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LARGER = {  # seven times as slow
    ENGLISH: "sentence-transformers/all-mpnet-base-v2",
    MULTILINGUAL: "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
}
FORMAT = 1  # rises when a runtime's vectors change
FORMAT_OF_OTHERS = 2  # than the models that we choose: vectors of format 1 may lack their prompt or pooling
STEP = 2048  # texts between two writes to the cache


def is_english(language: str) -> bool:
    return language.lower().partition("-")[0] in ("", "en")


def open_encoder(name: str, language: str, cache: Path) -> "SentenceEncoder":
    """The encoder of a hub name, a folder, or "auto", which goes by the language. Nothing is loaded until needed."""
    if name == "auto":
        name = ENGLISH if is_english(language) else MULTILINGUAL
    return SentenceEncoder(name, cache)


class SentenceEncoder:
    def __init__(self, model: str, cache: Path) -> None:
        self.model, self.name = model, model_name(model, FORMAT if model in REVISIONS else FORMAT_OF_OTHERS)
        self.folder = model_folder(cache, self.name)
        self.cache = VectorCache(self.folder / "vectors.sqlite")

    @cached_property
    def runtime(self) -> Runtime:
        return start(self.model, self.folder / "compiled")

    @cached_property
    def gpu(self) -> Runtime | None:
        return on_gpu(self.model)

    def encode(self, texts: Sequence[str], progress: Progress = quiet) -> NDArray[np.float32]:
        if not texts:
            return self.encode([""])[:0]
        vectors = self.cache.vectors(texts, self._compute, STEP, "Embedding", progress)
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(min=1e-12)[:, None]
        return vectors

    def _compute(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return ((self.gpu if len(texts) == STEP else None) or self.runtime)(texts)
