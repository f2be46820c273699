"""Keeps a project's model, and trains a new one when the vocabulary has moved on or the saved one is damaged."""

import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from ontokom_kg.errors import MissingError
from ontokom_kg.graph.names import digest
from ontokom_kg.safe_writing import replacing
from ontokom_kg.types import Encoders, Hierarchy
from ontokom_kg.workspace import Workspace

if TYPE_CHECKING:
    from ontokom_kg.ranking.features.concepts import ConceptIndex
    from ontokom_kg.ranking.model import Model

DRIFT = 0.05  # the share of links, or of concepts, whose change makes a model stale
RECORD, LOCK = "trained-on.json", "lock"


class Trained(NamedTuple):
    model: "Model"
    encoder: Encoders
    name: str


class _Basis(BaseModel):
    """What a model was trained on."""

    links: list[int]
    concepts: int
    measured: int  # concepts whose links count towards the precision
    measurable: bool

    def has_drifted_to(self, now: "_Basis") -> bool:
        return (
            len(set(self.links).symmetric_difference(now.links)) > DRIFT * len(self.links)
            or abs(now.concepts - self.concepts) > DRIFT * self.concepts
            or abs(now.measured - self.measured) > DRIFT * self.measured
            or now.measurable != self.measurable
        )


class _Record(BaseModel):
    name: str
    basis: _Basis
    checksum: int  # of the model's files


def marks(texts: Iterable[str]) -> set[int]:
    """A compact stand-in for a large set, good enough to tell how much of it has changed."""
    return {zlib.crc32(text.encode()) for text in texts}


def trained(workspace: Workspace, hierarchy: Hierarchy, index: "Callable[[], ConceptIndex] | None" = None) -> Trained:
    """The project's saved model if it still fits the hierarchy, or else a new one. `index` spares making one twice."""
    from ontokom_kg.ranking.model import VERSION, Model
    from ontokom_kg.ranking.training.trainer import Trainer, measured, why_unmeasured

    config, concepts = workspace.config, hierarchy.concepts
    encoders = workspace.encoders(hierarchy.language)
    recipe = f"{config.scorer} scorer {VERSION} on {encoders.name}, {config.effort} effort, seed {config.seed}"
    basis = _Basis(
        links=sorted(marks(f"{concepts[child].iri} {concepts[parent].iri}" for child, parent in hierarchy.links)),
        concepts=len(concepts),
        measured=len(measured(hierarchy)),
        measurable=not why_unmeasured(hierarchy),
    )

    def train() -> Trained:
        trainer = Trainer(
            hierarchy,
            encoders,
            effort=config.effort,
            seed=config.seed,
            progress=workspace.progress,
            index=index() if index else None,
        )
        model, _ = trainer.train(config.scorer)
        return Trained(model, encoders, f"{recipe}, data {digest(basis.model_dump_json(), size=8)}")

    if workspace.file:
        return train()
    # One for each scorer, so that trying another does not cost the daemon its model.
    folder = workspace.folder / "models" / digest(recipe, size=8)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / LOCK):
        with suppress(FileNotFoundError, ValidationError, MissingError):
            saved = _Record.model_validate_json((folder / RECORD).read_bytes())
            if not saved.basis.has_drifted_to(basis) and saved.checksum == _checksum(folder):
                return Trained(Model.load(folder), encoders, saved.name)
        new = train()
        new.model.save(folder)  # if this stops halfway, the checksum tells
        with replacing(folder / RECORD) as draft:
            draft.write_text(_Record(name=new.name, basis=basis, checksum=_checksum(folder)).model_dump_json(), "utf-8")
    return new


def _checksum(folder: Path) -> int:
    files = sorted(file for file in folder.iterdir() if file.is_file() and file.name not in (RECORD, LOCK))
    return zlib.crc32(b"".join(map(Path.read_bytes, files)))
