"""Many quads as packed text. As objects they take forty times the room, and Oxigraph's loader wants text anyway."""

import math
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

import pyoxigraph as ox

BATCH = 20_000  # quads
QUICKEST = 1  # zlib's level


class Spool:
    def __init__(self, quads: Iterable[ox.Quad] = ()) -> None:
        self._count = 0
        plain, blank, stream = [], [], iter(quads)
        with ThreadPoolExecutor(1) as packer:
            while batch := list(islice(stream, BATCH)):
                self._count += len(batch)
                text = ox.serialize(batch, format=ox.RdfFormat.N_QUADS) or b""
                if b"_:" in text:
                    lines = text.splitlines(keepends=True)
                    blank.append(packer.submit(_packed, b"".join(line for line in lines if b"_:" in line)))
                    text = b"".join(line for line in lines if b"_:" not in line)
                plain.append(packer.submit(_packed, text))
        self._plain, self._blank = [job.result() for job in plain], [job.result() for job in blank]

    @classmethod
    def joined(cls, parts: Iterable[Iterable[ox.Quad]]) -> "Spool":
        whole = cls()
        for part in parts:
            spool = part if isinstance(part, Spool) else cls(part)
            whole._count += spool._count
            whole._plain += spool._plain
            whole._blank += spool._blank
        return whole

    def __contains__(self, quad: object) -> bool:
        return any(quad == other for other in self)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[ox.Quad]:
        for batch in (*self._plain, *self._blank):
            yield from ox.parse(zlib.decompress(batch), ox.RdfFormat.N_QUADS, lenient=True)

    def pieces(self, count: int) -> list[Callable[[], bytes]]:
        """About so many pieces of N-Quads, each unpacked when it is called.

        All blank nodes are in the first, since a loader names them anew each time.
        """
        batches = [*self._blank, *self._plain]
        size = max(math.ceil(len(batches) / count), 1)
        first = max(size, len(self._blank))
        groups = [batches[:first], *(batches[start : start + size] for start in range(first, len(batches), size))]
        return [partial(_unpacked, group) for group in groups]


def _unpacked(batches: list[bytes]) -> bytes:
    return b"".join(map(zlib.decompress, batches))


def _packed(text: bytes) -> bytes:
    return zlib.compress(text, QUICKEST)
