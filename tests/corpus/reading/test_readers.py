import bz2
import gzip
import json
import lzma
import sys
import zipfile

import docx
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from ontokom_kg.corpus.reading import markup
from ontokom_kg.corpus.reading.readers import Reader, find_files
from ontokom_kg.corpus.tagging import split_sentences
from ontokom_kg.errors import InputError

SENTENCES = ["A comet is an icy body that grows a tail near the Sun.", "Its nucleus is a naïve mix of ice and dust."]
TEXT = "\n\n".join(SENTENCES)
PAGE = "<page><title>{}</title><ns>{}</ns>{}<revision><text>{}</text></revision></page>"


def read(*paths, **settings):
    reader = Reader(**settings)
    return list(reader.read(find_files(paths))), reader.unreadable


def sentences(path, **settings):
    documents, unreadable = read(path, **settings)
    assert not unreadable
    texts = (markup.from_wikitext(each.text) if each.is_wikitext else each.text for each in documents)
    return [sentence for text in texts for sentence in split_sentences(text)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT.encode()),
        ("A.TXT", TEXT.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.txt", TEXT.replace("\n", "\r").encode()),
        ("a.txt", TEXT.replace("body that", "body\nthat").replace("of ice", "of\u00a0ice").encode()),
        ("a.txt", TEXT.replace("icy", "\x1b[1micy\x1b[0m").encode()),
        ("a.md", f"--- \na: b\n--- \n{TEXT}".encode()),
        ("a.txt.gz", gzip.compress(TEXT.encode())),
        ("a.txt.bz2", bz2.compress(TEXT.encode())),
        ("a.txt.xz", lzma.compress(TEXT.encode())),
        ("wiki_00", f'<doc id="1" title="Comet">\n{TEXT}\n</doc>\n'.encode()),
        ("a.jsonl", "\n\n".join(json.dumps({"text": sentence}) for sentence in SENTENCES).encode()),
        ("a.md", f"---\na: b\n---\n{TEXT}\n\n```\nx = 1\n```\n".replace("icy body", "[icy](x.html) **body**").encode()),
        (
            "a.html",
            "<html><head><meta charset='windows-1252'><script>var a</script></head><body><nav>Home</nav><article>"
            f"<p>{SENTENCES[0]}</p><p>{SENTENCES[1]}</p></article></body></html>".encode("cp1252"),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_way_to_save_a_text_reads_alike(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert sentences(tmp_path) == SENTENCES


def test_docx(tmp_path):
    document = docx.Document()
    for sentence in SENTENCES:
        document.add_paragraph(sentence)
    document.save(tmp_path / "a.docx")
    (tmp_path / "~$a.docx").write_bytes(b"Word's lock file")
    assert sentences(tmp_path) == SENTENCES


def test_a_pdf_is_cited_by_page_and_a_scan_is_named(tmp_path):
    figure = Figure((12, 3))
    figure.savefig(tmp_path / "scan.pdf")
    figure.text(0.1, 0.5, SENTENCES[0])
    figure.savefig(tmp_path / "a.pdf")
    (document,), (problem,) = read(tmp_path)
    assert (document.source, document.text.strip()) == ("a.pdf, page 1", SENTENCES[0])
    assert "scan.pdf" in problem and "OCR" in problem


def test_the_running_heads_of_a_pdf_are_left_out(tmp_path):
    with PdfPages(tmp_path / "a.pdf") as pdf:
        for number, body in enumerate(
            bodies := [f"A {name} is a body." for name in ("comet", "moon", "star", "planet")]
        ):
            figure = Figure((12, 3))
            for height, line in (0.9, "Comets for Everyone"), (0.5, body), (0.1, f"Free at the library {number}"):
                figure.text(0.1, height, line)
            pdf.savefig(figure)
    assert sentences(tmp_path) == bodies


def test_a_preface_is_left_out_with_its_subsections(tmp_path):
    parts = [
        (1, "Preface"),
        (0, "We thank our press."),
        (2, "Our press"),
        (0, "It is old."),
        (1, "Comets"),
        (0, SENTENCES[0]),
    ]
    (tmp_path / "a.md").write_text("\n\n".join(f"{'#' * level} {text}" for level, text in parts))
    document = docx.Document()
    for level, text in parts:
        document.add_paragraph(text, f"Heading {level}" if level else None)
    document.save(tmp_path / "a.docx")
    records = [{"title": "Preface", "text": "Our press\n\nIt is old."}, {"title": "Comets", "text": SENTENCES[0]}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert sentences(tmp_path) == ["Comets", SENTENCES[0]] * 3


def test_a_preface_does_not_take_chapters_of_a_lower_level_with_it(tmp_path):
    (tmp_path / "a.md").write_text(f"# Preface\n\nWe thank our press.\n\n## Chapter 1\n\n{TEXT}")
    assert sentences(tmp_path) == ["Chapter 1", *SENTENCES]


def test_one_bad_member_does_not_spoil_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.pdf", "no PDF")
        archive.writestr("notes/b.txt", TEXT)
        archive.writestr("__MACOSX/._b.txt", "\0")
    (document,), (problem,) = read(tmp_path)
    assert document[:2] == ("a.zip/notes/b.txt", TEXT)
    assert problem.startswith("a.zip/a.pdf")


def test_a_dump_gives_its_articles_or_those_of_some_categories(tmp_path):
    comet = "A '''comet''' is an [[ice|icy]] body.&lt;ref&gt;Book&lt;/ref&gt;{{cite}} [[File:a.png|thumb|Tail]]\n"
    pages = [
        PAGE.format("Comet", 0, "", comet + "[[Category:Small bodies|C]]"),
        PAGE.format("Oak", 0, "", "An oak is a tree."),
        PAGE.format("Comets", 0, "<redirect/>", "#REDIRECT [[Comet]]"),
        PAGE.format("Talk:Comet", 1, "", "Hello."),
    ]
    (tmp_path / "dump.xml").write_text(f'<mediawiki xmlns="urn:test">{"".join(pages)}</mediawiki>')
    assert sentences(tmp_path) == ["Comet", "A comet is an icy body.", "Oak", "An oak is a tree."]
    assert sentences(tmp_path, wiki_categories=["Category:small_bodies"]) == ["Comet", "A comet is an icy body."]


def test_a_real_dump(shared):
    documents, unreadable = read(shared / "corpora/enwiki-sample.xml.bz2")
    assert (len(documents), unreadable) == (106, [])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_until_it_is_named(tmp_path, encoding):
    (tmp_path / "a.txt").write_text(TEXT, encoding)
    documents, (problem,) = read(tmp_path)
    assert not documents and "--encoding" in problem
    assert sentences(tmp_path, encoding=encoding) == SENTENCES


def test_unreadable_files_are_named_and_the_rest_is_read(tmp_path):
    bad = {"a.docx": b"x", "b.txt.gz": b"x", "c.png": b"x", "d.xml": b"<a/>", "e.jsonl": b'[]\n{"text": "Kept."}\n{'}
    for name, content in (bad | {"z.txt": b"Kept too."}).items():
        (tmp_path / name).write_bytes(content)
    documents, unreadable = read(tmp_path)
    assert [document.text.strip() for document in documents] == ["Kept.", "Kept too."]
    assert [problem.partition(":")[0] for problem in unreadable] == list(bad)
    assert "2 lines" in unreadable[-1] and "line 1" in unreadable[-1]


def test_a_missing_parser_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    (tmp_path / "a.pdf").write_bytes(b"")
    assert "ontokom-kg[documents]" in read(tmp_path)[1][0]


def test_a_long_file_comes_in_pieces_and_a_file_named_twice_comes_once(tmp_path):
    (tmp_path / "a.txt").write_text(text := f"{TEXT}\n\n" * 5000, "utf-8")
    documents, _ = read(tmp_path, tmp_path / "a.txt")
    assert len(documents) > 1 and "".join(document.text for document in documents) == text


def test_a_missing_path_is_an_error(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read(tmp_path / "nothing")
