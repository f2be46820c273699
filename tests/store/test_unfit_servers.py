"""Servers that infer links, have no transactions, or run updates side by side."""

import shutil

import pytest

from ontokom_kg import Project, StoreError
from ontokom_kg.store import NoAnswerError, turns
from ontokom_kg.store.embedded import EmbeddedStore
from tests.promises import links_in
from tests.store.standin import StandIn
from tests.support import EX, PROLOGUE, classes, concepts, editing, stored

CHAIN = classes("tool", "saw", "hacksaw") + ":hacksaw rdfs:subClassOf :saw . :saw rdfs:subClassOf :tool ."
TICKETS = "SELECT DISTINCT ?graph { GRAPH ?graph { ?s ?p ?o } }"


@pytest.mark.parametrize("dataset", ["inferred", "rules"])
def test_a_reasoner_is_refused_and_the_dataset_under_it_is_read(fuseki, tmp_path, dataset):
    fuseki.emptied("base")
    fuseki.store(dataset).update(f"{PROLOGUE} INSERT DATA {{ {CHAIN} }}")
    assert fuseki.store(dataset).query(f"{PROLOGUE} ASK {{ :hacksaw rdfs:subClassOf :tool }}").rows[0][0][0] == "true"
    project = Project(tmp_path / "project")
    with pytest.raises(StoreError, match="the dataset that lies under the reasoner"):
        project.init(store=fuseki.url(dataset))
    assert not project.folder.exists()
    project.init(store=fuseki.url("base"))
    assert links_in(stored(project).user) == {(EX + "hacksaw", EX + "saw"), (EX + "saw", EX + "tool")}
    with pytest.raises(StoreError, match="the dataset that lies under the reasoner"):
        project.scan(store=fuseki.url(dataset))


@pytest.mark.parametrize("is_older_project", [False, True])
def test_a_server_without_transactions_is_read_and_never_written(tmp_path, is_older_project):
    with StandIn() as server:
        server.store.update(editing(concepts("tool", "saw")))
        before = server.store.query(TICKETS).rows
        project = Project(tmp_path, store=server.url)
        server.has_transactions = is_older_project
        assert (project.init().summary["writes"] == "none") != is_older_project
        if is_older_project:  # which no `init` has tried
            shutil.rmtree(tmp_path / "state")
            server.has_transactions = False
        with pytest.raises(StoreError, match="kept the first half"):
            project.review_accept("saw", "tool")
        assert project.status().summary["concepts"] == 2
        assert server.store.query(TICKETS).rows == before


def test_a_writer_waits_for_its_turn_but_not_for_ever():
    store = EmbeddedStore()
    with turns.turn(store.query, store.update, seconds=60):
        with pytest.raises(StoreError, match="still writing"), turns.turn(store.query, store.update, seconds=0):
            pytest.fail("two writers at once")
        assert len(store.query(TICKETS).rows) == 1
    assert store.query(TICKETS).rows == []


@pytest.mark.parametrize("stop", [NoAnswerError, KeyboardInterrupt])
def test_the_ticket_of_a_write_that_may_still_run_stays_until_it_runs_out(stop):
    store = EmbeddedStore()
    with pytest.raises(stop), turns.turn(store.query, store.update, seconds=1):
        raise stop
    left = store.query(TICKETS).rows
    with turns.turn(store.query, store.update, seconds=60):
        assert len(left) == len(store.query(TICKETS).rows) == 1
        assert store.query(TICKETS).rows != left
