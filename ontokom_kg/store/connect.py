"""Picks the store for a project: its server, its embedded store, or that store through the daemon that holds it."""

import json
import time
from pathlib import Path
from typing import TYPE_CHECKING

from ontokom_kg.config import Config
from ontokom_kg.errors import StoreError
from ontokom_kg.store import Store
from ontokom_kg.store.embedded import BusyError, EmbeddedStore

if TYPE_CHECKING:
    from ontokom_kg.store.remote import RemoteStore

ENDPOINT_FILE = "endpoint.json"


def remote(config: Config) -> "RemoteStore":
    from ontokom_kg.store.remote import RemoteStore

    urls = config.query_url or config.store, config.update_url or config.server
    return RemoteStore(*urls, config.user, config.password.get_secret_value(), config.timeout, config.retries)


def connect(folder: Path, config: Config) -> Store:
    if config.server:
        return remote(config)
    deadline = time.monotonic() + config.timeout
    while True:
        try:
            # Whoever can open the store holds it, so an endpoint file left by a crash is never used.
            store = EmbeddedStore(folder / "store")
        except BusyError:
            if held := _through_holder(folder, config):
                return held
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)
        else:
            (folder / ENDPOINT_FILE).unlink(missing_ok=True)
            return store


def _through_holder(folder: Path, config: Config) -> Store | None:
    from ontokom_kg.store.remote import RemoteStore

    try:
        endpoint = json.loads((folder / ENDPOINT_FILE).read_text())
    except FileNotFoundError:
        return None
    except PermissionError:
        raise StoreError(f"Another user's daemon holds the store in {folder}. Run this as that user.") from None
    url = f"http://127.0.0.1:{endpoint['port']}/sparql"
    return RemoteStore(url, url, "ontokom", endpoint["token"], config.timeout, config.retries, proxied=False)
