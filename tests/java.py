"""The Java programs that the tests run: their jars, and a Fuseki started from the files in docker/."""

import base64
import os
import shutil
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest
from filelock import FileLock

from ontokom_kg.store.remote import RemoteStore

ROOT = Path(__file__).parent.parent
USER, PASSWORD = "ontokom", "correct-horse-battery"
UPDATES = "fuseki:operation fuseki:update"
SERVICE = """
[] a fuseki:Service ; fuseki:name "{name}" ; fuseki:dataset {dataset} ; fuseki:endpoint
    [ fuseki:operation fuseki:query ] , [ fuseki:operation fuseki:update ; fuseki:name "update" ] .
"""
INFERRING = """[ a ja:RDFDataset ; ja:defaultGraph [
    a ja:InfModel ; ja:baseModel [ a tdb2:GraphTDB2 ; tdb2:dataset <urn:base> ] ;
    ja:reasoner [ ja:reasonerURL <http://jena.hpl.hp.com/2003/{}> ]
] ]"""
REASONERS = (
    '<urn:base> a tdb2:DatasetTDB2 ; tdb2:location "base" .'
    + SERVICE.format(name="base", dataset="<urn:base>")
    + SERVICE.format(name="inferred", dataset=INFERRING.format("OWLMicroFBRuleReasoner"))
    + SERVICE.format(name="rules", dataset=INFERRING.format("TransitiveReasoner"))
)


def jars(folder):
    if not (shutil.which("java") and shutil.which("mvn")):
        pytest.skip("needs Java 17 and Maven")
    with FileLock(folder / "lib.lock"):
        subprocess.run(["make", "--silent", "-C", ROOT, f"{folder.relative_to(ROOT)}/lib"], check=True)
    return folder / "lib"


def triples_by_jena(path):
    """A file's triples as Jena reads them, as lines of N-Triples."""
    command = [
        "java",
        "-Dfile.encoding=UTF-8",
        "-cp",
        f"{jars(ROOT / 'docker')}/*",
        "riotcmd.riot",
        "--output=nt",
        path,
    ]
    return set(subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.split("\n")) - {""}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=120, what="a condition"):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


class Fuseki:
    """Serves /ds as shipped, /plain with nameless updates and no union graph, and /frozen with named queries alone.

    /inferred is an OWL reasoner over /base, and /rules a reasoner over the same that states no axioms.
    """

    def __init__(self, folder):
        jars(ROOT / "docker")
        self.folder, self.port = folder, free_port()
        shipped = (ROOT / "docker/fuseki.ttl").read_text()
        service = shipped[shipped.index("[] a fuseki:Service") :]

        def variant(name):
            return service.replace('"ds"', f'"{name}"').replace('location "data"', f'location "{name}"')

        plain = variant("plain").replace("unionDefaultGraph true", "unionDefaultGraph false")
        plain = plain.replace("fuseki:endpoint", f'fuseki:endpoint [ {UPDATES} ; fuseki:allowedUsers "{USER}" ] ,')
        frozen = variant("frozen").replace(UPDATES, "fuseki:operation fuseki:gsp-r")
        frozen = frozen.replace("[ fuseki:operation fuseki:query ] ,", "")
        (folder / "fuseki.ttl").write_text(shipped + plain + frozen + REASONERS)

    def start(self):
        environment = os.environ | {"ONTOKOM_PASSWORD": PASSWORD, "FUSEKI_CONFIG": str(self.folder / "fuseki.ttl")}
        command = [ROOT / "docker/fuseki.sh", "--localhost", "--port", str(self.port)]
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=log, stderr=log)
        wait_for(self._answers, what="Fuseki")
        return self

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()[-2000:]
        try:
            return urllib.request.urlopen(self.url("$/ping"), timeout=5).read()
        except OSError:
            return False

    def stop(self):
        self.process.kill()
        self.process.wait()

    def url(self, dataset="ds"):
        return f"http://127.0.0.1:{self.port}/{dataset}"

    def store(self, dataset="ds"):
        return RemoteStore(self.url(dataset), self.url(f"{dataset}/update"), USER, PASSWORD)

    def emptied(self, dataset="ds"):
        self.store(dataset).update("DROP ALL")
        return self.url(dataset)

    def upload(self, dataset, data, media, graph=None, whole=False):
        """As a user would, without `ontokom load`."""
        credentials = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        headers = {"Content-Type": media, "Authorization": f"Basic {credentials}"}
        target = f"{self.url(dataset)}/data" + ("" if whole else f"?graph={graph}" if graph else "?default")
        urllib.request.urlopen(urllib.request.Request(target, data, headers, method="PUT")).close()
