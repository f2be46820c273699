"""Published vocabularies: `scan` from the file and from Fuseki, and thirty leaves unlinked and placed again.

Usage: python -m benchmarks.published SHARED
"""

import gzip
import os
import random
import sys
import tempfile
from pathlib import Path

from ontokom_kg import Project
from ontokom_kg.graph.names import OWL, RDFS, SKOS, VOCABULARY_GRAPH
from ontokom_kg.graph.read.links import EVERY_WAY
from ontokom_kg.store.terms import sparql
from tests.java import PASSWORD, USER, Fuseki
from tests.promises import links_in
from tests.support import stored, workspace
from tests.test_published import ANSWERS

NASA = {"nasa-thesaurus.xml.gz": {"concepts": 22_622, "unlinked": 8357}}
NOT_RDF = ("pato.obo", "cl-edit.owl", "iot-ap-it.owl")
MEDIA = {".ttl": "text/turtle", ".jsonld": "application/ld+json"}
CONVENTIONS = {
    "uat-2024.rdf": {SKOS.broader, SKOS.narrower},
    "uat-2019-narrower-only.ttl": {SKOS.narrower},
    "euroscivoc-xl.ttl": {SKOS.broader},
    "gemet-de.rdf": {SKOS.broader, SKOS.narrower},
    "edam-2026.owl": {RDFS.subClassOf},
    "pato.obo": {RDFS.subClassOf},
}


def scans(path: Path, fuseki: Fuseki, folder: Path) -> dict[str, int]:
    found = Project(folder).scan(path)
    assert (ANSWERS | NASA)[path.name].items() <= found.summary.items()
    if path.name not in NOT_RDF:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        fuseki.emptied()
        fuseki.upload("ds", data, MEDIA.get(path.suffix, "application/rdf+xml"), "urn:published")
        (project := Project(folder)).init(store=fuseki.url(), user=USER)
        assert sorted(row[1:3] for row in project.scan().rows) == sorted(row[1:3] for row in found.rows)
    if path.name in NASA:
        assert "4,286 of 8,357" in " ".join(found.notes)
    return found.summary


def relinks(path: Path, folder: Path) -> int:
    """How many of the thirty leaves got one of their old parents back."""
    (project := Project(folder)).init()
    project.load(path)

    def unlinked() -> set[str]:
        return {row["concept"] for row in project.scan() if row["state"] == "unlinked"}

    others, user = unlinked(), stored(project).user
    with workspace(project) as it:
        now = it.read()
        defined = {s for s, p, _ in user if p == OWL.equivalentClass}
        leaves = [iri for iri in now.concepts if now.is_live(iri) and iri in now.own.parents]
        chosen = random.Random(0).sample([c for c in leaves if c not in {*now.own.children, *now.tops, *defined}], 30)
        old = {(child, parent) for child in chosen for parent in now.own.parents[child]}
        triples = [t for child, parent in old for t in EVERY_WAY.triples((child, now.relation(child), parent))]
        text = " . ".join(" ".join(map(sparql, triple)) for triple in triples)
        it.store.update(f"DELETE DATA {{ GRAPH <{VOCABULARY_GRAPH}> {{ {text} }} }}")
    assert unlinked() == others | set(chosen)
    project.enrich()
    for concept in chosen:
        project.review_accept(concept)
    ours = stored(project).links
    assert {child for child, _ in links_in(ours)} >= set(chosen)
    assert {p for _, p, _ in ours} == CONVENTIONS[path.name]
    assert not [row for row in project.validate() if row["origin"] == "ours" and row["severity"] == "violation"]
    return len({child for child, _ in links_in(ours) & old})


def main(shared: Path) -> None:
    os.environ["ONTOKOM_PASSWORD"] = PASSWORD
    with tempfile.TemporaryDirectory() as scratch:
        fuseki = Fuseki(Path(scratch)).start()
        try:
            for name in ANSWERS | NASA:
                print(name, scans(shared / "vocabularies" / name, fuseki, Path(scratch, "scan", name)), flush=True)
        finally:
            fuseki.stop()
        for name in CONVENTIONS:
            back = relinks(shared / "vocabularies" / name, Path(scratch, "relink", name))
            print(f"{name}: all 30 linked again, {back} of them to an old parent", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
