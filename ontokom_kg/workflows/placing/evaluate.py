"""`evaluate`: how well parents are ranked, on links that are hidden for the purpose."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ontokom_kg.errors import InputError
from ontokom_kg.plot import Point, precision_plot
from ontokom_kg.results import Table
from ontokom_kg.safe_writing import replacing
from ontokom_kg.workflows.placing.survey import survey
from ontokom_kg.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Evaluation(Table):
    curve: Table


def evaluate(workspace: Workspace, plot: Path | None) -> Evaluation:
    """Each scorer's accuracy on hidden links, and the chosen one's precision by confidence."""
    from ontokom_kg.ranking import evaluation

    if plot and plot.suffix.lower() != ".svg":
        raise InputError(f"Cannot write a plot as {plot}. End the name with .svg.")
    if plot and not plot.resolve().parent.is_dir():
        raise InputError(f"Cannot write {plot}: there is no folder {plot.parent}.")
    config, now = workspace.config, survey(workspace, workspace.read(queue=False))
    known, targets = now.hierarchy, set(now.targets)
    unlinked = [number for number, concept in enumerate(known.concepts) if concept.iri in targets]
    options: dict[str, Any] = {"scorer": config.scorer, "effort": config.effort, "seed": config.seed}
    result = evaluation.evaluate(
        known, workspace.encoders(known.language), unlinked, **options, progress=workspace.progress
    )

    def table(rows: list[dict[str, Any]]) -> Table:
        return Table(list(rows[0]) if rows else [], [list(row.values()) for row in rows])

    if plot:
        keys = ("confidence", "precision", "precision_low", "precision_high")
        points = [Point(*(row[key] / 100 for key in keys)) for row in result.curve]
        with replacing(plot) as draft:
            draft.write_text(precision_plot(points, config.precision), "utf-8")
    scores = table(result.scores)
    summary = {"unlinked": len(unlinked), "expected top1 for them": result.expected}
    return Evaluation(scores.columns, scores.rows, summary, workspace.notes, curve=table(result.curve))
