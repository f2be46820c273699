"""Picks the store for a project: its server, its embedded store, or that store through the daemon that holds it."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ontokom_kg.config import Config
from ontokom_kg.errors import StoreError
from ontokom_kg.store import Store, embedded
from ontokom_kg.store.embedded import BusyError, EmbeddedStore
from ontokom_kg.store.read_only import ReadOnlyStore, is_read_only

if TYPE_CHECKING:
    from ontokom_kg.store.remote import RemoteStore

ENDPOINT_FILE = "endpoint.json"
STORE_FOLDER, STATE_FOLDER = "store", "state"


def remote(folder: Path, config: Config) -> "RemoteStore":
    from ontokom_kg.store.remote import RemoteStore

    urls = config.query_url or config.store, config.update_url or config.server
    login = config.user, config.password.get_secret_value()
    note = str(folder / STATE_FOLDER / "server.txt")
    return RemoteStore(*urls, *login, config.timeout, config.retries, trial_note=note)


def connect(folder: Path, config: Config) -> Store:
    if config.server:
        return remote(folder, config)
    _refuse_lost_store(folder)
    path = folder / STORE_FOLDER
    deadline = time.monotonic() + config.timeout
    while True:
        try:
            # Whoever can open the store holds it, so an endpoint file left by a crash is never used.
            store = ReadOnlyStore(path) if is_read_only(path) else EmbeddedStore(path)
        except BusyError:
            if held := _through_holder(folder, config):
                return held
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)
        else:
            with suppress(OSError):  # there is none, or the project is read-only
                (folder / ENDPOINT_FILE).unlink()
            _note_store(folder)
            return store


def create(folder: Path) -> None:
    """Gives a new project its embedded store, or keeps the one that is there."""
    if not embedded.exists(folder / STORE_FOLDER):
        EmbeddedStore(folder / STORE_FOLDER).close()


def _note_store(folder: Path) -> None:
    """Leaves a trace outside the store, by which its loss can be told from a project that has had none yet."""
    trace = folder / STATE_FOLDER / "store.json"
    if not trace.exists():
        with suppress(OSError):  # a full disk must not stop a reading
            trace.parent.mkdir(exist_ok=True)
            trace.write_text("true")


def _refuse_lost_store(folder: Path) -> None:
    store, state = folder / STORE_FOLDER, folder / STATE_FOLDER
    # Any state file will do: projects of the first release have only others.
    if any(state.glob("*.json")) and not embedded.exists(store):
        raise StoreError(
            f"This project had a store in {store}, and it is gone. Put it back. To start with an empty one, "
            f"as for loading a backup, delete {state} too."
        )


def _through_holder(folder: Path, config: Config) -> Store | None:
    from ontokom_kg.store.remote import RemoteStore

    try:
        endpoint = json.loads((folder / ENDPOINT_FILE).read_text())
    except FileNotFoundError:
        return None
    except PermissionError:
        raise StoreError(f"Another user's daemon holds the store in {folder}. Run this as that user.") from None
    url = f"http://127.0.0.1:{endpoint['port']}/sparql"
    return RemoteStore(url, url, "ontokom", endpoint["token"], config.timeout, config.retries, is_own=True)
