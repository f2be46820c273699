import io

from ontokom_kg.cli.output import draw
from ontokom_kg.results import Table


def test_a_terminal_is_spared_empty_columns():
    table = Table(("label", "old_label", "rank", "new"), [("oak", "", 0, False), ("elm", None, 0, False)])
    draw(table, file=(terminal := io.StringIO()))
    assert terminal.getvalue().split()[:3] == ["label", "rank", "new"]
