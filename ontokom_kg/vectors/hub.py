"""Finds a model's files: in a folder, in Hugging Face's cache on this machine, or at the hub."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ontokom_kg.errors import MissingError

# The models that we choose, at the commits that the shipped weights were trained with.
REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/all-mpnet-base-v2": "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "sentence-transformers/paraphrase-multilingual-mpnet-base-v2": "4328cf26390c98c5e3c738b4460a05b95f4911f5",
    "HuggingFaceTB/SmolLM2-360M": "f8027fd0eaeea54caa13c31d31b9fdc459c38b49",
}
MODEL_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors", "*_Dense/*.safetensors"]
CORE_FILES = "config.json", "model.safetensors", "tokenizer.json"


def fetch(model: str, settings: Sequence[str] = ()) -> Path:
    """The model's folder, downloaded unless it is on this machine.

    `settings` are files that a model may lack. Another program may have cached it without them, so we make sure.
    """
    if Path(model).is_dir():
        return Path(model)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import list_repo_files, snapshot_download, try_to_load_from_cache

    revision = REVISIONS.get(model)
    try:
        # Each is a path, a mark that the model has no such file, or None if that is not known.
        cached = {file: try_to_load_from_cache(model, file, revision=revision) for file in (*CORE_FILES, *settings)}
        if None not in cached.values() and all(isinstance(cached[file], str) for file in CORE_FILES):
            return Path(str(cached["config.json"])).parent
        skipped = ["onnx/*", "openvino/*"]
        folder = Path(snapshot_download(model, revision=revision, allow_patterns=MODEL_FILES, ignore_patterns=skipped))
        if lacking := [file for file in settings if cached[file] is None and not (folder / file).exists()]:
            # Without a network, that download returns whatever is there, and this call fails.
            if not set(list_repo_files(model, revision=revision)).isdisjoint(lacking):
                raise OSError("The download is incomplete.")
            _mark_absent(folder, lacking)
        return folder
    except Exception as error:  # the hub's client raises its own types, its HTTP library's and the system's
        raise MissingError(
            f"The model {model} is no folder and cannot be downloaded: {str(error).partition(chr(10))[0]} "
            "Check its name and the network, or copy the model here and name its folder in the config."
        ) from error


def _mark_absent(snapshot: Path, files: Sequence[str]) -> None:
    """Notes in the hub's cache, in its own documented way, that a model has no such files."""
    with suppress(OSError):  # the cache may be read-only
        for file in files:
            mark = snapshot.parents[1] / ".no_exist" / snapshot.name / file
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()
