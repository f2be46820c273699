"""Adds files to the store. All are read and checked first, so that a failure leaves nothing behind."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import pyoxigraph as ox

from ontokom_kg.config import LINKS_GRAPH, PROVENANCE_GRAPH
from ontokom_kg.errors import InputError
from ontokom_kg.graph import term_lists
from ontokom_kg.graph.blanks import stable_names
from ontokom_kg.graph.commit import commit, reread
from ontokom_kg.graph.dataset import Dataset, is_ours
from ontokom_kg.graph.files import limits, rdf, sheets
from ontokom_kg.graph.names import OWL, RDF, RUN
from ontokom_kg.graph.read import facts
from ontokom_kg.graph.read.states import require_concepts
from ontokom_kg.graph.read.texts import MAX_LABEL
from ontokom_kg.graph.read.vocabulary import Vocabulary, build
from ontokom_kg.graph.write import restoring
from ontokom_kg.store import DEFAULT_GRAPH, GraphName
from ontokom_kg.store.terms import node, plain, sparql


class Loaded(NamedTuple):
    vocabulary: Vocabulary
    counts: list[tuple[str, int, str]]  # file, number, of what
    notes: list[str]


def load(dataset: Dataset, paths: Sequence[Path], whole: bool = True) -> Loaded:
    """Unless `whole`, the store gets only what the vocabulary that is returned may still ask it for."""
    quads, terms, counts, notes = [], [], [], []
    for path in paths:
        if limits.suffix(path) in sheets.SUFFIXES:
            listed, remarks = term_lists.read(path)
            terms += listed
            counts.append((str(path), len(listed), "terms"))
        else:
            found, remarks, _ = rdf.read(path)
            quads += found
            counts.append((str(path), len(found), "triples"))
        notes += remarks

    known = facts.read(dataset)
    arriving, others = _add_facts(dataset, known, quads)
    vocabulary = build(dataset, known)
    if quads:
        _check(vocabulary, arriving, ", ".join(name for name, _, unit in counts if unit == "triples"))
    if imports := sorted(str(iri) for _, iri in known.user.pop(OWL.imports, ())):
        notes.append(f"Did not follow {len(imports)} owl:imports. Load any that you need: {', '.join(imports)}")
    if any(iri.startswith("file:///") for iri in arriving):
        notes.append(
            "Relative IRIs were resolved against file:/// and the file's name. Give the file a base to choose."
        )
    if terms:
        notes += term_lists.adding(vocabulary, terms)[1]
    if quads:
        runs = {iri for iri in arriving if iri.startswith(RUN)}
        if runs and vocabulary.ledger.runs and runs != vocabulary.ledger.runs.keys():
            raise InputError(
                "The file holds runs and decisions, and this project has others. Load it into a new project."
            )
        named = {name.value for name in set(map(attrgetter("graph_name"), quads)) if isinstance(name, ox.NamedNode)}
        if runs and not any(map(is_ours, named)):
            quads, named = restoring.sorted_out(quads), {*named, LINKS_GRAPH, PROVENANCE_GRAPH}
        if not (whole or named):
            concepts = set(map(node, vocabulary.concepts))
            quads = [quad for quad in others if quad.subject in concepts]
        home = DEFAULT_GRAPH if named else restoring.graph(dataset.home)
        quads = restoring.placed(dataset, quads, named) if named else quads
        dataset.store.add(_without_repeats(dataset, quads, home), home)
        # A file's own graphs may be hidden, or hold our records; and a write needs the store's own blank nodes.
        vocabulary = reread(vocabulary) if named or terms else replace(vocabulary, dataset=dataset.anew())
    if terms:
        outcome = commit(vocabulary, lambda now: term_lists.adding(now, terms)[0])
        vocabulary = outcome.vocabulary
        notes += [f"{link.evidence}: the parent waits for review, as {link.held}." for link in outcome.blocked]
    return Loaded(vocabulary, counts, notes)


def _without_repeats(dataset: Dataset, quads: list[ox.Quad], home: GraphName) -> list[ox.Quad]:
    """A store takes every blank node for a new one, so a file loaded twice would have its axioms twice."""
    if dataset.is_empty():
        return quads
    blank = ox.BlankNode
    by_graph = defaultdict(list)
    for quad in quads:
        if type(quad.subject) is blank or type(quad.object) is blank:
            by_graph[home if quad.graph_name == DEFAULT_GRAPH else quad.graph_name].append(quad)
    repeats = set()
    for graph, candidates in by_graph.items():
        where = "?s ?p ?o" if isinstance(graph, ox.DefaultGraph) else f"GRAPH {sparql(plain(graph))} {{ ?s ?p ?o }}"
        stored = dataset.store.query(f"SELECT ?s ?p ?o WHERE {{ {where} FILTER(isBlank(?s) || isBlank(?o)) }}").rows
        if stored:
            present = set(stable_names(stored).values())
            names = stable_names(tuple(map(plain, quad.triple)) for quad in candidates)
            old = {node(name) for name, stable in names.items() if stable in present}
            # A node that a new axiom shares with an old one must come along.
            while shared := {
                q.object for q in candidates if q.object in old and type(q.subject) is blank and q.subject not in old
            }:
                old -= shared
            repeats |= {q for q in candidates if q.subject in old or (q.object in old and type(q.subject) is not blank)}
    return [quad for quad in quads if quad not in repeats] if repeats else quads


def _add_facts(dataset: Dataset, known: facts.Facts, quads: list[ox.Quad]) -> tuple[set[str], list[ox.Quad]]:
    """Adds to the facts what the quads would. Returns the resources that those are about, and the other quads."""
    by_property = defaultdict(list)
    for quad in quads:
        by_property[quad.predicate.value].append(quad)
    statement = ox.NamedNode(RDF.Statement)
    by_property[RDF.type] = [quad for quad in by_property[RDF.type] if quad.object != statement]
    subjects: set[str] = set()
    for name in (*facts.properties(dataset.config), RDF.type, OWL.imports):
        pairs = dict.fromkeys((plain(quad.subject), plain(quad.object)) for quad in by_property.pop(name, ()))
        subjects.update(subject for subject, _ in pairs)
        known.user[name] += pairs
    return subjects, [quad for group in by_property.values() for quad in group]


def _check(vocabulary: Vocabulary, arriving: set[str], files: str) -> None:
    concepts = {iri: concept for iri, concept in vocabulary.concepts.items() if iri in arriving}
    require_concepts(replace(vocabulary, concepts=concepts), files, "Give a SKOS, OWL or OBO vocabulary.")
    for iri in arriving.intersection(vocabulary.stubs):
        if len(vocabulary.concepts[iri].label) > MAX_LABEL:
            raise InputError(
                f"{files}: <{iri}> has a label longer than the limit of {MAX_LABEL:,} characters. Shorten it."
            )
