"""Which links of a relation, such as "related" or "part of", are missing? It learns by hiding those that there are."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontokom_kg.arrays import Ints, largest, marked
from ontokom_kg.cores import on_cores
from ontokom_kg.ranking.curation.finding import Finding
from ontokom_kg.ranking.curation.learner import Cases, Learner
from ontokom_kg.ranking.curation.likeness import cell, row_of
from ontokom_kg.ranking.curation.targets import Surroundings, targets_of
from ontokom_kg.ranking.evidence import NEAREST
from ontokom_kg.ranking.shortlist import in_parts

LEAST_SUBJECTS = 20  # concepts with a link, for a relation to be learned
LACKING = 0.2  # for each of those, the concepts that are taken to lack a link, before any evidence
MOST_TARGETS = 12
ROUNDS, PASSES = 8, 3
MOST_CASES = 3000
WHOLE = 0.6  # of the concepts that lose links, the share that loses all and not just one


@dataclass(frozen=True)
class Relation:
    around: Surroundings
    links: Ints  # rows of concept, target
    symmetric: bool

    @cached_property
    def known(self) -> csr_array:
        return self._matrix(self.links)

    @cached_property
    def subjects(self) -> Ints:
        return np.flatnonzero(np.diff(self.known.indptr))

    def missing(self, least: float, seed: int) -> Iterator[Finding]:
        """For every concept, the targets of at least this confidence."""
        size = self.around.tree.size
        learner = Learner.shipped("relate").adapted(self.examples(np.random.default_rng(seed)), seed)

        def ask(concepts: Ints) -> list[Finding]:
            cases, targets = targets_of(self.around, self.known, concepts, self.symmetric)
            confidences, found = learner.confidences(cases, LACKING * len(self.subjects) / size), []
            for row in np.flatnonzero(confidences.max(axis=1) >= least).tolist():
                for column in largest(confidences[row, None], MOST_TARGETS)[0].tolist():
                    if cases.valid[row, column] and confidences[row, column] >= least:
                        concept, target = concepts.item(row), targets.item(row, column)
                        evidence = self._evidence(concept, target, cases.described(row, column))
                        found.append(Finding(concept, target, confidences.item(row, column), evidence))
            return found

        for found in on_cores(ask, in_parts(np.arange(size))):
            yield from found

    def examples(self, rng: np.random.Generator) -> Cases:
        """Concepts that have lost some links, and half as many that have lost none."""

        def ask(part: tuple[csr_array, Ints]) -> Cases:
            cases, targets = targets_of(self.around, *part, self.symmetric)
            return cases._replace(right=cases.valid & (cell(self.known, cases.concepts[:, None], targets) > 0))

        return Cases.joined(list(on_cores(ask, list(self._hiding(rng)))))

    def _hiding(self, rng: np.random.Generator) -> Iterator[tuple[csr_array, Ints]]:
        """Some concepts to ask about at a time, with the links that are left."""
        left = MOST_CASES
        for chosen in (some for _ in range(PASSES) for some in np.array_split(rng.permutation(self.subjects), ROUNDS)):
            chosen = chosen[:left]
            if not len(chosen):
                continue
            left -= len(chosen)
            row, target = self.known[chosen].nonzero()
            lot = rng.random(len(row))
            drawn = np.minimum.reduceat(lot, np.searchsorted(row, np.arange(len(chosen))))  # one link of each
            is_lost = (rng.random(len(chosen)) < WHOLE)[row] | (lot == drawn[row])
            lost = self._matrix(np.column_stack([chosen[row], target])[is_lost])
            rest = self.known - lost
            rest.eliminate_zeros()
            untouched = rng.permutation(np.flatnonzero(np.diff(lost.indptr) == 0))[: 1 + len(chosen) // 2]
            yield from ((rest, some) for some in in_parts(np.concatenate([chosen, untouched])))

    def _matrix(self, links: Ints) -> csr_array:
        found = marked(links, self.around.tree.up.shape)
        return csr_array(found + found.T).sign() if self.symmetric else found

    def _evidence(self, concept: int, target: int, features: dict[str, float]) -> tuple[str, ...]:
        facts = {
            "named in its label": features["named"],
            "named in its definition": features["defines"],
            "the target's label or definition names it": features["names_us"] or features["defined_by_us"],
            "its parent has this link": features["parent_votes"],
            "a child of it has this link": features["child_votes"],
            "concepts with links like its own have this link": features["common"],
        }
        found = [fact for fact, holds in facts.items() if holds]
        for other in self.around.neighbours[concept, :NEAREST].tolist():
            if target in row_of(self.known, other):
                return *found, f'the similar concept "{self.around.index.concepts[other].label}" has this link'
        return tuple(found) or (f"only a similarity in meaning of {features['meanings']:.2f}",)
