"""A store on disk that has lost files, or has no room."""

import shutil
import subprocess
import sys

import pytest

from ontokom_kg import Project, StoreError
from tests.support import concepts, states, turtle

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
