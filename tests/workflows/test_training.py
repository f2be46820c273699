from dataclasses import replace

import pytest

from ontokom_kg.types import Verdict, quiet
from ontokom_kg.workflows.placing.survey import survey
from ontokom_kg.workflows.training import trained
from ontokom_kg.workspace import opened
from tests.support import EXAMPLE


@pytest.fixture
def given(project):
    """A workspace with a scorer that trains at once, its hierarchy, and a list that grows with each training."""
    project.load(EXAMPLE)
    trainings = []

    def progress(stage, done, total):
        if stage == "Hiding links":
            trainings.append(stage)

    with opened(project.folder, quiet, scorer="offset") as workspace:
        workspace.progress = progress
        yield workspace, survey(workspace, workspace.read()).hierarchy, trainings


def test_a_damaged_model_is_trained_again(given):
    workspace, hierarchy, trainings = given
    first = trained(workspace, hierarchy)
    (folder,) = (workspace.folder / "models").iterdir()
    weights = (folder / "offset-0.safetensors").read_bytes()
    damages = [
        *(("trained-on.json", content) for content in (b"", b"{}", b"[1]", b"\xff\0")),
        ("ranker.json", b""),
        ("offset-0.safetensors", weights[:-100] + bytes(100)),
    ]
    for count, (name, content) in enumerate(damages, 2):
        (folder / name).write_bytes(content)
        for _ in "first pass", "next pass":
            assert trained(workspace, hierarchy).model.curve == first.model.curve
            assert len(trainings) == count


def test_confirming_seeds_leads_to_training(given):
    workspace, hierarchy, _ = given
    seeds = sorted({child for child, _ in hierarchy.links})
    reasons = [
        trained(workspace, replace(hierarchy, unmeasured=frozenset(seeds[confirmed:]))).model.unmeasured
        for confirmed in (0, 299, 300)
    ]
    assert "there are 0" in reasons[0]
    assert "there are 299" in reasons[1]
    assert reasons[2] == ""


def test_verdicts_alone_lead_to_no_training(given):
    workspace, hierarchy, trainings = given
    verdicts = [Verdict(child, parent, 1, 0.9, accepted=True) for child, parent in hierarchy.links]
    assert trained(workspace, hierarchy).name == trained(workspace, replace(hierarchy, verdicts=verdicts)).name
    assert len(trainings) == 1
