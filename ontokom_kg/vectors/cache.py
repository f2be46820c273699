"""Vectors on disk, by text. SQLite keeps them whole through crashes and between processes."""

import hashlib
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.errors import InputError
from ontokom_kg.types import Progress, quiet

Runtime = Callable[[Sequence[str]], NDArray[np.float32]]

LOOKUPS = 999  # parameters that any SQLite takes in one query
DAMAGED = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB


def model_name(model: str, version: int) -> str:
    """For a hub name or a folder. It changes when the folder's files do."""
    if not Path(model).is_dir():
        return f"{model}@{version}"
    paths = [*Path(model).iterdir(), *Path(model).glob("[0-9]*_*/*")]  # with its modules, such as 1_Pooling
    files = [(f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in paths if f.is_file()]
    return f"{model}@{hashlib.sha256(repr(sorted(files)).encode()).hexdigest()[:12]}.{version}"


def model_folder(cache: Path, name: str) -> Path:
    return cache / "encoders" / re.sub(r"[^\w.@-]+", "--", name)[-120:]


class _DamagedError(InputError):
    """The file is no whole database."""


class VectorCache:
    """The vectors of one model, in half precision. A damaged file is thrown away, and filled again."""

    def __init__(self, file: Path) -> None:
        self.file = file

    def vectors(
        self, texts: Sequence[str], compute: Runtime, step: int, stage: str = "", progress: Progress = quiet
    ) -> NDArray[np.float32]:
        """A row for each of one or more texts. The missing ones are computed and stored `step` at a time."""
        try:
            return self._vectors(texts, compute, step, stage, progress)
        except _DamagedError:
            self.file.unlink(missing_ok=True)
            return self._vectors(texts, compute, step, stage, progress)

    def _vectors(
        self, texts: Sequence[str], compute: Runtime, step: int, stage: str, progress: Progress
    ) -> NDArray[np.float32]:
        known = self._read(texts)
        missing = sorted(set(texts).difference(known), key=lambda text: (len(text), text))
        for done in range(0, len(missing), step):
            progress(stage, done, len(missing))
            some = missing[done : done + step]
            known |= self._write(some, compute(some))
        if missing:
            progress(stage, len(missing), len(missing))
        # Fresh vectors take the cache's rounding too, so a warm run equals a cold one.
        halves = np.frombuffer(b"".join(map(known.__getitem__, texts)), np.float16)
        return halves.reshape(len(texts), -1).astype(np.float32)

    def _read(self, texts: Sequence[str]) -> dict[str, bytes]:
        """Those of the texts that are stored, each with its vector's bytes."""
        found: dict[str, bytes] = {}
        with self._connect() as database:
            for start in range(0, len(texts), LOOKUPS):
                some = texts[start : start + LOOKUPS]
                query = f"SELECT text, vector FROM vectors WHERE text IN ({','.join('?' * len(some))})"
                found.update(database.execute(query, some))
        return found

    def _write(self, texts: Sequence[str], vectors: NDArray[np.float32]) -> dict[str, bytes]:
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
                (page,) = database.execute("PRAGMA page_size").fetchone()
                if self.file.stat().st_size % page:  # SQLite would read the rest of a cut page as zeros
                    raise _DamagedError(f"The vector cache {self.file} is cut short. Delete it.")
                yield database
        except (OSError, sqlite3.DatabaseError) as error:
            kind = _DamagedError if getattr(error, "sqlite_errorcode", None) in DAMAGED else InputError
            raise kind(
                f"The vector cache {self.file} cannot be used: {error}. Delete it, or choose a writable cache folder."
            ) from error
