"""Builds a whole ontology where the store has no vocabulary but an earlier draft. What people decided there stands."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from ontokom_kg.corpus.relations.seeds import Seed
from ontokom_kg.corpus.relations.tree import Standing, Tree, grow
from ontokom_kg.graph.names import OWL, SCHEME, SKOS, folded
from ontokom_kg.graph.reasons import Reason, because
from ontokom_kg.reachability import reach
from ontokom_kg.suggestions.kinds import kind_of
from ontokom_kg.suggestions.queueing import once
from ontokom_kg.suggestions.record import Status, Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.write.change import Change, categorized, minted
from ontokom_kg.types import TOPIC
from ontokom_kg.vectors.categories import nearest_categories
from ontokom_kg.workflows.learn.changes import concepts_of, learning_runs, suggestion_of
from ontokom_kg.workflows.learn.ontology import Ontology

GENUS = "genus"  # the source of a top concept that is no topic
_TOP_CONFIDENCE = 0.7
_WORTH_A_LOOK = 0.35  # the least confidence of a merge or a relation


class Builder:
    """Plans one change for one reading of the store. Concepts are numbered as `tree` wants them."""

    def __init__(self, now: Snapshot, ontology: Ontology) -> None:
        self.now, self.ontology = now, ontology
        self.as_classes = ontology.options.model == "owl" if ontology.options.model else now.is_owl
        self.concepts = concepts_of(now, ontology)
        self.iris = [concept.iri for concept in self.concepts]
        self.iris += sorted(now.concepts.keys() - set(self.iris))
        self.number = {iri: at for at, iri in reversed(list(enumerate(self.iris)))}  # merged terms share the first's

    def change(self) -> Change:
        now, tree = self.now, self._tree
        places = [*self._asserted(), *self._queued()]
        outdated = list(self._outdated(places))
        topics = range(len(self.ontology.terms), len(self.concepts))
        wanted = [
            at
            for at, concept in enumerate(self.concepts)
            if at not in self._standing.absent and (at not in topics or at in tree.tops or concept.iri in now.concepts)
        ]
        empty = self._empty_topics(outdated)
        terms = minted(now, (self.concepts[at] for at in wanted), self.as_classes) | dict.fromkeys(empty)
        terms |= categorized(now, self._categories(wanted, empty))
        return Change("learn", [*self._implied(), *places, *self._merges_and_relations()], outdated, terms)

    @cached_property
    def _standing(self) -> Standing:
        now, number = self.now, self.number
        links = [(child, parent) for child, parents in now.links.parents.items() for parent in parents]
        return Standing(
            links=sorted(
                (number[child], number[parent]) for child, parent in links if child in number and parent in number
            ),
            tops={number[iri] for iri in now.tops | now.our_tops if iri in number},
            decided={number[iri] for iri in now.concepts if _is_decided(now, iri)},
            absent={
                at
                for at, (iri, label, *_) in enumerate(self.concepts)
                if number[iri] != at
                or iri in now.retired
                or (iri not in now.concepts and folded(label) in now.discarded)
            },
        )

    def _renumbered(self, seeds: Iterable[Seed]) -> list[Seed]:
        """What the text says of a term that a reviewer has merged holds for its heir."""
        heir = [self.number[iri] for iri in self.iris]
        moved = (seed._replace(child=heir[seed.child], parent=heir[seed.parent]) for seed in seeds)
        return [seed for seed in moved if seed.child != seed.parent and self._standing.absent.isdisjoint(seed[:2])]

    @cached_property
    def _tree(self) -> Tree:
        ontology = self.ontology
        return grow(ontology.vectors, ontology.topics.members, self._renumbered(ontology.seeds.parents), self._standing)

    def _asserted(self) -> Iterator[Suggestion]:
        for seed in self._tree.asserted:
            yield suggestion_of(self.iris, seed)._replace(status=Status.ACCEPTED)
        top = OWL.Thing if self.as_classes else self.now.config.scheme or SCHEME
        for at, why in self._tree.tops.items():
            source = GENUS if at < len(self.ontology.terms) else TOPIC
            yield Suggestion(
                self.iris[at], top, Status.ACCEPTED, "top", confidence=_TOP_CONFIDENCE, evidence=why, source=source
            )

    def _queued(self) -> Iterator[Suggestion]:
        for row in self._tree.queued.values():
            for rank, seed in enumerate(row, 1):
                yield suggestion_of(self.iris, seed)._replace(rank=rank)

    def _implied(self) -> Iterator[Suggestion]:
        """Withdraws the unreviewed seeds that the new links imply."""
        for child, parent in self._tree.implied:
            if (old := self.now.ledger.get(self.iris[child], self.iris[parent])) and old.source and not old.reviewed:
                yield old.decided(Status.UNDONE, held=because(Reason.IMPLIED))

    def _outdated(self, places: Sequence[Suggestion]) -> Iterator[Suggestion]:
        """The parents that an earlier draft has queued, that nobody has looked at, and that this one replaces."""
        runs, offered = learning_runs(self.now), {(s.concept, s.target) for s in places}
        for concept in sorted({s.concept for s in places}):
            for s in self.now.ledger.of(concept):
                if (
                    s.kind == "parent"
                    and s.pending
                    and s.is_open
                    and s.run in runs
                    and (concept, s.target) not in offered
                ):
                    yield s

    def _empty_topics(self, outdated: Sequence[Suggestion]) -> list[str]:
        """An earlier draft's topics that nothing is left under, and that no decision names."""
        now, dropped = self.now, {s.key for s in outdated}
        topics = set(filter(now.is_topic, now.our_tops))
        needed = {concept.iri for concept in self.concepts} | {iri for iri in topics if now.links.children.get(iri)}
        for s in now.ledger:
            if s.reviewed or (s.kind != "top" and s.key not in dropped and (s.source or not s.pending)):
                needed.update((s.concept, s.target))
        return sorted(topics - needed)

    def _merges_and_relations(self) -> list[Suggestion]:
        """A synonym is to be merged into the better term. A part is related to a whole that is not in its line."""
        now, tree, parents = self.now, self._tree, defaultdict(list)
        for link in (*self._standing.links, *tree.asserted, *(row[0] for row in tree.queued.values())):
            parents[link[0]].append(link[1])
        found = [
            suggestion_of(self.iris, seed)._replace(kind="merge")
            for seed in self._renumbered(self.ontology.seeds.merges)
        ]
        for seed in self._renumbered(self.ontology.seeds.parts):
            if seed.parent not in reach(parents, [seed.child]) and seed.child not in reach(parents, [seed.parent]):
                part = suggestion_of(self.iris, seed)
                found.append(
                    part._replace(kind="relate", relation=SKOS.related, evidence=f"Part of it: {part.evidence}")
                )
        return [
            s
            for s in once(found)
            if s.confidence >= _WORTH_A_LOOK and not (now.ledger.same(s) or now.ledger.same(s.swapped))
            if not (s.concept in now.concepts and s.target in now.concepts and kind_of(s).objection(now, s))
        ]

    def _categories(self, wanted: Sequence[int], erased: Collection[str]) -> dict[str, list[str]]:
        """The terms' categories. Topics, and concepts learned from other text, join the nearest."""
        now, ontology = self.now, self.ontology
        names, members, _ = ontology.categories
        category = {self.iris[at]: members[at] for at in wanted if at < len(members)}
        others = {self.iris[at]: self.concepts[at].label for at in wanted if at >= len(members)}
        others |= {
            iri: now.label(iri)
            for iri in self.iris[len(self.concepts) :]
            if iri not in now.proposed and iri not in erased
        }
        if others:
            known = ontology.encoder.encode([term.label for term in ontology.terms])
            vectors = ontology.encoder.encode(list(others.values()))
            category |= zip(others, nearest_categories(vectors, known, members), strict=True)
        grouped = defaultdict(list)
        for iri, member in category.items():
            grouped[names[member]].append(iri)
        return grouped


def _is_decided(now: Snapshot, concept: str) -> bool:
    """Whether a person has given it a place, or has turned one down."""
    is_reviewed = any(s.reviewed and now.holds(s) and kind_of(s).settles for s in now.ledger.of(concept))
    return is_reviewed or bool(now.places(concept)) or now.was_overruled(concept)
