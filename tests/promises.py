"""What must hold of a store after anything that the product does. Checked on its raw triples."""

import graphlib
from collections import Counter, defaultdict

from ontokom_kg.graph.names import OK, PROV, RDFS, SKOS

MANY = (OK.synonym, OK.about, OK.beside, OK.namesake, OK.loaded, OK.replaced, OK.removedIn, OK.handsOver, OK.leaves)
KEY = (OK.suggests, OK.child, OK.relation, OK.parent, OK.target, OK.old)


def links_in(triples):
    ups = {(s, o) for s, p, o in triples if p in (SKOS.broader, RDFS.subClassOf) and not o.startswith("_:")}
    return ups | {(o, s) for s, p, o in triples if p == SKOS.narrower}


def records_in(triples):
    records = defaultdict(dict)
    for s, p, o in triples:
        records[s][p] = o
    return [record for record in records.values() if OK.child in record]


def accepted_in(triples):
    return {(r[OK.child], r.get(OK.parent)): r for r in records_in(triples) if r[OK.status] == OK.Accepted}


def assert_no_cycle(links):
    parents = defaultdict(set)
    for child, parent in links:
        parents[child].add(parent)
    graphlib.TopologicalSorter(parents).prepare()


def assert_whole(data):
    """Each link of ours has one accepted record from a run that exists, and no record is half written or doubled."""
    records = records_in(data.provenance)
    runs = {s for s, _, o in data.provenance if o == OK.Run}
    assert links_in(data.links) <= accepted_in(data.provenance).keys()
    assert all(record[PROV.wasGeneratedBy] in runs and OK.confidence in record for record in records)
    assert all(record[OK.decidedIn] in runs for record in records if record[OK.status] != OK.Pending)
    keys = Counter(tuple(record.get(name) for name in KEY) for record in records)
    assert max(keys.values(), default=1) == 1
    single = Counter((s, p) for s, p, _ in data.provenance if p.startswith(OK.iri) and p not in MANY)
    assert max(single.values(), default=1) == 1
    assert not any(p == OK.writing for _, p in single)
