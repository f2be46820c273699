"""Keeps the last reading of an embedded store in a file, which loads many times as fast as the store answers.

Beside it lies a note of the subjects that we have written about since, and only those are asked of the store again.
The file is not used after any other write, or if the store has been opened by a program that left no note.
The note names the store's state and has checksums, so a file that is damaged or comes from a backup is not used either.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from ontokom_kg.errors import InputError
from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.names import digest
from ontokom_kg.graph.read import facts
from ontokom_kg.graph.read.facts import Parts
from ontokom_kg.safe_writing import replacing
from ontokom_kg.store.embedded import EmbeddedStore
from ontokom_kg.store.openings import head, last_openings
from ontokom_kg.store.terms import Literal

READING, NOTE = "reading.json", "reading-note.json"
REWRITE_FROM = 300  # changed subjects, from which the file is brought up to date
MOST_CHANGED = 20_000  # beyond that, one query for everything is quicker


class KeptReading:
    """For one thread, from the opening of the store in that folder to its closing."""

    def __init__(self, store: EmbeddedStore, folder: Path) -> None:
        self._store, self._folder = store, folder
        self._version = store.version()  # up to which `_changed` is complete
        self._question = ""  # that the file answers; empty if it is of no use
        self._changed: set[str] = set()
        self._checksum = 0  # of the file
        self._opening, self._head = "", head(folder)
        with suppress(OSError, ValueError, KeyError, TypeError):
            *earlier, self._opening = last_openings(folder)
            note, checksum = json.loads((folder / NOTE).read_bytes())
            is_whole = checksum == zlib.crc32(_encoded(note))
            if is_whole and [note["opening"]] == earlier and note["head"] == store.found_head:
                self._question, self._checksum, self._changed = note["question"], note["reading"], set(note["changed"])

    def fetch(self, dataset: Dataset, queue: bool) -> Parts:
        """As `facts.fetch`."""
        question = digest(facts.query(dataset, queue=True), str(dataset.apart))
        parts = self._loaded() if question == self._question and self._is_current else None
        if parts is None:
            parts = facts.fetch(dataset)
            self._save(parts, question)
        elif self._changed:
            parts = facts.refreshed(parts, dataset, self._changed)
            if len(self._changed) >= REWRITE_FROM:
                self._save(parts, question)
        return parts if queue else facts.without_queue(parts)

    def follow(self, subjects: Collection[str] | None) -> None:
        """Notes one write, and what it was about. None if that cannot be told."""
        self._changed.update(subjects or ())
        if subjects is None or self._version is None or len(self._changed) > MOST_CHANGED:
            self._question = ""
        else:
            self._version += 1

    def leave_note(self) -> None:
        """For the next opening. Call it once the store is closed, and so has all writes on disk."""
        if self._question and self._is_current:
            note = {
                "opening": self._opening,
                "head": self._head,
                "question": self._question,
                "reading": self._checksum,
                "changed": sorted(self._changed),
            }
            self._write(NOTE, [note, zlib.crc32(_encoded(note))])

    @property
    def _is_current(self) -> bool:
        return self._version == self._store.version()

    def _loaded(self) -> Parts | None:
        try:
            data = (self._folder / READING).read_bytes()
        except OSError:
            return None
        return _unpacked(json.loads(data)) if zlib.crc32(data) == self._checksum else None

    def _save(self, parts: Parts, question: str) -> None:
        self._version, self._changed = self._store.version(), set()
        data = self._write(READING, _packed(parts))
        self._question, self._checksum = question if data else "", zlib.crc32(data)

    def _write(self, name: str, value: Any) -> bytes:
        """What was written, or nothing."""
        try:
            with replacing(self._folder / name) as draft:
                draft.write_bytes(data := _encoded(value))
        except (InputError, TypeError):  # a full disk, or a quoted triple
            return b""
        return data


def _encoded(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _packed(parts: Parts) -> dict[str, Any]:
    """Each term once, and for each property the numbers of its subjects and values in turn."""
    numbers: dict[Any, int] = defaultdict(count().__next__)
    columns = [{name: [numbers[end] for pair in pairs for end in pair] for name, pairs in p.items()} for p in parts]
    return {"terms": list(numbers), "parts": columns}


def _unpacked(packed: dict[str, Any]) -> Parts:
    terms: list[Any] = [term if type(term) is str else Literal._make(term) for term in packed["terms"]]

    def pairs(numbers: list[int]) -> list[tuple[str, Any]]:
        ends = map(terms.__getitem__, numbers)
        return list(zip(ends, ends, strict=True))

    return Parts(*({name: pairs(numbers) for name, numbers in part.items()} for part in packed["parts"]))
