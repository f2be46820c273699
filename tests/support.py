"""Small vocabularies, and what another client of the store would do."""

from contextlib import contextmanager

from ontokom_kg.graph.names import PREFIXES, VOCABULARY_GRAPH, bundled
from ontokom_kg.suggestions.record import Status, Suggestion
from ontokom_kg.suggestions.snapshot import read_whole
from ontokom_kg.suggestions.write.change import Change
from ontokom_kg.types import quiet
from ontokom_kg.workspace import opened

EXAMPLE = bundled("ontologies/example.ttl")
EX = "https://example.org/plants-and-vehicles/"
PROLOGUE = "".join(f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in (PREFIXES | {"": EX}).items())


def turtle(folder, text, name="vocabulary.ttl"):
    (path := folder / name).write_text(PROLOGUE + text, "utf-8")
    return path


def concepts(*names):
    return "".join(f':{name} a skos:Concept ; skos:prefLabel "{name}"@en .\n' for name in names)


def classes(*names):
    return "".join(f':{name} a owl:Class ; rdfs:label "{name}"@en .\n' for name in names)


def states(table):
    return {row["concept"].removeprefix(EX): row["state"] for row in table}


@contextmanager
def workspace(project):
    with opened(project.folder, quiet, **project.settings) as it:
        yield it


def editing(insert="", delete="", graph=VOCABULARY_GRAPH):
    deleting = f"DELETE WHERE {{ GRAPH <{graph}> {{ {delete} }} }}"
    return f"{PROLOGUE} {deleting} ; INSERT DATA {{ GRAPH <{graph}> {{ {insert} }} }}"


def edit(project, insert="", delete="", graph=VOCABULARY_GRAPH):
    with workspace(project) as it:
        it.store.update(editing(insert, delete, graph))


def stored(project):
    with workspace(project) as it:
        return read_whole(it.dataset())[0]


def ledger(project):
    with workspace(project) as it:
        return read_whole(it.dataset())[1]


def linking(*pairs, status=Status.ACCEPTED):
    """A plan that asserts links as a pass would."""
    suggestions = [
        Suggestion(EX + child, EX + parent, status, confidence=0.95, scores={"cnn": 0.5}) for child, parent in pairs
    ]
    return lambda _: Change("enrich", suggestions, model="a test's model")


def link(project, *pairs, status=Status.ACCEPTED):
    with workspace(project) as it:
        return it.commit(it.read(), linking(*pairs, status=status))
