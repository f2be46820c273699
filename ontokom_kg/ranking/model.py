"""Trains a scorer on a hierarchy's own links, and ranks parents with it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ontokom_kg.arrays import Ints, Weights, sigmoid
from ontokom_kg.cores import on_cores
from ontokom_kg.errors import InputError, MissingError
from ontokom_kg.ranking import novelty
from ontokom_kg.ranking.calibration import (
    Calibration,
    Curve,
    precision_curve,
    review_threshold,
    reviewed,
    threshold,
    wary,
)
from ontokom_kg.ranking.cycles import settle
from ontokom_kg.ranking.ensemble import FINALISTS, FOLDS, Ensemble, HeldOut, cross_fit
from ontokom_kg.ranking.evidence import duplicates, explain
from ontokom_kg.ranking.features.concepts import Lexicon
from ontokom_kg.ranking.scorers.base import Lesson, backend, backends
from ontokom_kg.ranking.shortlist import CANDIDATES, in_parts, shortlist_of
from ontokom_kg.ranking.training.episodes import Drill, drills
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.types import Candidate, Doubt, Encoder, Hierarchy, Progress, Verdict, quiet

VERSION = 3
EFFORTS = {"normal": (3500, 3), "high": (12000, 4)}  # drills, and how often a concept may come up in them
MIN_LINKED = 20  # to learn anything from drills


@dataclass(frozen=True)
class Model:
    ensemble: Ensemble
    calibration: Calibration
    curve: Curve
    unmeasured: str = ""  # why the curve says nothing about this vocabulary's unlinked concepts

    def rank(
        self, hierarchy: Hierarchy, encoder: Encoder, concepts: Sequence[int], top: int, progress: Progress = quiet
    ) -> list[list[Candidate]]:
        """The best parents of each concept, best first. The first choices form no cycle.

        A list is empty only when no concept may be the parent, as for the root of a tree made from bare terms.
        """
        if not len(concepts):
            return []
        lexicon, tree = Lexicon(hierarchy, encoder, progress), Tree.of(hierarchy)
        ranked: dict[int, list[Candidate]] = {}
        waiting = sorted(set(map(int, concepts)))
        tree.novelty = novelty.estimate(self.ensemble, lexicon, tree, np.array(waiting))
        while waiting:  # again for those whose candidates all became their descendants
            wishes: dict[int, list[Candidate]] = {}
            wish = partial(self._candidates, lexicon, tree, top, hierarchy.verdicts)
            for found in on_cores(wish, in_parts(np.array(waiting))):
                wishes |= found
                progress("Ranking", len(ranked) + len(wishes), len(ranked) + len(waiting))
            settled = settle(tree, wishes)
            ranked |= settled
            tree = tree.with_links([(concept, row[0].parent) for concept, row in settled.items()])
            waiting = [concept for concept in wishes if concept not in settled]
        return [_best(ranked.get(concept, []), top) for concept in concepts]

    def _candidates(
        self, lexicon: Lexicon, tree: Tree, top: int, reviews: Sequence[Verdict], concepts: Ints
    ) -> dict[int, list[Candidate]]:
        shortlist = shortlist_of(lexicon, tree, concepts, max(top, CANDIDATES))
        columns, scores, parts = self.ensemble.score(shortlist, max(top, FINALISTS), keep=duplicates(shortlist))
        best = shortlist.columns(columns)
        odds = wary(self.calibration.log_odds(scores), tree.novelty)
        cnn = np.full(scores.shape, {})
        if "cnn" in parts:
            cnn = np.array([[{"cnn": value} for value in row] for row in sigmoid(parts["cnn"]).tolist()])
        numbers = (array.tolist() for array in (best.parents, reviewed(odds, reviews), odds, cnn))
        flags, candidate = (
            duplicates(best).tolist(),
            partial(Candidate, doubt=Doubt.NEW_FAMILIES if tree.novelty > novelty.HIGH else None),
        )
        rows = zip(concepts.tolist(), best.valid.sum(axis=1), *numbers, explain(best), flags, strict=True)
        return {concept: list(map(candidate, *fields))[:valid] for concept, valid, *fields in rows if valid}

    def threshold(self, precision: float, verdicts: Sequence[Verdict] = (), doubt: Doubt | None = None) -> float | None:
        """The lowest confidence from which suggestions with this doubt are right with this precision, if any."""
        usual = None if self.unmeasured else threshold(self.curve, precision)
        if usual is None or doubt is None:
            return usual
        proven = review_threshold(verdicts, precision)
        return proven and max(usual, proven)

    def why_no_threshold(self, precision: float, verdicts: Sequence[Verdict] = ()) -> str:
        """A sentence; empty when there is a threshold."""
        if self.unmeasured or self.threshold(precision) is not None:
            return self.unmeasured
        return f"Too few suggestions for hidden links were sure and right to show a precision of {precision:g}."

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        arrays = {
            f"{fold}/{name}/{key}": np.array(value, order="C")
            for fold, member in enumerate(self.ensemble.members)
            for name, weights in member.items()
            for key, value in weights.items()
        }
        save_file(arrays, folder / "weights.safetensors")
        facts = {"version": VERSION, "members": len(self.ensemble.members), "blend": self.ensemble.blend}
        facts |= {"calibration": asdict(self.calibration), "curve": self.curve, "unmeasured": self.unmeasured}
        (folder / "ranker.json").write_text(json.dumps(facts))


def load(folder: Path) -> Model:
    try:
        facts = json.loads((folder / "ranker.json").read_text())
        if facts["version"] != VERSION:
            raise ValueError("another version saved it")
        members: list[dict[str, Weights]] = [{name: {} for name in facts["blend"]} for _ in range(facts["members"])]
        for path, value in load_file(folder / "weights.safetensors").items():
            fold, name, key = path.split("/", 2)
            members[int(fold)][name][key] = value
        curve = [(level, share, count) for level, share, count in facts["curve"]]
        return Model(Ensemble(members, facts["blend"]), Calibration(**facts["calibration"]), curve, facts["unmeasured"])
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise MissingError(f"The model in {folder} cannot be read ({error}). Delete it to train a new one.") from error


def train(
    hierarchy: Hierarchy,
    encoder: Encoder,
    *,
    scorer: str = "default",
    effort: str = "normal",
    seed: int = 0,
    progress: Progress = quiet,
) -> Model:
    return Course(hierarchy, encoder, effort, seed, progress).train(scorer)[0]


class Course:
    """One hierarchy's drills, on which any number of scorers can be trained and compared."""

    def __init__(self, hierarchy: Hierarchy, encoder: Encoder, effort: str, seed: int, progress: Progress) -> None:
        if effort not in EFFORTS:
            raise InputError(f"There is no effort {effort!r}. Choose one of: {', '.join(EFFORTS)}.")
        self.hierarchy, self.encoder = hierarchy, encoder
        self.effort, self.seed, self.progress = effort, seed, progress
        self.tree = Tree.of(hierarchy)
        self.linked = int(np.count_nonzero(self.tree.parents))

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.hierarchy, self.encoder, self.progress)

    @cached_property
    def drills(self) -> list[Drill]:
        self.progress("Hiding links", 0, 0)
        return list(drills(self.lexicon, self.tree, *EFFORTS[self.effort], np.random.default_rng(self.seed)))

    def train(self, scorer: str) -> tuple[Model, HeldOut | None]:
        """The model, and its answers to drills that it had not seen, if there are links enough for any."""
        names = backends(scorer, self.linked)
        if self.linked < MIN_LINKED:
            lesson = Lesson(self.lexicon, self.tree.links, [])
            members = [{names[0]: backend(names[0]).fit(lesson, self.seed * FOLDS + fold)} for fold in range(FOLDS)]
            return Model(Ensemble(members, {names[0]: 1.0}), Calibration(), [], self._doubt()), None
        ensemble, held_out = cross_fit(names, self.lexicon, self.tree, self.drills, self.seed, self.progress)
        checked = held_out.rows(~np.isin(held_out.concepts, list(self.hierarchy.unmeasured)))
        calibration = Calibration.fit(checked.scores, checked.right)
        curve = precision_curve(sigmoid(calibration.log_odds(checked.scores)), checked.right, checked.weights)
        return Model(ensemble, calibration, curve, self._doubt()), checked

    def _doubt(self) -> str:
        """Why precision cannot be measured here, if so."""
        checked = len(np.setdiff1d(np.flatnonzero(self.tree.parents), list(self.hierarchy.unmeasured)))
        unlinked = np.count_nonzero(~self.tree.placed)
        if checked < MIN_LINKED:
            return (
                "Measuring precision takes about 300 concepts with a parent that a person gave or accepted, "
                f"and there are {checked}."
            )
        if unlinked > checked:
            return (
                f"More concepts are unlinked ({unlinked}) than have a parent from a person ({checked}), "
                "so precision measured among those says little about the rest."
            )
        return ""


def _best(candidates: list[Candidate], top: int) -> list[Candidate]:
    """A duplicate that misses the cut takes the last place, so that it is seen."""
    best, late = candidates[:top], [candidate for candidate in candidates[top:] if candidate.duplicate]
    if late and top > 1 and not any(candidate.duplicate for candidate in best):
        best[-1] = late[0]
    return best
