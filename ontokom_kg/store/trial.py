"""Finds out whether a server runs an update as one transaction, which every write of ours relies on."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ontokom_kg.config import PROVENANCE_GRAPH
from ontokom_kg.errors import StoreError
from ontokom_kg.store import Answer

SCRATCH = f"{PROVENANCE_GRAPH}:trial:"  # no reading takes a graph of this name for the user's
# Servers differ in which of these mistakes they forgive.
FAILING = """INSERT DATA {{ GRAPH <{graph}> {{ <{graph}> <{graph}> <{graph}> }} }} ;
DROP GRAPH <{graph}:absent> ; CLEAR GRAPH <{graph}:absent> ; CREATE GRAPH <{graph}>"""


class NoTransactionsError(StoreError):
    def __init__(self, url: str) -> None:
        super().__init__(
            f"Nothing is written to {url}: it kept the first half of a trial update that failed, so a crash could "
            "leave half a batch. Commands that only read work. To write, use a store with transactions, such as "
            "Fuseki's TDB2, or `export` the vocabulary and `load` it into an embedded project."
        )


def keeps_half(
    query: Callable[[str], Answer], update: Callable[[str], None], update_once: Callable[[str], None]
) -> bool:
    """Whether a part of an update stays when the rest fails."""
    graph = SCRATCH + secrets.token_hex(8)
    clean_up = f"DROP SILENT GRAPH <{graph}>"
    update(clean_up)  # so that a missing right to write is not taken for the failure that we want
    try:
        update_once(FAILING.format(graph=graph))
    except StoreError:
        return bool(query(f"SELECT ?s WHERE {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}").rows)
    else:
        return False  # it forgave them all, which shows nothing
    finally:
        update(clean_up)


def has_passed(note: Path, url: str) -> bool:
    try:
        return note.read_text("utf-8") == url
    except (OSError, ValueError):
        return False


def note_passed(note: Path, url: str) -> None:
    with suppress(OSError):  # then the next command tries again
        note.parent.mkdir(exist_ok=True)
        note.write_text(url, "utf-8")
