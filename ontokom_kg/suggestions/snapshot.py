"""A vocabulary together with our records about it, as of one moment."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

from ontokom_kg.config import Config
from ontokom_kg.errors import InputError
from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.names import OK, RDF, RDFS, SCHEME, SKOS, digest, folded, local_name, mint
from ontokom_kg.graph.read import contents
from ontokom_kg.graph.read import facts as fact_reader
from ontokom_kg.graph.read.contents import Contents
from ontokom_kg.graph.read.facts import Facts
from ontokom_kg.graph.read.links import EVERY_WAY, Links, link_of
from ontokom_kg.graph.read.vocabulary import Ours, Vocabulary, build
from ontokom_kg.graph.write.guard import decision_rows
from ontokom_kg.store.terms import Triple
from ontokom_kg.suggestions.kinds import Effect, effect_of
from ontokom_kg.suggestions.ledger import Ledger
from ontokom_kg.suggestions.migration import Migration, migration
from ontokom_kg.suggestions.record import CHOSEN, Status, Suggestion, Term

PLACING = (SKOS.broader, SKOS.narrower, SKOS.topConceptOf, SKOS.hasTopConcept, RDFS.subClassOf)


class AsStored(NamedTuple):
    """What the next write has to know of the provenance graph."""

    decisions: frozenset[Triple] = frozenset()  # for the guard
    runs: frozenset[str] = frozenset()
    migration: Migration = Migration()
    exported: Collection[str] = ()  # for the next reading


@dataclass(frozen=True)
class Snapshot(Vocabulary):
    ledger: Ledger
    stored: AsStored

    def holds(self, suggestion: Suggestion) -> bool:
        """Whether the suggestion is accepted, and what it asserted still stands in the store."""
        return suggestion.accepted and all(map(self.has, effect_of(suggestion).asserted))

    def was_overruled(self, concept: str) -> bool:
        """Whether a suggestion for it was rejected, undone, deleted or sent back. Then only a review may place it."""
        for suggestion in self.ledger.suggestions.get(concept, {}).values():
            taken_back = suggestion.status is Status.UNDONE and not suggestion.lapsed
            deleted = suggestion.accepted and not self.holds(suggestion)
            if taken_back or deleted or suggestion.returned or suggestion.status is Status.REJECTED:
                return True
        return False

    def stamp(self, concept: str) -> str:
        """Changes when someone moves, retires, deletes or decides on the concept."""
        decided = sorted(f"{s.target} {s.status} {s.decided_in}" for s in self.ledger.of(concept) if s.decided_in)
        marks = self.is_live(concept), concept in self.tops, concept in self.placed, concept in self.own.children
        return "v" + digest(str(marks), *decided, *sorted(self.links.parents.get(concept, ())), size=8)

    def find_recorded(self, name: str) -> str:
        """As `find`, but also a concept that is gone, and that our records still name."""
        try:
            return self.find(name)
        except InputError:
            gone = {iri for s in self.ledger for iri in (s.concept, s.target)} - self.concepts.keys()
            found = [iri for iri in gone if iri and name.strip(" <>") in (iri, local_name(iri))]
            if len(found) != 1:
                raise
            return found[0]

    def new_iri(self, label: str) -> str:
        """The IRI of a concept that we add. It is never that of one of the user's."""
        iri = mint(self.config.namespace, label)
        taken = iri in self.concepts and iri not in self.ledger.terms
        return f"{iri}_{digest(folded(label), size=8)}" if taken else iri

    def term(self, iri: str) -> Term | None:
        """A term of ours, with all that our links graph says of it apart from its links."""
        term = self.ledger.terms.get(iri)
        return term and term._replace(triples=frozenset(self._descriptions.get(iri, ())))

    @cached_property
    def _descriptions(self) -> dict[str, list[Triple]]:
        terms, found = self.ledger.terms, defaultdict(list)
        for part in (self.facts.ours, self.facts.user) if self.facts.shared else (self.facts.ours,):
            for name in part.keys() - set(PLACING):
                for subject, value in part[name]:
                    if subject in terms:
                        found[subject].append((subject, name, value))
                        if name == SKOS.member and value in terms:
                            found[value].append((subject, name, value))
        return found

    @cached_property
    def discarded(self) -> dict[str, Suggestion]:
        """The records of the terms that are not wanted, by their folded labels."""
        return {folded(s.evidence): s for s in self.ledger if s.accepted and effect_of(s).erases}


def read(dataset: Dataset, queue: bool = True, exported: Collection[str] = ()) -> Snapshot:
    facts, provenance = fact_reader.read(dataset, queue)
    ledger, upgrade = ledger_of(provenance, exported)
    runs = frozenset(s for s, _, o in provenance if o == OK.Run)
    return snapshot(
        dataset.config, facts, ledger, AsStored(frozenset(decision_rows(provenance)), runs, upgrade, exported)
    )


def read_whole(dataset: Dataset, additions: bool = False) -> tuple[Contents, Ledger]:
    """Every triple, sorted into the user's and ours, with the provenance in this format."""
    data = contents.read(dataset, additions)
    ledger, upgrade = ledger_of(list(data.provenance))
    provenance = set(upgrade.applied(data.provenance))
    mixed = among(data.user, ledger) if dataset.shared else set()
    graphs = data.graphs | {dataset.provenance: provenance}
    return Contents(graphs, data.user - mixed, data.links | mixed, provenance), ledger


def ledger_of(provenance: Sequence[Triple], exported: Collection[str] = ()) -> tuple[Ledger, Migration]:
    upgrade = migration(provenance)
    return Ledger.read(upgrade.applied(provenance) if upgrade.added else provenance, exported), upgrade


def snapshot(
    config: Config, facts: Facts, ledger: Ledger, stored: AsStored, ceded: Collection[Triple] = ()
) -> Snapshot:
    """`ceded` are triples that count as the user's, though our records claim them."""
    effects = [(s, effect_of(s)) for s in ledger if s.status in (Status.ACCEPTED, Status.ADOPTED)]
    claimed = [
        (s, statement)
        for s, effect in effects
        for statement in effect.asserted
        if s.accepted and not (ceded and any(triple in ceded for triple in EVERY_WAY.triples(statement)))
    ]
    ours = Ours(
        statements=[statement for _, statement in claimed],
        adopted=[statement for s, effect in effects if not s.accepted for statement in effect.adds],
        seeded=[(s.concept, s.target) for s, _ in claimed if is_seed(s)],
        minted={iri for iri, term in ledger.terms.items() if term.run} - {s for s, p, _ in ceded if p == RDF.type},
        proposals={iri: term.proposal for iri, term in ledger.terms.items() if term.proposal},
    )
    vocabulary = build(config, facts, ours)
    parts = {field.name: getattr(vocabulary, field.name) for field in fields(vocabulary)}
    if deferred := [effect for s, effect in effects if s.accepted and effect.removes]:
        parts["links"] = vocabulary.links.copy()
        for effect in deferred:  # our own checks count what waits for `apply`
            relink(parts["links"], effect)
    return Snapshot(**parts, ledger=ledger, stored=stored)


def is_seed(suggestion: Suggestion) -> bool:
    return suggestion.source not in ("", CHOSEN)


def relink(links: Links, effect: Effect) -> None:
    """Changes the links as the effect does."""
    for link in filter(None, map(link_of, effect.removes)):
        links.remove(*link)
    for link in filter(None, map(link_of, effect.adds)):
        links.add(*link)


def among(triples: set[Triple], ledger: Ledger) -> set[Triple]:
    """Those of the triples that we asserted, by our records."""
    statements = (statement for s in ledger if s.accepted for statement in effect_of(s).asserted)
    spelled = {triple for statement in statements for triple in EVERY_WAY.triples(statement)}
    minted = {iri for iri, term in ledger.terms.items() if term.run}
    return {triple for triple in triples if triple in spelled or triple[0] == SCHEME or triple[0] in minted}
