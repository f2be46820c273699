"""Vectors on disk, by text. SQLite keeps them whole through crashes and between processes."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.errors import InputError

LOOKUPS = 999  # parameters that any SQLite takes in one query


class VectorCache:
    """The vectors of one model, in half precision."""

    def __init__(self, file: Path) -> None:
        self.file = file

    def read(self, texts: Sequence[str]) -> dict[str, bytes]:
        """Those of the texts that are stored, each with its vector's bytes."""
        found: dict[str, bytes] = {}
        with self._connect() as database:
            for start in range(0, len(texts), LOOKUPS):
                some = texts[start : start + LOOKUPS]
                query = f"SELECT text, vector FROM vectors WHERE text IN ({','.join('?' * len(some))})"
                found.update(database.execute(query, some))
        return found

    def write(self, texts: Sequence[str], vectors: NDArray[np.float32]) -> dict[str, bytes]:
        """Store the vectors, and return them as `read` would."""
        rows = dict(zip(texts, map(np.ndarray.tobytes, vectors.astype(np.float16)), strict=True))
        with self._connect() as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows.items())
        return rows

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.file, timeout=120)) as database, database:
                database.execute("PRAGMA mmap_size = 2000000000")
                database.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB NOT NULL)")
                yield database
        except (OSError, sqlite3.DatabaseError) as error:
            raise InputError(
                f"The vector cache {self.file} cannot be used: {error}. Delete it, or choose a writable cache folder."
            ) from error
