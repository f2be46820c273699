"""The sentence encoder: texts in, unit vectors out, each computed once."""

import hashlib
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.types import Progress, quiet
from ontokom_kg.vectors.cache import VectorCache
from ontokom_kg.vectors.runtimes import Runtime, on_gpu, start

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LARGER = {  # seven times as slow
    ENGLISH: "sentence-transformers/all-mpnet-base-v2",
    MULTILINGUAL: "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
}
FORMAT = 1  # rises when a runtime's vectors change
STEP = 2048  # texts between two writes to the cache


def open_encoder(name: str, language: str, cache: Path) -> "SentenceEncoder":
    """The encoder of a hub name, a folder, or "auto", which goes by the language. Nothing is loaded until needed."""
    if name == "auto":
        name = ENGLISH if language.lower().partition("-")[0] in ("", "en") else MULTILINGUAL
    return SentenceEncoder(name, cache)


class SentenceEncoder:
    def __init__(self, model: str, cache: Path) -> None:
        self.model = model
        self.name = f"{model}@{_fingerprint(Path(model))}{FORMAT}"
        self.folder = cache / "encoders" / re.sub(r"[^\w.@-]+", "--", self.name)[-120:]
        self.cache = VectorCache(self.folder / "vectors.sqlite")

    @cached_property
    def runtime(self) -> Runtime:
        return start(self.model, self.folder / "compiled")

    def encode(self, texts: Sequence[str], progress: Progress = quiet) -> NDArray[np.float32]:
        if not texts:
            return self.encode([""])[:0]
        known = self.cache.read(texts)
        missing = sorted(set(texts).difference(known), key=len)
        gpu = on_gpu(self.model) if len(missing) > STEP else None
        for done in range(0, len(missing), STEP):
            progress("Embedding", done, len(missing))
            some = missing[done : done + STEP]
            known |= self.cache.write(some, (gpu or self.runtime)(some))
        if missing:
            progress("Embedding", len(missing), len(missing))
        # Fresh vectors take the cache's rounding too, so a warm run equals a cold one.
        halves = np.frombuffer(b"".join(map(known.__getitem__, texts)), np.float16)
        vectors = halves.reshape(len(texts), -1).astype(np.float32)
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(min=1e-12)[:, None]
        return vectors


def _fingerprint(folder: Path) -> str:
    """Changes when a local model's files do; empty for a hub name."""
    if not folder.is_dir():
        return ""
    files = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in folder.iterdir() if file.is_file()]
    return hashlib.sha256(repr(sorted(files)).encode()).hexdigest()[:12] + "."
