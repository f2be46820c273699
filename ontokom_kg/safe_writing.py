"""Writes a file whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ontokom_kg.errors import InputError


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A draft that takes the path's place once it is whole, so that a failure leaves the old file."""
    path = Path(path).resolve()
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".draft-") as folder:
            yield (draft := Path(folder, path.name))
            if path.exists():
                draft.chmod(path.stat().st_mode)
            draft.replace(path)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(f"Cannot write {path}: {cause}. Choose another place.") from None
