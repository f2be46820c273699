import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from distributed import Client

from ontokom_kg.corpus import tokens
from ontokom_kg.corpus.reading import shards
from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import bundled
from ontokom_kg.types import quiet
from ontokom_kg.workflows.learn import draft as drafts
from ontokom_kg.workflows.learn.options import Options

TEXT = Path(bundled("ontologies/example-text"))


def counted(corpus, folder, progress=quiet, **options):
    draft = drafts.Draft([corpus], folder, Options(**options), progress)
    return draft, tokens.add_cooccurrences(draft.cooccurrences)


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    """Thirty shards."""
    monkeypatch.setattr(drafts, "write_shards", partial(shards.write_shards, size=1))
    (folder := tmp_path / "corpus").mkdir()
    for number in range(10):
        for path in TEXT.iterdir():
            (folder / f"{number}-{path.name}").write_bytes(path.read_bytes())
    return folder


@pytest.fixture
def cluster(tmp_path):
    """The address of a scheduler, and its two worker processes."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, common = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    commands = [["scheduler", "--port", str(port), "--dashboard-address", "127.0.0.1:0", *common]]
    commands += [
        ["worker", address, "--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0", *common]
    ] * 2
    with ExitStack() as stack:
        processes = []
        for command in commands:
            process = subprocess.Popen([sys.executable, "-m", "dask", *command], stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            processes.append(process)
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]


def test_a_cluster_counts_as_local_processes_do_even_when_a_worker_is_killed(corpus, cluster, tmp_path):
    address, workers = cluster
    left_at_kill = []

    def kill_midway(stage, done, total):
        if stage == "Tagging" and done == 1:
            os.kill(workers[0].pid, signal.SIGKILL)
            left_at_kill.append(total - len(list((tmp_path / "cluster/tagged").glob("*.npz"))))

    remote, remote_pairs = counted(corpus, tmp_path / "cluster", kill_midway, scheduler=address)
    local, local_pairs = counted(corpus, tmp_path / "local", jobs=2)
    assert workers[0].wait() == -signal.SIGKILL and left_at_kill[0] > 0
    assert np.array_equal(remote.ranking.counts, local.ranking.counts) and remote.terms == local.terms
    assert local_pairs.nnz > 1000 and (remote_pairs != local_pairs).nnz == 0


def test_how_a_corpus_is_cut_changes_no_count(corpus, tmp_path, monkeypatch):
    many, _ = counted(corpus, tmp_path / "many", jobs=1)
    monkeypatch.undo()
    one, _ = counted(corpus, tmp_path / "one")
    assert (len(many.tagged), len(one.tagged)) == (30, 1)
    first, second = (np.sort(draft.ranking.counts[["key", "count", "alone"]]) for draft in (many, one))
    assert first.tolist() == second.tolist()


def test_cooccurrences_are_weighted_by_distance_and_stay_within_a_document(tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    (folder / "a.txt").write_text("The black hole and the stars of a galaxy. " * 1 + "A black hole.")
    (folder / "b.txt").write_text("A comet.")
    draft, pairs = counted(folder, tmp_path / "stages", min_count=1, window=2)
    names = list(draft.vocabulary["counts"])
    found = {(*sorted((names[a], names[b])), weight) for (a, b), weight in pairs.todok().items()}
    assert found == {("black_hole", "star", 1.5), ("black_hole", "galaxy", 1.5), ("galaxy", "star", 1)}
    assert draft.vocabulary["forms"] == {"stars": "star"}


def test_fold_keeps_the_order():
    assert shards.fold(iter("abcdefghijk"), "".join) == "abcdefghijk"


def test_a_scheduler_that_is_not_there(corpus, tmp_path):
    import dask

    with socket.socket() as unused, dask.config.set({"distributed.comm.timeouts.connect": "1s"}):
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler"):
            counted(corpus, tmp_path / "stages", scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")
