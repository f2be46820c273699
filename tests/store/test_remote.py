"""Servers that misbehave."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import pytest

from ontokom_kg import InputError, StoreError
from ontokom_kg.store.remote import RemoteStore
from ontokom_kg.store.terms import Literal, node, sparql
from tests import java
from tests.java import PASSWORD, USER, free_port

JSON = {"Content-Type": "application/sparql-results+json", "Fuseki-Request-Id": "1"}
ANSWER = b'{"head": {"vars": ["s"]}, "results": {"bindings": [{"s": {"type": "uri", "value": "urn:a b"}}]}}'
QUERY = "SELECT ?s { ?s ?p ?o }"


@pytest.fixture
def serving():
    """Starts a server that gives the replies in turn, and the last one from then on."""
    servers = []

    def serve(*replies, delay=0):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                requests.append((self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"] or 0))))
                status, headers, body = replies[min(len(requests), len(replies)) - 1]
                time.sleep(delay)
                self.send_response_only(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_POST

            def log_message(self, *_):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}/ds", requests

    yield serve
    for server in servers:
        server.shutdown()


@pytest.mark.parametrize("status", [301, 302, 307])
def test_a_redirect_is_an_error_and_the_password_goes_nowhere_else(serving, status):
    elsewhere, arrived = serving((200, JSON, ANSWER))
    url, _ = serving((status, {"Location": elsewhere}, b""))
    with pytest.raises(StoreError, match="redirects are not followed"):
        RemoteStore(serving((200, JSON, ANSWER))[0], url, USER, PASSWORD).update("CLEAR ALL")
    assert arrived == []


def test_a_time_out_under_a_second_counts(serving):
    url, _ = serving((200, JSON, ANSWER), delay=3)
    with pytest.raises(StoreError, match=r"no answer in 0\.2 s"):
        RemoteStore(url, url, timeout=0.2, retries=0).query(QUERY)


@pytest.mark.parametrize("request_name", ["query", "update"])
def test_a_web_page_is_no_answer(serving, request_name):
    url, _ = serving((200, {"Content-Type": "text/html"}, b"<html>Please log in</html>"))
    queries = serving((200, JSON, ANSWER))[0] if request_name == "update" else url
    with pytest.raises(StoreError, match=r"text/html|web page"):
        getattr(RemoteStore(queries, url), request_name)(QUERY)


def test_a_cut_answer_and_a_busy_server_are_tried_again(serving):
    url, requests = serving((200, JSON, ANSWER[:-9]), (503, {}, b""), (200, JSON, ANSWER))
    assert RemoteStore(url, url).query(QUERY).rows == [("urn:a b",)]
    assert len(requests) == 3


def test_rows_that_virtuoso_found_before_its_time_out_are_a_cut_answer(serving):
    url, _ = serving((200, JSON | {"X-SQL-State": "S1TAT"}, ANSWER))
    with pytest.raises(StoreError, match="cut answer"):
        RemoteStore(url, url, retries=0).query(QUERY)


def test_retries_are_bounded(serving):
    url, requests = serving((200, JSON, ANSWER[:-9]))
    with pytest.raises(StoreError, match="cut answer"):
        RemoteStore(url, url, retries=2).query(QUERY)
    assert len(requests) == 3


def test_queries_and_updates_go_to_their_own_urls(serving):
    (queries, asked), (updates, told) = serving((200, JSON, ANSWER)), serving((204, {}, b""))
    store = RemoteStore(queries, updates)
    store.query(QUERY)
    store.update("CLEAR ALL")
    assert [body.partition(b"+")[0] for _, _, body in asked] == [b"query=SELECT", b"query=ASK"]  # which server is it?
    assert [(headers["Content-Type"], body) for _, headers, body in told] == [
        ("application/sparql-update", b"CLEAR ALL")
    ]


def test_a_digest_login_is_named(serving):
    url, _ = serving((401, {"WWW-Authenticate": 'Digest realm="TripleStore", nonce="1"'}, b""))
    with pytest.raises(StoreError, match="asks for a Digest login"):
        RemoteStore(url, url, USER, PASSWORD).query(QUERY)


@pytest.mark.parametrize(
    ("headers", "path", "told"),
    [
        ({"Fuseki-Request-Id": "1"}, "", ["7"]),
        ({"Server": "Virtuoso/07.20.3242"}, "", ["7000"]),
        ({}, "/repositories/plants", ["7"]),
        ({}, "", None),
    ],
)
def test_each_server_is_told_in_its_own_unit_when_to_end_a_query(serving, headers, path, told):
    url, requests = serving((200, {"Content-Type": JSON["Content-Type"]} | headers, ANSWER))
    RemoteStore(url + path, "", server_timeout=7).query(QUERY)
    assert parse_qs(requests[-1][2].decode()).get("timeout") == told


@pytest.mark.parametrize("text", ["DROP ALL", "# SELECT\nDEFINE sql:log-enable 2 CLEAR GRAPH <urn:g>"])
def test_what_is_no_query_is_not_sent_as_one(serving, text):
    url, requests = serving((200, JSON, ANSWER))
    with pytest.raises(InputError, match="read-only"):
        RemoteStore(url, url).query(text)
    assert requests == []


def test_an_iri_that_the_server_should_not_hold_is_mended_for_export():
    assert node("http://e.org/a b|c#d#e%").value == "http://e.org/a%20b%7Cc#d%23e%25"


def test_a_server_that_is_down_is_named():
    url = f"http://127.0.0.1:{free_port()}/ds"
    with pytest.raises(StoreError, match=f"Cannot reach {url}"):
        RemoteStore(url, url, retries=0).query(QUERY)


def test_fuseki_refusals_name_the_next_step_and_never_the_password(fuseki):
    wrong = RemoteStore(fuseki.url(), fuseki.url("ds/update"), USER, "not-the-password")
    for store, cause in (
        (wrong, "ONTOKOM_PASSWORD"),
        (RemoteStore(fuseki.url(), fuseki.url(), USER, PASSWORD), "read-only"),
        (fuseki.store("no"), "URL"),
    ):
        with pytest.raises(StoreError, match=cause) as raised:
            store.update("CLEAR ALL")
        assert store.password not in f"{raised.value} {store!r}"


def test_the_bundled_fuseki_takes_a_password_whole(tmp_path, monkeypatch):
    password = " horse,battery\\staple: é$ "
    monkeypatch.setattr(java, "PASSWORD", password)
    server = java.Fuseki(tmp_path).start()
    try:
        server.store().update("CLEAR ALL")
        for part in "horse", " horse", password.strip():
            with pytest.raises(StoreError, match="401"):
                RemoteStore(server.url(), server.url("ds/update"), USER, part).update("CLEAR ALL")
    finally:
        server.stop()


def test_a_datasets_named_endpoints_are_found(fuseki):
    found = [
        RemoteStore(url, url, USER, PASSWORD).located() for url in map(fuseki.url, ["plain", "ds", "frozen", "no"])
    ]
    assert found == [{}, {"update_url": fuseki.url("ds/update")}, {"query_url": fuseki.url("frozen/sparql")}, {}]


def test_an_update_may_be_larger_than_a_form(fuseki):
    fuseki.emptied()
    text = sparql(Literal("x" * 2**20))
    fuseki.store().update(
        f"INSERT DATA {{ GRAPH <urn:g> {{ {' '.join(f'<urn:s{n}> <urn:p> {text} .' for n in range(26))} }} }}"
    )
    assert len(fuseki.store().query(QUERY).rows) == 26
