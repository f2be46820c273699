import csv
import io
import json
import os
import subprocess
import sys

import pytest

from ontokom_kg.workflows.query import NAMED
from tests.java import PASSWORD, USER, free_port
from tests.support import EX, EXAMPLE, concepts, stored, turtle


def rows(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def test_the_demo_shows_links_provenance_validation_and_sparql(cli, tmp_path):
    code, out, err = cli("-C", tmp_path, "demo")
    assert code == 0
    assert all(part in out for part in ("assert the sure links", "provenance of one link", "SHACL: passed", "SPARQL"))
    assert all(part in err for part in ("evidence:", "cnn:", "run: urn:ontokom:run:"))


def test_a_pipe_gets_tsv_with_the_contracts_columns_and_a_file_its_format(cli, example, tmp_path):
    assert cli("scan", EXAMPLE)[1].startswith("concept\tlabel\tstate\treason\n")
    _, out, _ = cli("-C", example.folder, "suggest", "--top", 2)
    assert out.startswith("concept\tlabel\trank\tparent\tparent_label\tconfidence\n")
    assert cli("-C", example.folder, "suggest", "--top", 2, "-o", tmp_path / "out.json")[1] == ""
    saved = json.loads((tmp_path / "out.json").read_text())
    assert [{key: str(value) for key, value in row.items()} for row in saved] == rows(out)


def test_the_same_input_and_seed_give_the_same_result_from_a_file_and_from_a_project(cli, example):
    assert cli("suggest", EXAMPLE)[1] == cli("-C", example.folder, "suggest")[1]


def test_evaluate_reports_accuracy_a_curve_and_a_plot(cli, tmp_path):
    code, out, err = cli("evaluate", EXAMPLE, "--scorer", "nearest", "--plot", tmp_path / "plot.svg")
    assert (code, "precision" in err) == (0, True)
    assert all(float(row["top1"]) <= float(row["top5"]) for row in rows(out))
    assert {"nearest", "head"} <= {row["scorer"] for row in rows(out)}
    assert "<polyline" in (tmp_path / "plot.svg").read_text()


def test_each_named_query_answers(any_example):
    placed = any_example.enrich().summary
    answers = {
        name: any_example.query(named=name, concept="truck" if name == "descendants" else "garbage truck")
        for name in NAMED
    }
    assert len(answers["added"]) == len(answers["least-sure"]) == placed["asserted"]
    assert {row["label"] for row in answers["ancestors"]} == {"truck", "road vehicle", "vehicle"}
    assert "garbage truck" in {row["label"] for row in answers["descendants"]}
    assert [row["parent"] for row in answers["provenance"]] == [EX + "truck"]
    assert "hearse" in {row["label"] for row in answers["unlinked"]}


def test_query_reads_a_file_and_refuses_an_update(cli, any_example, tmp_path):
    (path := tmp_path / "query.rq").write_text(
        "\ufeffSELECT (COUNT(*) AS ?n) { ?c skos:topConceptOf ?scheme }", "utf-8"
    )
    assert cli("-C", any_example.folder, "query", path)[:2] == (0, "n\n2\n")
    before = stored(any_example)
    path.write_text("DELETE WHERE { GRAPH ?g { ?s ?p ?o } }")
    assert cli("-C", any_example.folder, "query", path)[0] == 2
    assert stored(any_example) == before


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["scan"], 2, "ontokom load"),
        (["enrich"], 2, "ontokom load"),
        (["init"], 2, "already"),
        (["load", "absent.ttl"], 2, "No such file"),
        (["undo", "last"], 2, "no run left"),
        (["scan", EXAMPLE, "-o", "out.doc"], 2, ".tsv"),
        (["suggest", EXAMPLE, "--scorer", "magic"], 2, "magic"),
        (["suggest", EXAMPLE, "--encoder", "./absent-folder"], 4, "absent-folder"),
        (["enrich", "--precision", "90"], 2, "precision"),
        (["daemon", "--every", "soon"], 2, "15m"),
        (["daemon", "--schedule", "* *"], 2, "cron"),
        (["serve", "--host", "192.0.2.1"], 2, "ONTOKOM_TOKEN"),
        (["frobnicate"], 2, "No such command"),
    ],
)
def test_bad_input_gets_its_exit_code_and_the_next_step(cli, project, arguments, code, cause):
    result = cli("-C", project.folder, *arguments)
    assert (result[0], cause in result[2]) == (code, True), result[2]


def test_validate_exits_with_1_for_any_violation_in_a_file(cli, project, tmp_path):
    path = turtle(tmp_path, concepts("a", "b") + ":a skos:broader :b . :b skos:broader :a .")
    project.load(path)
    codes = [cli("-C", project.folder, "validate", *more)[0] for more in ([], ["--strict"], [path])]
    assert codes == [0, 1, 1]


def test_a_store_that_is_down_makes_no_project(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOKOM_RETRIES", "0")
    code, _, err = cli("-C", tmp_path / "new", "init", "--store", f"http://127.0.0.1:{free_port()}/ds")
    assert (code, "Cannot reach" in err, (tmp_path / "new").exists()) == (3, True, False)


@pytest.mark.parametrize(
    ("dataset", "password", "cause"), [("ds", "wrong", "PASSWORD"), ("frozen", PASSWORD, "read-only")]
)
def test_a_store_that_refuses_exits_with_3(cli, fuseki, tmp_path, monkeypatch, dataset, password, cause):
    fuseki.emptied()
    monkeypatch.setenv("ONTOKOM_PASSWORD", PASSWORD)
    assert cli("-C", tmp_path, "init", "--store", fuseki.url(dataset), "--user", USER)[0] == 0
    monkeypatch.setenv("ONTOKOM_PASSWORD", password)
    code, _, err = cli("-C", tmp_path, "load", EXAMPLE)
    assert (code, cause in err, password in err) == (3, True, False)


def test_the_light_commands_import_no_heavy_library(example):
    script = """if True:
        import sys
        from ontokom_kg.cli.main import run
        for arguments in (["--help"], ["status"], ["scan"], ["query", "--named", "unlinked"]):
            assert run(arguments) == 0
        sys.exit(", ".join({"torch", "gensim", "sklearn", "numba", "pyshacl"} & set(sys.modules)) or 0)"""
    done = subprocess.run([sys.executable, "-c", script], cwd=example.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-300:]


def test_a_pipe_gets_utf8_in_any_locale(tmp_path):
    (tmp_path / "terms.txt").write_text("café\nthé\n", "utf-8")
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "ontokom_kg", "scan", tmp_path / "terms.txt"]
    assert "\tcafé\t" in subprocess.check_output(command, env=environment).decode()


def test_a_reader_that_stops_early_is_no_failure():
    command = [sys.executable, "-m", "ontokom_kg", "scan", EXAMPLE]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.close()
    assert process.returncode == 0


@pytest.mark.parametrize("option", [("--plot", "nowhere/plot.svg"), ("--curve", "nowhere/curve.tsv")])
def test_evaluate_checks_its_files_before_the_work(cli, option):
    code, out, err = cli("evaluate", EXAMPLE, *option)
    assert (code, out, "there is no folder nowhere" in err) == (2, "", True)


def test_the_help_and_the_config_name_the_variable_for_the_password(cli, project):
    assert "ONTOKOM_PASSWORD" in cli("init", "--help")[1]
    assert "comes from ONTOKOM_PASSWORD" in (project.folder / "ontokom.toml").read_text()
