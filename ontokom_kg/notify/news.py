"""What a pass has to tell a person. It all comes from the reading that the pass made anyway."""

import re
from collections.abc import Iterator, Sequence

from ontokom_kg.errors import CheckError, OntokomError, StoreError
from ontokom_kg.graph.names import digest
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.results import Table
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.workflows.review.queue import waiting

NAMED = 5
SENT_BACK = ("vanished", "back to review")  # outcomes of a pass that put a placed concept back into the queue


def newly_queued(before: Snapshot, table: Table) -> list[str]:
    """The labels of the concepts that joined the queue. A pass also lists those that it only ranked again."""
    known = set(waiting(before))
    labels = {
        row["concept"]: row["label"]
        for row in table
        if row["outcome"] in SENT_BACK or (row["outcome"] == "queued" and row["concept"] not in known)
    }
    return list(labels.values())


def violations(vocabulary: Vocabulary) -> dict[str, str]:
    """The faults of the hierarchy in words, each under a key that outlasts a change of label."""
    return {
        digest(words, *concepts): words.format(*(f'"{vocabulary.label(iri)}"' for iri in concepts))
        for words, *concepts in sorted(_faults(vocabulary))
    }


def _faults(vocabulary: Vocabulary) -> Iterator[tuple[str, ...]]:
    links = vocabulary.links
    for concept in links.on_cycles():
        yield "{} lies on a cycle", concept
    for concept, related in vocabulary.related.items():
        for ancestor in links.above(concept) & related - {concept}:
            yield "{} is related to its ancestor {}", concept, ancestor
    for group in {tuple(sorted(set(group))) for groups in vocabulary.disjoint.values() for group in groups}:
        first_above: dict[str, str] = {}
        for member in group:
            for concept in links.below(member):
                if first_above.setdefault(concept, member) != member:
                    yield "{} lies under {} and {}, which are disjoint", concept, first_above[concept], member


def problem(error: Exception) -> tuple[str, str]:
    """A key for the cause of a pass's failure, and the words for it."""
    if not isinstance(error, OntokomError):
        return digest(type(error).__name__), f"A pass failed on a bug ({type(error).__name__}). The log has more."
    words = str(error) if isinstance(error, CheckError) else f"A pass failed: {error}"
    # One outage shows as refusals, time-outs and cut answers, and one reload as ever other counts.
    cause = "store" if isinstance(error, StoreError) else re.sub(r"[\d,]+", "", words)
    return digest(cause), words


def listed(items: Sequence[str]) -> str:
    more = f"; and {len(items) - NAMED:,} more" if len(items) > NAMED else ""
    return "; ".join(items[:NAMED]) + more
