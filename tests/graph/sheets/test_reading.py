import datetime
from pathlib import Path

import openpyxl
import pytest

from ontokom_kg import InputError, Project
from ontokom_kg.graph.files import sheets
from ontokom_kg.graph.files.sheets import workbook
from ontokom_kg.graph.files.sheets.entries import Outside
from ontokom_kg.graph.files.sheets.headings import Role

CASES = Path(__file__).parents[2] / "cases" / "sheets"
V = "http://example.org/v/"


def read(folder, text, name="terms.csv", **options):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return sheets.read_terms(folder / name, **options)


def read_book(folder, **tables):
    book = openpyxl.Workbook()
    for title, rows in tables.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(folder / "book.xlsx")
    return sheets.read_terms(folder / "book.xlsx")


def tree(listed):
    return [(entry.label, *(getattr(parent, "label", parent) for parent in entry.parents)) for entry in listed.entries]


def test_a_skos_play_sheet(tmp_path):
    listed = read_book(
        tmp_path,
        tools=[
            ["ConceptScheme URI", V],
            ["PREFIX", "v", V],
            ["dct:title@en", "Tools by name"],
            ["dct:description", "Tools of the trade"],
            ["Identifier", "Name", "Other names", "Parent", "Code", "Kind"],
            [
                "URI",
                "skos:prefLabel@fr",
                'skos:altLabel@fr(separator="/")',
                "skos:broader(lookupColumn=B)",
                "skos:notation^^xsd:string",
                "rdf:type",
                "^skos:member",
            ],
            ["v:1", "outil"],
            ["v:2", "scie", "égoïne/lame, grande", "outil", "1.10", None, "v:group"],
            ["v:group", "groupe", None, None, None, "skos:Collection"],
        ],
    )
    assert tree(listed) == [("outil",), ("scie", "outil")]
    assert listed.entries[1].identifier == V + "2"
    assert listed.entries[1].texts == [
        ("label", "scie", "fr"),
        ("synonym", "égoïne", "fr"),
        ("synonym", "lame, grande", "fr"),
        ("notation", "1.10", ""),
    ]
    assert "rows 9" in listed.notes[1]
    assert "^skos:member" in listed.notes[2]


def test_a_vocexcel_workbook(tmp_path):
    listed = read_book(
        tmp_path,
        scheme=[["Concept Scheme"], ["Vocabulary IRI*", V], ["Title*", "Tools", "One line"], ["Description*", "All"]],
        concepts=[
            ["Concepts"],
            [
                "Concept IRI*",
                "Preferred Label*",
                "Pref. Label Language Code",
                "Definition*",
                "Definition Language Code",
                "Alternate Labels",
                "Children IRI(s)",
            ],
            ["The IRI of each concept", "What it is called"],
            ["v:1", "tool", "en", "to work with", "en", "implement,utensil", f"v:2,\n{V}3"],
            ["v:1", "Werkzeug", "de"],
            ["v:2", "saw", "en"],
            ["v:3", "file", "en"],
            ["v:4"],
        ],
        collections=[["Collection IRI", "Preferred Label", "Definition", "Member IRIs"], ["v:c", "kit", "", "v:2"]],
        prefixes=[["Prefix", "Namespace"], ["v", V]],
        hidden=[["term", "parent"], ["old", "tool"]],
    )
    assert tree(listed) == [("tool",), ("saw", "tool"), ("file", "tool")]
    assert {text[1:] for text in listed.entries[0].texts} == {
        *(("tool", "en"), ("Werkzeug", "de"), ("to work with", "en"), ("implement", "en"), ("utensil", "en"))
    }
    assert [note.split('"')[1] for note in listed.notes[:4]] == ["scheme", "collections", "prefixes", "hidden"]


def test_every_sheet_with_a_header_is_read(tmp_path):
    listed = read_book(tmp_path, a=[["term", "parent"], ["oak", "tree"]], b=[["Label"], ["tree"]])
    assert (tree(listed), listed.notes) == ([("oak", "tree"), ("tree",)], [])


def test_a_robot_templates_disjoint_class_is_no_parent(tmp_path):
    rows = ["ID,LABEL,CLASS_TYPE,C %", "EX:1,tool", "EX:2,saw,subclass,tool", "EX:3,food,disjoint,tool"]
    assert tree(read(tmp_path, "\n".join(rows))) == [("tool",), ("saw", "tool"), ("food",)]


def test_a_robot_template_keeps_restrictions_and_properties_out_of_the_hierarchy(tmp_path):
    rows = [
        "Ontology ID,Name,Kind,Is a,Part of,Also,Source",
        "ID,A rdfs:label,TYPE,SC % SPLIT=|,SC 'part of' some %,AL oboInOwl:hasExactSynonym@de SPLIT=|,>A dc:source",
        "EX:1,blade,owl:Class,BFO:0000040|'sharp thing',saw,Blatt|Klinge,a book",
        "EX:2,sharp thing,owl:Class,'has part' some edge",
        "EX:3,cuts,owl:ObjectProperty",
    ]
    listed = read(tmp_path, "\n".join(rows))
    assert tree(listed) == [
        ("blade", Outside("BFO:0000040", is_label=False), "sharp thing"),
        ("sharp thing", Outside("'has part' some edge", is_label=False)),
    ]
    assert listed.entries[0].values(Role.SYNONYM) == ["Blatt", "Klinge"]
    assert "SC 'part of' some %, >A dc:source" in listed.notes[-1]


def test_annifs_table_needs_no_header(tmp_path):
    listed = read(tmp_path, f"<{V}1>\tbrand name\t1.1\n<{V}2>\tsaw\n", "subjects.tsv")
    assert [(e.identifier, e.label, e.values(Role.NOTATION)) for e in listed.entries] == [
        (V + "1", "brand name", ["1.1"]),
        (V + "2", "saw", []),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Order,Level,Code,Parent,Description\n1,1,A,,Farming\n2,2,1,A,Crops\n3,3,1.1,1,Rice\n",
        "Level,ISIC Rev. 4 Code,Title EN\n1,A,Farming\n2,01,Crops\n3,011,Rice\n",
        "Unique ID,Parent,Name,Tier 1,Tier 2\n7,0,Farming,Farming\n8,7,Crops,Farming,Crops\n9,8,Rice,Farming,Crops\n",
        "code,label,parent code,parent label\nA,Farming,,\nB,Crops,A,Farms\nC,Rice,,Crops\n",
        "Level 1 code,Level 1 name,Level 2 code,Level 2 name,Term\nA,Farming,A1,Crops,Rice\n",
        "Category,Subcategory,Sub-subcategory\nFarming,,\n,Crops,Rice\n",
        "Term,,,Definition\nFarming,,,work\n,Crops,,plants\n,,Rice,a grain\n",
        "Section,Division,Group,Description\nA,,,Farming\nA,01,,Crops\nA,01,011,Rice\nSource: a census,,,\n",
        "Segment,Segment Title,Family,Family Title,Class,Class Title\n10,Farming,1010,Crops,101015,Rice\n",
        "species,genus,family\nRice,Crops,Farming\n",
        "Order,Item,Subcategory,Category\n1,Rice,Crops,Farming\n",
        "Code,Title,Parent\nA,Farming,\n01,Crops,A\n011,Rice,01\nSource: a census,,\n",
        "taxonID,parentNameUsageID,scientificName\n1,,Farming\n2,1,Crops\n3,2,Rice\n",
        "# version 3\n1 - Farming\n7 - Farming > Crops\n4 - Farming > Crops > Rice\n",
        "name,parent\nFarming,\nCrops,Farming\nRice,Farming > Crops\n",
        "id,language,name,parent\n1,en,Farming,\n1,de,Landbau,\n2,en,Crops,1\n2,de,Anbau,1\n3,en,Rice,2\n",
        "id,name,parent\n1,Farming,\n2,Crops,1.0\n3,Rice,2.0\n",
        "Child,Parent\nFarming,\nCrops,Farming\nRice,Crops\n",
        "| term | parent |\n|---|---|\n| Farming | |\n| Crops | Farming |\n| Rice | Crops |\n",
        f"uri,code,label,broader\n{V}1,A,Farming,\n{V}2,B,Crops,A\n{V}3,C,Rice,{V}2 (Crops)\n",
    ],
)
def test_classification_tables(tmp_path, text):
    assert tree(read(tmp_path, text)) == [("Farming",), ("Crops", "Farming"), ("Rice", "Crops")]


def test_a_group_and_a_category_beside_a_term_are_no_levels(tmp_path):
    listed = read(tmp_path, "name,category,group,class\nsaw,tool,north,first\n")
    assert (tree(listed), listed.notes) == ([("saw",)], ["terms.csv: did not read the columns category, group, class."])


def test_codes_of_levels_that_have_no_rows_become_no_terms(tmp_path):
    listed = read(tmp_path, "Level 1,Level 2,Name,Path\nA,A1,saw,1 > 2\nA,A1,file,1 > 3\n")
    assert tree(listed) == [("saw",), ("file",)]
    assert "columns Level 1, Level 2, Path" in listed.notes[0]


def test_a_sheet_of_help_or_of_changes_gives_no_terms(tmp_path):
    listed = read_book(
        tmp_path,
        about=[["Column name", "Description"], ["term", "what it is called"]],
        data=[["Code", "Description"], ["A", "tool"]],
        changes=[["Date", "Description"], ["May", "added a tool"]],
    )
    assert tree(listed) == [("tool",)]
    assert [note.split('"')[1] for note in listed.notes] == ["about", "changes"]


def test_a_class_expression_is_never_a_label(tmp_path):
    expression = "cell and ('part of' some brain)"
    listed = read(tmp_path, f"ID,LABEL,SC %\nEX:1,neuron,{expression}\nEX:2,soup,salt and pepper\n")
    assert tree(listed) == [("neuron", Outside(expression, False)), ("soup", Outside("salt and pepper", True))]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("# tools\n@prefix : <http://example.org/> .\n", "Turtle"),
        ("format-version: 1.2\n", "OBO"),
        ('<?xml version="1.0"?>\n', "XML"),
        ("<!DOCTYPE html>\n<html>\n", "web page"),
        ("PK\x03\x04", "workbook"),
        ("tool\n  NT saw\nsaw\n  BT tool\n", "row 2.*printed thesaurus"),
    ],
)
def test_another_kind_of_file_is_not_read_as_a_list(tmp_path, text, kind):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(InputError, match=kind):
        Project(tmp_path).scan(tmp_path / "a.txt")


def test_rows_sorted_by_level_are_no_outline(tmp_path):
    listed = read(tmp_path, "level,name\n1,tool\n1,food\n2,saw\n2,rice\n")
    assert tree(listed) == [("tool",), ("food",), ("saw",), ("rice",)]
    assert "did not read the columns level" in listed.notes[0]


@pytest.mark.parametrize(
    ("heading", "role", "language"),
    [
        ("skos_altLabel", "synonym", ""),
        ("altLabel@pt-BR", "synonym", "pt-br"),
        ("Definition (French)", "definition", "fr"),
        ("definition [de]", "definition", "de"),
        ("label_fi", "label", "fi"),
        ("German name", "label", "de"),
        ("http://www.w3.org/2004/02/skos/core#scopeNote", "scope note", ""),
        ("SKOS:notation", "notation", ""),
    ],
)
def test_a_heading_in_any_spelling(tmp_path, heading, role, language):
    assert read(tmp_path, f"term,{heading}\na,b\n").entries[0].texts[1] == (role, "b", language)


def test_which_rows_are_one_term(tmp_path):
    assert tree(read(tmp_path, "term,parent\npet,\nmammal,\ndog,pet\ndog,mammal\n"))[2:] == [("dog", "pet", "mammal")]
    assert tree(read(tmp_path, "term,parent,gloss\na,,\nb,,\nbank,a,x\nbank,b,y\n"))[2:] == [
        ("bank", "a"),
        ("bank", "b"),
    ]
    assert tree(read(tmp_path, "L1,L2\na,Other\nb,Other\nb,b\n")) == [
        *(("a",), ("Other", "a"), ("b",), ("Other", "b"), ("b", "b"))
    ]


def test_a_code_that_no_row_has_is_never_a_label(tmp_path):
    assert tree(read(tmp_path, "id,name,parent\nA,tool,X\nB,saw,A\n"))[0] == ("tool", Outside("X", is_label=False))
    assert tree(read(tmp_path, "name,parent\nsaw,17\n")) == [("saw", Outside("17", is_label=False))]


def test_a_status_retires_a_term(tmp_path):
    listed = read(tmp_path, "term,status,owl:deprecated\na,valid,false\nb,Obsolete,\nc,,TRUE\n")
    assert [entry.retired for entry in listed.entries] == [False, True, True]


def test_a_row_of_data_is_not_taken_for_the_header(tmp_path):
    assert tree(read(tmp_path, "term,remark\noak,\nbarcode,a printed label\n")) == [("oak",), ("barcode",)]


def test_two_inch_marks_do_not_swallow_the_rows_between_them(tmp_path):
    listed = read(tmp_path, 'term\tdefinition\ninch\t" is its sign\nmile\tfar\nfoot\t12"\n', "a.tsv")
    assert [entry.values(Role.DEFINITION) for entry in listed.entries] == [['" is its sign'], ["far"], ['12"']]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1e15, "General", "1000000000000000"),
        (110, r"00\.00", "01.10"),
        (1234567.5, "#,##0", "1,234,568"),
        (-2.5, '0.0# "kg"', "-2.5 kg"),
        (0.125, "0.0%", "12.5%"),
        (12000, "0.00E+00", "1.20E+04"),
        (5, "@", "5"),
        (datetime.time(15, 5, 9), "h:mm:ss AM/PM", "3:05:09 PM"),
        (datetime.datetime(2024, 3, 1), "d-mmm", "1-Mar"),
        (datetime.datetime(2024, 3, 1), "mm-dd-yy", "2024-03-01"),
        (datetime.datetime(2024, 3, 1, 9, 5), r"dd\.mm\.yyyy h:mm", "01.03.2024 9:05"),
    ],
)
def test_a_cell_means_what_it_shows(value, number_format, text):
    assert workbook.shown(value, number_format) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_decides_the_encoding(tmp_path, encoding):
    assert tree(read(tmp_path, "café\n".encode(encoding), encoding="cp1252")) == [("café",)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("term\ncafé\n".encode("utf-16-le"), "--encoding"),
        ("term,term\na,b\n", "several columns for the term"),
        ("term,parent\n#REF!,a\n", "row 2, shows #REF!"),
        ("term,definition\n,what?\n", "row 2 has no term"),
        ("id,term\nEX:1,a\nEX:1,b\n", "second label"),
        ("id,term,parent\n1,Other,\n2,Other,\n3,saw,Other\n", "row 4 names .Other., which 2 terms"),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_a_formula_that_was_never_calculated_is_refused(tmp_path):
    with pytest.raises(InputError, match="formula without a result in B2"):
        read_book(tmp_path, a=[["term", "parent"], ["oak", "=A3"], ["tree"]])


def test_a_label_that_xml_cannot_hold_still_goes_into_a_workbook(tmp_path):
    Project(tmp_path).scan(CASES / "noncharacter.txt").save(tmp_path / "out.xlsx")
    assert "x y" in list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)[1]


def test_a_remark_beside_a_workbooks_table_and_a_code_after_the_term_are_named_as_unread(tmp_path):
    listed = read_book(tmp_path, a=[["term", "language", "colour code"], ["chêne", "French", "#0a0", None, "check"]])
    assert listed.entries[0].texts == [("label", "chêne", "fr")]
    assert listed.notes == ["book.xlsx: did not read the columns colour code, number 5."]


@pytest.mark.parametrize("heading", ["USE", "use", "Use instead"])
def test_a_row_that_says_use_gives_a_synonym_and_no_term(tmp_path, heading):
    listed = read(tmp_path, f"term,{heading},BT\nlorry,truck,\ntruck,,\nvan,van,lorry\n")
    assert tree(listed) == [("truck",), ("van", "truck")]
    assert listed.entries[0].values(Role.SYNONYM) == ["lorry"]


def test_a_term_to_use_must_be_in_the_list(tmp_path):
    with pytest.raises(InputError, match='row 2 says to USE "truck"'):
        read(tmp_path, "term,USE\nlorry,truck\n")


def test_a_column_that_says_what_things_are_for_is_not_read(tmp_path):
    listed = read(tmp_path, "term,Use\nsaw,cutting wood\nawl,\n")
    assert (tree(listed), listed.notes) == ([("saw",), ("awl",)], ["terms.csv: did not read the columns Use."])


@pytest.mark.parametrize("title", ["New terms for March\n\n", "Trees that we lack:\n", "# Trees\n"])
def test_a_title_above_a_bare_list_is_no_term(tmp_path, title):
    listed = read(tmp_path, f"{title}rowan\nred oak\n", "terms.txt")
    assert (tree(listed), listed.notes) == ([("rowan",), ("red oak",)], ["terms.txt: found no term in the rows 1."])


def test_a_line_that_may_be_a_title_is_refused(tmp_path):
    with pytest.raises(InputError, match="stands apart like a title"):
        read(tmp_path, "Trees of the north\n\nrowan\nred oak\n", "terms.txt")


@pytest.mark.parametrize("text", ["red oak\n\nash\nelm", "red pin oak\n\nash\n\nelm", "red pin oak\n\n  ash\n  elm"])
def test_an_empty_line_alone_makes_no_title(tmp_path, text):
    assert len(read(tmp_path, text, "terms.txt").entries) == 3


def test_an_individual_of_a_robot_template_is_no_term(tmp_path):
    rows = "EX:1,saw,class,\nEX:2,my saw,EX:1,\nEX:3,your saw,saw,\nEX:4,bow saw,,saw\nEX:5,awl,owl:Class,\n"
    listed = read(tmp_path, f"Id,Name,Kind,Parent\nID,LABEL,TYPE,SC %\n{rows}")
    assert tree(listed) == [("saw",), ("bow saw", "saw"), ("awl",)]
