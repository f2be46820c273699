from pathlib import Path

import pyoxigraph as ox
import pytest

from ontokom_kg import InputError
from ontokom_kg.graph.files import changes
from ontokom_kg.graph.files.patch import MasterFile
from ontokom_kg.graph.names import OBO, OWL, RDF, RDFS, SKOS, XL, XSD
from ontokom_kg.graph.statements import Some, folded, unfolded
from ontokom_kg.store.terms import Literal, plain

MASTER = Path(__file__).parent / "patch" / "masters" / "tools.ttl"
T1, T2, T3, T7 = (f"{OBO.iri}T_{number}" for number in (1, 2, 3, 7))
ADDED = unfolded(
    [
        (T2, RDF.type, OWL.Class),
        (T2, RDFS.label, Literal('a "?restriction " } ; DROP ALL', "en")),
        (T2, RDFS.subClassOf, Some(OBO.BFO_0000050, T1)),
    ]
)
REMOVED = unfolded([(T3, RDFS.subClassOf, T1), (T7, RDFS.subClassOf, Some(OBO.BFO_0000050, T3))])


@pytest.mark.parametrize("graph", ["", "http://e.org/g"])
def test_an_update_does_what_a_patch_does_however_often_it_runs(tmp_path, graph):
    store = ox.Store()
    store.load(path=MASTER, to_graph=ox.NamedNode(graph) if graph else None)
    changes.write(tmp_path / "c.ru", ADDED, REMOVED, graph)
    for _ in range(2):
        store.update((tmp_path / "c.ru").read_text())
    patched = MasterFile(MASTER, MasterFile(MASTER, MASTER.read_bytes()).patched(ADDED, REMOVED))
    assert len(store) == len(patched.triples)
    assert set(folded([tuple(map(plain, quad.triple)) for quad in store])) == set(folded(patched.triples))


def test_kgcl_has_a_command_for_each_change_and_names_what_it_lacks(tmp_path):
    added = [(T2, RDF.type, SKOS.Concept), (T2, SKOS.broader, T1), (T2, XL.prefLabel, "urn:l")]
    added += [("urn:l", RDF.type, XL.Label), ("urn:l", XL.literalForm, Literal("axe", "en"))]
    added += [(T2, SKOS.definition, Literal("It chops.", "en")), (T2, SKOS.altLabel, Literal("ax"))]
    added += [(T2, SKOS.notation, Literal("2")), (T3, OWL.deprecated, Literal("true", None, XSD.boolean))]
    notes = changes.write(tmp_path / "c.kgcl", [*added, (T3, OBO.IAO_0100001, T1)], REMOVED)
    assert (tmp_path / "c.kgcl").read_text().splitlines() == [
        f"create node <{T2}> 'axe'@en",
        f"delete edge <{T3}> <{RDFS.subClassOf}> <{T1}>",
        f"delete edge <{T7}> <{OBO.BFO_0000050}> <{T3}>",
        f"create edge <{T2}> <{SKOS.broader}> <{T1}>",
        f"add definition 'It chops.' to <{T2}>",
        f"create exact synonym 'ax' for <{T2}>",
        f"obsolete <{T3}> with replacement <{T1}>",
    ]
    assert "1 notation" in notes[0]


@pytest.mark.parametrize("text", ["Hubble's law", "a\ndelete T:1"])
def test_text_never_becomes_a_kgcl_command(tmp_path, text):
    with pytest.raises(InputError, match=r"\.ru"):
        changes.write(tmp_path / "c.kgcl", [(T1, SKOS.altLabel, Literal(text))], [])
    assert not (tmp_path / "c.kgcl").exists()


def test_plain_triples_are_the_additions_alone_and_say_so(tmp_path):
    notes = changes.write(path := tmp_path / "c.ttl", ADDED, REMOVED)
    assert set(folded(MasterFile(path, path.read_bytes()).triples)) == set(folded(ADDED))
    assert "2 removals" in notes[0]
