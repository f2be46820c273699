from pathlib import Path

import openpyxl
import pytest

from ontokom_kg import InputError, Project
from ontokom_kg.graph.names import OBO, RDFS, SKOS, mint
from ontokom_kg.graph.read.states import standings
from ontokom_kg.suggestions.policy import for_reviewers_only
from tests.support import EX, concepts, edit, link, stored, turtle, workspace

CASES = Path(__file__).parents[2] / "cases" / "sheets"
V = "http://example.org/v/"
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
    assert sorted(row["label"] for row in table) == ["C", "C++", "c", "name", "oak, cork"]


def test_a_term_that_the_vocabulary_has_is_reported_and_not_added(thesaurus, tmp_path):
    path = listing(tmp_path, "Tree\narbor\nrowan\n")
    by_label, by_synonym = thesaurus.load(path).notes
    assert f'already has "Tree", as "tree" <{EX}tree>' in by_label
    assert f'already has "arbor", as the synonym "Arbor" of "tree" <{EX}tree>' in by_synonym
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


def tree(project):
    """Each term of ours as "label < parent < parent"."""
    return sorted(" < ".join([label, *sorted(parents)]) for label, _, _, parents in added(project).values())


def texts(project, name):
    return {(o.value, o.language) for _, p, o in stored(project).links if p == name}


def assert_loading_again_writes_nothing(project, path, **options):
    before = stored(project)
    assert "run" not in project.load(path, **options).summary
    assert stored(project) == before


ANIMALS = ["animal", "bird < animal", "cat < mammal", "dog < mammal", "mammal < animal", "robin < bird"]
TREES = {
    "annif.csv": ["saw", "tool"],
    "german.csv": ["Hund < Tier", "Katze < Tier", "Tier"],
    "id-parent.csv": ["bow saw < saw", "saw < tool", "tool"],
    "inch-marks.tsv": ["foot", "inch", "mile", "yard"],
    "indented.txt": ANIMALS,
    "iri-parent.csv": ["saw < tool", "tool"],
    "letter-case.txt": ["AIDS", "CO", "Co", "MW", "Polish", "aids", "mW", "polish"],
    "levels.csv": ANIMALS,
    "line-breaks.csv": ["dog < mammal < pet", "mammal", "pet"],
    "merged-cells.xlsx": [
        "fir < tree",
        "flower",
        "oak < tree",
        "pine < tree",
        "rose < flower",
        "tree",
        "tulip < flower",
    ],
    "narrower.csv": ["saw < tool", "tool"],
    "noncharacter.txt": ["x\uffffy"],
    "robot-template.tsv": ["bow saw < hand saw", "fret saw < hand saw", "hand saw < tool", "tool"],
    "same-label.csv": ["Fixings", "Nails < Fixings", "Other < Fixings", "Other < Tools", "Saws < Tools", "Tools"],
    "table.txt": ["rowan < tree", "tree"],
    "two-languages.csv": ["dog"],
    "two-sheets.xlsx": ["oak < tree", "tree"],
    "typed-cells.xlsx": ["00123 < n", "1.10 < n", "2024-03-01 < n", "50% < n", "7 < n", "TRUE < n", "n"],
    "utf-16.txt": ["café"],
    "windows.csv": ["café", "naïve"],
}
IRIS = dict.fromkeys(["annif.csv", "iri-parent.csv", "narrower.csv"], (V + "1", V + "2"))
IRIS["robot-template.tsv"] = [f"{OBO.iri}EX_{number}" for number in range(1, 5)]
TEXTS = {
    "annif.csv": {SKOS.prefLabel: {("tool", "en"), ("saw", "en"), ("työkalu", "fi"), ("saha", "fi")}},
    "german.csv": {SKOS.prefLabel: {("Hund", "de"), ("Katze", "de"), ("Tier", "de")}},
    "line-breaks.csv": {SKOS.altLabel: {("hound", "en"), ("canine", "en")}},
    "same-label.csv": {SKOS.notation: {(code, None) for code in ("1", "1.1", "1.9", "2", "2.1", "2.9")}},
    "table.txt": {SKOS.definition: {("a small tree", "en")}},
    "two-languages.csv": {
        SKOS.definition: {("a pet", "en"), ("ein Haustier", "de")},
        SKOS.altLabel: {("hound", "en"), ("Köter", "de")},
    },
    "utf-16.txt": {SKOS.definition: {("a place", "en")}},
}


@pytest.mark.parametrize("name", sorted(path.name for path in CASES.iterdir()))
def test_each_kind_of_sheet_gives_its_concepts_once(project, name):
    options = {"encoding": "cp1252"} if name == "windows.csv" else {}
    notes = project.load(CASES / name, **options).notes
    assert tree(project) == TREES[name]
    assert set(IRIS.get(name, ())) <= added(project).keys()
    assert {name: texts(project, name) for name in TEXTS.get(name, ())} == TEXTS.get(name, {})
    assert any('sheet "more": read no terms' in note for note in notes) == (name == "two-sheets.xlsx")
    assert project.validate(strict=True).passed
    assert_loading_again_writes_nothing(project, CASES / name, **options)


def test_another_encoding_must_be_named(tmp_path):
    with pytest.raises(InputError, match="--encoding"):
        Project(tmp_path).scan(CASES / "windows.csv")
    assert len(Project(tmp_path).scan(CASES / "windows.csv", encoding="cp1252")) == 2


def test_a_list_in_another_language_is_noticed_until_its_language_is_given(project, tmp_path):
    path = listing(tmp_path, "chien\noiseau\ncheval\npoisson rouge\narbre fruitier\n", "terms.txt")
    assert "--language fr" in project.scan(path).notes[0]
    assert not project.scan(path, language="fr").notes
    assert not project.load(path, language="fr").notes
    assert {language for _, language in texts(project, SKOS.prefLabel)} == {"fr"}


def test_a_label_in_another_language_finds_its_concept_and_a_false_friend_does_not(project, tmp_path):
    project.load(turtle(tmp_path, concepts("cat", "chat", "pain") + ':cat skos:prefLabel "chat"@fr .'))
    notes = project.load(listing(tmp_path, "chat\npain\n"), language="fr").notes
    assert f'already has "chat", as "cat" <{EX}cat>' in notes[0]
    assert texts(project, SKOS.prefLabel) == {("pain", "fr")}


def test_other_capitals_make_another_term(project, tmp_path):
    project.load(turtle(tmp_path, concepts("Co", "gas")))
    notes = project.load(listing(tmp_path, "term,parent\nCO,Gas\n")).notes
    assert (tree(project), f'looks like the label "Co" of "Co" <{EX}Co>' in notes[0]) == (["CO < gas"], True)


def test_a_synonym_that_comes_with_a_parent_is_taken_and_held_for_review(thesaurus, tmp_path):
    notes = thesaurus.load(path := listing(tmp_path, "term,parent\narbor,plant\n")).notes
    assert f'the synonym "Arbor" of "tree" <{EX}tree>' in notes[0]
    assert tree(thesaurus) == ["arbor"]
    [row] = thesaurus.review_list()
    assert (row["parent_label"], 'may be "tree" again' in row["evidence"]) == ("plant", True)
    assert_loading_again_writes_nothing(thesaurus, path)
    with workspace(thesaurus) as it:
        now = it.read()
    assert for_reviewers_only(now, [row["concept"]], standings(now), []).keys() == {row["concept"]}
    thesaurus.review_accept("arbor")
    assert tree(thesaurus) == ["arbor < plant"]
    assert_loading_again_writes_nothing(thesaurus, path)


def test_a_list_that_comes_again_updates_its_terms_and_removes_nothing(any_project, tmp_path):
    any_project.load(turtle(tmp_path, concepts("tree")))
    any_project.load(listing(tmp_path, "term,definition,synonyms\nrowan,a tre,quicken\nelm,tall,\nyew,,\n"))
    first = stored(any_project).links
    path = listing(tmp_path, "term,definition,synonyms,parent,scope note\nrowan,a tree,wicken,tree,not ash\nelm,,,,\n")
    assert "Updated from the list: rowan." in any_project.load(path).notes
    assert sorted(added(any_project).values()) == [
        ("elm", "tall", (), []),
        ("rowan", "a tree", ("quicken", "wicken"), ["tree"]),
        ("yew", "", (), []),
    ]
    assert texts(any_project, SKOS.scopeNote) == {("not ash", "en")}
    assert_loading_again_writes_nothing(any_project, path)
    any_project.undo()
    assert stored(any_project).links == first


def test_a_later_list_may_bring_another_term_of_the_same_label(project, tmp_path):
    paths = [listing(tmp_path, f"term,definition,parent\nbank,of {what},{what}\n", f"{what}.csv") for what in "ab"]
    for path in paths:
        project.load(path)
    assert tree(project) == ["a", "b", "bank < a", "bank < b"]
    for path in paths:
        assert_loading_again_writes_nothing(project, path)


def test_two_lists_in_one_load_share_their_terms(project, tmp_path):
    project.load(
        listing(tmp_path, "term,parent\noak,tree\n", "a.csv"), listing(tmp_path, "term,uf\ntree,arbor\noak,\n")
    )
    assert sorted(added(project).values()) == [("oak", "", (), ["tree"]), ("tree", "", ("arbor",), [])]


def test_a_list_writes_nothing_once_the_master_has_its_terms(thesaurus, tmp_path):
    thesaurus.load(path := listing(tmp_path, CLEAN))
    master = (tmp_path / "vocabulary.ttl").read_text() + concepts("rowan") + ":rowan skos:broader :tree ."
    master += ':c1 a skos:Concept ; skos:prefLabel "C++"@en .'
    for text in (master, master.replace(":rowan skos:broader :tree", ":rowan skos:broader :plant")):
        (tmp_path / "vocabulary.ttl").write_text(text)
        thesaurus.load(tmp_path / "vocabulary.ttl")
        assert added(thesaurus) == {}
        assert_loading_again_writes_nothing(thesaurus, path)


def test_a_discarded_term_or_a_rejected_link_does_not_come_back(thesaurus, tmp_path):
    thesaurus.load(path := listing(tmp_path, "term,parent\nrowan,tree\nbread,food\n"))
    thesaurus.review_reject("rowan", "tree")
    thesaurus.review_discard("bread")
    thesaurus.review_discard("food")
    assert_loading_again_writes_nothing(thesaurus, path)
    notes = " ".join(thesaurus.load(path).notes)
    assert ('"bread" was discarded' in notes, "taken back" in notes, tree(thesaurus)) == (True, True, ["rowan"])


def test_a_typed_parent_counts_as_reviewed_and_an_unreviewed_link_gives_way(project, tmp_path):
    project.load(turtle(tmp_path, concepts("tree", "herb", "oak", "elm")))
    link(project, ("oak", "herb"), ("elm", "tree"))
    project.load(path := listing(tmp_path, "term,parent\noak,tree\nelm,tree\nyew,tree\n"))
    assert not project.review_list(asserted=True).rows
    assert {row["parent_label"]: row["status"] for row in project.why("oak")} == {
        "tree": "accepted",
        "herb": "rejected",
    }
    assert_loading_again_writes_nothing(project, path)
    project.undo()
    assert {(row["label"], row["parent_label"]) for row in project.review_list(asserted=True)} == {
        ("oak", "herb"),
        ("elm", "tree"),
    }


OBO_FILE = "format-version: 1.2\n\n[Term]\nid: PATO:0000014\nname: color\n\n"
OBO_FILE += "[Term]\nid: PATO:0000318\nname: blue\nis_a: PATO:0000014\n"


def test_a_term_takes_its_identifier_from_the_sheet(project, tmp_path):
    path = listing(tmp_path, "id,term,parent\nPATO:0099001,teal,color\nPATO:0099002,navy,PATO:0000318\n")
    project.load(listing(tmp_path, OBO_FILE, "pato.obo"), path)
    assert added(project) == {
        OBO.PATO_0099001: ("teal", "", (), ["color"]),
        OBO.PATO_0099002: ("navy", "", (), ["blue"]),
    }
    assert len(texts(project, RDFS.label)) == 2
    assert_loading_again_writes_nothing(project, path)
    for identifier, owner in (("PATO:0000318", "blue"), ("PATO:0099001", "teal")):
        with pytest.raises(InputError, match=f'row 2 gives "mauve" .* belongs to "{owner}"'):
            project.load(listing(tmp_path, f"id,term\n{identifier},mauve\n"))


def test_a_prefix_may_be_the_vocabularys_and_an_identifier_may_come_later(thesaurus, tmp_path):
    thesaurus.load(listing(tmp_path, "term\nelm\n"))
    thesaurus.load(path := listing(tmp_path, "id,term,parent\n:17,oak,:tree\n:18,elm,\n"))
    assert added(thesaurus).keys() == {EX + "17", "urn:ontokom:concept:elm"}
    with workspace(thesaurus) as it:
        assert it.read().ledger.identifiers == {EX + "18": "urn:ontokom:concept:elm"}
    assert_loading_again_writes_nothing(thesaurus, path)
    for _ in range(2):
        thesaurus.undo()
    thesaurus.load(path)
    thesaurus.review_accept("elm", "tree")
    thesaurus.apply(master := tmp_path / "vocabulary.ttl")
    thesaurus.load(master)
    assert (added(thesaurus), {EX + "17", EX + "18"} <= {row["concept"] for row in thesaurus.scan()}) == ({}, True)


def test_a_parent_may_be_a_notation_of_the_vocabulary_and_an_unknown_code_is_no_concept(thesaurus, tmp_path):
    edit(thesaurus, insert=':tree skos:notation "1.10"')
    notes = thesaurus.load(listing(tmp_path, "code,term,parent\n1.10.1,oak,1.10\n1.1.1,elm,1.1\n")).notes
    assert (tree(thesaurus), 'left out the parent "1.1"' in notes[0]) == (["elm", "oak < tree"], True)


def test_a_retired_term_is_not_added(project, tmp_path):
    notes = project.load(listing(tmp_path, "term,parent,status\nold,,deprecated\nnew,old,\n")).notes
    assert (tree(project), len(notes)) == (["new"], 2)


def test_a_list_writes_nothing_after_its_terms_were_applied_and_one_was_renamed(thesaurus, tmp_path):
    project, master = Project(thesaurus.folder, id_pattern=EX + "c{}"), tmp_path / "vocabulary.ttl"
    text = "code,term,parent,scope note\n1,rowan,tree,not ash\n2,Other,tree,\n3,Other,plant,\n"
    project.load(path := listing(tmp_path, text))
    project.apply(master)
    assert "not ash" in master.read_text()
    for text in (master.read_text(), master.read_text().replace('"rowan"', '"Sorbus"')):
        master.write_text(text)
        project.load(master)
        assert (added(project), len(project.scan())) == ({}, 5)
        assert_loading_again_writes_nothing(project, path)


def test_a_restored_project_knows_the_prefixes_of_its_backup(project, tmp_path):
    project.load(turtle(tmp_path, "PREFIX NEW: <http://example.org/new/>\n" + concepts("tool")))
    project.export(backup := tmp_path / "backup.trig")
    (restored := Project(tmp_path / "restored")).init()
    restored.load(backup)
    (path := tmp_path / "new.csv").write_text("id,term\nNEW:1,saw\n")
    restored.load(path)
    assert "http://example.org/new/1" in {row["concept"] for row in restored.scan()}
