"""A server that cuts its answers at a number of rows."""

import io

import pytest

from ontokom_kg import Project, StoreError
from ontokom_kg.store import WHOLE, row_cap
from ontokom_kg.store.remote import RemoteStore
from tests.store.standin import StandIn
from tests.support import concepts, turtle

QUERY = "SELECT ?o { ?s ?p ?o }"


@pytest.fixture
def server():
    with StandIn() as server:
        yield server


def filled(server, rows):
    server.store.update(f"INSERT DATA {{ <urn:s> <urn:p> {', '.join(map(str, range(rows)))} }}")
    return RemoteStore(server.url, server.url)


@pytest.mark.parametrize("tells", [False, True])
def test_a_cut_vocabulary_is_neither_read_nor_backed_up(server, tmp_path, tells):
    project = Project(tmp_path / "project")
    project.init(store=server.url)
    notes = "".join(f':c0 :note "{number}" .' for number in range(300))
    project.load(turtle(tmp_path, concepts(*(f"c{number}" for number in range(40))) + notes))
    server.cap, server.tells = 37, tells
    with pytest.raises(StoreError, match="cut its answer at 37 rows"):
        project.scan()
    server.cap = 250  # room for what placing reads, but not for everything
    assert project.scan().summary["concepts"] == 40
    with pytest.raises(StoreError, match="cut its answer at 250 rows"):
        project.export(tmp_path / "backup.nq")
    assert not (tmp_path / "backup.nq").exists()


@pytest.mark.parametrize("rows", [3, 9, 999, 1000, 1001, 1331, 2500])
def test_an_answer_is_whole_or_an_error(server, rows):
    filled(server, rows)
    server.cap = rows + 1
    assert len(RemoteStore(server.url, "").query(QUERY).rows) == rows
    server.cap = rows - 1
    with pytest.raises(StoreError, match="cut its answer"):
        RemoteStore(server.url, "").query(QUERY)
    with pytest.raises(StoreError, match="cut its answer"):
        RemoteStore(server.url, "").stream(QUERY, WHOLE, io.BytesIO())


def test_one_probe_serves_many_answers_but_not_for_ever(server, monkeypatch):
    store = filled(server, 50)
    for _ in range(3):
        store.query(QUERY)
    assert server.requests == 4
    server.cap = 20
    monkeypatch.setattr(row_cap, "TRUSTED_SECONDS", 0)
    with pytest.raises(StoreError, match="cut its answer"):
        store.query(QUERY)
