"""The project's copies of the vocabulary files that it has loaded.

A copy tells which triples came from a file, so that a later version can replace them, and how the file spelled them.
"""

import hashlib
import json
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

import pyoxigraph as ox

from ontokom_kg.graph.edits import Quad, from_oxigraph, to_oxigraph
from ontokom_kg.graph.files import rdf
from ontokom_kg.graph.files.document import Document
from ontokom_kg.safe_writing import replacing

ABOUT, PRESENT, MISSING, CONTENT = "about.json", "present.nq", "missing.nq", "file"
DIGEST_SIZE = 16


class About(NamedTuple):
    declared: frozenset[str] = frozenset()  # the concepts that the file brings
    described: frozenset[str] = frozenset()  # all those of which it says something
    is_backup: bool = False


def key_of(name: str, data: bytes) -> str:
    digest = hashlib.sha256(name.encode(errors="replace"))
    digest.update(data)
    return f"{digest.hexdigest()[:DIGEST_SIZE]} {name}"


def name_of(key: str) -> str:
    return key[DIGEST_SIZE + 1 :]


class Copies:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _place(self, key: str) -> Path:
        digest = key[:DIGEST_SIZE]
        return self.folder / (digest if digest.isalnum() else "none")  # a key may come from anybody's backup

    def __contains__(self, key: str) -> bool:
        return (self._place(key) / ABOUT).exists()

    def has_file(self, name: str) -> bool:
        return any(path.name == name for path in self.folder.glob(f"*/{CONTENT}/*"))

    def keep(self, name: str, data: bytes, about: About, present: Collection[Quad] = ()) -> None:
        """`present` are those of its quads that the store had from elsewhere."""
        place = self._place(key_of(name, data))
        (place / CONTENT).mkdir(parents=True, exist_ok=True)
        described = {
            "declared": sorted(about.declared),
            "described": sorted(about.described),
            "backup": about.is_backup,
        }
        files = {place / CONTENT / name: data, place / PRESENT: as_nquads(present)}
        for path, content in (files | {place / ABOUT: json.dumps(described).encode()}).items():
            with replacing(path) as draft:
                draft.write_bytes(content)

    def about(self, key: str) -> About:
        stored = json.loads((self._place(key) / ABOUT).read_bytes())
        return About(frozenset(stored["declared"]), frozenset(stored["described"]), stored["backup"])

    def path(self, key: str) -> Path:
        return next(path for path in (self._place(key) / CONTENT).iterdir() if path.is_file())

    def document(self, key: str) -> Document:
        return rdf.read(self.path(key))

    def present(self, key: str) -> list[Quad]:
        return from_oxigraph(ox.parse(path=self._place(key) / PRESENT))

    def note_missing(self, key: str, quads: Collection[Quad]) -> None:
        """Notes which of its older copy's quads an editor had deleted from the store when it was last loaded."""
        with replacing(self._place(key) / MISSING) as draft:
            draft.write_bytes(as_nquads(quads))

    def missing(self, key: str) -> list[Quad]:
        path = self._place(key) / MISSING
        return from_oxigraph(ox.parse(path=path)) if path.exists() else []

    def backups(self) -> list[str]:
        """The keys of the backups that were restored here. No run names them."""
        keys = (f"{about.parent.name} " for about in sorted(self.folder.glob(f"*/{ABOUT}")))
        return [key for key in keys if self.about(key).is_backup]

    def discard(self, keys: Iterable[str]) -> None:
        for key in keys:
            shutil.rmtree(self._place(key), ignore_errors=True)


def as_nquads(quads: Iterable[Quad]) -> bytes:
    return ox.serialize(to_oxigraph(quads), format=ox.RdfFormat.N_QUADS) or b""
