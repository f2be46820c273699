"""Who gets in, and what the public endpoint will not do."""

import json
import socket
import urllib.error
import urllib.request
from contextlib import contextmanager

import pytest
from prometheus_client import CollectorRegistry

from ontokom_kg import InputError, Project
from ontokom_kg.store import WHOLE, bounded
from ontokom_kg.web.app import create_app
from ontokom_kg.web.desk import Desk
from ontokom_kg.web.servers import lending_store
from tests.support import EX, concepts, edit, link, stored, turtle, workspace

TOKEN = "a-long-enough-secret"
TREE = concepts("top", "a", "x", "service") + ":a skos:broader :top ."


@contextmanager
def browsing(project, **settings):
    with workspace(Project(project.folder, **settings)) as it, lending_store(it):
        yield create_app(Desk(it), CollectorRegistry()).test_client()


@pytest.fixture
def small(project, tmp_path):
    project.load(turtle(tmp_path, TREE))
    link(project, ("x", "a"))
    return project


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_site_can_neither_decide_nor_ask(small, headers):
    before = stored(small)
    with browsing(small) as client:
        assert client.post("/undo", data={"run": "last"}, headers=headers).status_code == 403
        assert client.get("/sparql?query=ASK{}", headers=headers).status_code == 403
        assert stored(small) == before
        assert client.post("/undo", data={"run": "last"}, headers={"Origin": "http://localhost"}).status_code == 303
    assert stored(small).links == set()


def test_with_a_token_everything_but_the_health_check_needs_it(small):
    with browsing(small, token=TOKEN) as client:
        for path in ("/", "/tree", "/runs", "/metrics", "/sparql?query=ASK{}"):
            assert client.get(path).status_code == client.get(path, auth=("me", "guess")).status_code == 401
            assert (
                client.get(path, headers={"Authorization": f"Bearer {TOKEN}", "Host": "kg.example"}).status_code == 200
            )
        assert client.get("/healthz").status_code == 200
        assert 'value="a reviewer"' in client.get("/", auth=("a reviewer", TOKEN)).text


def test_the_private_endpoint_needs_its_token(small):
    with browsing(small):
        port = json.loads((small.folder / "endpoint.json").read_text())["port"]
        headers = {"Content-Type": "application/sparql-update"}
        with pytest.raises(urllib.error.HTTPError, match="401"):
            urllib.request.urlopen(urllib.request.Request(f"http://127.0.0.1:{port}/sparql", b"DROP ALL", headers))
    assert stored(small).links


def test_a_page_that_is_out_of_date_decides_nothing(small):
    with browsing(small) as client:
        seen = client.get("/?asserted=1").text.split('name="seen" value="')[1].split('"')[0]
        small.review_reject("x")
        form = {"concept": EX + "x", "seen": seen, "parent": EX + "a"}
        assert "meanwhile" in client.post("/decide", data=form, follow_redirects=True).text
    assert stored(small).links == set()


def test_the_tree_survives_great_depth_many_children_and_a_cycle(small):
    edit(
        small,
        "".join(
            f"{concepts(f'deep{n}', f'wide{n}')} :deep{n} skos:broader :deep{n + 1} . :wide{n} skos:broader :a ."
            for n in range(1000)
        ),
    )
    edit(small, ":top skos:broader :a")
    with browsing(small) as client:
        assert "deep0" in client.get(f"/tree?concept={EX}deep0").text
        assert "… 802 more" in client.get(f"/tree?concept={EX}a").text
        assert "wide999" in client.get("/tree?q=WIDE999").text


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
