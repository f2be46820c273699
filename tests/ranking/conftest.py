import pytest

from ontokom_kg.types import quiet
from ontokom_kg.workflows.load.command import opened_file
from ontokom_kg.workflows.placing.survey import survey
from tests.support import EXAMPLE


@pytest.fixture(scope="session")
def given(tmp_path_factory):
    """The example's hierarchy, and the default encoders."""
    with opened_file(tmp_path_factory.mktemp("example"), quiet, EXAMPLE) as workspace:
        return survey(workspace, workspace.read()).hierarchy, workspace.encoders("en")
