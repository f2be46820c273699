"""Gaps as proposals in the store, and as rows of a table."""

from collections.abc import Sequence

from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.types import Concept
from ontokom_kg.workflows.learn.gaps.finding import Gap
from ontokom_kg.workflows.learn.gaps.recognition import Register, discarded, known_names

COLUMNS = "need", "count", "nearest", "nearest_label", "sentence"


def facts(gap: Gap) -> tuple:
    """Its cells under `COLUMNS`."""
    return gap.need, gap.term.occurrences, gap.nearest.iri, gap.nearest.label, gap.term.sentence


def register(now: Snapshot, new: Sequence[Concept] = ()) -> Register:
    """Of the vocabulary, of its proposals and of these."""
    proposals = [*(now.concepts[iri] for iri in sorted(now.proposed)), *new]
    return Register([*known_names(now), *((concept.label, concept.iri) for concept in proposals)])


def new_concepts(now: Snapshot, lacking: Sequence[tuple[Gap, Concept]]) -> dict[Concept, float]:
    """With their needs, for the gaps that nobody has added, proposed or discarded, also during the search."""
    there, unwanted = register(now), discarded(now)
    return {
        concept._replace(iri=now.new_iri(concept.label)): gap.need
        for gap, concept in lacking
        if not (there.find(gap.term.label) or unwanted.find(gap.term.label))
    }


def table(now: Snapshot, gaps: Sequence[Gap]) -> tuple[tuple[str, ...], list[tuple]]:
    """The columns and rows of `learn`: the proposals, the most needed first. Only a reviewer gives one a parent."""
    there = register(now)
    waiting = {iri: gap for gap in gaps if (iri := there.find(gap.term.label)) in now.proposed}
    rows = [(iri, now.label(iri), "", "", "", *facts(gap)) for iri, gap in waiting.items()]
    return ("concept", "label", "parent", "parent_label", "source", *COLUMNS), rows
