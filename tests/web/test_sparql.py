"""What the public endpoint will not do, and how it says why."""

import socket

import psutil
import pytest

from ontokom_kg import InputError
from ontokom_kg.store import WHOLE, bounded
from tests.java import wait_for
from tests.support import EX, classes, concepts, link, stored, turtle, workspace
from tests.web.support import browsing

TREE = concepts("top", "a", "x", "service") + ":a skos:broader :top ."


@pytest.fixture
def small(project, tmp_path):
    project.load(turtle(tmp_path, TREE))
    link(project, ("x", "a"))
    return project


@pytest.mark.parametrize("any_project", ["embedded", "plain"], indirect=True)
def test_the_endpoint_answers_in_the_format_asked_for_and_only_reads(any_project, tmp_path):
    any_project.load(turtle(tmp_path, TREE))
    link(any_project, ("x", "a"))
    before = stored(any_project)
    with browsing(any_project) as client, socket.create_server(("127.0.0.1", 0)) as listener:
        answer = client.get("/sparql", query_string={"query": f"SELECT ?service {{ <{EX}x> skos:broader ?service }}"})
        assert answer.json["results"]["bindings"][0]["service"]["value"] == EX + "a"
        for query, media in (
            ("ASK {}", "application/sparql-results+xml"),
            (f"DESCRIBE <{EX}x>", "application/n-triples"),
        ):
            answer = client.post(
                "/sparql", data=query, content_type="application/sparql-query", headers={"Accept": media}
            )
            assert (answer.mimetype, answer.text[0]) == (media, "<")
        assert client.post("/sparql", data={"update": "DROP ALL"}).status_code == 403
        assert client.post("/sparql", data={"query": "DROP ALL"}).status_code == 400

        url = f"<http://127.0.0.1:{listener.getsockname()[1]}/>"
        for clause in ("SERVICE", "service SILENT", "\\u0053ERVICE", "FILTER(1<2)SERVICE#>\n"):
            refusal = client.post("/sparql", data={"query": f"SELECT * {{ {clause} {url} {{ ?s ?p ?o }} }}"})
            assert (refusal.status_code, "SERVICE" in refusal.text) == (400, True)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert stored(any_project) == before


def product(size):
    return " ".join(f"GRAPH ?g{n} {{ ?s{n} ?p{n} ?o{n} }}" for n in range(size))


@pytest.mark.parametrize(
    ("query", "seconds", "cause"),
    [
        (f"SELECT (COUNT(*) AS ?n) {{ {product(9)} }}", 2, "stopped"),
        (f"SELECT * {{ {product(5)} }}", 60, "larger than"),
        ("ASK " + "{" * 100_000, 60, "nested|not a valid"),
    ],
    ids=["time", "size", "depth"],
)
def test_a_query_is_bounded(small, tmp_path, query, seconds, cause):
    with workspace(small) as it, pytest.raises(InputError, match=cause):
        bounded.ask(it.store, query, WHOLE, tmp_path, seconds)


@pytest.mark.parametrize("any_project", ["ds"], indirect=True)
def test_a_query_that_was_stopped_ends_on_the_server(any_project, fuseki, tmp_path):
    any_project.load(turtle(tmp_path, TREE))
    with workspace(any_project) as it, pytest.raises(InputError, match="stopped"):
        bounded.ask(it.store, f"SELECT (COUNT(*) AS ?n) {{ {product(12)} }}", WHOLE, tmp_path, seconds=3)
    java = psutil.Process(fuseki.process.pid)
    wait_for(lambda: java.cpu_percent(interval=0.5) < 5, seconds=20, what="Fuseki to be idle")


@pytest.mark.parametrize("any_project", ["embedded", "ds"], indirect=True)
def test_an_error_names_its_own_cause_and_place(any_project, tmp_path):
    any_project.load(turtle(tmp_path, TREE))
    with pytest.raises(InputError, match=r"line 1, column 1\d\b"):
        any_project.query("SELECT ?s WHER { ?s ?p ?o }")
    with browsing(any_project) as client:
        unclosed = client.post("/sparql", data={"query": 'SELECT * {\n?s ?p "a service"'}).text
        assert ("SERVICE, which" in unclosed, "line 2, column 18" in unclosed) == (False, True)
        update = f"PREFIX : <{EX}> # a note\ninsert data {{ :a :b :c }}"
        assert "That is an update" in client.post("/query", data={"text": update}).text


@pytest.mark.parametrize("any_project", ["embedded", "ds"], indirect=True)
def test_a_defined_class_has_the_ancestors_that_the_tree_shows(any_project, tmp_path):
    cheesy = "[ owl:intersectionOf ( :pizza [ owl:onProperty :has ; owl:someValuesFrom :cheese ] ) ]"
    text = f":pizza rdfs:subClassOf :food . :cheesy owl:equivalentClass {cheesy} ."
    any_project.load(turtle(tmp_path, classes("food", "pizza", "cheesy", "cheese") + text))
    assert [row["label"] for row in any_project.query(named="ancestors", concept="cheesy")] == ["food", "pizza"]
    assert [row["label"] for row in any_project.query(named="descendants", concept="food")] == ["cheesy", "pizza"]
