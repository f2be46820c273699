"""Asks the ranker and the learners about one reading of a vocabulary, and makes suggestions of what they find."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ontokom_kg.arrays import Ints
from ontokom_kg.graph.read.links import Link
from ontokom_kg.graph.reasons import Reason, because
from ontokom_kg.graph.validate.link_rules import objection
from ontokom_kg.ranking.curation import positions
from ontokom_kg.ranking.curation.duplicates import duplicates, share_so_far
from ontokom_kg.ranking.curation.examples import named_siblings
from ontokom_kg.ranking.curation.finding import NOBODY, Finding
from ontokom_kg.ranking.curation.learner import Learner
from ontokom_kg.ranking.curation.merges import Merges
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.suggestions.kinds import KINDS
from ontokom_kg.suggestions.queueing import may_be_suggested
from ontokom_kg.suggestions.record import Status, Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.types import Hierarchy
from ontokom_kg.workflows.placing.learners import adapted
from ontokom_kg.workflows.training import Trained, trained
from ontokom_kg.workspace import Workspace

SPARE = 3  # further candidates, in case the rules forbid some
LIKELY_MERGE = 0.3  # the confidence from which a merge is suggested for an unlinked concept
POSSIBLE_MERGE, SURE_PARENT = 0.05, 0.75  # less will do where a link might be asserted


class Ranked(NamedTuple):
    parents: dict[str, list[Suggestion]]
    merges: dict[str, Suggestion]


@dataclass
class Curator:
    """Each of its parts is made when it is first needed."""

    workspace: Workspace
    now: Snapshot
    known: Hierarchy  # with any terms that are only asked about
    vocabulary: Hierarchy | None = None  # without them

    @cached_property
    def number(self) -> dict[str, int]:
        return {concept.iri: position for position, concept in enumerate(self.known.concepts)}

    def numbers(self, concepts: Iterable[str]) -> Ints:
        return np.array([self.number[iri] for iri in concepts], int)

    @cached_property
    def ranker(self) -> Trained:
        if self.vocabulary:
            return trained(self.workspace, self.vocabulary)
        return trained(self.workspace, self.known, lambda: self.index)

    @cached_property
    def index(self) -> ConceptIndex:
        return ConceptIndex(self.known, self.workspace.encoders(self.known.language), self.workspace.progress)

    @cached_property
    def tree(self) -> Tree:
        return Tree.of(self.known)

    @cached_property
    def placer(self) -> Learner:
        """The learner of positions."""
        examples = partial(positions.examples, self.ranker.model, self.index, self.tree)
        return adapted(self.workspace, "position", examples, lambda: self.ranker.name)

    @cached_property
    def _merging(self) -> tuple[Merges, Learner]:
        merges = Merges(self.known, self.workspace.encoder(self.known.language), self.workspace.progress)
        return merges, adapted(self.workspace, "merge", merges.examples, lambda: self.ranker.name)

    def parents(self, concepts: Sequence[str], top: int) -> Ranked:
        """Each concept's best parents among those that the rules allow. A likely merge holds them all back."""
        now, known, ranker = self.now, self.known, self.ranker
        if not concepts:
            return Ranked({}, {})
        asked, progress = self.numbers(concepts).tolist(), self.workspace.progress
        rows = ranker.model.rank(known, ranker.encoder, asked, top + SPARE, progress, self.index)
        found, merges = Ranked({}, {}), {s.concept: s for s in self.merges(concepts, POSSIBLE_MERGE)}
        for child, row in zip(concepts, rows, strict=True):
            named = [(known.concepts[candidate.parent].iri, candidate) for candidate in row]
            is_sure = row and row[0].confidence >= min(SURE_PARENT, now.config.precision)
            least = POSSIBLE_MERGE if is_sure else LIKELY_MERGE
            if child in merges and merges[child].confidence >= least:
                found.merges[child] = merges[child]
            twins = [found.merges[child].target] if child in found.merges else []
            twins += [iri for iri, c in named if c.duplicate and not now.is_known(Suggestion(child, iri, kind="merge"))]
            if child in now.concepts:  # and no bare term
                named = [(parent, candidate) for parent, candidate in named if not objection(now, child, parent)]
            found.parents[child] = [
                Suggestion(
                    child,
                    parent,
                    relation=now.relation(child),
                    rank=rank,
                    confidence=candidate.confidence,
                    score=candidate.score,
                    scores=candidate.scores,
                    doubt=candidate.doubt,
                    evidence="; ".join(candidate.evidence),
                    held=because(Reason.DUPLICATE, twins[0]) if twins else None,
                )
                for rank, (parent, candidate) in enumerate(named[:top], 1)
            ]
        return found

    def positions(
        self, parents: Mapping[str, Sequence[Suggestion]], top: int
    ) -> dict[str, list[tuple[Suggestion, str]]]:
        """Each concept's best positions under these parents: a parent with a child of it, or with "" for a leaf."""
        offered = {
            self.number[concept]: {self.number[s.target]: s.score or 0 for s in row}
            for concept, row in parents.items()
            if row
        }
        now, concepts = self.now, self.known.concepts
        found: dict[str, list[tuple[Suggestion, str]]] = defaultdict(list)
        for position in positions.ranked(self.placer, self.index, self.tree, offered):
            concept, parent = concepts[position.concept].iri, concepts[position.parent].iri
            child = "" if position.child == NOBODY else concepts[position.child].iri
            is_concept = concept in now.concepts and concept not in now.proposed  # the rules know no other
            if len(found[concept]) == top or (child and is_concept and objection(now, child, concept)):
                continue
            link = next(s for s in parents[concept] if s.target == parent)
            evidence = "; ".join([link.evidence, *(f"of the child, {reason}" for reason in position.evidence)])
            link = link._replace(rank=len(found[concept]) + 1, confidence=position.confidence, evidence=evidence)
            found[concept].append((link, child))
        return found

    def merges(self, concepts: Collection[str], least: float, top: int = 1) -> list[Suggestion]:
        """What these concepts may be again."""
        if not concepts:
            return []
        merged = {
            s.concept for s in self.now.ledger if s.kind == "merge" and s.status in (Status.ACCEPTED, Status.ADOPTED)
        }
        usual = share_so_far(len(merged), placed=len({verdict.child for verdict in self.known.verdicts}))
        return self.suggestions("merge", duplicates(*self._merging, self.numbers(concepts), least, usual), top)

    def moves_under(self, links: Sequence[Link], least: float) -> list[Suggestion]:
        """For the links of newly placed concepts, the siblings that belong under those."""
        if not links:
            return []
        new, tree = np.array([self.numbers(link) for link in links]), self.tree
        before = Tree(tree.links[~np.isin(tree.links[:, 0], new[:, 0])], tree.tops, tree.present)
        found = list(positions.adopted(self.placer, self.index, before, new, least))
        found += named_siblings(self.known.concepts, before.links, new, least)
        return self.suggestions("move", found, top=1)

    def suggestions(self, kind: str, findings: Iterable[Finding], top: int, relation: str = "") -> list[Suggestion]:
        """The best `top` for each concept or link, the surest first, less what is forbidden or has been decided."""
        concepts, found, taken = self.known.concepts, [], Counter[tuple[int, int]]()
        for concept, target, confidence, evidence, old in sorted(findings, key=lambda finding: -finding.confidence):
            if taken[concept, old] == top:
                continue
            suggestion = Suggestion(
                concepts[concept].iri,
                concepts[target].iri,
                kind=kind,
                relation=relation or KINDS[kind].relation(self.now, concepts[concept].iri),
                old="" if old == NOBODY else concepts[old].iri,
                rank=taken[concept, old] + 1,
                confidence=confidence,
                evidence="; ".join(evidence),
            )
            if suggestion.concept not in self.now.concepts or may_be_suggested(self.now, suggestion):
                found.append(suggestion)
                taken[concept, old] += 1
        return found
