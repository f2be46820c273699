"""Sends a message through Apprise. An address holds secrets, so it is named only by its place in the list."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pydantic import SecretStr

# These log the URLs that they call.
TALKATIVE = ("apprise", "urllib3", "oauthlib", "requests_oauthlib")


def unknown(addresses: Sequence[SecretStr]) -> list[int]:
    """The places, from 1, of the addresses that Apprise does not understand."""
    import apprise

    with _unlogged():
        return [
            place
            for place, address in enumerate(addresses, start=1)
            if not apprise.Apprise.instantiate(address.get_secret_value())
        ]


def send(addresses: Sequence[SecretStr], title: str, body: str) -> list[int]:
    """Tries each address, and returns the places, from 1, of those that failed."""
    with _unlogged():
        return [place for place, address in enumerate(addresses, start=1) if not _sent(address, title, body)]


def _sent(address: SecretStr, title: str, body: str) -> bool:
    import apprise

    try:
        service = apprise.Apprise.instantiate(address.get_secret_value())
        sender = apprise.Apprise(service)
        return bool(service and sender.notify(title=title, body=body, body_format=apprise.NotifyFormat.TEXT))
    except Exception:  # any of its plugins may raise anything, with the address in the text
        return False


@contextmanager
def _unlogged() -> Iterator[None]:
    levels = {logger: logger.level for logger in map(logging.getLogger, TALKATIVE)}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
