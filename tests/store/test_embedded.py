"""A store on disk that has lost files, has no room, or may only be read."""

import os
import shutil
import subprocess
import sys

import pyoxigraph as ox
import pytest

from ontokom_kg import Project, StoreError
from ontokom_kg.store.embedded import EmbeddedStore
from tests.support import concepts, link, states, turtle, workspace

# Once a write is committed, no file may grow any more.
FILLING_DISK = """
import resource
from ontokom_kg.cli.main import main
from ontokom_kg.store.embedded import EmbeddedStore

def update(store, text, update=EmbeddedStore.update):
    update(store, text)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

EmbeddedStore.update = update
main()
"""


@pytest.fixture
def loaded(project, tmp_path):
    project.load(turtle(tmp_path, concepts("tool", "saw", "drill") + ":saw skos:broader :tool ."))
    return project


def test_a_store_without_its_current_file_is_left_untouched_and_can_be_mended(loaded):
    store = loaded.folder / "store"
    (store / "CURRENT").unlink()
    before = {file.name: file.read_bytes() for file in store.iterdir()}
    for _ in range(2):
        with pytest.raises(StoreError, match="lost its file CURRENT") as raised:
            loaded.status()
    assert {file.name: file.read_bytes() for file in store.iterdir()} == before
    (store / "CURRENT").write_text(str(raised.value).split()[-1].rstrip(".") + "\n")
    assert loaded.status().summary["concepts"] == 3


@pytest.mark.parametrize("leaves_folder", [False, True])
def test_a_project_whose_store_is_gone_starts_empty_only_when_told(loaded, leaves_folder):
    shutil.rmtree(loaded.folder / "store")
    if leaves_folder:  # as a volume that is not mounted does
        (loaded.folder / "store").mkdir()
    for _ in range(2):
        with pytest.raises(StoreError, match="is gone"):
            loaded.status()
    shutil.rmtree(loaded.folder / "state")
    assert loaded.status().summary["concepts"] == 0


def test_a_project_of_the_first_release_has_no_store_until_it_is_used(tmp_path):
    (tmp_path / "ontokom.toml").write_text("format = 1\n")
    assert Project(tmp_path).status().summary["concepts"] == 0


def test_init_keeps_a_store_that_is_there(loaded):
    (loaded.folder / "ontokom.toml").unlink()
    loaded.init()
    assert loaded.status().summary["concepts"] == 3


def test_a_review_that_is_committed_before_the_disk_fills_is_reported_as_done(loaded):
    command = [sys.executable, "-c", FILLING_DISK, "-C", loaded.folder, "review", "accept", "drill", "tool"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert states(loaded.scan())["drill"] == "linked"


def test_commands_leave_no_logs_behind(loaded):
    for _ in range(3):
        loaded.status()
    assert [file.name for file in (loaded.folder / "store").glob("LOG*")] == ["LOG"]


def as_reader(project, *arguments, **environment):
    """Runs a command while nothing in the project may be written. Root first gives up its right to do so anyway."""
    bound = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*bound, sys.executable, "-m", "ontokom_kg", "-C", project.folder, *arguments]
    subprocess.run(["chmod", "-R", "a-w", project.folder], check=True)
    try:
        return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    finally:
        subprocess.run(["chmod", "-R", "u+w", project.folder], check=True)


def test_a_read_only_project_can_be_read_and_says_why_it_takes_no_write(loaded, tmp_path):
    link(loaded, ("drill", "tool"))
    status = as_reader(loaded, "status")
    assert status.returncode == 0 and "links of ours: 1" in status.stderr, status.stderr
    export = as_reader(loaded, "export", "-o", tmp_path / "read.nt")
    assert export.returncode == 0 and "1 unreviewed links" in export.stderr, export.stderr
    loaded.export(tmp_path / "own.nt")
    assert (tmp_path / "read.nt").read_text() == (tmp_path / "own.nt").read_text()
    undo = as_reader(loaded, "undo", "last")
    assert undo.returncode == StoreError.exit_code and "is read-only" in undo.stderr


def test_a_reader_does_not_read_beside_a_writer(loaded):
    with workspace(loaded):
        assert "Another command is using" in as_reader(loaded, "status", ONTOKOM_TIMEOUT="0.1").stderr


def chain(count):
    """Quads on one blank node at the start and at the end, with many others between."""
    text = "".join(f"<urn:s{number}> <urn:p> <urn:o> .\n" for number in range(count))
    return list(ox.parse(f"_:b <urn:first> <urn:o> .\n{text}_:b <urn:last> <urn:o> .", ox.RdfFormat.N_TRIPLES))


def size(store):
    return int(store.query("SELECT (COUNT(*) AS ?n) { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }").rows[0][0].value)


def test_a_load_in_pieces_keeps_a_blank_node_whole(tmp_path):
    store = EmbeddedStore(tmp_path)
    store.add(chain(50_000))
    assert size(store) == 50_002
    assert len(store.query("SELECT * { ?b <urn:first> ?o ; <urn:last> ?o }").rows) == 1
    assert not store.query("SELECT ?g { GRAPH ?g { } }").rows


@pytest.mark.parametrize("failure", ["raise OSError('No space left')", "os._exit(9)"])
def test_a_load_in_pieces_that_is_cut_short_leaves_nothing(tmp_path, failure):
    script = f"""import os, pathlib, pyoxigraph as ox
from ontokom_kg.store import embedded, spool
def failing():
    {failure}
embedded.LOADERS, pieces = 1, spool.Spool.pieces
spool.Spool.pieces = lambda self, count: [*pieces(self, count), failing]
quads = (ox.Quad(ox.NamedNode(f"urn:s{{n}}"), *[ox.NamedNode("urn:p")] * 2) for n in range(embedded.BULK))
embedded.EmbeddedStore(pathlib.Path({str(tmp_path)!r})).add(list(quads))"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode
    store = EmbeddedStore(tmp_path)
    assert size(store) == 0
    store.update("INSERT DATA { <urn:s> <urn:p> <urn:o> }")
    store.close()
    assert size(EmbeddedStore(tmp_path)) == 1


def test_a_load_in_pieces_that_is_interrupted_twice_leaves_nothing(tmp_path):
    script = f"""import pathlib, signal, threading, time, pyoxigraph as ox
from ontokom_kg.store import embedded, spool
signal.signal(signal.SIGINT, signal.default_int_handler)
given_up, pieces = threading.Event(), spool.Spool.pieces
def slow(quads):
    for _ in range(2):
        if not given_up.wait(0.2):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    given_up.wait()
    return pieces(quads, 1)[0]()
spool.Spool.pieces = lambda self, count: [lambda: slow(self)]
quads = (ox.Quad(ox.NamedNode(f"urn:s{{n}}"), *[ox.NamedNode("urn:p")] * 2) for n in range(embedded.BULK))
store = embedded.EmbeddedStore(pathlib.Path({str(tmp_path)!r}))
try:
    store.add(list(quads))
finally:
    given_up.set()
    while not store.query("SELECT * {{ ?s ?p ?o }} LIMIT 1").rows:  # until the loader has ended
        time.sleep(0.05)"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert b"KeyboardInterrupt" in done.stderr
    assert size(EmbeddedStore(tmp_path)) == 0
