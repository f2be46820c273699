"""The triples that placing concepts depends on, read in one request and indexed by property."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from ontokom_kg.config import Config
from ontokom_kg.graph import names
from ontokom_kg.graph.blanks import is_blank
from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.edits import Edit
from ontokom_kg.graph.names import DCT, OK, OWL, RDF, RDFS, SKOS, XL
from ontokom_kg.graph.read.properties import (
    DECLARATIONS,
    STANDARD,
    SYMMETRIC_DECLARATIONS,
    Meaning,
    hierarchy_properties,
)
from ontokom_kg.graph.statements import Some, Statement, named_as_unfolded
from ontokom_kg.store.terms import Triple, is_iri

Pairs = dict[str, list[tuple[str, Any]]]
RELATED = (SKOS.related, SKOS.relatedMatch)
SYMMETRIC = (*RELATED, OWL.disjointWith, OWL.equivalentClass, *SYMMETRIC_DECLARATIONS)
TERM_NOTES = (SKOS.example, DCT.source)  # what else we say about a term of ours


class Parts(NamedTuple):
    """The answer to queries/facts.rq."""

    user: Pairs
    ours: Pairs
    provenance: Pairs

    @classmethod
    def of(cls, rows: Iterable[tuple[Any, ...]]) -> "Parts":
        found: dict[str | None, Pairs] = {name: defaultdict(list) for name in (None, "links", "provenance")}
        for s, p, o, part in rows:
            found[part and part.value][p].append((s, o))
        return cls(*map(dict, found.values()))


@dataclass(frozen=True)
class Facts:
    user: Pairs
    ours: Pairs
    shared: bool = False  # our links lie among the user's triples, so only our records tell them apart
    _sets: dict[str, set[tuple[str, Any]]] = field(default_factory=dict, init=False, compare=False)
    _indexes: dict[str, dict[str, Any]] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def of(cls, triples: Iterable[Triple]) -> "Facts":
        """All of these triples, as the user's."""
        pairs: Pairs = defaultdict(list)
        for s, p, o in triples:
            pairs[p].append((s, o))
        return cls(dict(pairs), {})

    @cached_property
    def hierarchy(self) -> dict[str, Meaning]:
        """The properties that state the hierarchy of this vocabulary."""
        return hierarchy_properties(self.triples(DECLARATIONS))

    def user_states(self, triple: Triple) -> bool:
        s, p, o = triple
        if p not in self._sets:
            self._sets[p] = set(self.user.get(p, ()))
        return (s, o) in self._sets[p]

    def values(self, subject: str, name: str) -> tuple[list[Any], list[Any]]:
        """The subject's values for a property: the user's, and ours."""
        if name not in self._indexes:
            self._indexes[name] = defaultdict(lambda: ([], []))
            for side, part in enumerate((self.user, self.ours)):
                for other, value in part.get(name, ()):
                    self._indexes[name][other][side].append(value)
        return self._indexes[name].get(subject, ([], []))

    @cached_property
    def user_restrictions(self) -> set[Statement]:
        """Each existential restriction that the user's triples put a class under."""
        restrictions = Facts(self.user, {}).restrictions()
        return {(subject, RDFS.subClassOf, Some(name, str(target))) for subject, name, target in restrictions}

    def with_ours(self, added: Collection[Triple], removed: Collection[Triple]) -> "Facts":
        """The facts once our links graph has been changed so."""
        user = _changed(self.user, added, removed) if self.shared else self.user
        return replace(self, user=user, ours=_changed(self.ours, added, removed))

    def edited(self, edit: Edit, config: Config) -> "Facts":
        """The facts once the user's graphs have been edited so."""
        declarations = [*self.triples(DECLARATIONS), *(quad[:3] for quad in edit.adds if quad[1] in DECLARATIONS)]
        read = {RDF.type, *properties(config), *hierarchy_properties(declarations)}
        parts = self.user, self.ours
        if edit.blanks:  # each reading names them anew
            parts = _without_blanks(self.user), _without_blanks(self.ours)
        added = [(s, p, o) for s, p, o, _ in (*edit.adds, *edit.kept_blanks) if p in read and is_fact(p, o)]
        removed = [quad[:3] for quad in edit.removes if quad[1] in read or self.shared]
        if not (added or removed or edit.blanks):
            return self
        ours = _changed(parts[1], (), removed) if self.shared else self.ours
        return replace(self, user=_changed(parts[0], added, removed), ours=ours)

    def pairs(self, *properties: str) -> Iterator[tuple[str, Any]]:
        return chain.from_iterable(part.get(name, ()) for name in properties for part in (self.user, self.ours))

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

    def restrictions(self) -> Iterator[Triple]:
        """Each existential restriction that a class lies under, as a triple: "bench, part of, workshop"."""
        relations, targets = dict(self.pairs(OWL.onProperty)), dict(self.pairs(OWL.someValuesFrom))
        for subject, restriction in self.pairs(RDFS.subClassOf, OWL.equivalentClass) if targets else ():
            if restriction in targets and is_iri(relations.get(restriction)):
                yield subject, relations[restriction], targets[restriction]


def _changed(part: Pairs, added: Iterable[Triple], removed: Iterable[Triple]) -> Pairs:
    """A copy that shares the lists of all other properties."""
    changed: dict[str, dict[tuple[str, Any], None]] = {}
    for triples, is_added in ((removed, False), (added, True)):
        for s, p, o in triples:
            if p not in changed:
                changed[p] = dict.fromkeys(part.get(p, ()))
            if is_added:
                changed[p][s, o] = None
            else:
                changed[p].pop((s, o), None)
    return part | {name: list(pairs) for name, pairs in changed.items()}


def _without_blanks(part: Pairs) -> Pairs:
    return {name: [(s, o) for s, o in pairs if not (is_blank(s) or is_blank(o))] for name, pairs in part.items()}


def outgoing(config: Config, hierarchy: Mapping[str, Meaning]) -> set[str]:
    """The properties of a concept that decide where it stands and what may lie above it."""
    upward = (name for name, meaning in hierarchy.items() if meaning.upward)
    standard = (RDF.type, SKOS.topConceptOf, SKOS.inScheme, SKOS.broadMatch)
    logical = (OWL.intersectionOf, OWL.unionOf, OWL.disjointUnionOf)
    retiring = (marker.partition(" ")[0] for marker in (*names.RETIREMENTS, *names.STATUSES, *config.retired_by))
    return {*upward, *standard, *logical, *SYMMETRIC, *retiring, *config.placed_by}


def incoming(hierarchy: Mapping[str, Meaning]) -> set[str]:
    """The properties that decide the same by pointing at a concept, or at a property of the hierarchy."""
    downward = (name for name, meaning in hierarchy.items() if not meaning.upward)
    return {
        *downward,
        SKOS.hasTopConcept,
        SKOS.narrowMatch,
        names.DCT.replaces,
        RDF.first,
        RDFS.subPropertyOf,
        *SYMMETRIC,
    }


def properties(config: Config) -> list[str]:
    """What is read of any vocabulary. Its types, and the properties in its `Facts.hierarchy`, are read too."""
    texts = (*names.LABELS, *names.DEFINITIONS, *names.SYNONYMS, *names.HIDDEN_LABELS, XL.literalForm, SKOS.notation)
    lists = (RDF.rest, OWL.members, SKOS.member)
    restrictions = (OWL.onProperty, OWL.someValuesFrom)
    custom = (*config.label_properties, *config.definition_properties)
    return sorted(
        {*outgoing(config, STANDARD), *incoming(STANDARD), *texts, *lists, *restrictions, *custom} - {RDF.type}
    )


def _wanted(dataset: Dataset) -> list[str]:
    return [*properties(dataset.config), *(TERM_NOTES if dataset.shared else ())]


def query(dataset: Dataset, queue: bool) -> str:
    """The `queue` of pending suggestions can be half of all there is to read, and only a write or a review needs it."""
    skipped = RDF.nil if queue else OK.Pending
    return dataset.fill("facts", properties=_wanted(dataset), hierarchy=STANDARD, skipped=skipped)


def fetch(dataset: Dataset, queue: bool = True) -> Parts:
    return Parts.of(dataset.store.query(query(dataset, queue), dataset.apart).rows)


def refreshed(parts: Parts, dataset: Dataset, subjects: Collection[str]) -> Parts:
    """As `fetch`, from an earlier answer. Only the subjects have changed since, and no declaration of a property."""
    read = {RDF.type, *_wanted(dataset), *Facts(parts.user, {}).hierarchy}
    rows = dataset.select("about", subjects=sorted(subjects))
    news = Parts.of((s, p, o, part) for s, p, o, part in rows if part or (p in read and is_fact(p, o)))
    parts = Parts(*(_without(part, subjects) for part in parts))
    for part, new in zip(parts, news, strict=True):
        part |= {name: part.get(name, []) + pairs for name, pairs in new.items()}
    return parts


def without_queue(parts: Parts) -> Parts:
    pending = {record for record, status in parts.provenance.get(OK.status, ()) if status == OK.Pending}
    return parts._replace(provenance=_without(parts.provenance, pending))


def _without(part: Pairs, subjects: Collection[str]) -> Pairs:
    left = {name: [pair for pair in pairs if pair[0] not in subjects] for name, pairs in part.items()}
    return {name: pairs for name, pairs in left.items() if pairs}


def is_fact(name: str, value: Any) -> bool:
    """Of a property that we read. Reified statements can outnumber the concepts many times over."""
    return value != RDF.Statement or name != RDF.type


def read(parts: Parts, shared: bool) -> tuple[Facts, list[Triple]]:
    """The facts, and our provenance."""
    facts = Facts(parts.user, parts.ours, shared)
    if OWL.someValuesFrom in facts.ours and not shared:  # so that a record finds its restriction
        ours = list(Facts({}, facts.ours).triples(facts.ours))
        facts = facts.with_ours(added=named_as_unfolded(ours), removed=ours)
    return facts, [(s, p, o) for p, pairs in parts.provenance.items() for s, o in pairs]
