"""What the pages show."""

import io

import pytest

from ontokom_kg import StoreError
from ontokom_kg.suggestions.record import Suggestion
from tests.java import wait_for
from tests.support import EX, concepts, edit, ledger, link, stored, turtle
from tests.web.support import browsing, fields, queue, suggest, text

TREE = concepts("top", "a", "b", "x", "y", "z") + ":top skos:narrower :a, :b ."


@pytest.fixture
def small(project, tmp_path):
    project.load(turtle(tmp_path, TREE))
    return project


def test_the_search_knows_every_name_whatever_its_accents_and_counts_what_it_leaves_out(small):
    names = ':a skos:altLabel "École"@en ; skos:hiddenLabel "skool"@en ; skos:prefLabel "Société"@fr .'
    edit(small, names + concepts(*(f"many{n}" for n in range(60))))
    with browsing(small) as client:
        for typed, name in ("ecole", "École"), ("SKOOL", "skool"), ("societe", "Société"):
            assert f"1 concept a as “{name}”" in text(client, f"/tree?q={typed}")
        assert "60 concepts; these are 1 to 50" in text(client, "/tree?q=many")
        assert "many59" in text(client, "/tree?q=many&start=50")


def test_the_tree_reaches_every_concept_by_every_path(small):
    more = (
        ":x skos:broader :a . :y skos:broader :x . :p skos:broader :q . :q skos:broader :p . :old owl:deprecated true ."
    )
    edit(small, concepts("p", "q", "old") + more)
    link(small, ("x", "b"))
    with browsing(small) as client:
        assert "p 1 on a cycle ▸ top 2 z unlinked old deprecated" in text(client, "/tree")
        assert "▸ a 1 ▾ b 1 ▾ x 1 learned 2 parents y" in text(client, f"/tree?concept={EX}x&via={EX}top&via={EX}b")
        assert "under a, b" in text(client, f"/tree?concept={EX}x")
        assert "Paths top › a › x › y top › b › x › y" in text(client, f"/concept?iri={EX}y")


def test_the_tree_survives_great_depth_many_children_and_a_cycle(small):
    rows = (f":deep{n} skos:broader :deep{n + 1} . :wide{n} skos:broader :a ." for n in range(1000))
    edit(small, "".join(concepts(f"deep{n}", f"wide{n}") + row for n, row in enumerate(rows)) + ":top skos:broader :a")
    with browsing(small) as client:
        assert "deep0" in text(client, f"/tree?concept={EX}deep0")
        assert "… 801 more" in text(client, f"/tree?concept={EX}a")


@pytest.mark.parametrize("any_project", ["embedded", "ds"], indirect=True)
def test_the_first_load_after_an_outside_change_has_it_and_own_decisions_need_no_reading(any_project, tmp_path):
    any_project.load(turtle(tmp_path, TREE))
    queue(any_project, ["x", "y"])
    with browsing(any_project) as client:
        workspace, readings = client.application.config["BACKEND"].workspace, []
        read = workspace.read
        workspace.read = lambda **options: readings.append(1) or read(**options)

        def accept(name):
            form = {key: fields(client, f"/?concept={EX}{name}", key)[-1] for key in ("concept", "seen", "offered")}
            assert f'"{name}" is under "b"' in text(client, "/decide", **form)

        accept("x")
        assert ("x reviewed" in text(client, f"/tree?concept={EX}b"), len(readings)) == (True, 1)
        accept("y")
        edit(any_project, concepts("newcomer"))
        assert "newcomer" in text(client, "/tree")
        any_project.undo()
        assert "y unlinked" in text(client, "/tree")


def test_the_warning_comes_with_the_first_load_after_the_store_fails_and_goes_with_the_first_after(small, monkeypatch):
    def down(*_):
        raise StoreError("It is down.")

    with browsing(small) as client:
        store = client.application.config["BACKEND"].workspace.store
        assert "out of date" not in text(client, "/tree")
        with monkeypatch.context() as failing:
            failing.setattr(store, "version", lambda: None)
            failing.setattr(store, "query", down)
            assert "This may be out of date. It is down." in text(client, "/tree")
        assert "out of date" not in text(client, "/tree")


def test_runs_name_what_they_changed_and_an_undo_says_what_it_deletes(small, tmp_path):
    (tmp_path / "terms.csv").write_text("term,parent\nnovelty,a\n")
    load = small.load(tmp_path / "terms.csv").summary["run"]
    queue(small, ["x"])
    review = small.review_accept("x", "b", reviewer="A").summary["run"]
    before = stored(small)
    with browsing(small) as client:
        assert "review A x 1 0" in text(client, "/runs")
        assert "No pass has ranked anything yet" in text(client, "/runs")
        assert 'x under "b" 45% pending accepted x under "a" 90% pending passed over' in text(client, f"/runs/{review}")
        assert 'review A under "b": accepted' in text(client, f"/concept?iri={EX}x")
        assert 'under "a" term list accepted' in text(client, "/concept?iri=urn:ontokom:concept:novelty")
        assert "This deletes 1 concept: novelty." in text(client, f"/runs/{load}/undo")
    assert stored(small) == before


def test_the_queue_is_filtered(small):
    suggest(
        small,
        Suggestion(EX + "x", EX + "a", confidence=0.9),
        Suggestion(EX + "y", EX + "b", confidence=0.8),
        Suggestion(EX + "z", EX + "b", source="wordnet"),
    )
    with browsing(small) as client:
        for query, first in ("branch=b", "2 z"), ("branch=b&source=ranking", "1 y"), ("text=X&kind=parent", "1 x"):
            assert f"1 of {first}" in text(client, f"/?{query}")
        assert "Nothing in the queue fits" in text(client, "/?kind=top")
        assert 'No concept is called "nowhere"' in text(client, "/?branch=nowhere")


def test_new_terms_go_from_the_paste_box_to_a_download(example):
    with browsing(example, scorer="head") as client:
        client.set_cookie("ontokom_reviewer", "A")
        assert "is no term list" in text(client, "/terms", file=(io.BytesIO(b"<a> <b> <c> ."), "more.ttl"))
        added = client.post("/terms", data={"text": "moon truck\r\nzzqx\r\nqqzx\r\n"}).location
        wait_for(lambda: "being ranked" not in text(client, added))
        assert 'moon truck under "truck"' in text(client, added)
        assert not any(s.accepted for s in ledger(example))
        assert "Nothing was added" in text(client, "/terms", file=(io.BytesIO(b"term\nzzqx\n"), "again.csv"))

        ticked = fields(client, "/bulk/discard?percent=100&text=zx", "ticked")
        assert "Discarded 1 term" in text(client, "/bulk/discard", ticked=ticked, percent=100, counted=100)
        example.review_accept("moon truck")
        assert 'moon truck new under "truck"' in text(client, "/changes")
        assert '"moon truck"' in client.post("/changes", data={"format": "ru"}).text
    assert {"zzqx", "qqzx"} & {row["label"] for row in example.scan()} == {"zzqx"}
    assert {run.person for run in ledger(example).runs.values() if run.file} == {"A"}
