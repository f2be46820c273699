"""The manual's examples. A page's blocks run in order in one folder; those marked `console` are only shown."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from ontokom_kg import Project, config
from tests.java import PASSWORD, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SERVER = "http://localhost:3030/ds"


def blocks(page):
    return re.findall(r"^```(sh|python|sparql|toml)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, request):
    (tmp_path / "ontologies").symlink_to(ROOT / "ontologies")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    needs_server = any(SERVER in text for language, text in blocks(page) if language == "sh")
    url = request.getfixturevalue("fuseki").emptied() if needs_server else SERVER
    for language, text in blocks(page):
        text = text.replace(SERVER, url).replace("PASSWORD=ontokom", f"PASSWORD={PASSWORD}")
        if language == "toml":
            (folder := tmp_path / "settings").mkdir(exist_ok=True)
            (folder / config.FILE).write_text(text)
            assert config.read(folder) != config.Config()
        elif language == "sparql":
            assert Project(tmp_path).query(text).rows
        else:
            command = ["bash", "-ec", text] if language == "sh" else [sys.executable, "-c", text]
            done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            assert language == "sh" or done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_every_setting_is_described():
    described = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/config.md").read_text("utf-8"), re.MULTILINE)
    assert {name.lower().removeprefix("ontokom_") for name in described} == set(config.Config.model_fields)
