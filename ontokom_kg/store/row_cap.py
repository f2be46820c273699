"""Finds out whether a server caps the rows of its answers. Many do so with a 200 and no word of it."""

import math
import time
from collections.abc import Callable

HEADROOM, LEAST_PROBE = 1.1, 1000  # a probe asks for more than is needed, so that the next answers need none
TRUSTED_SECONDS = 60  # a server may be restarted with a cap while a daemon runs


class RowCap:
    """An answer is whole if the server will send a longer one. Made-up rows show that, whatever the query was."""

    def __init__(self, count_rows: Callable[[str], int]) -> None:
        self._count_rows = count_rows
        self._most_sent, self._probed_at = 0, 0.0

    def is_reached_by(self, rows: int) -> bool:
        if rows <= 1:
            return False
        if rows >= self._most_sent or time.monotonic() - self._probed_at > TRUSTED_SECONDS:
            self._most_sent = self._count_rows(probe(max(math.ceil(rows * HEADROOM), LEAST_PROBE)))
            self._probed_at = time.monotonic()
        return rows >= self._most_sent


def probe(rows: int) -> str:
    """A short query that reads no data, and has at least this many empty rows."""
    numbers = " ".join(map(str, range(math.ceil(rows ** (1 / 3)))))
    tables = " ".join(f"VALUES ?{name} {{ {numbers} }}" for name in "abc")
    return f"SELECT ?nothing WHERE {{ {tables} }}"
