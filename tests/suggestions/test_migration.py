"""What the release of format 1 stored opens whole. That release wrote the files in format1/, `answers.json` too."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from ontokom_kg import CheckError, InputError, Project
from ontokom_kg.graph.names import OK
from ontokom_kg.graph.read import contents
from tests.java import PASSWORD, USER
from tests.promises import assert_whole, links_in
from tests.support import EX, edit, ledger, states, stored, workspace

OLD = Path(__file__).parent / "format1"
ANSWERS = json.loads((OLD / "answers.json").read_text())
REJECTING, CHOOSING, UNDOING, _, TOPPING, CONFIRMING, LEARNING, LISTING, PASS = (run for run, _ in ANSWERS["runs"])


@pytest.fixture(params=["folder", "server", "backup", "backup on a server"])
def old(request, tmp_path, monkeypatch):
    project = Project(tmp_path / "project")
    if request.param == "folder":
        shutil.unpack_archive(OLD / "project.zip", project.folder)
        return project
    monkeypatch.setenv("ONTOKOM_PASSWORD", PASSWORD)
    if request.param == "backup":
        project.init()
    else:
        fuseki = request.getfixturevalue("fuseki")
        url = fuseki.emptied()
        if request.param == "server":
            fuseki.upload("ds", (OLD / "backup.nq").read_bytes(), "application/n-quads", whole=True)
        project.init(store=url, user=USER)
    if request.param != "server":
        project.load(OLD / "backup.nq")
    return project


def raw(project):
    with workspace(project) as it:
        return contents.read(it.dataset()).provenance


def answers(project):
    return {
        "scan": [list(row[1:3]) for row in project.scan().rows],
        "why": {name: [[*row[1:5], row[6]] for row in project.why(name).rows] for name in ANSWERS["why"]},
        "runs": [list(row[:2]) for row in project.status().rows],
    }


def ours(project):
    return {(child.removeprefix(EX), parent.removeprefix(EX)) for child, parent in links_in(stored(project).links)}


def test_it_reads_as_it_did_and_only_a_write_migrates_it(old):
    before = raw(old)
    assert answers(old) == ANSWERS
    assert 'it seems to be "a" again' in next(iter(old.why("twin")))["evidence"]
    assert old.validate(strict=True).passed
    assert raw(old) == before

    upgraded, read = stored(old).provenance, ledger(old)
    old.review_accept("waiting")
    after = raw(old)
    assert {str(o) for _, p, o in after if p == OK.formatVersion} == {"2"}
    assert not any(p == OK.history or (p == OK.heldBecause and not isinstance(o, str)) for _, p, o in after)
    assert {(s, p) for s, p, _ in upgraded} <= {(s, p) for s, p, _ in after}
    assert [s for s in ledger(old) if s.concept != EX + "waiting" and read.same(s) != s] == []
    assert_whole(stored(old))
    assert old.validate(strict=True).passed


def test_its_runs_can_be_undone(old):
    counts = {row["run"]: row["links"] for row in old.status()}
    assert counts[PASS] == 3
    old.undo("last")
    assert ("withdrawn", "a") in ours(old)
    old.undo(PASS)
    assert {child for child, _ in ours(old)} == {"confirmed", "chosen", "urn:ontokom:concept:listed"}
    for run in CHOOSING, TOPPING, CONFIRMING, LEARNING, LISTING:
        old.undo(run)
    assert stored(old).links == set()
    assert [row["status"] for row in old.why("chosen")] == ["pending", "undone"]
    assert {row["run"]: row["links"] for row in old.status() if row["run"] in counts} == counts
    with pytest.raises(CheckError, match="did not keep"):
        old.undo(UNDOING)
    assert_whole(stored(old))


@pytest.mark.parametrize("old", ["folder"], indirect=True)
def test_its_sheet_is_imported_and_what_was_passed_over_comes_back(old, tmp_path):
    with (OLD / "queue.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    with (sheet := tmp_path / "queue.csv").open("w") as file:
        wanted = [row | {"decision": "accept"} for row in rows if row["label"] in ("waiting", "regretted")]
        csv.writer(file).writerows([rows[0], *(row.values() for row in wanted if row["parent_label"] == "b")])
    assert old.review_import(sheet).summary["accepted"] == 2
    old.review_reject("chosen")
    assert {row["parent_label"]: row["status"] for row in old.why("chosen")} == {"a": "pending", "b": "rejected"}


@pytest.mark.parametrize("old", ["folder"], indirect=True)
def test_it_does_not_know_its_files_and_asks(old, tmp_path):
    (master := tmp_path / "tools.ttl").write_text(
        (OLD / "tools.ttl").read_text().replace(":b skos:broader :top", ":b skos:broader :a")
    )
    edit(old, "<urn:other> a skos:Concept ; skos:prefLabel 'other'@en")
    before = stored(old)
    with pytest.raises(InputError, match=r"--replace .* --add"):
        old.load(master)
    old.load(master, replace=True)
    assert old.why("b").summary["path"] == "top > a > b"
    assert (states(old.scan())["urn:other"], stored(old).links) == ("unlinked", before.links)
    old.undo("last")
    assert stored(old).user == before.user


def test_an_export_in_one_graph_is_restored_and_validates(project):
    assert project.validate(OLD / "export.ttl").passed
    project.load(OLD / "export.ttl")
    assert answers(project) == ANSWERS
