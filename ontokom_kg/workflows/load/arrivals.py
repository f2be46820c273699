"""Vocabulary files as they arrive: read, and checked before anything is written."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyoxigraph as ox

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import rdf
from ontokom_kg.graph.files.copies import About
from ontokom_kg.graph.names import LABELS, OWL, RDF, RUN
from ontokom_kg.graph.read import facts
from ontokom_kg.graph.read.facts import Facts, Pairs
from ontokom_kg.graph.read.properties import DECLARATIONS, hierarchy_properties
from ontokom_kg.graph.read.states import require_concepts
from ontokom_kg.graph.read.texts import MAX_LABEL
from ontokom_kg.store.terms import plain
from ontokom_kg.suggestions.ledger import Ledger
from ontokom_kg.suggestions.snapshot import AsStored, Snapshot, snapshot


class Arrival(NamedTuple):
    path: Path
    quads: list[ox.Quad]
    pairs: Pairs  # its facts
    others: list[ox.Quad]  # the quads that are no facts
    notes: list[str]

    @property
    def runs(self) -> set[str]:
        return {subject for subject, _ in self.pairs[RDF.type] if subject.startswith(RUN)}

    @property
    def has_graphs(self) -> bool:
        return any(type(quad.graph_name) is not ox.DefaultGraph for quad in self.quads)

    def subjects(self, *properties: str) -> set[str]:
        return {subject for name in properties or self.pairs for subject, _ in self.pairs[name]}

    def about(self, alone: Snapshot, now: Snapshot) -> About:
        """`alone` is the vocabulary of the arriving files, and `now` the project's."""
        declared = self.subjects(RDF.type, *LABELS) & alone.concepts.keys()
        return About(frozenset(declared), frozenset(declared | (self.subjects() & now.concepts.keys())))


def read(path: Path, now: Snapshot) -> Arrival:
    quads, notes, _ = rdf.read(path)
    by_property = defaultdict(list)
    for quad in quads:
        by_property[quad.predicate.value].append(quad)
    statement = ox.NamedNode(RDF.Statement)
    by_property[RDF.type] = [quad for quad in by_property[RDF.type] if quad.object != statement]
    pairs = {
        name: list(dict.fromkeys((plain(quad.subject), plain(quad.object)) for quad in by_property.pop(name, ())))
        for name in dict.fromkeys([*facts.properties(now.config), RDF.type, OWL.imports])
    }
    if imports := sorted(str(iri) for _, iri in pairs.pop(OWL.imports)):
        notes.append(f"Did not follow {len(imports)} owl:imports. Load any that you need: {', '.join(imports)}")
    if any(subject.startswith("file:///") for subject, _ in pairs[RDF.type]):
        notes.append(
            "Relative IRIs were resolved against file:/// and the file's name. Give the file a base to choose."
        )
    return Arrival(path, quads, pairs, [quad for group in by_property.values() for quad in group], notes)


def checked(arrivals: Sequence[Arrival], now: Snapshot) -> Snapshot:
    """The vocabulary of these files alone. They must hold concepts, or say something about the project's."""
    names = ", ".join(str(arrival.path) for arrival in arrivals)
    pairs = {name: [pair for arrival in arrivals for pair in arrival.pairs[name]] for name in arrivals[0].pairs}
    # One file may use a property of the hierarchy that another one declares, also an earlier one.
    derived = hierarchy_properties([*Facts(pairs, {}).triples(DECLARATIONS), *now.facts.triples(DECLARATIONS)])
    for name in derived.keys() - pairs.keys():
        quads = (quad for arrival in arrivals for quad in arrival.others if quad.predicate.value == name)
        pairs[name] = [(plain(quad.subject), plain(quad.object)) for quad in quads]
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
    return [quad for quad in arrival.others if quad.subject in concepts]
