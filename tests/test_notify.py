"""Messages to a webhook of our own, on loopback."""

import json
import logging
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ontokom_kg import CheckError, Project, StoreError, config
from tests.java import free_port, wait_for
from tests.running import Daemon
from tests.store.standin import StandIn
from tests.support import classes, concepts, edit, turtle

SECRET = "s3cret"
LEAVES = [f"leaf{number}" for number in range(8)]
TREE = concepts("tool", "saw", "drill", *LEAVES) + ":saw skos:broader :tool . :drill skos:broader :tool ."
TREE += "".join(f":{leaf} skos:broader :drill ." for leaf in LEAVES)
QUICK = {"scorer": "head", "retries": 0}


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["message"]
        if self.server.status == 200:
            self.server.messages.append(message)
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hook) as server:
        server.messages, server.status = [], 200
        server.address = f"json://user:{SECRET}@127.0.0.1:{server.server_port}/{SECRET}"
        monkeypatch.setenv("ONTOKOM_NOTIFY", server.address)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def tools(project, tmp_path):
    project.load(turtle(tmp_path, TREE))
    return Project(project.folder, **QUICK)


def said(hook, project, **flags):
    """The messages of two passes in a row, as cron would run them."""
    hook.messages.clear()
    for _ in range(2):
        project.enrich(review_only=True, **flags)
    return hook.messages


def test_only_concepts_that_join_the_queue_are_news(hook, tools):
    assert said(hook, tools) == []
    edit(tools, concepts("jigsaw"))
    assert said(hook, tools, dry_run=True) == []
    assert said(hook, tools) == ["New in the review queue (1): jigsaw."]
    edit(tools, ':fret a skos:Concept ; skos:prefLabel "fret saw"@en')
    edit(tools, ':jigsaw skos:prefLabel "jig saw"@en', delete=":jigsaw skos:prefLabel ?old")  # it is ranked again
    assert said(hook, tools) == ["New in the review queue (1): fret saw."]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (":drill skos:broader :leaf0", '"drill" lies on a cycle'),
        (":leaf1 skos:related :tool", '"leaf1" is related to its ancestor "tool"'),
    ],
)
def test_an_editors_violation_is_news_once_and_again_if_it_comes_back(hook, tools, fault, words):
    for _ in range(2):
        edit(tools, fault)
        [message] = said(hook, tools)
        assert words in message
        edit(tools, delete=fault)
        assert said(hook, tools) == []


def test_a_class_under_two_disjoint_ones_is_news(hook, project, tmp_path):
    axioms = ":cat owl:disjointWith :dog . :pup rdfs:subClassOf :cat, :dog ."
    project.load(turtle(tmp_path, classes("cat", "dog", "pup") + axioms))
    [message] = said(hook, Project(project.folder, **QUICK))
    assert '"pup" lies under "cat" and "dog", which are disjoint' in message


def test_a_skip_that_repeats_is_one_message(hook, tools):
    tools.enrich()
    for lost in LEAVES[:6], LEAVES[6:]:
        edit(tools, delete=" ".join(f":{leaf} skos:broader :drill ." for leaf in lost))
        with pytest.raises(CheckError):
            tools.enrich()
    [message] = hook.messages
    assert "Skipped the pass" in message


def test_each_outage_is_one_message(hook, tmp_path):
    with StandIn() as server:
        project = Project(tmp_path / "project", **QUICK)
        project.init(store=server.url)
        project.load(turtle(tmp_path, TREE))
        for outages in 1, 2:
            for _ in range(2):
                with pytest.raises(StoreError):
                    project.enrich(store=f"http://127.0.0.1:{free_port()}/ds")
            project.enrich()
            assert ["Cannot reach" in message for message in hook.messages] == [True] * outages


def test_a_store_that_cannot_be_opened_is_news(hook, tools):
    shutil.rmtree(tools.folder / "store")
    with pytest.raises(StoreError):
        tools.enrich()
    assert "is gone" in hook.messages[0]


def test_watching_costs_no_request(hook, tmp_path):
    def requests(name, **settings):
        with StandIn() as server:
            project = Project(tmp_path / name, **QUICK, **settings)
            project.init(store=server.url)
            project.load(turtle(tmp_path, TREE + concepts("jigsaw")))
            server.requests = 0
            project.enrich()
            return server.requests

    assert requests("watched") == requests("unwatched", notify=()) < 10


def test_a_failing_address_fails_no_pass_loses_no_news_and_leaks_no_secret(hook, tools, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    closed = f"json://127.0.0.1:{free_port()}/{SECRET}"
    monkeypatch.setenv("ONTOKOM_NOTIFY", f"{closed} nonsense://{SECRET},{hook.address}")
    edit(tools, concepts("jigsaw"))
    hook.status = 500
    assert tools.enrich(review_only=True).summary["queued"] == 1
    hook.status = 200
    [message] = said(hook, tools)
    assert "jigsaw" in message
    assert "Address 2 of `notify` is not one" in caplog.text
    assert "Address 3 of `notify` did not take" in caplog.text
    tools.export(tools.folder / "backup.nq")
    Project(tools.folder / "new").init(notify=hook.address)
    files = [file.read_bytes() for file in tools.folder.rglob("*") if file.is_file()]
    assert SECRET not in f"{caplog.text} {config.read(tools.folder)!r} {files}"


def test_an_address_may_hold_commas(tmp_path):
    addresses = config.read(tmp_path, notify="mailto://h?to=a,b,json://h, json://i").notify
    assert [address.get_secret_value() for address in addresses] == ["mailto://h?to=a,b", "json://h", "json://i"]


def test_the_daemon_says_each_thing_once_also_after_a_restart(hook, tools):
    arguments = ("daemon", "--every", "0.2s", "--review-only")
    edit(tools, concepts("jigsaw") + ":drill skos:broader :leaf0")
    with Daemon(tools.folder, *arguments, ONTOKOM_SCORER="head") as daemon:
        daemon.logs("idle")
        edit(tools, delete="?child skos:broader ?parent")
        wait_for(lambda: len(hook.messages) == 2, what="the second message")
        daemon.next_logs(r"(?s)skipped.*skipped")
    with Daemon(tools.folder, *arguments, ONTOKOM_SCORER="head") as daemon:
        daemon.logs(r"(?s)skipped.*skipped")
    first, second = hook.messages
    assert ("jigsaw" in first, "cycle" in first, "Skipped" in second) == (True, True, True)


def test_apprise_is_imported_only_when_it_is_needed(tools):
    code = "import sys, ontokom_kg; ontokom_kg.Project(scorer='head').enrich(); sys.exit('apprise' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=tools.folder, check=True)
