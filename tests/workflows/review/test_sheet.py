import csv

import openpyxl
import pytest

from ontokom_kg import InputError, Project
from ontokom_kg.graph.names import SKOS
from ontokom_kg.graph.write import update
from ontokom_kg.suggestions.record import Status
from tests.promises import assert_whole
from tests.suggestions.kinds import story
from tests.support import EX, concepts, edit, ledger, link, stored, turtle
from tests.workflows.review.test_review import FORMULA, fill, parents, verdicts


@pytest.fixture
def queued(project, tmp_path):
    return fill(project, tmp_path)


def sheet_rows(project, path):
    project.review_list().save(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def saved(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_a_workbook_goes_out_with_labels_as_text_and_comes_back(queued, tmp_path):
    queued.review_list().save(path := tmp_path / "queue.xlsx")
    sheet = openpyxl.load_workbook(path).active
    assert (sheet["B5"].value, sheet["B5"].data_type) == (FORMULA, "s")
    sheet["A3"], sheet["A5"] = "Yes", "reject"
    sheet.parent.save(path)
    assert queued.review_import(path).passed
    assert (parents(queued, "x"), verdicts(queued, "y")["a"]) == ({"b"}, "rejected")
    again = queued.review_import(path)
    assert (again.passed, again.summary["run"]) == (True, None)


def test_an_old_sheet_does_not_overrule_a_newer_decision(queued, tmp_path):
    rows = sheet_rows(queued, path := tmp_path / "queue.csv")
    assert rows[3]["label"] == f"'{FORMULA}"
    rows[0]["decision"] = "accept"
    rows[3] |= {"decision": "accept", "parent": "", "parent_label": "Z"}
    queued.review_accept("x", "b")
    table = queued.review_import(saved(path, rows))
    assert (table.passed, "meanwhile" in table.notes[0]) == (False, True)
    assert (parents(queued, "x"), parents(queued, "y")) == ({"b"}, {"z"})


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"decision": "maybe"}, "unclear"), ({"decision": "yes", "parent_label": "b"}, "parent_label")],
)
def test_an_unclear_row_stops_the_whole_import(queued, tmp_path, change, cause):
    rows = sheet_rows(queued, path := tmp_path / "queue.csv")
    rows[0]["decision"] = "accept"
    rows[3] |= change
    with pytest.raises(InputError, match=f"row 5: .*{cause}"):
        queued.review_import(saved(path, rows))
    assert parents(queued, "x") == set()


def test_a_parent_typed_over_in_the_sheet_replaces_the_link_and_one_named_in_the_terminal_joins_it(queued, tmp_path):
    [row] = queued.review_list(asserted=True)
    with (sheet := tmp_path / "sheet.csv").open("w") as file:
        csv.writer(file).writerows([row, (row | {"decision": "accept", "parent": "", "parent_label": "b"}).values()])
    queued.review_import(sheet)
    assert parents(queued, "z") == {"b"}
    assert 'stays under "b"' in queued.review_accept("z", "a").notes[0]
    assert parents(queued, "z") == {"a", "b"}


@pytest.mark.parametrize("decision", ["", "reject", "top"])
@pytest.mark.parametrize(
    "typed",
    [
        {"parent": "", "parent_label": "z"},
        {"parent": "", "parent_label": "b"},
        {"parent": "", "parent_label": "misspelled"},
        {"parent_label": "z"},
        {"parent": EX + "z", "parent_label": ""},
        {"parent": "z"},
    ],
)
def test_a_typed_parent_that_is_not_accepted_stops_the_import(queued, tmp_path, decision, typed):
    rows = sheet_rows(queued, path := tmp_path / "queue.csv")
    rows[0]["decision"] = "accept"
    rows[3] |= typed | {"decision": decision}
    with pytest.raises(InputError, match=r"row 5: the parent .* is typed in"):
        queued.review_import(saved(path, rows))
    assert parents(queued, "x") == set()


def test_an_undecided_row_that_may_be_typed_or_outdated_is_named(queued, tmp_path):
    rows = sheet_rows(queued, path := tmp_path / "queue.csv")
    assert not queued.review_import(saved(path, rows)).notes
    rows[3] |= {"parent": EX + "z", "parent_label": "z"}
    rows[4] |= {"parent_label": "no such label"}
    assert "did nothing for the rows 5, 6" in queued.review_import(saved(path, rows)).notes[0]


def test_a_sheet_made_by_hand_may_reject_a_suggestion_by_its_label(queued, tmp_path):
    queued.review_import(saved(tmp_path / "own.csv", [{"concept": "x", "decision": "no", "parent_label": "b"}]))
    assert verdicts(queued, "x")["b"] == "rejected"


@pytest.fixture
def audited(project, tmp_path):
    project.load(turtle(tmp_path, story.ANIMALS))
    story.add_terms(project, "hound,,", "pooch,,", "bread,,")
    story.queue(
        project,
        ("move", "whale", "mammal", {"old": EX + "fish"}),
        ("relate", "whale", "trout", {"relation": SKOS.related}),
        ("merge", "whale", "cetacean", {"confidence": 0.6}),
        ("merge", "hound", "dog"),
        *(("parent", term, "dog", {"confidence": 0.5}) for term in ("hound", "pooch", "bread")),
    )
    return project


def import_with(project, path, changes):
    """`changes` are by the label and the kind of a row."""
    rows = [row | changes.get((row["label"], row["kind"]), {}) for row in sheet_rows(project, path)]
    return project.review_import(saved(path, rows))


def test_a_sheet_takes_decisions_of_every_kind_and_only_once(audited, tmp_path):
    decided = {
        ("whale", "move"): {"decision": "accept"},
        ("whale", "relate"): {"decision": "yes", "parent": "", "parent_label": "place"},
        ("whale", "merge"): {"decision": "reject"},
        ("hound", "merge"): {"decision": "accept"},
        ("pooch", "parent"): {"decision": "merge"},
        ("bread", "parent"): {"decision": "discard"},
    }
    path = tmp_path / "queue.csv"
    assert import_with(audited, path, decided).passed
    links = story.ours(audited)
    assert story.synonyms(links, "dog") == {"hound", "pooch"}
    assert (EX + "whale", SKOS.related, EX + "place") in links and story.foreseen(audited, "whale") == {"mammal"}
    assert [(row["kind"], row["parent_label"]) for row in audited.review_list()] == [("relate", "trout")]
    again = audited.review_import(path)
    assert (again.passed, again.summary["run"]) == (True, None)


@pytest.mark.parametrize("rows", [[("whale", "move"), ("whale", "merge")], [("hound", "merge"), ("hound", "parent")]])
def test_a_merge_goes_with_no_other_place(audited, tmp_path, rows):
    with pytest.raises(InputError, match="contradicts"):
        import_with(audited, tmp_path / "queue.csv", {row: {"decision": "accept"} for row in rows})


def test_a_row_without_a_kind_merges_nothing(audited, tmp_path):
    audited.review_import(saved(tmp_path / "own.csv", [{"concept": "hound", "decision": "yes", "parent": EX + "dog"}]))
    assert story.parents(story.ours(audited), "hound") == {"dog"}


def test_a_merge_is_refused_once_someone_has_moved_the_concept(audited, tmp_path):
    path = tmp_path / "queue.csv"
    rows = [row | {"decision": "accept"} for row in sheet_rows(audited, path)]
    Project(audited.folder, reviewer="bo").review_move("whale", "dog")
    table = audited.review_import(
        saved(path, [row for row in rows if (row["label"], row["kind"]) == ("whale", "merge")])
    )
    assert not table.passed and 'bo accepted it as moved from "fish" to "dog"' in table.notes[0]


def test_a_sheet_does_not_decide_on_a_concept_that_was_renamed(queued, tmp_path):
    rows = sheet_rows(queued, path := tmp_path / "queue.csv")
    rows[0]["decision"] = "accept"
    edit(queued, insert=':x skos:prefLabel "other"@en', delete=":x skos:prefLabel ?label")
    table = queued.review_import(saved(path, rows))
    assert not table.passed and 'renamed "other"' in table.notes[0]
    assert parents(queued, "x") == set()


def test_a_sheet_with_the_stamps_of_the_first_release_is_imported(queued, tmp_path):
    rows = sheet_rows(queued, path := tmp_path / "queue.csv")
    rows[0] |= {"decision": "accept", "seen": rows[0]["seen"].partition("-")[0]}
    assert queued.review_import(saved(path, rows)).passed
    assert parents(queued, "x") == {"a"}


def test_a_sheet_of_many_decisions_is_written_and_undone_whole(any_project, tmp_path):
    """So many that what the records have in common is written by one template."""
    names = [f"c{number}" for number in range(update.MANY)]
    any_project.load(turtle(tmp_path, concepts("a", "b", *names)))
    link(any_project, *((name, parent) for name in names for parent in "ab"), status=Status.PENDING)
    (sheet := tmp_path / "sheet.csv").write_text("decision,concept,parent\n" + "".join(f"yes,{n},a\n" for n in names))
    for step, expected in (
        (lambda: any_project.review_import(sheet, reviewer="al"), {("a", "accepted", "al"), ("b", "rejected", "al")}),
        (any_project.undo, {("a", "undone", ""), ("b", "pending", "")}),
    ):
        step()
        records = list(ledger(any_project))
        assert {(s.target.removeprefix(EX), s.status, s.reviewer) for s in records} == expected
        assert len(records) == 2 * len(names) and {s.scores["cnn"] for s in records} == {0.5}
        assert_whole(stored(any_project))
