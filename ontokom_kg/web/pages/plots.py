"""How far the confidence can be trusted: on hidden links, and by what reviewers said."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from ontokom_kg.plot import Point, precision_plot
from ontokom_kg.suggestions import training_set
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.workspace import Workspace

FEWEST = 5  # links behind a point


class Plot(NamedTuple):
    title: str
    svg: Markup | None
    excuse: str  # for when there is none


def plots(workspace: Workspace, now: Snapshot) -> list[Plot]:
    from ontokom_kg.ranking.precision import interval, precision_curve

    threshold = next((run.threshold for run in now.ledger.history() if run.kind == "enrich"), None)

    def drawn(curve: Sequence[tuple[float, float, int]]) -> Markup | None:
        points = [Point(level, share, *interval(share, n)) for level, share, n in sorted(curve) if n >= FEWEST]
        return Markup(precision_plot(points, workspace.config.precision, threshold)) if len(points) > 1 else None

    hidden = (workspace.recall("pass") or {}).get("curve")
    firsts = [(s.confidence, is_right) for s, is_right in training_set.verdicts(now) if s.rank == 1]
    reviewed = precision_curve([confidence for confidence, _ in firsts], [is_right for _, is_right in firsts])
    return [
        Plot(
            "On links hidden from this vocabulary",
            drawn(hidden or []),
            "No pass has ranked anything yet." if hidden is None else "The vocabulary has too few links to hide.",
        ),
        Plot(
            "On first suggestions that were reviewed", drawn(reviewed), f"Reviewed so far: {len(firsts)} of {FEWEST}."
        ),
    ]
