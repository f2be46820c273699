"""Saved stages. Each has a folder, which is kept for as long as the stage's inputs stay the same."""

import json
import shutil
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path
from typing import Any

from ontokom_kg.errors import InputError

FORMAT = 5  # raise this whenever a change to the code would change what a stage saves


class Stage:
    """Every file in `folder` is whole, so whatever a killed run left there can be built on."""

    def __init__(self, root: Path, name: str, *inputs: Any) -> None:
        self.folder = root / name
        self.key = blake2b(json.dumps([FORMAT, name, inputs], default=str).encode(), digest_size=8).hexdigest()
        marker = self.folder / f"stage-{self.key}"
        if marker.exists():
            return
        if self.folder.exists():
            if any(self.folder.iterdir()) and not any(self.folder.glob("stage-*")):
                raise InputError(f"{self.folder} is needed for saved stages, but holds other files. Move them away.")
            # Renamed first, or a kill could leave the old marker beside half of its files.
            shutil.rmtree(old := root / f".{name}.old", ignore_errors=True)
            shutil.rmtree(self.folder.rename(old))
        self.folder.mkdir(parents=True)
        marker.touch()


def stamps(paths: Iterable[Path]) -> list[tuple]:
    """What tells that files have changed, without reading them."""
    return [
        (path, stat.st_size, stat.st_mtime_ns, stat.st_mode)
        for path in paths
        if path.exists()
        for stat in [path.stat()]
    ]
