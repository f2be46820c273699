"""Oxigraph, on disk or in memory."""

import math
import threading
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import pyoxigraph as ox

from ontokom_kg.errors import InputError, StoreError
from ontokom_kg.store import DEFAULT_GRAPH, WHOLE, Answer, GraphName, Graphs
from ontokom_kg.store.openings import head
from ontokom_kg.store.spool import Spool
from ontokom_kg.store.terms import node, plain

BULK = 10_000  # quads. Each bulk load leaves new files on disk, which only pays for many
LOADERS, PIECE = 2, 200_000  # a loader holds 1 kB for each quad of its piece
UNFINISHED = ox.NamedNode("urn:ontokom:graph:unfinished-load")


class BusyError(StoreError):
    """Another process has the store open."""

    def __init__(self, path: Path | None) -> None:
        super().__init__(f"Another command is using {path}. Try again when it has ended.")


def exists(path: Path) -> bool:
    """Whether the folder has a store's files: its head, its tables, or its log of recent writes."""
    return any(any(path.glob(name)) for name in ("CURRENT", "*.sst", "*.log"))


def _refuse_headless(path: Path) -> None:
    """Without its CURRENT file, Oxigraph would start an empty store in the folder and delete the data files."""
    if exists(path) and not (path / "CURRENT").exists():
        manifests = sorted(file.name for file in path.glob("MANIFEST-*"))
        remedy = f"Make that file again, with the one line {manifests[-1]}" if manifests else "Restore the folder"
        raise StoreError(f"The store in {path} has lost its file CURRENT, and was left untouched. {remedy}.")


def _remove_old_logs(path: Path) -> None:
    """Each opening, even one that fails, sets aside a LOG of 140 kB. It lists RocksDB's options, and holds no data."""
    for log in path.glob("LOG.old.*"):
        with suppress(OSError):
            log.unlink()


class EmbeddedStore:
    def __init__(self, path: Path | None = None, read_only: bool = False) -> None:
        self.path = path
        self._writing = threading.Lock()  # on disk, two threads can both win a conditional update
        self._version = 0
        self.found_head = ""  # as it was before this opening
        with self._failing():
            if path:
                _refuse_headless(path)
                self.found_head = head(path)
            try:
                self._store = ox.Store.read_only(str(path)) if read_only else ox.Store(path)
            finally:
                if path and not read_only:
                    _remove_old_logs(path)
            self._clear_unfinished(read_only)

    def query(self, text: str, graphs: Graphs = WHOLE) -> Answer:
        with self._failing():
            results = self._results(text, graphs)
            if isinstance(results, ox.QueryBoolean):
                return Answer.of_truth(bool(results))
            rows = [tuple(map(plain, row)) for row in results]
            if isinstance(results, ox.QueryTriples):
                return Answer.of_triples(rows)
            return Answer([variable.value for variable in results.variables], rows)

    def stream(self, text: str, graphs: Graphs, out: IO[bytes]) -> str:
        with self._failing():
            results = self._results(text, graphs)
            syntax = ox.RdfFormat.TURTLE if isinstance(results, ox.QueryTriples) else ox.QueryResultsFormat.JSON
            results.serialize(out, syntax)
        return syntax.media_type

    def _results(self, text: str, graphs: Graphs) -> Any:
        if not graphs.default:
            return self._store.query(text)
        default, named = (list(map(node, iris)) for iris in graphs)
        return self._store.query(text, default_graph=default, named_graphs=named)

    def update(self, text: str) -> None:
        with self._write():
            self._store.update(text)

    def add(self, quads: Collection[ox.Quad], home: GraphName = DEFAULT_GRAPH) -> None:
        # As text, since Oxigraph moves triples into a graph far faster than Python can make new quads.
        spool = Spool.joined([quads])
        with self._write():
            if self.path and len(spool) >= BULK and next(iter(self._store), None) is None:
                self._fill(spool, home)
            else:
                load = self._store.load if len(spool) < BULK else self._store.bulk_load
                load(spool.pieces(1)[0](), ox.RdfFormat.N_QUADS, to_graph=home, lenient=True)

    def _fill(self, spool: Spool, home: GraphName) -> None:
        """Fills the empty store with two loaders at once. Until all have ended, a mark says that none of it counts."""

        def load(piece: Callable[[], bytes]) -> None:
            self._store.bulk_load(piece(), ox.RdfFormat.N_QUADS, to_graph=home, lenient=True)

        self._store.add_graph(UNFINISHED)
        try:
            self._store.flush()
            with ThreadPoolExecutor(LOADERS) as loaders:
                list(loaders.map(load, spool.pieces(LOADERS * math.ceil(len(spool) / (LOADERS * PIECE)))))
            self._store.remove_graph(UNFINISHED)
        except Exception:  # after Ctrl-C a loader may still be at work, so the mark stays for the next opening
            self._clear_unfinished()
            raise

    def _clear_unfinished(self, read_only: bool = False) -> None:
        if self._store.contains_named_graph(UNFINISHED):
            if read_only:
                raise StoreError(f"The first load into {self.path} was cut short. Load the file again.")
            self._store.clear()

    @contextmanager
    def _write(self) -> Iterator[None]:
        with self._writing, self._failing():
            try:
                yield
            finally:  # a write that reports a failure may yet have been made
                self._version += 1

    def version(self) -> int:
        return self._version

    def snapshot(self, path: Path) -> None:
        """Make a copy that another process may open. On one file system it costs only hard links."""
        with self._failing():
            self._store.backup(path)

    def close(self) -> None:
        if self.path and self._version:
            # This only spares later openings a replay of the log. On a full disk, the writes are safe in that log.
            with suppress(OSError, RuntimeError):
                self._store.flush()
        del self._store

    @contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except SyntaxError as error:
            raise InputError(f"That is not a valid read-only SPARQL query: {str(error)[:300]}") from None
        except (OSError, RuntimeError) as error:
            if "/LOCK" in str(error):
                raise BusyError(self.path) from None
            raise StoreError(f"The embedded store failed: {error}. Check the disk and {self.path}.") from None
