"""One suite for every store."""

import threading

import pyoxigraph as ox
import pytest

from ontokom_kg import InputError, OntokomError
from ontokom_kg.graph.checksum import checksum, summed
from ontokom_kg.store import Graphs
from ontokom_kg.store.embedded import EmbeddedStore
from ontokom_kg.store.terms import XSD, Literal, sparql
from ontokom_kg.web.servers import lending_store
from tests.support import workspace

AWKWARD = ['"} ; DROP ALL #', "back\\slash \\u0022", "two\r\nlines\t", "Größe 日本 😀", "<b>'x'</b>", "100%"]


@pytest.fixture
def store(store_name, empty_server, request, tmp_path):
    if store_name == "embedded":
        yield EmbeddedStore(tmp_path / "store")
    elif store_name == "lent":
        project = request.getfixturevalue("project")
        with workspace(project) as holder, lending_store(holder), workspace(project) as other:
            assert other.store.version() is None
            yield other.store
    else:
        yield empty_server(store_name).store()


def insert(store, triples, graph="urn:g"):
    store.update(f"INSERT DATA {{ GRAPH <{graph}> {{ {triples} }} }}")


def objects(store, *graphs):
    return {o for (o,) in store.query("SELECT ?o { ?s ?p ?o }", Graphs(graphs or ["urn:g"])).rows}


def test_any_text_comes_back_as_it_went_in(store):
    literals = {Literal(text, "en") for text in AWKWARD} | {Literal("0.5", None, XSD + "decimal")}
    insert(store, " ".join(f"<urn:s> <urn:p> {sparql(literal)} ." for literal in literals))
    assert objects(store) == literals


def test_the_store_and_we_compute_the_same_checksum(store):
    insert(store, " ".join(f"<urn:é> <urn:p> {sparql(Literal(text))}, [ <urn:q> true ] ." for text in AWKWARD))
    query, scope = "SELECT ?s ?p ?o { ?s ?p ?o }", Graphs(["urn:g"])
    [(theirs,)] = store.query("".join(summed(query)), scope).rows
    assert int(theirs.value) == checksum(store.query(query, scope).rows) > 0


def test_a_query_sees_only_the_graphs_named(store):
    for number in (1, 2, 3):
        insert(store, f"<urn:s> <urn:p> <urn:o{number}>", f"urn:g{number}")
    assert objects(store, "urn:g1", "urn:g3") == {"urn:o1", "urn:o3"}


def test_each_form_of_query_gives_rows(store):
    store.add([ox.Quad(*map(ox.NamedNode, ("urn:s", "http://e.org/p", "urn:o", "urn:g")))])
    scope = Graphs(["urn:g"])
    assert store.query("ASK { ?s ?p ?o }", scope).rows[0][0].value == "true"
    assert store.query("CONSTRUCT WHERE { ?s ?p ?o }", scope).rows == [("urn:s", "http://e.org/p", "urn:o")]
    assert store.query("SELECT ?s ?none { ?s ?p ?o }", scope) == (["s", "none"], [("urn:s", None)])


def test_an_update_that_fails_midway_leaves_nothing(store):
    insert(store, "<urn:s> <urn:p> <urn:old>")
    mistakes = "DROP GRAPH <urn:absent> ; CLEAR GRAPH <urn:absent> ; CREATE GRAPH <urn:g>"  # each server forgives some
    with pytest.raises(OntokomError):
        store.update(f"INSERT DATA {{ GRAPH <urn:g> {{ <urn:s> <urn:p> <urn:new> }} }} ; {mistakes}")
    assert objects(store) == {"urn:old"}


def test_an_update_is_no_query(store):
    insert(store, "<urn:s> <urn:p> <urn:o>")
    with pytest.raises(InputError, match="read-only"):
        store.query("DROP ALL")
    assert objects(store) == {"urn:o"}


def test_an_update_is_not_taken_for_ask_by_a_word_in_an_iri(store):
    insert(store, "<urn:s> <urn:p> <urn:o>", "http://e.org/tasks")
    store.update("WITH <http://e.org/tasks> DELETE { ?s ?p ?o } WHERE { ?s ?p ?o }")
    assert objects(store, "http://e.org/tasks") == set()


def test_only_one_of_many_threads_wins_a_conditional_update(store):
    def race(number):
        for subject in range(10):
            taken = f"GRAPH <urn:g> {{ <urn:s{subject}> <urn:p>"
            store.update(f"INSERT {{ {taken} {number} }} }} WHERE {{ FILTER NOT EXISTS {{ {taken} ?any }} }} }}")

    threads = [threading.Thread(target=race, args=[number]) for number in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(store.query("SELECT * { GRAPH <urn:g> { ?s ?p ?o } }").rows) == 10


def test_a_bad_iri_never_reaches_a_query():
    with pytest.raises(InputError):
        sparql("urn:a> } ; DROP ALL ; #")


@pytest.mark.parametrize("count", [1, 10_000])
def test_added_triples_go_home_and_named_graphs_stay(store, count):
    text = "".join(f"<urn:s> <urn:p> <urn:o{n}> .\n" for n in range(count)) + "<urn:s> <urn:p> <urn:own> <urn:g> ."
    store.add(list(ox.parse(text, ox.RdfFormat.N_QUADS)), ox.NamedNode("urn:home"))
    assert (len(objects(store, "urn:home")), objects(store, "urn:g")) == (count, {"urn:own"})
