"""A store on disk that has lost files, has no room, or may only be read."""

import os
import shutil
import subprocess
import sys

import pytest

from ontokom_kg import Project, StoreError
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
