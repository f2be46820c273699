"""Saved arrays. A file is whole or absent, so a killed run never leaves half of one, and none holds a pickle."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ontokom_kg.safe_writing import replacing

_JSON = ".json"


def save_arrays(path: Path, /, **values: Any) -> None:
    """Write an .npz file. What is not an array goes in as JSON."""
    arrays: dict[str, Any] = {}
    for name, value in values.items():
        if isinstance(value, np.ndarray):
            arrays[name] = value
        else:
            arrays[name + _JSON] = np.frombuffer(json.dumps(value).encode(), np.uint8)
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, **arrays)


def load_arrays(path: Path, *names: str) -> dict[str, Any]:
    """What `save_arrays` wrote under these names, or under all."""
    with np.load(path) as saved:
        return {
            key.removesuffix(_JSON): json.loads(saved[key].tobytes()) if key.endswith(_JSON) else saved[key]
            for key in saved
            if not names or key.removesuffix(_JSON) in names
        }


def saved(path: Path, compute: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """What is saved at `path`, computed first if need be. It is always read back, so a resumed run sees the same."""
    if not path.exists():
        save_arrays(path, **compute())
    return load_arrays(path)
