"""Who gets in."""

import json
import urllib.error
import urllib.request

import pytest

from tests.support import concepts, link, stored, turtle
from tests.web.support import browsing, serving

TOKEN = "a-long-enough-secret"
TREE = concepts("top", "a", "x") + ":a skos:broader :top ."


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


@pytest.mark.parametrize("host", ["127.0.0.1:8377", "kg.example"], ids=["nginx's default", "host passed on"])
def test_behind_a_proxy_the_public_address_may_post_and_no_other(small, host):
    with browsing(small, public_url="https://KG.example:443/review/") as client:
        for origin, code in (
            ("https://other.example", 403),
            ("https://kg.example.org", 403),
            ("https://kg.example", 303),
        ):
            assert (
                client.post("/undo", data={"run": "last"}, headers={"Host": host, "Origin": origin}).status_code == code
            )
        assert "https://KG.example:443/review/sparql" in client.get("/query").text
    assert stored(small).links == set()


def test_links_start_with_the_path_of_the_public_address(small):
    with serving(small, public_url="https://kg.example/review/") as url:
        for address in url, url.removesuffix("review/"):  # a proxy may strip the path, or not
            assert b'href="/review/runs"' in urllib.request.urlopen(address + "tree").read()
