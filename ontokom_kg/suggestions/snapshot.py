"""A vocabulary together with our records about it, as of one moment."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

from ontokom_kg.config import Config
from ontokom_kg.errors import InputError
from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.names import OK, RDF, RDFS, SCHEME, SKOS, digest, folded, local_name, mint
from ontokom_kg.graph.read import contents, implied
from ontokom_kg.graph.read import facts as fact_reader
from ontokom_kg.graph.read.contents import Contents
from ontokom_kg.graph.read.facts import Facts
from ontokom_kg.graph.read.kept import KeptReading
from ontokom_kg.graph.read.links import EVERY_WAY, Link
from ontokom_kg.graph.read.vocabulary import Ours, Vocabulary, build
from ontokom_kg.graph.statements import Some, Statement, going, unfolded
from ontokom_kg.graph.statements import folded as as_statements
from ontokom_kg.graph.write.guard import decision_rows
from ontokom_kg.store.terms import Triple
from ontokom_kg.suggestions.kinds import Effect, effect_of, kind_of
from ontokom_kg.suggestions.ledger import Ledger
from ontokom_kg.suggestions.migration import Migration, migration
from ontokom_kg.suggestions.outlook import Outline
from ontokom_kg.suggestions.record import CHOSEN, Status, Suggestion, Term
from ontokom_kg.types import TOPIC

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
    # `links`, `related` and `retired` count the changes that wait for `apply`.
    heirs: dict[str, str]  # each merged concept that is still there, with the one that takes over
    actual: Outline  # without those changes, as other clients see the store
    claimed: set[Statement]  # what our records assert

    @property
    def outlook(self) -> Outline:
        return Outline(self.links, self.related, self.retired, self.heirs)

    def label(self, iri: str) -> str:
        """Also of a term that was merged or discarded."""
        records = () if iri in self.concepts else self.ledger.suggestions.get(iri, {}).values()
        return next((s.label for s in records if s.label), "") or super().label(iri)

    def user_states(self, statement: Statement) -> bool:
        """Whether the user's own triples say so, in either direction."""
        if isinstance(statement[2], Some):
            return statement in self.facts.user_restrictions
        if self.facts.shared and (statement in self.claimed or not self.has(statement)):
            return False
        return any(map(self.facts.user_states, EVERY_WAY.triples(statement)))

    def values(self, subject: str, name: str, with_ours: bool = False) -> list[Any]:
        """What the user's triples, and perhaps ours, give a subject for one of the properties that we read."""
        users, ours = self.facts.values(subject, name)
        if with_ours:
            return users + ours
        return [value for value in users if not (self.facts.shared and (subject, name, value) in self.claimed)]

    def is_removable(self, child: str, parent: str) -> bool:
        """Whether the user's link goes with the triples that state it, and does not follow from others."""
        statement = child, self.relation(child), parent
        return self.user_states(statement) and (child, parent) not in self._implied

    @cached_property
    def _implied(self) -> set[Link]:
        return implied.indirectly(self.facts)

    def is_known(self, suggestion: Suggestion) -> bool:
        """Whether people have decided on it, or on the same with its ends swapped. Then it is not suggested again."""
        kind = kind_of(suggestion)
        suggestion = suggestion._replace(relation=suggestion.relation or kind.relation(self, suggestion.concept))
        forms = (suggestion, suggestion.swapped) if kind.is_mutual(suggestion) else (suggestion,)
        return any(s and not s.is_open for s in map(self.ledger.same, forms))

    def holds(self, suggestion: Suggestion) -> bool:
        """Whether the suggestion is accepted, and what it asserted still stands in the store."""
        return suggestion.accepted and all(map(self.has, effect_of(suggestion).asserted))

    def is_topic(self, concept: str) -> bool:
        """Whether it is a heading that `learn` made for a draft's top level, such as "comets and asteroids"."""
        records = self.ledger.suggestions.get(concept, {}).values()
        return any(s.kind == "top" and s.source == TOPIC and self.holds(s) for s in records)

    def was_overruled(self, concept: str) -> bool:
        """Whether a suggestion for it was rejected, undone, deleted or sent back. Then only a review may place it."""
        for suggestion in self.ledger.suggestions.get(concept, {}).values():
            if not kind_of(suggestion).settles:
                continue
            taken_back = suggestion.status is Status.UNDONE and not suggestion.lapsed
            deleted = suggestion.accepted and not self.holds(suggestion)
            if taken_back or deleted or suggestion.returned or suggestion.status is Status.REJECTED:
                return True
        return False

    def stamp(self, concept: str) -> str:
        """Changes when someone moves, retires, deletes or decides on the concept. The second part is its label's."""

        def first(iri: str) -> str:
            """A term is still the same under its final identifier."""
            return self.ledger.identifiers.get(iri, iri)

        decided = [f"{first(s.target)} {s.status} {s.decided_in}" for s in self.ledger.of(concept) if s.decided_in]
        parents = map(first, self.links.parents.get(concept, ()))
        marks = self.is_live(concept), concept in self.tops, concept in self.placed, concept in self.own.children
        state = digest(str(marks), *sorted(decided), *sorted(parents), size=8)
        return f"v{state}-{digest(self.label(concept), size=8)}"

    def find_recorded(self, name: str) -> str:
        """As `find`, but also a concept that is gone, and that our records still name."""
        erased = self.discarded.get(folded(name))
        if erased and all(folded(self.label(iri)) != folded(name) for iri in self.by_name.get(folded(name), ())):
            return erased.concept  # and not the concept that has its label as a synonym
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
        asserted = {triple for statement in self.claimed for triple in EVERY_WAY.triples(statement)}
        for part in (self.facts.ours, self.facts.user) if self.facts.shared else (self.facts.ours,):
            for name in part.keys() - set(PLACING):
                for subject, value in part[name]:
                    if subject in terms and (subject, name, value) not in asserted:
                        found[subject].append((subject, name, value))
                        if name == SKOS.member and value in terms:
                            found[value].append((subject, name, value))
        return found

    @cached_property
    def discarded(self) -> dict[str, Suggestion]:
        """The records of the terms that were discarded or merged away, by their folded labels."""
        return {folded(s.label): s for s in self.ledger if s.has_erased}


def read(
    dataset: Dataset, queue: bool = True, exported: Collection[str] = (), kept: KeptReading | None = None
) -> Snapshot:
    parts = kept.fetch(dataset, queue) if kept else fact_reader.fetch(dataset, queue)
    facts, provenance = fact_reader.read(parts, dataset.shared)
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
        statements=unfolded(statement for s, statement in claimed if kind_of(s).settles),
        adopted=unfolded(statement for s, effect in effects if not s.accepted for statement in effect.adds),
        seeded=[(s.concept, s.target) for s, _ in claimed if is_seed(s)],
        minted={iri for iri, term in ledger.terms.items() if term.run} - {s for s, p, _ in ceded if p == RDF.type},
        proposals={iri: term.proposal for iri, term in ledger.terms.items() if term.proposal},
    )
    vocabulary = build(config, facts, ours)
    parts = {field.name: getattr(vocabulary, field.name) for field in fields(vocabulary)}
    statements = {statement for _, statement in claimed}
    if any(s.names for s, _ in claimed):  # so that `has` finds the synonyms from merged terms
        synonyms = unfolded(as_statements(list(facts.triples([SKOS.altLabel]))))  # a store may respell their tags
        vocabulary.structure.update(triple for triple in synonyms if triple in statements)
    outlook = actual = Outline(vocabulary.links, vocabulary.related, vocabulary.retired, heirs={})
    if waiting := waiting_effects(ledger):
        outlook = actual.copy()
        outlook.foresee(actual, waiting.values())
    return Snapshot(**parts | outlook._asdict(), ledger=ledger, stored=stored, actual=actual, claimed=statements)


def waiting_effects(ledger: Ledger) -> dict[tuple[str, ...], tuple[str, Effect]]:
    """The accepted changes that wait for `apply`, by their keys, each with its concept."""
    return {s.key: (s.concept, effect) for s in ledger if s.accepted and (effect := effect_of(s)).waits}


def is_seed(suggestion: Suggestion) -> bool:
    return suggestion.source not in ("", CHOSEN) and kind_of(suggestion).settles


def among(triples: set[Triple], ledger: Ledger) -> set[Triple]:
    """Those of the triples that we asserted, by our records."""
    statements = [statement for s in ledger if s.accepted for statement in effect_of(s).asserted]
    spelled = {triple for statement in statements for triple in EVERY_WAY.triples(statement)}
    spelled |= going(triples, {statement for statement in statements if isinstance(statement[2], Some)})
    minted = {iri for iri, term in ledger.terms.items() if term.run}
    return {triple for triple in triples if triple in spelled or triple[0] == SCHEME or triple[0] in minted}
