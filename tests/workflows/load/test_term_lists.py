import openpyxl
import pytest

from ontokom_kg import InputError, Project
from ontokom_kg.graph.names import mint
from tests.support import EX, concepts, stored, turtle, workspace

CLEAN = 'term,definition,synonyms,parent\nrowan,"small, hardy",mountain ash; quicken,tree\nC++,,,\n'
SAVED = {
    "clean.csv": CLEAN,
    "pasted.csv": f"```csv\n{CLEAN}```\n",
    "quoted.csv": 'term,synonyms,definition,parent\nrowan,"mountain ash; quicken;","small, hardy",tree\nC++,,,\n,,,\n',
    "excel.csv": "\ufeffsep=;\r\nTerm;Definition;Synonyms;Parent;\r\n"
    'rowan;small, hardy;"mountain ash; quicken";tree;\r\nC++;;;;\r\n;;;;\r\n',
    "title.tsv": "New terms\n\nParent\tLabel\tUsed for\tDescription\n"
    "tree\t rowan\u00a0\tquicken|mountain ash\tsmall, hardy\n\tC++\n",
    "tabs.txt": "term\tdefinition\tsynonym\tsynonym\tbroader\n"
    "rowan\tsmall, hardy\tquicken\tmountain ash\tTree\nC++\tN/A",
}


@pytest.fixture
def thesaurus(project, tmp_path):
    project.load(turtle(tmp_path, concepts("plant", "tree") + ':tree skos:broader :plant ; skos:altLabel "Arbor"@en .'))
    return project


def listing(folder, text, name="terms.csv"):
    (path := folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def added(project):
    with workspace(project) as it:
        now = it.read()
    return {
        iri: (*now.concepts[iri][1:4], [now.label(parent) for parent in now.links.parents.get(iri, ())])
        for iri in now.terms
    }


@pytest.mark.parametrize("name", [*SAVED, "book.xlsx"])
def test_a_list_as_people_save_it_gives_the_same_concepts(thesaurus, tmp_path, name):
    if name in SAVED:
        listing(tmp_path, SAVED[name], name)
    else:
        book = openpyxl.Workbook()
        book.active.append(["Read me first"])
        sheet = book.create_sheet()
        for row in (
            [],
            ["Term", "Definition", "Synonyms", "Parent"],
            ["rowan", "small, hardy", "quicken, mountain ash", "tree"],
            ["C++"],
        ):
            sheet.append(row)
        book.save(tmp_path / name)
    thesaurus.load(tmp_path / name)
    assert added(thesaurus) == {
        "urn:ontokom:concept:rowan": ("rowan", "small, hardy", ("mountain ash", "quicken"), ["tree"]),
        mint("urn:ontokom:concept:", "c++"): ("C++", "", (), []),
    }


def test_one_term_a_line_needs_no_header_and_no_project(tmp_path):
    table = Project(tmp_path).scan(listing(tmp_path, "oak, cork\r\n\r\nC\r\nname\r\nC++\r\nc\r\n", "terms.txt"))
    assert sorted(row["label"] for row in table) == ["C", "C++", "name", "oak, cork"]


def test_a_term_that_the_vocabulary_has_is_reported_and_not_added(thesaurus, tmp_path):
    path = listing(tmp_path, "TREE\narbor\nrowan\n")
    assert [note.count("already has") for note in thesaurus.load(path).notes] == [1, 1]
    assert list(added(thesaurus)) == ["urn:ontokom:concept:rowan"]
    before = stored(thesaurus)
    thesaurus.load(path)
    assert stored(thesaurus) == before


def test_parents_may_be_new_and_a_cycle_waits_for_review(thesaurus, tmp_path):
    notes = thesaurus.load(listing(tmp_path, "term,parent\na,b\nb,a\nc,d\n")).notes
    assert {label: parents for label, _, _, parents in added(thesaurus).values()} == {
        "a": ["b"],
        "b": [],
        "c": ["d"],
        "d": [],
    }
    assert 'added the parent "d"' in notes[0]
    assert "cycle" in notes[1]


def test_undo_takes_a_list_out_again(thesaurus, tmp_path):
    thesaurus.load(listing(tmp_path, CLEAN))
    thesaurus.undo()
    assert stored(thesaurus).links == set()
    assert thesaurus.validate(strict=True).passed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("oak,tree\nelm,tree\n", "no header"),
        ("term,definition\noak,tall, old\n", "row 2, has more cells"),
        ('term,definition\n"oak,tall\nelm,wide\nash,pale\n', "never closed"),
        ("term,definition\nbank,of a river\nbank,for money\n", "second definition"),
        ("term\ncafé\n".encode("cp1252"), "not UTF-8"),
        ("term,parent\n", "no terms"),
    ],
)
def test_an_ambiguous_list_is_refused_with_the_cause(thesaurus, tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        thesaurus.load(listing(tmp_path, text))
    assert stored(thesaurus).links == set()


def test_a_term_never_takes_another_concepts_iri_and_a_synonym_can_keep_its_comma(project, tmp_path):
    project.load(turtle(tmp_path, concepts("car") + ':jaguar a skos:Concept ; skos:prefLabel "Panthera onca"@en .'))
    Project(project.folder, namespace=EX).load(listing(tmp_path, 'term,parent,synonyms\njaguar,car,"Jaguar, E-Type;"'))
    assert {row["label"]: row["state"] for row in project.scan() if row["label"] != "car"} == {
        "Panthera onca": "unlinked",
        "jaguar": "linked",
    }
    assert project.why("Jaguar, E-Type").rows[0][1] == "car"
