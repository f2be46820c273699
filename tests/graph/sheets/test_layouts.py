"""Random small trees, written in every layout and saved in every way, read back as the same tree."""

import csv
import random
from dataclasses import dataclass, field

import openpyxl
import pytest
from openpyxl.styles import Alignment

from ontokom_kg.graph.files import sheets

WORDS = [
    *(
        "oak",
        "Oak",
        "CO",
        "Co",
        "name",
        "term",
        "level 2",
        "zip code",
        "brand name",
        "none of these",
        "C++",
        "7",
        "1.10",
    ),
    *("salt, coarse", "a; b", '12" record', '"big" cats', "d'Arc", "café", "木", "=sum", "x|y", "top", "bow saw"),
]


@dataclass
class Node:
    number: int
    label: str
    parent: "Node | None"
    children: list = field(default_factory=list)

    @property
    def path(self):
        return (*(self.parent.path if self.parent else ()), self.label)

    @property
    def depth(self):
        return len(self.path) - 1

    @property
    def iri(self):
        return f"http://example.org/v/{self.number}"

    @property
    def code(self):
        return f"{self.parent.code}.{self.number}" if self.parent else f"{self.number:02}"

    def above(self, name):
        return getattr(self.parent, name) if self.parent else ""

    def outline(self):
        return [self, *(node for child in self.children for node in child.outline())]


def random_tree(rng):
    """The nodes, each before its children."""
    first = Node(1, "thing", None)
    nodes = [first]
    for number, label in enumerate(["part", *rng.sample(WORDS, rng.randint(2, 10))], 2):
        parent = first if number == 2 else rng.choice([None, *nodes, *nodes])
        nodes.append(Node(number, label, parent))
        if parent:
            parent.children.append(nodes[-1])
    return [node for root in nodes if not root.parent for node in root.outline()]


def levels(nodes):
    return [f"Level {depth + 1}" for depth in range(max(node.depth for node in nodes) + 1)]


def prefixed(node):
    return f"EX:{node.number}" if node else ""


def coded(node, nodes, first):
    """The codes on the way to a node, from a level on, and then its label."""
    steps = node.code.split(".")
    depths = range(len(levels(nodes)))
    return [*(".".join(steps[: depth + 1]) if first <= depth <= node.depth else "" for depth in depths), node.label]


# The order of rows is free in these.
LINKED = {
    "labels": (["Term", "Broader term"], lambda n: [n.label, n.above("label")]),
    "numbers": (["id", "name", "parent_id"], lambda n: [n.number + 100, n.label, n.parent and n.parent.number + 100]),
    "any heading": (
        ["Title", "Ref", "Parent"],
        lambda n: [n.label, f"k{n.number}", n.parent and f"k{n.parent.number}"],
    ),
    "codes": (
        ["Code", "Parent code", "Description"],
        lambda n: [f"A{n.code}", n.parent and f"A{n.parent.code}", n.label],
    ),
    "iris": (["URI", "skos:prefLabel@en", "skos_broader"], lambda n: [n.iri, n.label, n.above("iri")]),
    "prefixed names": (["ID", "label_en", "subClassOf"], lambda n: [prefixed(n), n.label, prefixed(n.parent)]),
    "narrower": (
        ["Concept IRI*", "Preferred Label*", "Children IRIs"],
        lambda n: [n.iri, n.label, ", ".join(child.iri for child in n.children)],
    ),
    "robot": (["ID", "LABEL", "SC %"], lambda n: [prefixed(n), n.label, prefixed(n.parent)]),
}
DRAWN = {
    "levels": lambda nodes: [levels(nodes), *(node.path for node in nodes)],
    "leaves only": lambda nodes: [levels(nodes), *(node.path for node in nodes if not node.children)],
    "stairs": lambda nodes: [levels(nodes), *([""] * node.depth + [node.label] for node in nodes)],
    "bare stairs": lambda nodes: [[""] * node.depth + [node.label] for node in nodes],
    "indentation": lambda nodes: [["term"], *(["  " * node.depth + node.label] for node in nodes)],
    "level numbers": lambda nodes: [["Level", "Name"], *([node.depth + 1, node.label] for node in nodes)],
    "a column of paths": lambda nodes: [["name", "path"], *([n.label, " > ".join(("all", *n.path))] for n in nodes)],
    "levels of codes": lambda nodes: [[*levels(nodes), "Title"], *(coded(node, nodes, 0) for node in nodes[::-1])],
    "stairs of codes": lambda nodes: [[*levels(nodes), "Title"], *(coded(node, nodes, node.depth) for node in nodes)],
    "paths": lambda nodes: [["term"], *([" > ".join(("all", *node.path))] for node in nodes)],
}


def save(path, rows, separator=","):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([None if cell == "" else cell for cell in row])
        for cell in (cell for row in book.active for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
        book.save(path)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
    return path


def paths(path):
    def up(entry):
        assert len(entry.parents) <= 1
        return (*(up(entry.parents[0]) if entry.parents else ()), entry.label)

    return sorted(map(up, sheets.read_terms(path).entries))


@pytest.mark.parametrize("layout", [*LINKED, *DRAWN])
def test_a_tree_comes_back_from_a_table(tmp_path, layout):
    for seed in range(24):
        nodes = random_tree(rng := random.Random(seed))
        expected = sorted(node.path for node in nodes)
        if layout in LINKED:
            header, cells = LINKED[layout]
            order = rng.sample(range(len(header)), len(header))
            rows = [[row[at] for at in order] for row in [header, *map(cells, rng.sample(nodes, len(nodes)))]]
            if layout == "robot":
                rows.insert(0, [["Ontology ID", "Name", "Parent class"][at] for at in order])
        else:
            rows = DRAWN[layout](nodes)
        if layout.endswith("paths"):
            expected = sorted([("all",), *(("all", *path) for path in expected)])
        name, separator = [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t"), ("a.xlsx", "")][seed % 4]
        if len(rows[0]) == 1 and separator == ";":
            continue  # one column shows no separator, so a comma in a label is refused as ambiguous
        assert paths(save(tmp_path / name, rows, separator)) == expected, (seed, rows)


@pytest.mark.parametrize("indent", ["\t", "  ", "    "])
@pytest.mark.parametrize("bullet", ["", "- "])
def test_a_tree_comes_back_from_indented_lines(tmp_path, indent, bullet):
    for seed in range(24):
        nodes = random_tree(random.Random(seed))
        (path := tmp_path / "a.txt").write_text(
            "".join(f"{indent * n.depth}{bullet}{n.label}\n" for n in nodes), "utf-8"
        )
        assert paths(path) == sorted(node.path for node in nodes), seed


@pytest.mark.parametrize("layout", ["merged cells", "indented cells"])
def test_a_tree_comes_back_from_a_formatted_workbook(tmp_path, layout):
    for seed in range(8):
        nodes = random_tree(random.Random(seed))
        if layout == "merged cells":
            families = [family for node in nodes if (family := node.children)]
            rows = [[node.above("label"), node.label] for node in [*(n for f in families for n in f), *nodes]]
            rows = rows[: sum(map(len, families))] + [row for row in rows if not row[0]]
            book = openpyxl.load_workbook(save(tmp_path / "a.xlsx", [["parent", "term"], *rows]))
            start = 2
            for family in families:
                book.active.merge_cells(f"A{start}:A{start + len(family) - 1}")
                start += len(family)
        else:
            book = openpyxl.load_workbook(save(tmp_path / "a.xlsx", [["term"], *([node.label] for node in nodes)]))
            for number, node in enumerate(nodes, 2):
                book.active.cell(number, 1).alignment = Alignment(indent=node.depth)
        book.save(tmp_path / "a.xlsx")
        assert paths(tmp_path / "a.xlsx") == sorted(node.path for node in nodes), seed
