"""A week's work on a server ends as it does on the engine of the embedded store."""

from contextlib import nullcontext

import pyoxigraph as ox
import pytest

from ontokom_kg import Project, StoreError
from ontokom_kg.graph.dataset import graph_names
from ontokom_kg.graph.edits import keyed
from ontokom_kg.graph.names import VOCABULARY_GRAPH
from tests.promises import assert_whole, links_in
from tests.store.servers import LOGIN
from tests.store.standin import StandIn
from tests.support import EX, PROLOGUE, classes, concepts, link, stored, turtle, workspace

NAMES = "tool", "saw", "drill", "handle", "hacksaw", "auger"
SKOS = (
    concepts(*NAMES)
    + ':saw skos:altLabel "Säge"@de ; skos:broader :tool . :drill :kindOf :tool .'
    + ":kindOf rdfs:subPropertyOf :under . :under owl:inverseOf skos:narrower ."
    + ":handle skos:broader :tool ; skos:related :saw ."
)
OWL = (
    classes(*NAMES)
    + ":has a owl:ObjectProperty . :drill rdfs:subClassOf :tool . :handle rdfs:subClassOf :tool ."
    + ":saw rdfs:subClassOf :tool, [ a owl:Restriction ; owl:onProperty :has ; owl:someValuesFrom :handle ] ."
)
KINDS = {"skos": (SKOS, "skos:broader", None), "owl": (OWL, "rdfs:subClassOf", EX + "has")}


def state(project):
    data = stored(project)
    assert_whole(data)
    users, links = (set(keyed((*triple, "") for triple in part)) for part in (data.user, data.links))
    queue = [(row["concept"], row["parent"]) for row in project.review_list()]
    return users, links, queue, project.scan().rows, [row["kind"] for row in project.status()]


def insert(project, triples, graph):
    """As an editor would."""
    with workspace(project) as it:
        data = triples if graph == "default" else f"GRAPH <{VOCABULARY_GRAPH}> {{ {triples} }}"
        it.store.update(f"{PROLOGUE} INSERT DATA {{ {data} }}")


def week(project, folder, kind, graph):
    """The state after each step."""
    text, up, relation = KINDS[kind]
    (terms := folder / "terms.csv").write_text("term,parent\nhand drill,\nbow saw,saw\n")
    steps = [
        lambda: project.load(turtle(folder, text)),
        lambda: link(project, ("hacksaw", "saw")),
        lambda: project.load(terms),
        project.enrich,
        lambda: project.review_accept("hand drill", "drill"),
        lambda: project.review_accept("auger", "tool"),
        lambda: project.review_relate("drill", "handle", relation=relation),
        lambda: insert(project, f":auger {up} :drill", graph),
        project.enrich,
        project.apply,
        project.undo,
        lambda: project.load(turtle(folder, text.replace('"handle"', '"grip"'))),
    ]
    for step in steps:
        step()
        yield state(project)
    assert project.validate().passed
    if not graph:  # Oxigraph cannot join its default graph to a named one
        assert [row["label"] for row in project.query(named="ancestors", concept="hacksaw")] == ["saw", "tool"]


def begun(folder, **settings):
    project = Project(folder, scorer="head", id_pattern=EX + "C{:03d}", **settings)
    project.init()
    return project


def test_a_round(server_name, empty_server, tmp_path, kind, graph):
    with StandIn() as reference:  # only on a server does `apply` write to a graph that was loaded from a file
        expected = list(week(begun(tmp_path / "here", store=reference.url, graph=graph), tmp_path, kind, graph))
    there = begun(tmp_path / "there", store=empty_server(server_name).url, graph=graph, **LOGIN)
    for number, found in enumerate(week(there, tmp_path, kind, graph)):
        assert found == expected[number], f"after step {number}"
    assert (EX + "hacksaw", EX + "saw") in links_in(stored(there).links)


@pytest.mark.parametrize("kind", KINDS)
def test_reading(server_name, empty_server, tmp_path, kind):
    server, file = empty_server(server_name), turtle(tmp_path, KINDS[kind][0])
    server.store().add(list(ox.parse(path=file)), ox.NamedNode(VOCABULARY_GRAPH))
    there, here = begun(tmp_path / "there", store=server.url, **LOGIN), begun(tmp_path / "here")
    here.load(file)
    assert state(there)[:-1] == state(here)[:-1]
    assert there.suggest().rows == here.suggest().rows != []
    assert there.validate().rows == here.validate().rows


def test_writing_is_refused_only_without_transactions(server_name, empty_server, tmp_path):
    server = empty_server(server_name)
    project = Project(tmp_path / "project", store=server.url, graph=VOCABULARY_GRAPH, **LOGIN)
    takes_writes = project.init().summary["writes"] != "none"
    assert takes_writes == (server_name != "virtuoso")
    with nullcontext() if takes_writes else pytest.raises(StoreError, match="half of a trial update"):
        project.load(turtle(tmp_path, SKOS))
    assert project.status().summary["concepts"] == (len(NAMES) if takes_writes else 0)
    assert not any(":trial:" in name or ":turn:" in name for name in graph_names(server.store()))
