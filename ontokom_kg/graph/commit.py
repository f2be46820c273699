"""The one write path: add provenance, check the rules, validate, send one guarded update, read it back."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from ontokom_kg.errors import StoreError
from ontokom_kg.graph.admission import admit, with_concepts
from ontokom_kg.graph.change import Change, Delta, delta
from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.names import RUN, SKOS
from ontokom_kg.graph.read.links import Link, Links
from ontokom_kg.graph.read.vocabulary import Vocabulary, read
from ontokom_kg.graph.records import Run, Suggestion, decision_facts, suggestion_triples
from ontokom_kg.graph.write import guard, shape_check
from ontokom_kg.store.terms import sparql

ATTEMPTS = 8


class Outcome(NamedTuple):
    run: Run | None  # None when nothing was written
    change: Change  # as written
    blocked: list[Suggestion]  # each with the reason in `held`
    vocabulary: Vocabulary  # as it now is


def commit(vocabulary: Vocabulary, plan: Callable[[Vocabulary], Change], dry_run: bool = False) -> Outcome:
    """Write what the plan makes of the vocabulary. If the store has moved on, the plan is asked again."""
    name = f"{RUN}{datetime.now(UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(3)}"
    for _ in range(ATTEMPTS):
        wanted = plan(vocabulary)
        now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        run = Run(name, wanted.kind, now, wanted.model, wanted.person, wanted.threshold)
        grown, wanted = with_concepts(vocabulary, wanted)
        refused: dict[Link, str] = {}
        while True:
            change, links, blocked = admit(grown, wanted, run, refused)
            triples = delta(grown, change, run)
            moved, concepts = guard.watched(links, change)
            around = guard.relied_on(vocabulary, moved, concepts)
            if not (failures := shape_check.failures(grown, change, links, triples, around)):
                break
            refused |= failures
        if change.is_empty or dry_run:
            return Outcome(None, change, blocked, vocabulary)
        if _send(vocabulary.dataset, name, guard.update(vocabulary, name, moved, concepts, around, triples)):
            return Outcome(run, change, blocked, _after(vocabulary, change, run, links, triples))
        vocabulary = reread(vocabulary)
    raise StoreError(f"Others changed the same concepts during {ATTEMPTS} tries, so nothing was written. Try again.")


def reread(vocabulary: Vocabulary) -> Vocabulary:
    return read(vocabulary.dataset.anew())


def _send(dataset: Dataset, run: str, update: str) -> bool:
    """Whether the run is in the store. A failed guard looks like success, and a lost reply like failure."""
    question = f"SELECT ?p WHERE {{ GRAPH {sparql(dataset.provenance)} {{ {sparql(run)} ?p ?o }} }} LIMIT 1"
    try:
        dataset.store.update(update)
    except StoreError:
        if not dataset.store.query(question).rows:
            raise
        return True
    return bool(dataset.store.query(question).rows)


def _after(vocabulary: Vocabulary, change: Change, run: Run, links: Links, triples: Delta) -> Vocabulary:
    """The vocabulary with the change in it. A review must not wait for all of it to be read again."""
    if change.concepts or change.proposals or change.categories or change.erased:
        return reread(vocabulary)
    replaced = [old for new in change.suggestions if (old := vocabulary.ledger.get(new.child, new.parent))]
    gone = decision_facts(triple for old in (*replaced, *change.dropped) for triple in suggestion_triples(old))
    structure = vocabulary.structure.difference(gone, triples.unlinks)
    structure.update(decision_facts(triples.provenance), triples.links)
    left = {o for _, p, o in triples.unlinks if p == SKOS.member}
    joined = {str(o): s for s, p, o in triples.links if p == SKOS.member}
    return replace(
        vocabulary,
        links=links,
        structure=structure,
        ledger=vocabulary.ledger.after(run, change.suggestions, change.dropped, change.undoes),
        category_of={iri: category for iri, category in vocabulary.category_of.items() if iri not in left} | joined,
    )
