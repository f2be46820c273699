import os
import shutil
from pathlib import Path

import pytest

from ontokom_kg import MissingError, Project
from ontokom_kg.cli.main import run
from ontokom_kg.corpus.relations.wordnet import open_wordnet
from tests.java import PASSWORD, USER, Fuseki
from tests.support import EXAMPLE


def pytest_addoption(parser):
    parser.addoption("--server", help="run tests/store on this server alone; tests/store/servers.py has the names")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI no test may be skipped: {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("ONTOKOM_") and name != "ONTOKOM_CACHE"]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the published data in ../shared")
    return folder


@pytest.fixture(scope="session")
def fuseki(tmp_path_factory):
    server = Fuseki(tmp_path_factory.mktemp("fuseki")).start()
    yield server
    server.stop()


@pytest.fixture
def project(tmp_path):
    """An empty project on the embedded store."""
    project = Project(tmp_path / "project")
    project.init()
    return project


@pytest.fixture(params=["embedded", "ds", "plain"])
def any_project(request, tmp_path, monkeypatch):
    """An empty project on each store: embedded, and Fuseki with and without a union default graph."""
    project = Project(tmp_path / "project")
    if request.param == "embedded":
        project.init()
    else:
        monkeypatch.setenv("ONTOKOM_PASSWORD", PASSWORD)
        project.init(store=request.getfixturevalue("fuseki").emptied(request.param), user=USER)
    return project


@pytest.fixture(scope="session")
def example_model(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("trained"))
    project.init()
    project.load(EXAMPLE)
    project.suggest(children=True)
    return project.folder / "models"


@pytest.fixture
def with_example(example_model):
    """Loads the example into a project, and spares it the training."""

    def load(project):
        project.load(EXAMPLE)
        shutil.copytree(example_model, project.folder / "models")
        return project

    return load


@pytest.fixture
def example(project, with_example):
    return with_example(project)


@pytest.fixture
def any_example(any_project, with_example):
    return with_example(any_project)


@pytest.fixture
def cli(capsys):
    """Runs the command, and gives its exit code, standard output and standard error."""

    def command(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert "Traceback" not in err, err
        return code, out, err

    return command


@pytest.fixture
def with_wordnet():
    try:
        open_wordnet()
    except MissingError:
        pytest.skip("needs WordNet, such as Debian's wordnet-base")


@pytest.fixture
def java():
    if not shutil.which("java"):
        pytest.skip("needs Java")
