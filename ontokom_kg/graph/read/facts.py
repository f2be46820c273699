"""The triples that placing concepts depends on, read in one request and indexed by property."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ontokom_kg.config import Config
from ontokom_kg.graph import names
from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.names import OK, OWL, RDF, RDFS, SKOS, XL
from ontokom_kg.store.terms import Triple

Pairs = dict[str, list[tuple[str, Any]]]
INCOMING = (SKOS.narrower, SKOS.hasTopConcept, SKOS.related, OWL.disjointWith, OWL.equivalentClass, RDF.first)


@dataclass(frozen=True)
class Facts:
    user: Pairs
    ours: Pairs
    provenance: list[Triple]

    def pairs(self, *properties: str) -> Iterator[tuple[str, Any]]:
        for name in properties:
            yield from self.user.get(name, ())
            yield from self.ours.get(name, ())

    def triples(self, properties: Iterable[str]) -> Iterator[Triple]:
        return ((s, p, o) for p in properties for s, o in self.pairs(p))

    def lists(self, name: str) -> Iterator[tuple[str, list[Any]]]:
        """Each subject of a property with the members of the RDF list that it points at."""
        first, rest = dict(self.pairs(RDF.first)), dict(self.pairs(RDF.rest))
        for subject, cell in self.pairs(name):
            members = {}
            while cell in first and cell not in members:
                members[cell] = first[cell]
                cell = rest.get(cell)
            yield subject, list(members.values())


def outgoing(config: Config) -> list[str]:
    """The properties of a concept that decide where it stands and what may lie above it."""
    standard = (RDF.type, SKOS.broader, RDFS.subClassOf, SKOS.topConceptOf, SKOS.inScheme, SKOS.related)
    logical = (OWL.equivalentClass, OWL.intersectionOf, OWL.disjointWith)
    retiring = (marker.partition(" ")[0] for marker in (*names.RETIREMENTS, *config.retired_by))
    return list(dict.fromkeys([*standard, *logical, *retiring, *config.placed_by]))


def properties(config: Config) -> list[str]:
    texts = (*names.LABELS, *names.DEFINITIONS, *names.SYNONYMS, XL.literalForm)
    lists = (RDF.rest, OWL.members, OWL.unionOf, OWL.disjointUnionOf, SKOS.member)
    custom = (*config.label_properties, *config.definition_properties)
    return sorted({*outgoing(config), *INCOMING, *texts, *lists, *custom} - {RDF.type})


def query(dataset: Dataset, queue: bool) -> str:
    """The `queue` of pending suggestions can be half of all there is to read, and only a write or a review needs it."""
    return dataset.fill("facts", properties=properties(dataset.config), skipped=RDF.nil if queue else OK.Pending)


def read(dataset: Dataset, queue: bool = True) -> Facts:
    facts = Facts(defaultdict(list), defaultdict(list), [])
    for s, p, o, part in dataset.store.query(query(dataset, queue), dataset.apart).rows:
        if part is None:
            facts.user[p].append((s, o))
        elif part.value == "links":
            facts.ours[p].append((s, o))
        else:
            facts.provenance.append((s, p, o))
    return facts
