import csv

import openpyxl
import pytest

from ontokom_kg import InputError
from tests.support import EX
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
