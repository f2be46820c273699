import csv

from ontokom_kg import Project


def test_a_real_task_is_placed_about_as_well_as_the_manual_says(shared, tmp_path):
    """It says 61% first and 85% in the top five. The nearest concept gets 32% first."""
    task = shared / "placement" / "semeval-science"
    with (task / "gold.tsv").open(encoding="utf-8") as lines:
        gold = {(row["concept"], row["parent"]) for row in csv.DictReader(lines, delimiter="\t")}
    rows = Project(tmp_path).suggest(task / "vocabulary.ttl", top=5)
    right = [row for row in rows if (row["concept"], row["parent"]) in gold]
    count = len({concept for concept, _ in gold})
    assert sum(row["rank"] == 1 for row in right) / count > 0.55
    assert len({row["concept"] for row in right}) / count > 0.78
