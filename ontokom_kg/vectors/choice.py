"""The encoder that the settings ask for: sentence encoders, word vectors, or several side by side; and a guesser."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.config import Config
from ontokom_kg.errors import InputError
from ontokom_kg.types import Encoder, Guesser, Progress, quiet
from ontokom_kg.vectors.encoder import LARGER, is_english, open_encoder
from ontokom_kg.vectors.guesser import ENGLISH, LanguageModel


class SideBySide:
    """Its cosine is the mean of its parts' cosines."""

    def __init__(self, parts: Sequence[Encoder]) -> None:
        self.parts = parts
        self.name = " + ".join(part.name for part in parts)

    def encode(self, texts: Sequence[str], progress: Progress = quiet) -> NDArray[np.float32]:
        return np.hstack([part.encode(texts, progress) for part in self.parts]) / np.float32(len(self.parts) ** 0.5)


def chosen_encoder(config: Config, language: str) -> Encoder:
    parts: list[Encoder] = []
    if config.encoder != "none":
        parts.append(first := open_encoder(config.encoder, language, config.cache_folder))
        if config.encoder == "auto" and config.effort == "high":
            parts.append(open_encoder(LARGER[first.model], language, config.cache_folder))
    if config.word_vectors:
        from ontokom_kg.vectors.words import WordVectors

        parts.append(WordVectors.load(Path(config.word_vectors)))
    if not parts:
        raise InputError('With encoder = "none", the ranker needs `word_vectors`. Set one of the two.')
    return parts[0] if len(parts) == 1 else SideBySide(parts)


def chosen_guesser(config: Config, language: str) -> Guesser | None:
    model = config.guesser
    if model == "auto":
        model = ENGLISH if config.encoder == "auto" and config.effort == "high" and is_english(language) else "none"
    return None if model == "none" else LanguageModel(model, config.cache_folder)
