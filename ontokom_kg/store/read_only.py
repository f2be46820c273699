"""An embedded store in a folder that we may not write to."""

import os
from pathlib import Path
from typing import Any, NoReturn

from ontokom_kg.errors import StoreError
from ontokom_kg.store.embedded import BusyError, EmbeddedStore


def is_read_only(path: Path) -> bool:
    """Whether this user can only read the store in that folder."""
    return any(file.exists() and not os.access(file, os.W_OK) for file in (path, path / "LOCK"))


class ReadOnlyStore(EmbeddedStore):
    """Oxigraph's reader may go wrong beside a writer, and takes no lock. So this one shares the writers' lock."""

    def __init__(self, path: Path) -> None:
        self._lock = _shared_lock(path)
        try:
            super().__init__(path, read_only=True)
        except StoreError:
            self._unlock()
            raise

    def update(self, *_: Any, **__: Any) -> NoReturn:
        raise StoreError(f"{self.path} is read-only, so nothing was written. Run this as a user who may write there.")

    add = update

    def close(self) -> None:
        super().close()
        self._unlock()

    def _unlock(self) -> None:
        if self._lock is not None:
            os.close(self._lock)


def _shared_lock(path: Path) -> int | None:
    """The open file that keeps writers out. A copy of a store may lack it, and Windows has no such locks."""
    if os.name != "posix":
        return None
    import fcntl

    try:
        lock = os.open(path / "LOCK", os.O_RDONLY)
    except FileNotFoundError:
        return None
    except PermissionError:
        raise StoreError(f"This user may not read {path}. Run this as one who may.") from None
    try:
        fcntl.lockf(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        os.close(lock)
        raise BusyError(path) from None
    return lock
