"""Is a name that of another concept? It learns from the vocabulary's synonyms, against the labels of its leaves."""

from collections.abc import Sequence
from math import log

import numpy as np

from ontokom_kg.arrays import Floats, Ints, largest, marked, unit
from ontokom_kg.ranking.curation.learner import Cases
from ontokom_kg.ranking.curation.likeness import cell, overlap, row_of
from ontokom_kg.ranking.curation.names import Name, Names
from ontokom_kg.ranking.features.concepts import SHRINKAGE, describe
from ontokom_kg.ranking.features.wording import MAX_DEFINITION
from ontokom_kg.ranking.shortlist import BARRED, CELLS, in_parts
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.types import Encoder, Hierarchy, Progress, quiet

CANDIDATES = 6
SEARCHED = 24  # names, among whose concepts the candidates are
MOST_CASES = 1500  # synonyms, and as many leaves
EACH = 2  # synonyms of one concept among the cases
LEADS = "best", "label", "mean", "text", "trigrams", "covered"  # features that are compared with the best rival's


class Merges:
    """Finds and describes the concepts that a name may belong to."""

    def __init__(self, hierarchy: Hierarchy, encoder: Encoder, progress: Progress = quiet) -> None:
        self.concepts, self.encoder = hierarchy.concepts, encoder
        self.tree, self.names = Tree.of(hierarchy), Names(hierarchy.concepts)
        self.placed = self.tree.placed | (self.tree.children > 0)
        self.related: dict[int, set[int]] = {}
        for pair in hierarchy.related:
            for one, other in pair, pair[::-1]:
                self.related.setdefault(one, set()).add(other)
        self.owner = np.array([name.concept for name in self.names.all])
        self.vectors = encoder.encode([name.text.lower() for name in self.names.all], progress)
        self.centre = self.vectors.sum(axis=0) / (len(self.vectors) + SHRINKAGE)
        self.vectors = unit(self.vectors - self.centre)
        self._defining: dict[int, Name] = {}

    def parents_of(self, concept: int) -> list[int]:
        return row_of(self.tree.up, concept).tolist()

    def encoded(self, texts: Sequence[str]) -> Floats:
        return unit(self.encoder.encode([text.lower() for text in texts]) - self.centre)

    def examples(self, rng: np.random.Generator) -> Cases | None:
        """Synonyms, each as if its concept lacked it, and the labels of leaves, as if those were not there."""
        names, tree = self.names, self.tree
        placed = np.flatnonzero(self.placed)
        named = [names.of[concept][1:] for concept in placed if len(names.of[concept]) > 1]
        drawn = [place for places in named for place in rng.permutation(places)[:EACH]]
        synonyms = rng.permutation(np.array(drawn, int))[:MOST_CASES]
        leaves = rng.permutation(placed[tree.children[placed] == 0])[: min(MOST_CASES, 2 * len(synonyms))]
        return self.cases(np.concatenate([synonyms, leaves]))[0] if len(synonyms) else None

    def cases(self, asked: Ints) -> tuple[Cases, Ints]:
        """For places among the names, the cases, and each candidate's nearest name. Candidates are placed concepts."""
        nearest = [self._nearest(some) for some in in_parts(asked, max(1, CELLS // len(self.vectors)))]
        best, similarity = map(np.concatenate, zip(*nearest, strict=True))
        candidates, valid, own = self.owner[best], similarity[:, :CANDIDATES] > BARRED, self.vectors[asked]
        pairs = [(place, other) for place, row in zip(asked.tolist(), best.tolist(), strict=True) for other in row]
        rows = [self._by_words(place, other) for place, other in pairs]
        found = {name: np.reshape([row[name] for row in rows], best.shape) for name in rows[0]}

        tree, labels = self.tree, self.vectors[: self.tree.size]
        distinct, slots = np.unique(candidates, return_inverse=True)
        texts = self.encoded([describe(self.concepts[concept]) for concept in distinct.tolist()])
        parents = unit(tree.mean_up[distinct] @ labels)
        found |= {
            "best": similarity[:, :CANDIDATES].clip(min=0),
            "label": np.einsum("rd,rcd->rc", own, labels[candidates]),
            "text": np.einsum("rd,rcd->rc", own, texts[slots]),
            "parents": np.einsum("rd,rcd->rc", own, parents[slots]),
            "its_parents": np.einsum("cd,cd->c", labels[distinct], parents)[slots],
            "rest": self._rest(pairs).reshape(best.shape),
            "crowd": similarity[:, CANDIDATES:].clip(min=0),
            "children": np.log1p(tree.children[candidates] - cell(tree.up, self.owner[asked, None], candidates)),
        }
        for name in LEADS:
            ordered = np.sort(found[name] * valid, axis=1)
            rival = np.where(found[name] >= ordered[:, -1:], ordered[:, -2:-1], ordered[:, -1:])
            found[f"{name}_lead"] = found[name] - rival
        # Where the name is as near to a candidate's relatives, nearness says little.
        one, other = candidates[:, :, None], candidates[:, None, :]
        kin = {"sibling": overlap(tree.up, one, tree.up, other) * (one != other), "child": cell(tree.up, other, one)}
        kin["parent"] = kin["child"].swapaxes(1, 2)
        found |= {name: ((is_kin > 0) * (found["best"] * valid)[:, None]).max(axis=2) for name, is_kin in kin.items()}
        return Cases.of(found, self.owner[asked], valid, right=candidates == self.owner[asked, None]), best

    def _nearest(self, asked: Ints) -> tuple[Ints, Floats]:
        """The nearest name of each of the nearest concepts; their cosines, and last the mean of all searched."""
        similarity = self.vectors[asked] @ self.vectors.T
        similarity[:, ~self.placed[self.owner]] = BARRED
        for row, place in enumerate(asked.tolist()):
            is_label = place < self.tree.size
            similarity[row, self.names.of[place] if is_label else place] = BARRED
        places = largest(similarity, SEARCHED)
        cosines = np.take_along_axis(similarity, places, 1)
        best, found = np.zeros((len(asked), CANDIDATES), int), np.full((len(asked), CANDIDATES + 1), BARRED)
        for row, owners in enumerate(self.owner[places]):
            first = np.sort(np.unique(owners, return_index=True)[1])[:CANDIDATES]
            best[row, : len(first)], found[row, : len(first)] = places[row, first], cosines[row, first]
        found[:, -1] = cosines.clip(min=0).mean(axis=1)
        return best, found

    def _by_words(self, place: int, nearest: int) -> dict[str, float]:
        """Compares a name with a candidate's nearest name, and with all that the candidate says of itself."""
        names = self.names
        name, concept = names.all[place], names.all[nearest].concept
        others = [other for other in names.of[concept] if other != place] or [nearest]
        if concept not in self._defining:
            self._defining[concept] = Name(self.concepts[concept].definition[:MAX_DEFINITION], concept)
        definition = self._defining[concept]
        words = frozenset().union(*(names.all[other].words for other in others))
        parents = self.parents_of(concept)
        return names.compared(name, names.all[nearest]) | {
            "mean": (self.vectors[others] @ self.vectors[place]).mean(),
            "by_label": nearest == concept,
            "synonyms": log(len(others)),
            "covered": names.share(name, words),
            "covered_by_definition": names.share(name, words | definition.words),
            "covered_by_parents": names.share(name, words.union(*(names.all[parent].words for parent in parents))),
            "in_definition": name.key in definition.key,
            "defined": bool(definition.words),
            "capitals": name.capitals,
            "length": log(1 + len(name.words)),
        }

    def _rest(self, pairs: Sequence[tuple[int, int]]) -> Floats:
        """How much the words that only one of two names has mean the same as the other's; 0 where one has none."""
        names = [(self.names.all[one], self.names.all[other]) for one, other in pairs]
        sides = [side for one, other in names for side in (one.without(other), other.without(one))]
        words = {word: column for column, word in enumerate(sorted({word for side in sides for word in side}))}
        if not words:
            return np.zeros(len(pairs))
        cells = [(row, words[word]) for row, side in enumerate(sides) for word in side]
        vectors = unit(marked(cells, (len(sides), len(words))) @ self.encoded(list(words)))
        return np.einsum("pd,pd->p", vectors[::2], vectors[1::2])
