"""Lets our writers take turns on a server that runs updates side by side, where two could both pass one guard.

A writer first stores a ticket, then looks for others' tickets. Of two writers, at least one sees the other's.
"""

import random
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from ontokom_kg.config import PROVENANCE_GRAPH
from ontokom_kg.errors import StoreError
from ontokom_kg.store import Answer, NoAnswerError

TICKET = f"{PROVENANCE_GRAPH}:turn:"  # each is a graph of its own, with a name that no reading takes for the user's
TAKE = """INSERT {{
  GRAPH <{ticket}> {{ <{ticket}> <urn:ontokom:ns#turnSince> ?now ; <urn:ontokom:ns#turnLasts> {seconds} }}
}} WHERE {{ BIND(NOW() AS ?now) }}"""
TICKETS = """SELECT ?ticket ?since ?seconds (NOW() AS ?now) WHERE {
  GRAPH ?ticket { ?ticket <urn:ontokom:ns#turnSince> ?since ; <urn:ontokom:ns#turnLasts> ?seconds }
}"""
LONGEST_PAUSE = 2.0  # seconds


@contextmanager
def turn(query: Callable[[str], Answer], update: Callable[[str], None], seconds: int) -> Iterator[None]:
    """Waits until no other writer of ours is at work. Should we die, the others wait for `seconds` at most."""
    ticket = _wait(query, update, seconds)
    is_running = False
    try:
        yield
    except (NoAnswerError, KeyboardInterrupt):
        is_running = True  # perhaps, so the ticket stays until it runs out
        raise
    finally:
        if not is_running:
            with suppress(StoreError):  # the write is done, and the ticket will run out
                update(f"DROP SILENT GRAPH <{ticket}>")


def _wait(query: Callable[[str], Answer], update: Callable[[str], None], seconds: int) -> str:
    """Our ticket, once it is the only one."""
    deadline, pause = time.monotonic() + 2 * seconds, 0.02
    while True:
        ticket = TICKET + secrets.token_hex(8)
        update(TAKE.format(ticket=ticket, seconds=seconds))
        if not _tickets(query, update) - {ticket}:
            return ticket
        update(f"DROP SILENT GRAPH <{ticket}>")
        while True:
            if time.monotonic() > deadline:
                raise StoreError(
                    "Another command is still writing to the server, or was stopped while it did, so nothing was "
                    "written. Try again in a few minutes."
                )
            time.sleep(random.uniform(0, pause))
            pause = min(2 * pause, LONGEST_PAUSE)
            if not _tickets(query, update):
                break


def _tickets(query: Callable[[str], Answer], update: Callable[[str], None]) -> set[str]:
    """The tickets that still hold, by the server's clock. Those that have run out are removed."""
    holding = set()
    for ticket, since, seconds, now in query(TICKETS).rows:
        if not ticket.startswith(TICKET):
            continue
        age = datetime.fromisoformat(now.value) - datetime.fromisoformat(since.value)
        if age.total_seconds() < int(seconds.value):
            holding.add(ticket)
        else:
            update(f"DROP SILENT GRAPH <{ticket}>")
    return holding
