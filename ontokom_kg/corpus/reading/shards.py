"""Cutting a corpus into shards, and running one function on each: in local processes or on a Dask cluster."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ontokom_kg.corpus.reading.readers import Document
from ontokom_kg.errors import InputError, MissingError
from ontokom_kg.types import Progress, quiet

SHARD_SIZE = 4_000_000  # characters

T = TypeVar("T")


def write_shards(documents: Iterable[Document], folder: Path, size: int = SHARD_SIZE) -> Iterator[Path]:
    for number, batch in enumerate(_batches(documents, size)):
        path = folder / f"{number:06}.json"
        path.write_text(json.dumps(batch), encoding="ascii")
        yield path


def read_shard(path: Path) -> list[Document]:
    return [Document(*fields) for fields in json.loads(path.read_bytes())]


def _batches(documents: Iterable[Document], size: int) -> Iterator[list[Document]]:
    batch, filled = [], 0
    for document in documents:
        batch.append(document)
        filled += len(document.text)
        if filled >= size:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def fold(parts: Iterable[T], add: Callable[[list[T]], T]) -> T:
    """Add up a stream pairwise, so that few parts are in memory and each is copied only log n times."""
    stack: list[T] = []
    for number, part in enumerate(parts, 1):
        carries = (number & -number).bit_length() - 1
        stack.append(part)
        for _ in range(carries):
            stack[-2:] = [add(stack[-2:])]
    return add(stack)


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None  # local processes; one for each core by default
    scheduler: str | None = None
    progress: Progress = quiet

    def run(
        self, stage: str, work: Callable[..., None], shards: Sequence[Path], folder: Path, *shared: Any
    ) -> list[Path]:
        """Have `work(shard, result, *shared)` write each result that `folder` lacks, and return them all in order.

        A result is a file that appears whole, so work that is lost or done twice changes nothing.
        """
        results = [folder / f"{shard.stem}.npz" for shard in shards]
        tasks = [(shard, result, *shared) for shard, result in zip(shards, results, strict=True) if not result.exists()]
        finished = self._on_cluster(work, tasks, folder) if self.scheduler else self._locally(work, tasks)
        self.progress(stage, len(shards) - len(tasks), len(shards))
        for done, _ in enumerate(finished, len(shards) - len(tasks) + 1):
            self.progress(stage, done, len(shards))
        return results

    def _locally(self, work: Callable[..., None], tasks: list[tuple]) -> Iterable[None]:
        import joblib

        jobs = max(1, min(self.jobs or joblib.cpu_count(), len(tasks)))
        return joblib.Parallel(jobs, return_as="generator_unordered")(joblib.delayed(work)(*task) for task in tasks)

    def _on_cluster(self, work: Callable[..., None], tasks: list[tuple], folder: Path) -> Iterator[None]:
        try:
            from distributed import Client, as_completed
        except ModuleNotFoundError as error:
            raise MissingError("--scheduler needs Dask. Run: pip install 'ontokom-kg[dask]'") from error
        try:
            client = Client(self.scheduler, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {self.scheduler}. Start one, or drop --scheduler."
            ) from error
        with client:
            if blind := [worker for worker, sees in client.run(Path.is_dir, folder).items() if not sees]:
                raise InputError(
                    f"The worker {blind[0]} cannot see {folder}. Put the project on a disk that all share."
                )
            for future in as_completed([client.submit(work, *task, pure=False) for task in tasks], client.loop):
                yield future.result()
