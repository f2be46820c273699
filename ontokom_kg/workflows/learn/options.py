"""The settings of a run, named as their flags are."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from ontokom_kg.errors import InputError
from ontokom_kg.vectors.categories import METHODS

TRAINERS = "glove", "word2vec"
CHOICES = {"clustering": METHODS, "model": ("skos", "owl")}


@dataclass(frozen=True)
class Options:
    top: int | None = None  # terms; by default it grows with the square root of the corpus
    encoding: str = "utf-8-sig"
    wiki_category: Sequence[str] = ()
    jobs: int | None = None
    scheduler: str | None = None
    vectors: str | Path = "word2vec"  # a trainer, or a pretrained file
    dimensions: int = 300
    window: int = 15
    min_count: int = 5
    epochs: int | None = None  # 30 for GloVe, as in the paper, and 5 to 50 for word2vec
    clustering: str = "hierarchical"
    categories: int | None = None
    no_wordnet: bool = False
    wordnet_folder: str | Path | None = None
    model: str | None = None
    scorer: str | None = None
    encoder: str | None = None
    report: str | Path | None = None

    @classmethod
    def of(cls, **given: Any) -> "Options":
        """Checked before the long work starts. None stands for the default."""
        if unknown := given.keys() - {field.name for field in fields(cls)}:
            raise InputError(f"There is no option {min(unknown)!r}. See `ontokom learn --help`.")
        if given.get("wiki_category") and isinstance(given["wiki_category"], str):
            given["wiki_category"] = [given["wiki_category"]]
        return cls(**{name: value for name, value in given.items() if value is not None})

    def __post_init__(self) -> None:
        for name in "top", "jobs", "dimensions", "window", "min_count", "epochs", "categories":
            if (value := getattr(self, name)) is not None and not (isinstance(value, int) and value > 0):
                raise InputError(f"--{name.replace('_', '-')} must be a whole number above 0, not {value!r}.")
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                raise InputError(f"--{name} must be {' or '.join(choices)}, not {value!r}.")
        if self.vectors not in TRAINERS and not Path(self.vectors).is_file():
            raise InputError(
                f"--vectors must be glove, word2vec or a file of vectors; {self.vectors} is none of these."
            )
        if self.wordnet_folder and not Path(self.wordnet_folder, "data.noun").is_file():
            raise InputError(f"{self.wordnet_folder} holds no WordNet. Name the folder that has the file data.noun.")
        if self.report and not Path(self.report).resolve().parent.is_dir():
            raise InputError(f"There is no folder {Path(self.report).parent} for the report. Make it first.")
        try:
            codecs.lookup(self.encoding)
        except LookupError as error:
            raise InputError(f"There is no encoding {self.encoding!r}. Try utf-8, utf-16 or cp1252.") from error
