import pyoxigraph as ox
import pytest

from ontokom_kg.graph.read import facts
from ontokom_kg.graph.read.kept import READING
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


def test_a_cut_file_is_read_again(tools):
    file = tools.folder / "store" / READING
    file.write_bytes(file.read_bytes()[:100])
    assert states(tools.scan())["saw"] == "linked"
