import pytest

from tests.suggestions.kinds.story import ANIMALS, BODY
from tests.support import turtle


@pytest.fixture
def master(tmp_path):
    return turtle(tmp_path, ANIMALS)


@pytest.fixture
def animals(project, master):
    project.load(master)
    return project


@pytest.fixture
def body(project, tmp_path):
    project.load(turtle(tmp_path, BODY))
    return project
