"""Keeps a project's model, and trains a new one when the vocabulary has moved on."""

import json
import zlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from filelock import FileLock

from ontokom_kg.graph.names import digest
from ontokom_kg.safe_writing import replacing
from ontokom_kg.types import Encoder, Hierarchy
from ontokom_kg.workspace import Workspace

if TYPE_CHECKING:
    from ontokom_kg.ranking.model import Model

DRIFT = 0.05  # the share of links, or of concepts, whose change makes a model stale
NEW_REVIEWS = 100  # about twenty concepts' worth


class Trained(NamedTuple):
    model: "Model"
    encoder: Encoder
    name: str


def marks(texts: Iterable[str]) -> set[int]:
    """A compact stand-in for a large set, good enough to tell how much of it has changed."""
    return {zlib.crc32(text.encode()) for text in texts}


def trained(workspace: Workspace, hierarchy: Hierarchy) -> Trained:
    from ontokom_kg.ranking import model as ranking

    config, concepts = workspace.config, hierarchy.concepts
    encoder = workspace.encoder(hierarchy.language)
    recipe = f"{config.scorer} scorer {ranking.VERSION} on {encoder.name}, {config.effort} effort, seed {config.seed}"
    links = marks(f"{concepts[child].iri} {concepts[parent].iri}" for child, parent in hierarchy.links)
    basis: dict[str, Any] = {"recipe": recipe, "concepts": len(concepts), "reviews": len(hierarchy.verdicts)}
    basis["links"] = sorted(links)
    name = f"{recipe}, data {digest(json.dumps(basis), size=8)}"

    def train() -> "Model":
        options: dict[str, Any] = {"scorer": config.scorer, "effort": config.effort, "seed": config.seed}
        return ranking.train(hierarchy, encoder, **options, progress=workspace.progress)

    if workspace.file:
        return Trained(train(), encoder, name)
    # One for each scorer, so that trying another does not cost the daemon its model.
    folder = workspace.folder / "models" / digest(recipe, size=8)
    folder.mkdir(parents=True, exist_ok=True)
    label = folder / "trained-on.json"
    with FileLock(folder / "lock"):
        saved = json.loads(label.read_text("utf-8")) if label.exists() else None
        if saved and not _stale(saved, basis):
            return Trained(ranking.load(folder), encoder, saved["name"])
        model = train()
        label.unlink(missing_ok=True)  # a model that is half saved counts as none
        model.save(folder)
        with replacing(label) as draft:
            draft.write_text(json.dumps(basis | {"name": name}), "utf-8")
    return Trained(model, encoder, name)


def _stale(saved: dict[str, Any], now: dict[str, Any]) -> bool:
    return (
        len(set(saved["links"]).symmetric_difference(now["links"])) > DRIFT * len(saved["links"])
        or abs(now["concepts"] - saved["concepts"]) > DRIFT * saved["concepts"]
        or abs(now["reviews"] - saved["reviews"]) >= NEW_REVIEWS
    )
