"""The guarded update: it writes all of a change if the facts that it relies on are unchanged, and else nothing."""

from collections.abc import Iterable

from ontokom_kg.graph import checksum
from ontokom_kg.graph.change import Change, Delta
from ontokom_kg.graph.names import OK, PROV, RDF, RDFS, SKOS, XSD
from ontokom_kg.graph.read import facts
from ontokom_kg.graph.read.links import Links
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.store.terms import Term, Triple, is_valid, sparql

SHORT = {"ok": OK.iri, "prov": PROV.iri}


def watched(links: Links, change: Change) -> tuple[set[str], set[str]]:
    """The concepts that the change moves, and all those whose facts decide whether it may."""
    linking = [suggestion for suggestion in change.suggestions if suggestion.accepted and not suggestion.makes_top]
    children = [suggestion.child for suggestion in (*change.suggestions, *change.dropped)]
    moved = {*children, *links.below(*(s.child for s in linking)), *(c.iri for c in change.concepts), *change.erased}
    concepts = moved | links.above(*links.below(*(s.child for s in linking)), *(s.parent for s in linking))
    return set(filter(is_valid, moved)), set(filter(is_valid, concepts))


def relied_on(vocabulary: Vocabulary, moved: set[str], concepts: set[str]) -> list[Triple]:
    """The rows that queries/watched.rq had when the vocabulary was read."""
    outgoing, incoming = set(facts.outgoing(vocabulary.dataset.config)), set(facts.INCOMING)
    from_moved, to_moved = {SKOS.narrower, OK.status, OK.decidedIn}, {SKOS.broader, RDFS.subClassOf}
    return [
        (s, p, o)
        for s, p, o in vocabulary.structure
        if (s in concepts and (p in outgoing or (s in moved and p in from_moved)))
        or (o in concepts and (p in incoming or (o in moved and p in to_moved)))
    ]


def update(
    vocabulary: Vocabulary, run: str, moved: set[str], concepts: set[str], around: list[Triple], delta: Delta
) -> str:
    """The first operation tests the guard and leaves a mark; the others need the mark, and the last removes it."""
    dataset = vocabulary.dataset
    parameters = {"outgoing": facts.outgoing(dataset.config), "incoming": list(facts.INCOMING)}
    prologue, summing = checksum.summed(
        dataset.fill("watched", moved=sorted(moved), concepts=sorted(concepts), **parameters)
    )
    expected = checksum.checksum(around)
    using = [f"USING {sparql(name)}" for name in dataset.user]
    using += [f"USING NAMED {sparql(name)}" for name in dataset.apart.named if dataset.user]

    def provenance(pattern: str) -> str:
        return f"GRAPH {sparql(dataset.provenance)} {{ {pattern} }}"

    def links(pattern: str) -> str:
        return pattern if dataset.links == "default" else f"GRAPH {sparql(dataset.links)} {{ {pattern} }}"

    mark = provenance(f"{sparql(run)} ok:writing true")
    operations = [
        f"INSERT {{ {mark} }} {' '.join(using)} WHERE {{ {{ {summing} }} FILTER(?checksum = {expected})\n"
        f"FILTER NOT EXISTS {{ {provenance(f'{sparql(run)} a ok:Run')} }} }}"
    ]
    sweeps = [(delta.forgotten, provenance("?it ?p ?o")), (delta.erased, links("?it ?p ?o"))]
    for iris, pattern in (*sweeps, (delta.erased, links(f"?s {sparql(SKOS.member)} ?it"))):
        if iris:
            values = " ".join(map(sparql, iris))
            operations.append(f"DELETE {{ {pattern} }} WHERE {{ VALUES ?it {{ {values} }} {pattern} {mark} }}")
    operations.append(
        f"DELETE {{ {mark} {links(_turtle(delta.unlinks))} }}\n"
        f"INSERT {{ {provenance(_turtle(delta.provenance))} {links(_turtle(delta.links))} }} WHERE {{ {mark} }}"
    )
    return f"{prologue}PREFIX prov: <{PROV.iri}>\n" + " ;\n".join(operations)


def _turtle(triples: Iterable[Triple]) -> str:
    """Compact, since a pass can write a hundred thousand triples and parsing them is most of its cost."""
    lines, subject = [], None
    for s, p, o in triples:
        lines.append(f" ; {_short(p)} {_short(o)}" if s == subject else f" .\n{sparql(s)} {_short(p)} {_short(o)}")
        subject = s
    return "".join(lines).removeprefix(" .\n")


def _short(term: Term) -> str:
    if not isinstance(term, str):
        return term.value if term.datatype in (XSD.decimal, XSD.integer) else sparql(term)
    for prefix, namespace in SHORT.items():
        if term.startswith(namespace) and term[len(namespace) :].isalpha():
            return f"{prefix}:{term[len(namespace) :]}"
    return "a" if term == RDF.type else sparql(term)
