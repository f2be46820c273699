"""Runs a sentence encoder: compiled to 8 bits when it is like BERT, else by sentence-transformers."""

import json
import re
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
from ontokom_kg.vectors.hub import fetch

MAX_TOKENS = 128
BATCH_TOKENS = 384  # a batch's activations then stay in the processor's cache
GPU_BATCH = 256  # texts
PROMPTS_FILE = "config_sentence_transformers.json"
SETTINGS = "modules.json", "1_Pooling/config.json", PROMPTS_FILE  # without them, the tokens would just be averaged
E5 = re.compile(r"\be5-(small|base|large)(?!.*instruct)")  # these name their prompt only in their model cards


def start(model: str, compiled: Path) -> Runtime:
    """The runtime of a hub name or folder. While `compiled` is there and whole, it is all that is read."""
    with FileLock(compiled.with_suffix(".lock")):
        if compiled.exists():
            try:
                return _Compiled(compiled)
            except Exception:  # the loaders of model files share no narrower type
                shutil.rmtree(compiled, ignore_errors=True)
        from ontokom_kg.vectors.quantize import can_compile, compile_bert

        folder = fetch(model, SETTINGS)
        try:
            prompt = prompt_of(model, folder)
            if not can_compile(folder):
                return _stock(folder, prompt)
            with TemporaryDirectory(dir=compiled.parent) as scratch:
                draft = Path(scratch, "model")
                draft.mkdir()
                compile_bert(folder, draft, MAX_TOKENS, prompt)
                draft.rename(compiled)
            return _Compiled(compiled)
        except Exception as error:
            raise MissingError(
                f"{model} cannot be loaded as a sentence encoder: {error}. "
                "Name a sentence-transformers model, or a folder that holds one."
            ) from error


def prompt_of(model: str, folder: Path) -> str:
    """What the encoder expects before each text. Labels are compared with labels, so all count as queries."""
    file = folder / PROMPTS_FILE
    stated = json.loads(file.read_text("utf-8")) if file.exists() else {}
    prompt = (stated.get("prompts") or {}).get(stated.get("default_prompt_name") or "query")
    return prompt or ("query: " if E5.search(model) else "")


def on_gpu(model: str) -> Runtime | None:
    """Worth importing torch for when there are many texts."""
    if not shutil.which("nvidia-smi"):
        return None
    import torch

    if not torch.cuda.is_available():
        return None
    folder = fetch(model, SETTINGS)
    return _stock(folder, prompt_of(model, folder), "cuda", GPU_BATCH)


def _stock(folder: Path, prompt: str, device: str = "cpu", batch: int = 1) -> Runtime:
    """One text a batch by default, since padding changes the last digits."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(folder), device=device, local_files_only=True)
    model.max_seq_length = min(model.max_seq_length or MAX_TOKENS, MAX_TOKENS)
    return lambda texts: model.encode(
        list(texts), prompt=prompt, batch_size=batch, normalize_embeddings=True, show_progress_bar=False
    )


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
