"""The facts that a write relies on, and the condition that they are still so when it arrives."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ontokom_kg.graph import checksum
from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.names import OK, PROV
from ontokom_kg.graph.read import facts
from ontokom_kg.graph.read.links import Link, Links
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.store.terms import Literal, Triple, is_valid

DECISIONS = (OK.status, OK.decidedIn, PROV.wasGeneratedBy)  # the last changes when a pass ranks a record anew


class Watched(NamedTuple):
    moved: set[str]  # the concepts that a write is about, and all below those that it links
    concepts: set[str]  # those, and all above them


class Properties(NamedTuple):
    """Which triples count, by the end that is watched. Both queries/watched.rq and `relied_on` go by it."""

    from_concepts: set[str]
    to_concepts: set[str]
    from_moved: set[str]
    to_moved: set[str]

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> "Properties":
        hierarchy = vocabulary.facts.hierarchy
        upward = {name for name, meaning in hierarchy.items() if meaning.upward}
        return cls(
            from_concepts=facts.outgoing(vocabulary.config, hierarchy),
            to_concepts=facts.incoming(hierarchy),
            from_moved=hierarchy.keys() - upward,
            to_moved=upward,
        )


def watched(links: Links, touched: Iterable[str], linked: Iterable[Link]) -> Watched:
    """`touched` are the concepts whose records change, and `linked` the ends of what is newly accepted."""
    linked = list(linked)
    below = links.below(*(concept for concept, _ in linked))
    moved = below.union(touched)
    concepts = moved | links.above(*below, *(target for _, target in linked))
    return Watched(set(filter(is_valid, moved)), set(filter(is_valid, concepts)))


def _with_properties(vocabulary: Vocabulary, watch: Watched) -> Watched:
    """The hierarchy's properties are watched as concepts are, since a new subproperty can bring any link with it."""
    return watch._replace(concepts=watch.concepts.union(vocabulary.facts.hierarchy))


def relied_on(vocabulary: Vocabulary, watch: Watched) -> list[Triple]:
    """The vocabulary's rows of queries/watched.rq, as they were when it was read."""
    counted, (moved, concepts) = Properties.of(vocabulary), _with_properties(vocabulary, watch)
    return [
        (s, p, o)
        for s, p, o in vocabulary.structure
        if (s in concepts and (p in counted.from_concepts or (s in moved and p in counted.from_moved)))
        or (o in concepts and (p in counted.to_concepts or (o in moved and p in counted.to_moved)))
    ]


def decision_rows(provenance: Iterable[Triple]) -> Iterator[Triple]:
    """The rows that queries/watched.rq makes of some records."""
    provenance = list(provenance)
    child = OK.child
    concepts = {s: str(o) for s, p, o in provenance if p == child}
    return ((concepts[s], p, Literal(s + str(o))) for s, p, o in provenance if p in DECISIONS and s in concepts)


def condition(dataset: Dataset, vocabulary: Vocabulary, decisions: Iterable[Triple], watch: Watched) -> checksum.Check:
    rows = [*relied_on(vocabulary, watch), *(row for row in decisions if row[0] in watch.concepts)]
    parameters = _with_properties(vocabulary, watch)._asdict() | Properties.of(vocabulary)._asdict()
    parameters["decisions"] = DECISIONS
    query = dataset.fill("watched", **{name: sorted(iris) for name, iris in parameters.items()})
    return checksum.Check(query, checksum.checksum(rows))
