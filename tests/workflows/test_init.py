"""`init` on stores that already hold vocabularies, and the settings."""

from pathlib import Path

import pytest

from ontokom_kg import InputError, Project, config
from tests.java import PASSWORD, USER
from tests.promises import links_in
from tests.store.standin import StandIn
from tests.support import EX, PROLOGUE, concepts, link, states, stored, turtle

FIRST = PROLOGUE + concepts("top", "a", "x") + ":a skos:broader :top ."
TOYS = Path(__file__).parents[1] / "cases/workflow/toys.ttl"
SECOND = PROLOGUE + concepts("other", "y")


@pytest.fixture
def on_fuseki(fuseki, tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOKOM_PASSWORD", PASSWORD)

    def make(name, dataset="ds", **flags):
        project = Project(tmp_path / name)
        project.init(store=fuseki.url(dataset), user=USER, **flags)
        return project

    return make


@pytest.mark.parametrize("graph", [None, "urn:theirs"])
@pytest.mark.parametrize("dataset", ["ds", "plain"])
def test_a_vocabulary_that_never_passed_through_load_is_found_and_enriched(fuseki, on_fuseki, dataset, graph):
    fuseki.emptied(dataset)
    fuseki.upload(dataset, FIRST.encode(), "text/turtle", graph)
    project = on_fuseki("p", dataset)
    assert config.read(project.folder).graph == (graph or "default",)
    link(project, ("x", "a"))
    assert links_in(stored(project).user) == {(EX + "a", EX + "top")}
    assert [row["label"] for row in project.query(named="ancestors", concept="x")] == ["a", "top"]
    project.undo()
    assert states(project.scan()) == {"x": "unlinked", "a": "linked", "top": "root"}
    assert PASSWORD not in (project.folder / "ontokom.toml").read_text()


def test_two_vocabularies_in_one_store_are_kept_apart(fuseki, on_fuseki):
    fuseki.emptied()
    fuseki.upload("ds", FIRST.encode(), "text/turtle", "urn:first")
    fuseki.upload("ds", SECOND.encode(), "text/turtle", "urn:second")
    first, second = on_fuseki("first"), on_fuseki("second", graph="urn:second")
    assert "urn:second" in (first.folder / "ontokom.toml").read_text()
    link(first, ("x", "a"))
    link(second, ("y", "other"))
    first.undo()
    assert (states(first.scan())["x"], states(second.scan())) == ("unlinked", {"other": "unlinked", "y": "linked"})
    assert states(on_fuseki("again", graph="urn:second").scan())["y"] == "linked"


def test_projects_that_start_on_an_empty_store_are_kept_apart_and_can_be_restored(fuseki, on_fuseki, project, tmp_path):
    fuseki.emptied()
    first, second = on_fuseki("first", graph="urn:first"), on_fuseki("second", graph="urn:second")
    fuseki.upload("ds", FIRST.encode(), "text/turtle", "urn:first")
    fuseki.upload("ds", SECOND.encode(), "text/turtle", "urn:second")
    link(second, ("y", "other"))
    assert not first.status().rows
    second.export(tmp_path / "backup.nq")
    project.load(tmp_path / "backup.nq")
    assert stored(project).links == stored(second).links != set()
    assert project.status().rows == second.status().rows


@pytest.mark.parametrize("arrival", ["load", "urn:first", "default"])
@pytest.mark.parametrize("dataset", ["ds", "plain"])
def test_a_project_begun_on_an_empty_server_keeps_to_its_vocabulary(fuseki, on_fuseki, tmp_path, dataset, arrival):
    fuseki.emptied(dataset)
    project = on_fuseki("first", dataset)
    assert not config.read(project.folder).graph  # as the first release left it, too
    if arrival == "load":
        project.load(turtle(tmp_path, FIRST))
    else:
        fuseki.upload(dataset, FIRST.encode(), "text/turtle", None if arrival == "default" else arrival)
    assert set(states(project.scan())) == {"top", "a", "x"}
    toys = on_fuseki("toys", dataset, graph="urn:toys")
    toys.load(TOYS)
    toys.review_accept("toy truck", "toy")
    project.review_accept("x", "a")
    fuseki.upload(dataset, SECOND.encode(), "text/turtle", "urn:nobodys")
    assert set(states(project.scan())) == {"top", "a", "x"}
    assert toys.scan().summary["concepts"] == 4


@pytest.mark.parametrize("builds_on_it", [False, True])
def test_an_upload_stays_with_the_project_only_if_a_loaded_file_builds_on_it(fuseki, on_fuseki, tmp_path, builds_on_it):
    fuseki.emptied()
    project = on_fuseki("first")
    fuseki.upload("ds", SECOND.encode(), "text/turtle", "urn:second")
    project.load(turtle(tmp_path, concepts("z") + (":z skos:broader :y ." if builds_on_it else "")))
    assert set(states(project.scan())) == ({"z", "y", "other"} if builds_on_it else {"z"})


def test_the_graphs_of_a_file_are_the_projects_own(fuseki, on_fuseki, tmp_path):
    fuseki.emptied()
    project = on_fuseki("first")
    project.load(turtle(tmp_path, concepts("a")))
    graphs = turtle(tmp_path, f"<urn:b> {{ {concepts('b')} }} <urn:c> {{ {concepts('c')} }}", "more.trig")
    assert set(states(project.scan(graphs))) == {"b", "c"}
    project.load(graphs)
    assert set(states(project.scan())) == {"a", "b", "c"}


def test_a_project_that_is_still_empty_takes_neither_anothers_vocabulary_nor_one_of_two(fuseki, on_fuseki):
    fuseki.emptied()
    project, toys = on_fuseki("first"), on_fuseki("toys", graph="urn:toys")
    toys.load(TOYS)
    toys.review_accept("toy truck", "toy")
    assert project.status().summary["concepts"] == 0
    fuseki.upload("ds", FIRST.encode(), "text/turtle", "urn:first")
    fuseki.upload("ds", SECOND.encode(), "text/turtle", "urn:second")
    with pytest.raises(InputError, match="Several graphs hold concepts: urn:first, urn:second"):
        project.enrich()


@pytest.mark.parametrize("graph", [None, "urn:first"])
def test_a_project_whose_graph_is_being_reloaded_takes_no_other(fuseki, on_fuseki, graph):
    fuseki.emptied()
    project = on_fuseki("first")
    fuseki.upload("ds", FIRST.encode(), "text/turtle", graph)
    project.review_accept("x", "a")
    fuseki.upload("ds", SECOND.encode(), "text/turtle", "urn:second")
    fuseki.store().update(f"DROP GRAPH <{graph}>" if graph else "DROP DEFAULT")
    assert project.status().summary["concepts"] == 0


@pytest.mark.parametrize("begun_empty", [False, True])
def test_outside_jena_a_named_graph_does_not_hide_the_default_graph(tmp_path, begun_empty):
    vocabulary, stray = FIRST.removeprefix(PROLOGUE), f"GRAPH <urn:stray> {{ {concepts('y')} }}"
    with StandIn() as server:
        project = Project(tmp_path, store=server.url)
        if begun_empty:
            project.init()
            server.store.update(f"{PROLOGUE} INSERT DATA {{ {vocabulary} }}")
            project.review_accept("x", "a")
            server.store.update(f"{PROLOGUE} INSERT DATA {{ {stray} }}")
        else:
            server.store.update(f"{PROLOGUE} INSERT DATA {{ {vocabulary} {stray} }}")
            assert project.init().rows == [("default", 3), ("urn:stray", 1)]
            project.review_accept("x", "a")
        assert states(project.scan()) == {"top": "root", "a": "linked", "x": "linked"}
        with pytest.raises(InputError, match="Only Fuseki"):
            project.scan(graph=["default", "urn:stray"])


def test_a_concept_whose_iri_is_broken_is_a_stub_and_stops_nothing(fuseki, on_fuseki, tmp_path):
    fuseki.emptied()
    broken = f'<{EX}b%zz> a skos:Concept ; skos:prefLabel "b"@en ; skos:broader :top ; skos:related :a .'
    fuseki.upload("ds", (FIRST + broken).encode(), "text/turtle", "urn:first")
    project = on_fuseki("p")
    assert link(project, ("x", "a")).run
    assert states(project.scan())["b%zz"] == "stub"
    project.export(tmp_path / "out.ttl")
    assert "b%25zz" in (tmp_path / "out.ttl").read_text()


def test_flags_beat_variables_which_beat_the_file(project, monkeypatch):
    (project.folder / "ontokom.toml").write_text("\ufefflimit = 1\r\nseed = 1\r\nprecision = 0.5\r\n", "utf-8")
    monkeypatch.setenv("ONTOKOM_LIMIT", "2")
    monkeypatch.setenv("ONTOKOM_SEED", "2")
    settings = config.read(project.folder, limit=3, seed=None)
    assert (settings.limit, settings.seed, settings.precision) == (3, 2, 0.5)


def test_the_commented_config_states_the_defaults(project):
    path = project.folder / "ontokom.toml"
    before = config.read(project.folder)
    path.write_text(
        "\n".join(line.removeprefix("# ") if " = " in line else line for line in path.read_text().splitlines())
    )
    assert config.read(project.folder) == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("precison = 0.8", "`precison`.*no such key"),
        ("precision = 90", "`precision`"),
        ("graph = [", "Cannot read"),
        ('password = "s3cret"', "ONTOKOM_PASSWORD"),
        ('store = "http://me:s3cret@localhost/ds"', "credentials"),
        ('store = "http://me:s3cret/x@localhost:3030/ds"', "credentials"),
        ('store = "http://localhost..:3030/ds"', "dataset's URL"),
        ("format = 2", "Upgrade"),
    ],
)
def test_a_bad_config_is_named_and_no_secret_repeated(project, text, cause):
    (project.folder / "ontokom.toml").write_text(text)
    with pytest.raises(InputError, match=cause) as raised:
        project.status()
    assert "s3cret" not in str(raised.value)


def test_init_says_when_it_joins_another_project(tmp_path):
    def joins(name, **flags):
        notes = Project(tmp_path / name).init(store=server.url, **flags).notes
        return any("joins a project" in note for note in notes)

    with StandIn() as server:
        assert not joins("first")
        Project(tmp_path / "first").load(turtle(tmp_path, FIRST))
        assert (joins("second"), joins("third", graph="urn:other")) == (True, False)
