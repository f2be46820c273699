"""Patches a vocabulary's file in its own syntax and layout, and keeps every other byte."""

import codecs
import gzip
import re
import tempfile
from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote

from ontokom_kg.errors import InputError
from ontokom_kg.graph.blanks import is_blank
from ontokom_kg.graph.edits import to_triples
from ontokom_kg.graph.files import rdf
from ontokom_kg.graph.files.patch import proof
from ontokom_kg.graph.files.patch.functional import patch_functional
from ontokom_kg.graph.files.patch.layout import Text
from ontokom_kg.graph.files.patch.markup import root_name
from ontokom_kg.graph.files.patch.obo import patch_obo
from ontokom_kg.graph.files.patch.owl_xml import patch_owl_xml
from ontokom_kg.graph.files.patch.rdf_xml import patch_rdf_xml
from ontokom_kg.graph.files.patch.request import CannotPatch, Patch
from ontokom_kg.graph.files.patch.turtle import patch_n_triples, patch_turtle
from ontokom_kg.graph.statements import SOURCES, annotations, folded
from ontokom_kg.store.terms import Triple

PATCHERS = {
    "Turtle": patch_turtle,
    "N-Triples": patch_n_triples,
    "RDF/XML": patch_rdf_xml,
    "OWL/XML": patch_owl_xml,
    "OBO": patch_obo,
    "functional syntax": patch_functional,
}
UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class MasterFile:
    """A file as it was at one moment: its bytes, and the triples that they say."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self.data = path, data
        self.triples = _triples(path, data)

    def patched(self, added: Collection[Triple], removed: Collection[Triple] = ()) -> bytes:
        """The file's bytes with the change, which is proven by parsing them.

        What the file already has is not added again, and what it lacks is not removed. A blank node may stand only
        for an existential restriction or a new annotation. The annotations of a removed triple go with it.
        """
        before, wanted = set(folded(self.triples)), folded(added)
        annotating = {subject for subject, predicate, _ in wanted if predicate in SOURCES}
        new_annotations = annotations(wanted)
        wanted = [statement for statement in wanted if statement[0] not in annotating]
        patch = Patch(
            added=[statement for statement in wanted if statement not in before],
            removed=(set(folded(removed)) & before) - set(wanted),
            before=before,
            base="file:///" + quote(self.path.name.removesuffix(".gz")),
            annotations=new_annotations,
        )
        if not (patch.added or patch.removed or patch.annotations):
            return self.data
        try:
            if any(is_blank(term) for statement in (*wanted, *folded(removed)) for term in statement):
                raise CannotPatch("the change holds a blank node")
            data, syntax = self._edited(patch)
            try:
                after = _triples(self.path, data)
            except InputError as error:
                raise CannotPatch(f"the result would not be valid {syntax}") from error
            proof.check(self.triples, after, patch, syntax)
        except CannotPatch as cause:
            raise InputError(
                f"Cannot patch {self.path}: {cause}. Nothing was changed. "
                "`ontokom export --changes -o changes.ru` writes the changes for another tool."
            ) from None
        return data

    def _edited(self, patch: Patch) -> tuple[bytes, str]:
        is_packed = self.path.suffix.lower() == ".gz"
        data = gzip.decompress(self.data) if is_packed else self.data
        encoding = _encoding(data)
        text = Text(data.decode(encoding, errors="replace"))
        if text.content.encode(encoding, errors="replace") != data:
            raise CannotPatch(f"it is not {encoding} text throughout")
        syntax = _syntax(self.path, data, text.content)
        if syntax not in PATCHERS:
            raise CannotPatch(f"it is {syntax}, and only {', '.join(PATCHERS)} can be patched")
        PATCHERS[syntax](text, patch)
        data = text.edited().encode(encoding, errors="xmlcharrefreplace")
        return gzip.compress(data, compresslevel=6, mtime=0) if is_packed else data, syntax


def _triples(path: Path, data: bytes) -> list[Triple]:
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, path.name)).write_bytes(data)
        try:
            return to_triples(rdf.read(copy).quads)
        except InputError as error:
            raise InputError(str(error).replace(str(copy), str(path))) from None


def _encoding(data: bytes) -> str:
    """Only XML may be anything but UTF-8, and then it says so."""
    declared = re.match(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""", data)
    return UTF_16.get(data[:2]) or (declared[1].decode() if declared else "utf-8")


def _syntax(path: Path, data: bytes, content: str) -> str:
    syntax = rdf.syntax_of(path, data)
    if syntax != "XML":
        return syntax
    return "OWL/XML" if root_name(content) == "Ontology" else "RDF/XML"
