from dataclasses import replace

import pytest

from ontokom_kg import CheckError, InputError, Project
from ontokom_kg.graph.files.patch import MasterFile
from ontokom_kg.graph.names import OBO, OIO, RDF, SKOS, VOCABULARY_GRAPH
from ontokom_kg.store.terms import Literal
from ontokom_kg.suggestions.record import Status
from tests.java import PASSWORD, USER
from tests.support import EX, concepts, edit, ledger, link, states, stored, turtle

TOOLS = concepts("tool", "saw", "drill", "jigsaw", "auger") + ":saw skos:broader :tool .\n:drill skos:broader :tool .\n"
PATTERN = EX + "c{:03d}"
OBO_FILE = "ontology: t\n\n[Term]\nid: T:1\nname: tool\nalt_id: T:2\n\n[Term]\nid: T:3\nname: saw\nis_a: T:1\n"


@pytest.fixture
def master(project, tmp_path):
    path = turtle(tmp_path, TOOLS)
    project.load(path)
    return path


def add_terms(project, *rows, header="term,parent"):
    (path := project.folder / "terms.csv").write_text("\n".join([header, *rows]))
    return project.load(path)


def append(path, text):
    path.write_text(path.read_text() + text)


def triples(path):
    return set(MasterFile(path, path.read_bytes()).triples)


def links(found):
    return {(s.removeprefix(EX), o.removeprefix(EX)) for s, p, o in found if p == SKOS.broader} - {
        ("saw", "tool"),
        ("drill", "tool"),
    }


def test_only_reviewed_links_go_unless_asked(project, master):
    project.review_accept("jigsaw", "saw")
    link(project, ("auger", "drill"))
    assert project.apply(master).summary["left, unreviewed"] == 1
    assert links(triples(master)) == {("jigsaw", "saw")}
    assert [row["label"] for row in project.apply(master, unreviewed=True)] == ["auger"]
    assert links(triples(master)) == {("jigsaw", "saw"), ("auger", "drill")}
    project.load(master)
    [record] = ledger(project).of(EX + "auger")
    assert record.status is Status.ADOPTED and record.exported and not record.reviewed
    assert not stored(project).links


def test_a_dry_run_and_a_second_apply_write_nothing(project, master):
    add_terms(project, "bow saw,saw")
    before, runs = master.read_bytes(), len(ledger(project).runs)
    foreseen = project.apply(master, dry_run=True).rows
    assert master.read_bytes() == before and len(ledger(project).runs) == runs
    assert project.apply(master).rows == foreseen
    once = master.read_bytes()
    assert links(triples(master)) == {("bow-saw", "saw")}
    for _ in range(2):
        runs = len(ledger(project).runs)
        assert not project.apply(master).rows
        assert master.read_bytes() == once and len(ledger(project).runs) == runs
        project.load(master)


def test_a_term_waits_for_its_place_and_for_its_parents(project, master):
    add_terms(project, "fastener,", "screw,fastener", "wood screw,screw")
    before = master.read_bytes()
    assert project.apply(master).summary["left, terms without a place"] == 3
    assert master.read_bytes() == before
    project.review_accept("fastener", "tool")
    project.apply(master, id_pattern=PATTERN)
    assert links(triples(master)) == {("c001", "tool"), ("c002", "c001"), ("c003", "c002")}


def test_applying_again_before_a_load_builds_on_the_first(project, master):
    add_terms(project, "screw,tool")
    project.apply(master, id_pattern=PATTERN)
    add_terms(project, "wood screw,screw")
    project.apply(master, id_pattern=PATTERN)
    assert links(triples(master)) == {("c001", "tool"), ("c002", "c001")}
    project.load(master)
    assert len(project.scan()) == 7 and not stored(project).links


def test_after_a_checkout_a_term_gets_its_number_again_unless_an_editor_took_it(project, master):
    before = master.read_text()
    add_terms(project, "screw,tool", "nail,tool")
    project.apply(master, id_pattern=PATTERN)
    first = master.read_text()
    master.write_text(before)
    project.apply(master, id_pattern=PATTERN)
    assert master.read_text() == first
    master.write_text(before + ':c001 a skos:Concept ; skos:prefLabel "workbench"@en ; skos:broader :tool .\n')
    assert {row["label"]: row["concept"] for row in project.apply(master, id_pattern=PATTERN)} == {
        "nail": EX + "c003",
        "screw": EX + "c002",
    }
    project.load(master)
    assert len(project.scan()) == 8 and not stored(project).links


def test_after_a_checkout_a_term_follows_new_settings(project, master):
    before = master.read_text()
    add_terms(project, "screw,tool")
    for settings, name in [
        ({}, "screw"),
        ({"id_pattern": PATTERN}, "c001"),
        ({"id_pattern": PATTERN, "id_start": 500}, "c500"),
    ]:
        master.write_text(before)
        assert [row["concept"] for row in project.apply(master, **settings)] == [EX + name]
    project.load(master)
    assert len(project.scan()) == 6 and not stored(project).links


def test_the_number_of_a_deleted_concept_is_not_given_again(project, master):
    before = master.read_text()
    append(master, concepts("c001"))
    project.load(master)
    master.write_text(before)
    project.load(master)
    add_terms(project, "screw,tool")
    assert [row["concept"] for row in project.apply(master, id_pattern=PATTERN)] == [EX + "c002"]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text + ":saw owl:deprecated true .",
        lambda text: text + ":jigsaw skos:broader :drill .",
        lambda text: text + ":tool skos:broader :jigsaw .",
        lambda text: "\n".join(line for line in text.splitlines() if not line.startswith(":saw")),
    ],
    ids=["parent deprecated", "placed elsewhere", "cycle", "parent deleted"],
)
def test_a_link_that_no_longer_fits_the_file_is_left(project, master, change):
    project.review_accept("jigsaw", "saw")
    project.review_accept("auger", "drill")
    master.write_text(change(master.read_text()))
    before = triples(master)
    table = project.apply(master)
    assert links(triples(master) - before) == {("auger", "drill")}
    assert any(note.startswith('Left "jigsaw" under "saw": ') for note in table.notes)


def test_a_term_that_an_editor_has_added_is_not_added_twice(project, master):
    add_terms(project, "bow saw,saw")
    append(master, ':x a skos:Concept ; skos:prefLabel "Bow saw"@en ; skos:broader :saw .')
    assert not project.apply(master).rows


def test_each_change_goes_to_its_own_file(project, master, tmp_path):
    other = turtle(tmp_path, concepts("nail", "tack", "brad"), "fixings.ttl")
    project.load(other)
    project.review_accept("tack", "nail")
    project.review_accept("auger", "nail")
    add_terms(project, "clout,nail")
    assert project.apply(master).summary["left, for another file"] == 2
    project.apply(other)
    assert links(triples(master)) == {("auger", "nail")}
    assert links(triples(other)) == {("tack", "nail"), ("clout", "nail")}


def test_the_wrong_file_or_none_is_refused(project, master, tmp_path):
    project.review_accept("jigsaw", "saw")
    with pytest.raises(InputError, match="none of this project's concepts"):
        project.apply(turtle(tmp_path, concepts("oak"), "trees.ttl"))
    with pytest.raises(InputError, match=r"ontokom apply vocabulary\.ttl"):
        project.apply()
    with pytest.raises(InputError, match="Cannot read"):
        project.apply(tmp_path / "absent.ttl")


def test_a_file_that_changes_meanwhile_is_left(project, master, monkeypatch):
    project.review_accept("jigsaw", "saw")
    before, patched = master.read_text(), MasterFile.patched

    def slowly(*arguments):
        append(master, "# saved just now")
        return patched(*arguments)

    monkeypatch.setattr(MasterFile, "patched", slowly)
    with pytest.raises(InputError, match="was changed"):
        project.apply(master)
    assert master.read_text() == before + "# saved just now"


def test_a_top_concept_joins_the_scheme_as_the_others_do(project, tmp_path):
    scheme = ":s a skos:ConceptScheme ; skos:hasTopConcept :tool .\n:tool skos:inScheme :s .\n"
    project.load(master := turtle(tmp_path, concepts("tool") + scheme))
    before = triples(master)
    add_terms(project, "fixing,")
    project.review_top("fixing")
    project.apply(master)
    assert triples(master) - before == {
        (EX + "fixing", RDF.type, SKOS.Concept),
        (EX + "fixing", SKOS.prefLabel, Literal("fixing", "en")),
        (EX + "fixing", SKOS.inScheme, EX + "s"),
        (EX + "s", SKOS.hasTopConcept, EX + "fixing"),
    }


def test_a_sheets_identifier_is_kept_unless_it_is_or_was_in_use(project, tmp_path):
    (master := tmp_path / "t.obo").write_text(OBO_FILE)
    project.load(master)
    add_terms(project, "T:2,axe,tool", header="id,term,parent")
    with pytest.raises(InputError, match="is or was another concept's"):
        project.apply(master)
    project.undo()
    add_terms(project, "T:9,axe,tool", header="id,term,parent")
    master.write_text(OBO_FILE + "\n[Term]\nid: T:9\nname: rake\n")
    with pytest.raises(InputError, match='is another concept than our term "axe"'):
        project.apply(master)
    master.write_text(OBO_FILE)
    project.apply(master)
    assert (OBO.T_9, OIO.id, Literal("T:9")) in triples(master)
    assert not project.apply(master).rows


def test_a_term_gives_up_its_identifier_to_an_editors_concept(project, master):
    add_terms(project, f"{EX}s9,screw,tool", header="id,term,parent")
    append(master, ':s9 a skos:Concept ; skos:prefLabel "rake"@en ; skos:broader :saw .\n')
    assert "terms adopted" not in project.load(master).summary
    project.apply(master)
    assert links(triples(master)) == {("s9", "saw"), ("screw", "tool")}


def test_a_term_that_has_left_the_master_gets_its_identifier_again(project, master):
    older = master.read_bytes()
    for _ in range(2):
        add_terms(project, "screw,tool")
        assert [row["concept"] for row in project.apply(master, id_pattern=PATTERN)] == [EX + "c001"]
        project.load(master)
        master.write_bytes(older)
        project.load(master)


def test_an_identifier_that_a_list_gives_later_is_kept(project, master):
    add_terms(project, "screw,tool")
    add_terms(project, f"{EX}s9,screw,tool", header="id,term,parent")
    assert [row["concept"] for row in project.apply(master, id_pattern=PATTERN)] == [EX + "s9"]


@pytest.fixture(params=["apart", "in the vocabulary's graph", "in the default graph"])
def on_server(request, fuseki, tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOKOM_PASSWORD", PASSWORD)
    graph = "default" if "default" in request.param else VOCABULARY_GRAPH
    settings = {} if request.param == "apart" else {"links_graph": graph}
    project = Project(tmp_path / "project", graph=[graph], **settings)
    project.init(store=fuseki.emptied("plain"), user=USER)
    project.load(turtle(tmp_path, TOOLS))
    return project


def test_apply_to_a_graph_and_undo_it(on_server):
    project = on_server
    add_terms(project, "screw,tool", "wood screw,screw", "homeless,")
    project.review_accept("jigsaw", "saw")
    link(project, ("auger", "drill"))
    before = stored(project)
    assert len(project.apply(dry_run=True, id_pattern=PATTERN)) == 3 and stored(project) == before
    project.apply(id_pattern=PATTERN)
    after = stored(project)
    assert links(after.user) == {("jigsaw", "saw"), ("c001", "tool"), ("c002", "c001")}
    assert links(after.links) == {("auger", "drill")} and len(project.scan()) == 8
    assert not project.apply(id_pattern=PATTERN).rows and stored(project) == after
    project.undo()
    assert (stored(project).user, stored(project).links) == (before.user, before.links)
    project.apply(id_pattern=PATTERN, unreviewed=True)
    assert links(stored(project).user) == {("jigsaw", "saw"), ("c001", "tool"), ("c002", "c001"), ("auger", "drill")}
    assert ledger(project).get(EX + "auger", EX + "drill").exported


@pytest.mark.parametrize("on_server", ["apart"], indirect=True)
def test_an_apply_stays_while_others_have_built_on_its_concepts(on_server):
    project = on_server
    add_terms(project, "screw,tool")
    applied = project.apply().summary["run"]
    project.review_accept("auger", "screw")
    with pytest.raises(CheckError, match="a review has linked it since"):
        project.undo(applied)
    project.undo()
    edit(project, ':screw skos:altLabel "bolt"@en')
    before = stored(project)
    with pytest.raises(CheckError, match="your own triples have used it since"):
        project.undo(applied)
    assert stored(project) == before


def test_undo_stops_at_a_patched_file_and_not_at_an_export(project, master, tmp_path):
    add_terms(project, "screw,tool")
    project.export(tmp_path / "changes.ttl", changes=True)
    project.undo()
    assert "screw" not in {row["label"] for row in project.scan()}
    project.review_accept("jigsaw", "saw")
    project.apply(master)
    with pytest.raises(CheckError, match="only your own version control"):
        project.undo()
    [note] = project.review_reject("jigsaw").notes
    assert "jigsaw" in note and master.name in note


def test_a_sheet_that_was_out_during_an_apply_still_counts(project, master, tmp_path):
    project.settings["namespace"] = EX
    add_terms(project, "screw,tool")
    link(project, ("auger", "screw"), ("jigsaw", "saw"))
    sheet = project.review_list(asserted=True)
    replace(sheet, rows=[("accept", *row[1:]) for row in sheet.rows]).save(path := tmp_path / "queue.csv")
    project.apply(master, id_pattern=PATTERN)
    master.write_text("".join(line for line in master.read_text().splitlines(True) if ":jigsaw" not in line))
    project.load(master)
    table = project.review_import(path)
    assert not table.passed and '"jigsaw"' in table.notes[0]
    assert ledger(project).get(EX + "auger", EX + "c001").reviewed


def test_a_link_that_no_longer_fits_the_graph_is_left(fuseki, tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOKOM_PASSWORD", PASSWORD)
    project = Project(tmp_path / "project")
    project.init(store=fuseki.emptied("ds"), user=USER)
    project.load(turtle(tmp_path, TOOLS))
    project.review_accept("jigsaw", "saw")
    add_terms(project, "gimlet,drill")
    edit(project, ":saw owl:deprecated true")
    project.export(tmp_path / "changes.ru", changes=True)
    assert f"GRAPH <{VOCABULARY_GRAPH}>" in (tmp_path / "changes.ru").read_text()
    assert [row["label"] for row in project.apply()] == ["gimlet"]
    assert links(stored(project).user) == {("gimlet", "drill")}


def test_exported_changes_come_back_under_their_identifiers(project, master, tmp_path, cli):
    add_terms(project, "screw,tool")
    link(project, ("auger", "drill"))
    project.settings["id_pattern"] = PATTERN
    for _ in range(2):
        project.export(tmp_path / "changes.ttl", changes=True)
        assert links(triples(tmp_path / "changes.ttl")) == {("c001", "tool")}
        assert "ontokom" not in (tmp_path / "changes.ttl").read_text()
    assert cli("-C", project.folder, "export", "--changes", "--unreviewed", "-o", tmp_path / "changes.nt")[0] == 0
    append(master, (tmp_path / "changes.nt").read_text())
    project.load(master)
    assert states(project.scan())["c001"] == "linked" and not stored(project).links
    assert ledger(project).get(EX + "auger", EX + "drill").exported
