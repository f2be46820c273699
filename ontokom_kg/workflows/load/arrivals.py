"""Vocabulary files as they arrive: read, and checked before anything is written."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pyoxigraph as ox

from ontokom_kg.errors import InputError
from ontokom_kg.graph.edits import to_triples
from ontokom_kg.graph.files import rdf
from ontokom_kg.graph.files.copies import About
from ontokom_kg.graph.files.document import Keep
from ontokom_kg.graph.names import LABELS, OWL, RDF, RUN
from ontokom_kg.graph.read import facts
from ontokom_kg.graph.read.facts import Facts, Pairs
from ontokom_kg.graph.read.properties import DECLARATIONS, hierarchy_properties
from ontokom_kg.graph.read.states import require_concepts
from ontokom_kg.graph.read.texts import MAX_LABEL
from ontokom_kg.store.terms import Triple, plain
from ontokom_kg.suggestions.ledger import Ledger
from ontokom_kg.suggestions.snapshot import AsStored, Snapshot, snapshot


class Arrival(NamedTuple):
    path: Path
    quads: Collection[ox.Quad]
    pairs: Pairs  # its facts
    has_graphs: bool
    notes: list[str]

    @property
    def runs(self) -> set[str]:
        return {subject for subject, _ in self.pairs[RDF.type] if subject.startswith(RUN)}

    def triples(self, quads: Iterable[ox.Quad]) -> set[Triple]:
        """All that it says. `quads` are its own, of which the facts need not be looked at again."""
        read = self.pairs.keys() - {RDF.type}
        others = to_triples(quad for quad in quads if quad.predicate.value not in read)
        return {*Facts(self.pairs, {}).triples(read), *others}

    def subjects(self, *properties: str) -> set[str]:
        return {subject for name in properties or self.pairs for subject, _ in self.pairs[name]}

    def about(self, alone: Snapshot, now: Snapshot) -> About:
        """`alone` is the vocabulary of the arriving files, and `now` the project's."""
        declared = self.subjects(RDF.type, *LABELS) & alone.concepts.keys()
        return About(frozenset(declared), frozenset(declared | (self.subjects() & now.concepts.keys())))


class _Sieve:
    """Picks the facts out of quads on their way to being kept."""

    def __init__(self, properties: Collection[str], keep: Keep) -> None:
        self._properties, self._keep = properties, keep
        self.pairs: Pairs = {}
        self.has_graphs = False

    def __call__(self, quads: Iterable[ox.Quad]) -> Collection[ox.Quad]:
        return self._keep(self._passing(quads))

    def _passing(self, quads: Iterable[ox.Quad]) -> Iterator[ox.Quad]:
        found: Pairs = {name: [] for name in self._properties}
        has_graphs = False
        for quad in quads:
            if (pairs := found.get(name := quad.predicate.value)) is not None:
                value = plain(quad.object)
                if facts.is_fact(name, value):
                    pairs.append((plain(quad.subject), value))
            has_graphs = has_graphs or type(quad.graph_name) is not ox.DefaultGraph
            yield quad
        self.pairs = {name: list(dict.fromkeys(pairs)) for name, pairs in found.items()}
        self.has_graphs = has_graphs


def read(path: Path, now: Snapshot, keep: Keep) -> Arrival:
    sieve = _Sieve([*facts.properties(now.config), RDF.type, OWL.imports], keep)
    quads, notes, _ = rdf.read(path, sieve)
    pairs = sieve.pairs
    if imports := sorted(str(iri) for _, iri in pairs.pop(OWL.imports)):
        notes.append(f"Did not follow {len(imports)} owl:imports. Load any that you need: {', '.join(imports)}")
    if any(subject.startswith("file:///") for subject, _ in pairs[RDF.type]):
        notes.append(
            "Relative IRIs were resolved against file:/// and the file's name. Give the file a base to choose."
        )
    return Arrival(path, quads, pairs, sieve.has_graphs, notes)


def checked(arrivals: Sequence[Arrival], now: Snapshot) -> Snapshot:
    """The vocabulary of these files alone. They must hold concepts, or say something about the project's."""
    names = ", ".join(str(arrival.path) for arrival in arrivals)
    pairs = {name: [pair for arrival in arrivals for pair in arrival.pairs[name]] for name in arrivals[0].pairs}
    # One file may use a property of the hierarchy that another one declares, also an earlier one.
    derived = hierarchy_properties([*Facts(pairs, {}).triples(DECLARATIONS), *now.facts.triples(DECLARATIONS)])
    if unread := derived.keys() - pairs.keys():
        sieve = _Sieve(unread, list)
        sieve(quad for arrival in arrivals for quad in arrival.quads if quad.predicate.value in unread)
        pairs |= sieve.pairs
    alone = snapshot(now.config, Facts(pairs, {}), Ledger(), AsStored())
    subjects = {subject for found in pairs.values() for subject, _ in found}
    if not now.concepts or subjects.isdisjoint([*now.concepts, *derived]):
        require_concepts(alone, names, "Give a SKOS, OWL or OBO vocabulary.")
    for iri in alone.stubs:
        if len(alone.concepts[iri].label) > MAX_LABEL:
            raise InputError(
                f"{names}: <{iri}> has a label longer than the limit of {MAX_LABEL:,} characters. Shorten it."
            )
    return alone


def for_hints(arrival: Arrival, concepts: set[ox.NamedNode]) -> list[ox.Quad]:
    """The quads that a look for custom properties may ask about."""
    return [quad for quad in arrival.quads if quad.predicate.value not in arrival.pairs and quad.subject in concepts]
