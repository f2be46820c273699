"""The servers of the matrix (benchmarks/servers.py), each on loopback with its data in one folder."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from ontokom_kg import StoreError
from ontokom_kg.store.remote import RemoteStore
from tests.java import PASSWORD, USER, free_port, jars, wait_for

RDF4J = Path(__file__).parent / "rdf4j"
VIRTUOSO_SETTINGS = """[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
[HTTPServer]
ServerPort = 127.0.0.1:{port}
Charset = UTF-8
[SPARQL]
ResultSetMaxRows = 1000000
"""
VIRTUOSO_RIGHTS = """GRANT SPARQL_UPDATE TO "SPARQL";
DB.DBA.RDF_DEFAULT_USER_PERMS_SET('nobody', 7);
"""


class Server:
    """`url` is what a user would give to `init`."""

    paths = "", "", ""  # of that URL, of queries, and of updates

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url, *self._endpoints = (f"http://127.0.0.1:{self.port}{path}" for path in self.paths)

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command(), cwd=self.folder, stdout=log, stderr=log)
        wait_for(self._answers, what=type(self).__name__)
        return self

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()[-2000:]
        with suppress(StoreError):
            return RemoteStore(*self._endpoints, retries=0).query("ASK {}")
        return False

    def stop(self):
        self.process.kill()
        self.process.wait()

    def store(self):
        return RemoteStore(*self._endpoints)

    def emptied(self):
        self.store().update("DROP ALL")
        return self.url


class Oxigraph(Server):
    paths = "", "/query", "/update"

    def command(self):
        return [program("oxigraph"), "serve", "--location", "data", "--bind", f"127.0.0.1:{self.port}"]


class Rdf4j(Server):
    paths = "/repositories/test", "/repositories/test", "/repositories/test/statements"
    sail = "plain"

    def command(self):
        return ["java", "-cp", f"{jars(RDF4J)}/*", RDF4J / "Endpoint.java", str(self.port), self.sail]


class Rdf4jWithReasoner(Rdf4j):
    sail = "rdfs"


class Virtuoso(Server):
    paths = "/sparql", "/sparql", "/sparql"

    def command(self):
        (self.folder / "virtuoso.ini").write_text(VIRTUOSO_SETTINGS.format(port=self.port, sql_port=free_port()))
        (self.folder / "autoexec.isql").write_text(VIRTUOSO_RIGHTS)
        return [program("virtuoso-t"), "+foreground"]

    def emptied(self):
        """It has no DROP ALL, and has graphs of its own."""
        store = self.store()
        for (graph,) in store.query("SELECT DISTINCT ?graph { GRAPH ?graph { ?s ?p ?o } }").rows:
            if graph.startswith(("urn:", "http://e.org/")):
                store.update(f"CLEAR GRAPH <{graph}>")
        return self.url


class FusekiDataset:
    """One dataset of the suite's Fuseki, with the same calls as a `Server`."""

    def __init__(self, fuseki, name):
        self.fuseki, self.name, self.url = fuseki, name, fuseki.url(name)

    def store(self):
        return self.fuseki.store(self.name)

    def emptied(self):
        return self.fuseki.emptied(self.name)


OTHERS = {"oxigraph": Oxigraph, "rdf4j": Rdf4j, "rdf4j-rdfs": Rdf4jWithReasoner, "virtuoso": Virtuoso}
LOGIN = {"user": USER, "password": PASSWORD}  # the others take no notice of it


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name}, which `make servers` installs")
