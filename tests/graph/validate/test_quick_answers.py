"""The quick ways to run the bundled shapes give the answers of the slow ones."""

import random
from types import SimpleNamespace

import pyoxigraph as ox
import pytest

from ontokom_kg.config import Config
from ontokom_kg.graph.names import OK, OWL, RDF, RDFS, SKOS, XL, XSD
from ontokom_kg.graph.read.facts import Facts
from ontokom_kg.graph.validate import own_shapes, paths, report, screen, shacl
from ontokom_kg.graph.validate.suspects import TEXTS
from ontokom_kg.store.terms import Literal, node, plain
from ontokom_kg.suggestions.record import Status
from tests.support import EX, concepts, link, stored, turtle

UPWARD = [SKOS.broader, SKOS.broader, RDFS.subClassOf, SKOS.broaderTransitive, SKOS.broadMatch]
DOWNWARD = [SKOS.narrower, SKOS.narrowerTransitive, SKOS.narrowMatch]
ACROSS = [SKOS.related, SKOS.relatedMatch, OWL.disjointWith, OWL.equivalentClass]


def tangle(rng):
    names = [f"{EX}c{number}" for number in range(9)] + ["_:blank"]
    rng.shuffle(names)
    triples = []
    for _ in range(rng.randrange(25)):
        upper, lower = sorted(rng.sample(names, 2), key=names.index) if rng.random() < 0.93 else rng.choices(names, k=2)
        name = rng.choice(UPWARD + UPWARD + DOWNWARD + ACROSS)
        triples.append((upper, name, lower) if name in DOWNWARD else (lower, name, upper))
    for number, name in enumerate((OWL.members, OWL.disjointUnionOf, OWL.intersectionOf)):
        cells, owner = [f"_:list{number}cell{place}" for place in range(3)], rng.choice(names)
        triples += [(owner, name, cells[0]), (owner, RDF.type, rng.choice([OWL.AllDisjointClasses, OWL.Class]))]
        for cell, rest in zip(cells, [*cells[1:], RDF.nil], strict=True):
            triples += [(cell, RDF.first, rng.choice(names)), (cell, RDF.rest, rest)]
    return triples


@pytest.mark.parametrize("shape", paths.ANSWERS)
def test_a_search_finds_what_the_shapes_query_finds(shape):
    [query] = [question.query for question in own_shapes._read("hierarchy")[0] if question.shape == shape]
    faulty = 0
    for seed in range(300):
        triples, store = tangle(random.Random(seed)), ox.Store()
        store.extend(ox.Quad(*map(node, triple)) for triple in triples)
        expected = {(plain(row["value"]), plain(row["other"])) for row in store.query(query)}
        assert set(paths.ANSWERS[shape](Facts.of(triples))) == expected, seed
        faulty += bool(expected)
    assert 10 < faulty < 290


def labelled(rng):
    names = [f"{EX}c{number}" for number in range(8)]
    texts = [Literal(str(number), tag) for number in range(12) for tag in (None, "en", "EN", "de")]
    triples = [(name, RDF.type, SKOS.Concept) for name in names if rng.random() < 0.9]
    triples += [(name, SKOS.prefLabel, rng.choice(texts)) for name in names if rng.random() < 0.9]
    triples += [(rng.choice(names), rng.choice([*TEXTS, XL.literalForm]), rng.choice(texts)) for _ in range(4)]
    triples += [(rng.choice(names), rng.choice([*UPWARD, XL.altLabel]), rng.choice(names)) for _ in range(6)]
    child, parent = rng.sample(names, 2)
    record = {OK.status: OK.Accepted, OK.child: child, OK.parent: parent, OK.relation: SKOS.broader}
    extra = [(child, SKOS.broader, parent), (parent, OWL.deprecated, Literal("true")), (child, SKOS.broader, texts[0])]
    triples += [(EX + "record", name, value) for name, value in record.items()]
    return {*triples, *rng.sample(extra, 1), (child, SKOS.broader, rng.choice([parent, EX + "nothing"]))}


def test_leaving_out_the_ordinary_concepts_hides_no_fault_and_makes_none(monkeypatch):
    vocabulary = SimpleNamespace(config=Config())
    cases = [labelled(random.Random(seed)) for seed in range(150)]
    quick = [report._bundled_findings(vocabulary, triples) for triples in cases]
    monkeypatch.setattr(own_shapes, "without_ordinary", lambda facts: facts)
    assert quick == [report._bundled_findings(vocabulary, triples) for triples in cases]
    asked = {question.shape for name in own_shapes.FILES for question in own_shapes._read(name)[0]}
    assert asked - paths.ANSWERS.keys() <= {finding.shape for findings in quick for finding in findings}


def test_the_screen_passes_our_records_and_nothing_that_pyshacl_refuses(project, tmp_path):
    project.load(turtle(tmp_path, concepts("a", "b", "c", "d") + ":c skos:broader :a . :d skos:broader :a ."))
    link(project, ("b", "a"), ("b", "c"), status=Status.PENDING)
    project.review_accept("b")
    project.review_move("d", "c")
    records, shapes = sorted(stored(project).provenance, key=str), own_shapes._read("provenance")[1]
    assert screen.surely_conforms(records, screen.Index(shapes))
    odd = [Literal("1.5", None, XSD.decimal), Literal("2027-13-01T00:00:00Z", None, XSD.dateTime), OK.Move, "_:b"]
    rng, refused = random.Random(0), 0
    for s, p, o in records:
        rest = [triple for triple in records if triple != (s, p, o)]
        other = s, p, rng.choice([*odd, rng.choice(records)[2]])
        changed = rng.choice([rest, [*rest, other], [*records, other]])
        if screen.surely_conforms(changed, screen.Index(shapes)):
            assert not shacl.check(changed, shacl.graph_of(shapes)), (s, p, o)
        else:
            refused += 1
    assert refused > 20
