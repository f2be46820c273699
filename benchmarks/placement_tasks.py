"""The placement tasks, read as the product reads any file, and the figures to set ours beside."""

from pathlib import Path

from ontokom_kg.types import Encoders, Hierarchy, quiet
from ontokom_kg.workflows.load.command import opened_file
from ontokom_kg.workflows.placing.survey import survey

# The best published top-1 of each task, where there is one.
TASKS = {
    "semeval-environment": "67.3 LORex †",
    "semeval-science": "64.7 LORex †",
    "semeval-food": "55.3 LORex †",
    "wordnet-food": "67.5 TacoPrompt",
    "mesh": "47.7 TacoPrompt",
    "mag-cs": "",
    "unesco-fr": "",
    "uat": "",
    "edam": "",
}
REALLY_NEW = "uat", "edam"  # added in later releases; the others' links were hidden at random
TERM_LISTS = "environment_eurovoc", "science_eurovoc", "science_wordnet", "science", "food_wordnet", "food"


def read(file: Path, **settings: str) -> tuple[Hierarchy, Encoders]:
    with opened_file(Path(), quiet, file, **settings) as workspace:
        hierarchy = survey(workspace, workspace.read()).hierarchy
        return hierarchy, workspace.encoders(hierarchy.language)
