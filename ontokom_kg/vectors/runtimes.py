"""Fetches a sentence encoder and runs it: compiled to 8 bits when it is like BERT, else by sentence-transformers."""

import os
import shutil
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from ontokom_kg.cores import CORES, on_cores
from ontokom_kg.errors import MissingError
from ontokom_kg.vectors.cache import Runtime

MAX_TOKENS = 128
BATCH_TOKENS = 384  # a batch's activations then stay in the processor's cache
GPU_BATCH = 256  # texts
MODEL_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors", "*_Dense/*.safetensors"]


def start(model: str, compiled: Path) -> Runtime:
    """The runtime of a hub name or folder. While `compiled` is there and whole, it is all that is read."""
    with FileLock(compiled.with_suffix(".lock")):
        if compiled.exists():
            try:
                return _Compiled(compiled)
            except Exception:  # the loaders of model files share no narrower type
                shutil.rmtree(compiled, ignore_errors=True)
        from ontokom_kg.vectors.quantize import can_compile, compile_bert

        folder = fetch(model)
        try:
            if not can_compile(folder):
                return _stock(folder)
            with TemporaryDirectory(dir=compiled.parent) as scratch:
                draft = Path(scratch, "model")
                draft.mkdir()
                compile_bert(folder, draft, MAX_TOKENS)
                draft.rename(compiled)
            return _Compiled(compiled)
        except Exception as error:
            raise MissingError(
                f"{model} cannot be loaded as a sentence encoder: {error}. "
                "Name a sentence-transformers model, or a folder that holds one."
            ) from error


def fetch(model: str) -> Path:
    """The model's folder, downloaded unless it is on this machine."""
    if Path(model).is_dir():
        return Path(model)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        found = [try_to_load_from_cache(model, file) for file in ("config.json", "model.safetensors", "tokenizer.json")]
        if all(isinstance(file, str) for file in found):
            return Path(str(found[0])).parent
        return Path(snapshot_download(model, allow_patterns=MODEL_FILES, ignore_patterns=["onnx/*", "openvino/*"]))
    except Exception as error:  # the hub's client raises its own types, its HTTP library's and the system's
        raise MissingError(
            f"The model {model} is no folder and cannot be downloaded: {str(error).partition(chr(10))[0]} "
            "Check its name and the network, or copy the model here and name its folder in the config."
        ) from error


def on_gpu(model: str) -> Runtime | None:
    """Worth importing torch for when there are many texts."""
    if not shutil.which("nvidia-smi"):
        return None
    import torch

    return _stock(fetch(model), "cuda", GPU_BATCH) if torch.cuda.is_available() else None


def _stock(folder: Path, device: str = "cpu", batch: int = 1) -> Runtime:
    """One text a batch by default, since padding changes the last digits."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(folder), device=device, local_files_only=True)
    model.max_seq_length = min(model.max_seq_length or MAX_TOKENS, MAX_TOKENS)
    return lambda texts: model.encode(list(texts), batch_size=batch, normalize_embeddings=True, show_progress_bar=False)


class _Compiled:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.pieces = np.load(folder / "pieces.npy", mmap_mode="r")
        self.positions = np.load(folder / "positions.npy")
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(len(self.positions))
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
        self.session = onnxruntime.InferenceSession(folder / "graph.onnx", options, ["CPUExecutionProvider"])

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        tokens = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts))]
        order = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
        batches = []
        for length, group in groupby((tokens[row] for row in order), len):  # equal lengths need no padding
            rows, size = np.array(list(group)), BATCH_TOKENS // length
            batches += [rows[start : start + size] for start in range(0, len(rows), size)]
        return np.concatenate(list(on_cores(self._run, batches, most=CORES)))[np.argsort(order)]

    def _run(self, tokens: NDArray[np.int64]) -> NDArray[np.float32]:
        (states,) = self.session.run(None, {"tokens": self.pieces[tokens] + self.positions[: tokens.shape[1]]})
        return states.mean(axis=1)
