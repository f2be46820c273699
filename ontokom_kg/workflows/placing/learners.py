"""Keeps a project's learners of merges and positions, for as long as it keeps its ranker."""

import zlib
from collections.abc import Callable

import numpy as np
from filelock import FileLock

from ontokom_kg.graph.names import digest
from ontokom_kg.ranking.curation.learner import SHIPPED, Cases, Learner
from ontokom_kg.workflows.training import LOCK
from ontokom_kg.workspace import Workspace

Examples = Callable[[np.random.Generator], Cases | None]


def adapted(workspace: Workspace, question: str, examples: Examples, ranker_name: Callable[[], str]) -> Learner:
    """The shipped learner, adapted to this vocabulary. Work on one file keeps nothing, and so needs no ranker."""
    seed = workspace.config.seed

    def train() -> Learner:
        return Learner.shipped(question).adapted(examples(np.random.default_rng(seed)), seed)

    if workspace.file:
        return train()
    basis = digest(ranker_name(), str(zlib.crc32((SHIPPED / f"{question}.safetensors").read_bytes())), size=8)

    def name(content: bytes) -> str:
        return f"{question}-{basis}-{zlib.crc32(content):08x}.safetensors"  # so that a damaged file is not read

    folder = workspace.folder / "models" / "curation"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / LOCK):
        for file in list(folder.glob(f"{question}-*.safetensors")):
            if file.name == name(file.read_bytes()):
                return Learner.load(file)
            file.unlink()
        learner = train()
        content = learner.saved()
        (folder / name(content)).write_bytes(content)
    return learner
