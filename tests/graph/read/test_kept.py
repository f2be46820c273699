import shutil

import pyoxigraph as ox
import pytest

from ontokom_kg.graph.read import facts
from ontokom_kg.graph.read.kept import NOTE, READING
from ontokom_kg.suggestions.record import Status
from tests.support import EX, concepts, edit, editing, link, states, turtle, workspace

TREE = concepts("tool", "saw", "drill", "file") + ":saw skos:broader :tool . :tool skos:topConceptOf :scheme ."


@pytest.fixture
def tools(project):
    project.load(turtle(project.folder, TREE))
    project.status()
    return project


def assert_kept_as_stored(project, monkeypatch, queue=True):
    def ordered(parts):
        return [{name: sorted(pairs, key=str) for name, pairs in part.items()} for part in parts]

    with workspace(project) as it:
        stored = facts.fetch(it.dataset(), queue)
        with monkeypatch.context() as patch:
            patch.delattr(facts, "fetch")
            assert ordered(it.kept.fetch(it.dataset(), queue)) == ordered(stored)


def test_our_own_writes_are_followed_without_reading_everything(tools, monkeypatch):
    steps = [
        lambda: link(tools, ("drill", "tool"), ("file", "tool"), status=Status.PENDING),
        lambda: tools.review_accept("drill"),
        tools.pause,
        tools.undo,
        tools.undo,
        lambda: tools.apply(tools.folder / "vocabulary.ttl"),
        lambda: tools.load(turtle(tools.folder, TREE.replace('"saw"', '"hand saw"') + ':saw :weight "007" .')),
        tools.undo,
    ]
    for step in steps:
        step()
        assert_kept_as_stored(tools, monkeypatch)
        assert_kept_as_stored(tools, monkeypatch, queue=False)


def test_a_write_past_the_write_path_is_seen(tools):
    edit(tools, ":drill skos:broader :tool")
    assert states(tools.scan())["drill"] == "linked"


def test_a_write_of_another_program_is_seen(tools):
    store = ox.Store(tools.folder / "store")
    store.update(editing(":drill skos:broader :tool"))
    del store
    assert states(tools.scan())["drill"] == "linked"


def test_a_new_property_of_the_hierarchy_brings_links_that_were_not_read(tools):
    tools.load(turtle(tools.folder, ":drill :kindOf :tool . :drill a skos:Concept .", "more.ttl"), add=True)
    tools.load(turtle(tools.folder, concepts("awl") + ":kindOf rdfs:subPropertyOf skos:broader .", "schema.ttl"))
    assert states(tools.scan())["drill"] == "linked"


def test_other_settings_get_their_own_reading(tools):
    edit(tools, ":drill :partOf :tool")
    assert states(tools.scan())["drill"] == "unlinked"
    assert states(tools.scan(placed_by=[EX + "partOf"]))["drill"] == "linked"


@pytest.mark.parametrize("name", [READING, NOTE])
@pytest.mark.parametrize(
    "damaged",
    [lambda text: text[:100], lambda _: "{}", lambda _: "null", lambda text: text.replace("drill", "drilm")],
    ids=["cut", "empty", "null", "one letter"],
)
def test_a_damaged_file_is_not_used(tools, name, damaged):
    link(tools, ("drill", "tool"))
    file = tools.folder / "store" / name
    file.write_text(damaged(file.read_text()))
    assert states(tools.scan()) == {"tool": "top", "saw": "linked", "drill": "linked", "file": "unlinked"}


@pytest.mark.parametrize("lacking", [[NOTE], [NOTE, READING]])
def test_a_backup_that_is_copied_over_the_store_is_read_anew(tools, tmp_path_factory, lacking):
    store, backup = tools.folder / "store", tmp_path_factory.mktemp("backup") / "store"
    shutil.copytree(store, backup, ignore=shutil.ignore_patterns(*lacking))
    edit(tools, ":drill skos:broader :tool")
    tools.scan()
    link(tools, ("file", "tool"))
    shutil.copytree(backup, store, dirs_exist_ok=True)
    seen = states(tools.scan())
    (store / READING).unlink()
    assert seen == states(tools.scan())
