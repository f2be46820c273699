"""What a pass asks about concepts that have just been given a place: are they new, and what belongs under them?"""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from ontokom_kg.graph.read.links import Link
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.workflows.training import marks

if TYPE_CHECKING:
    from ontokom_kg.workflows.placing.curator import Curator

LIKELY = 0.5
# More newly linked concepts than both of these are a vocabulary, and wait for `audit`.
WHOLESALE_SHARE, WHOLESALE_COUNT = 0.2, 50


def placed(now: Snapshot) -> list[int]:
    """What the next pass needs to tell which concepts have been placed since."""
    return sorted(marks(iri for iri, parents in now.links.parents.items() if parents))


def links_since(now: Snapshot, before: Collection[int] | None) -> list[Link]:
    """The links of the concepts that had none at the last pass. Before any pass, only ours are new."""
    known = set(before or ())
    new = [iri for iri in now.links.parents if now.is_live(iri) and known.isdisjoint(marks([iri]))]
    theirs = {iri for iri in new if iri in now.own.parents}
    if before is None or len(theirs) > max(WHOLESALE_COUNT, WHOLESALE_SHARE * len(known)):
        new = [iri for iri in new if iri not in theirs]
    drafted = {s.concept for iri in new for s in now.ledger.of(iri) if s.accepted and s.source and not s.reviewed}
    links = [(iri, parent) for iri in new if iri not in drafted for parent in now.links.parents[iri]]
    return sorted(link for link in links if now.is_live(link[1]))


def doubts(curator: "Curator", links: Sequence[Link], sure: Sequence[Link]) -> list[Suggestion]:
    """Merges for the concepts of the new links, and moves for their siblings and those of links about to be made."""
    return [
        *curator.merges(sorted({child for child, _ in links}), LIKELY),
        *curator.moves_under([*links, *sure], LIKELY),
    ]
