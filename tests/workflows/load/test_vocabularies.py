"""A vocabulary file that is loaded again replaces its older copy."""

import shutil

import pytest
import rdflib
from rdflib.compare import isomorphic

from ontokom_kg import CheckError, InputError, Project
from ontokom_kg.graph.names import VOCABULARY_GRAPH
from tests.java import ROOT
from tests.promises import links_in
from tests.support import EX, classes, concepts, edit, link, states, stored, turtle

FIRST = concepts("animal", "fish", "mammal") + ':whale a skos:Concept ; skos:prefLabel "wahle"@en .'
FIRST += ":fish skos:broader :animal . :mammal skos:broader :animal . :whale skos:broader :fish ."
SECOND = FIRST.replace("wahle", "whale").replace(":whale skos:broader :fish", ":whale skos:broader :mammal")
LITERALS = ROOT / "tests/cases/formats/literals.ttl"


def holds(project, *files):
    """Whether the user's triples in an export are exactly those of the files."""
    project.export(out := project.folder / "out.nq")
    found, wanted = rdflib.Graph(), rdflib.Graph()
    found += rdflib.Dataset().parse(out).graph(rdflib.URIRef(VOCABULARY_GRAPH))
    for file in files:
        wanted.parse(file)
    return isomorphic(found, wanted)


def test_an_edited_master_replaces_its_copy_and_nothing_else(any_project, tmp_path):
    any_project.load(turtle(tmp_path, FIRST), turtle(tmp_path, ":whale skos:broader :fish ; skos:note 'n' .", "b.ttl"))
    edit(any_project, ":whale skos:altLabel 'cetacean'@en")
    before = stored(any_project).user
    table = any_project.load(turtle(tmp_path, SECOND))
    assert {name: table.summary[name] for name in ("triples added", "triples removed", "concepts relabelled")} == {
        "triples added": 2,
        "triples removed": 1,
        "concepts relabelled": 1,
    }
    assert any_project.why("cetacean").summary["label"] == "whale"
    assert any_project.why("whale").summary["state"] == "linked: under fish, mammal"
    assert "run" not in any_project.load(turtle(tmp_path, SECOND)).summary
    any_project.undo("last")
    assert stored(any_project).user == before


@pytest.mark.parametrize(("name", "text"), [("renamed.ttl", SECOND), ("vocabulary.ttl", concepts("tool", "saw"))])
def test_where_only_the_name_or_only_the_concepts_agree_a_flag_must_say(project, tmp_path, name, text):
    (old := tmp_path / "old").mkdir()
    project.load(first := turtle(old, FIRST))
    before, second = stored(project), turtle(tmp_path, text, name)
    with pytest.raises(InputError, match=r"--replace .* --add"):
        project.load(second)
    assert stored(project) == before
    project.load(second, add=True)
    assert holds(project, first, second)
    project.undo("last")
    project.load(second, replace=True)
    assert holds(project, second)


def test_a_master_that_is_cut_short_replaces_nothing(project, tmp_path):
    project.load(turtle(tmp_path, FIRST))
    for text in concepts("animal"), FIRST[FIRST.index(":fish skos:broader") :]:
        with pytest.raises(InputError, match="lacks most of its concepts"):
            project.load(turtle(tmp_path, text))


def test_axioms_with_blank_nodes_are_replaced_too(any_project, tmp_path):
    def version(filler, members):
        text = classes("a", "b", "c", "d") + ":b rdfs:subClassOf [ owl:onProperty :p ; owl:hasValue 1 ] ."
        text += f":a rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :{filler} ] ."
        return turtle(tmp_path, text + f"[] a owl:AllDisjointClasses ; owl:members ( {members} ) .")

    any_project.load(version("b", ":a :b :c"))
    any_project.load(other := turtle(tmp_path, classes("e") + ":e rdfs:subClassOf [ owl:complementOf :a ] .", "e.ttl"))
    any_project.load(second := version("c", ":a :b :d"))
    assert holds(any_project, second, other)
    any_project.undo("last")
    assert holds(any_project, version("b", ":a :b :c"), other)


def test_a_load_is_undone_only_after_the_one_that_replaced_it(project, tmp_path):
    project.load(turtle(tmp_path, FIRST))
    [first] = [row["run"] for row in project.status()]
    second = project.load(turtle(tmp_path, SECOND)).summary["run"]
    with pytest.raises(CheckError, match=second):
        project.undo(first)
    shutil.rmtree(project.folder / "loaded")
    with pytest.raises(CheckError, match="no copy"):
        project.undo(second)
    with pytest.raises(InputError, match="does not know"):
        project.load(turtle(tmp_path, FIRST))
    project.load(master := turtle(tmp_path, FIRST), replace=True)
    assert holds(project, master)
    project.load(master := turtle(tmp_path, SECOND))
    assert holds(project, master)


@pytest.mark.parametrize("settings", [{}, {"links_graph": VOCABULARY_GRAPH}])
def test_a_load_adopts_and_withdraws_our_links_and_its_undo_brings_them_back(project, tmp_path, settings):
    project = Project(project.folder, **settings)
    project.load(turtle(tmp_path, FIRST + concepts("cod", "seal", "bat")))
    link(project, ("cod", "fish"), ("seal", "fish"))
    project.review_accept("bat", "mammal")
    before = stored(project)
    edited = FIRST + concepts("cod", "seal") + ":cod skos:broader :fish . :seal skos:broader :mammal ."
    summary = project.load(turtle(tmp_path, edited)).summary
    assert [summary[f"links {name}"] for name in ("adopted", "withdrawn", "back to review")] == [1, 1, 1]
    assert (stored(project).links, (EX + "cod", EX + "fish") in links_in(stored(project).user)) == (set(), True)
    project.undo("last")
    assert (stored(project).user, stored(project).links) == (before.user, before.links)


def test_a_master_that_took_in_our_additions_is_still_a_master(project, tmp_path):
    project.load(master := turtle(tmp_path, FIRST + concepts("cod", "seal")))
    link(project, ("cod", "fish"))
    project.export(additions := tmp_path / "additions.ttl", additions=True)
    project.review_accept("seal", "mammal")
    master.write_text(master.read_text() + additions.read_text())
    project.load(master)
    data = stored(project)
    assert (links_in(data.links), states(project.scan())["cod"]) == ({(EX + "seal", EX + "mammal")}, "linked")
    assert not any("ontokom" in s for s, _, _ in data.user)


def test_a_large_edit_by_load_is_no_sudden_loss(project, tmp_path):
    names = [f"c{number}" for number in range(20)]
    project.load(turtle(tmp_path, concepts("top", *names) + "".join(f":{n} skos:broader :top ." for n in names)))
    project.enrich(scorer="head")
    project.load(turtle(tmp_path, concepts("top", *names)))
    assert project.enrich(scorer="head").summary["queued"]


@pytest.mark.parametrize("any_project", ["embedded", "ds"], indirect=True)
def test_literals_and_prefixes_come_back_as_the_file_wrote_them(any_project, tmp_path, monkeypatch):
    monkeypatch.setattr(rdflib, "NORMALIZE_LITERALS", False)
    any_project.load(LITERALS)
    assert "run" not in any_project.load(LITERALS).summary
    any_project.export(backup := tmp_path / "backup.nq")
    (restored := Project(tmp_path / "restored")).init()
    restored.load(backup)
    for project in restored, any_project:
        project.export(out := tmp_path / "out.nt")
        assert len(rdflib.Graph().parse(out)) == 58
        assert isomorphic(rdflib.Graph().parse(out), rdflib.Graph().parse(LITERALS))
        assert all(tag in out.read_text("utf-8") for tag in ('"@en-GB', '"@zh-Hans'))
    any_project.export(out := tmp_path / "out.ttl")
    assert "@prefix : <http://e.org/v#>" in out.read_text("utf-8")


def test_undoing_a_load_leaves_deleted_what_an_editor_had_deleted(project, tmp_path):
    assert project.load(turtle(tmp_path, FIRST)).summary["run"]
    edit(project, ":whale skos:broader :mammal", ":whale skos:broader ?old")
    before = stored(project).user
    project.load(master := turtle(tmp_path, FIRST + concepts("cod")))
    assert (EX + "whale", EX + "fish") in links_in(stored(project).user)
    project.undo("last")
    assert stored(project).user == before

    text = master.read_text()
    for flag in "changes", "additions", "protege":
        with pytest.raises(InputError, match="would overwrite"):
            project.export(master, **{flag: True})
    assert master.read_text() == text


def test_a_load_brings_back_what_the_store_lost_of_concepts_that_the_file_did_not_change(project, tmp_path):
    project.load(turtle(tmp_path, FIRST + ":said a rdf:Statement . :fish skos:note 'old' . :mammal skos:note 'kept' ."))
    edit(project, delete=":animal skos:prefLabel ?label . :mammal skos:note 'kept'")
    table = project.load(file := turtle(tmp_path, SECOND + ":mammal skos:note 'kept' ."))
    assert (table.summary["triples added"], table.summary["triples removed"]) == (4, 4)
    assert holds(project, file)


@pytest.mark.parametrize(
    ("limit", "name", "text", "words"),
    [
        ("MAX_TRIPLES", "many.nt", "".join(f"<urn:s> <urn:p> <urn:o{n}> .\n" for n in range(3)), "2 triples"),
        ("MAX_CONVERTED", "large.obo", "[Term]\nid: A:1\nname: a\n", "0 MiB for OBO"),
        ("MAX_TERMS", "many.txt", "saw\ndrill\nfile\n", "2 terms"),
    ],
)
def test_a_file_past_a_limit_is_refused(project, tmp_path, monkeypatch, limit, name, text, words):
    monkeypatch.setattr(f"ontokom_kg.graph.files.limits.{limit}", 2)
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"limit of {words}"):
        project.load(tmp_path / name)
    assert not stored(project).provenance
