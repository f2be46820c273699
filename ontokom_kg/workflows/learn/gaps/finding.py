"""From a corpus and a vocabulary to the gaps, the most needed first."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from ontokom_kg.corpus import termhood, terms
from ontokom_kg.corpus.terms import Term
from ontokom_kg.errors import InputError, MissingError
from ontokom_kg.ranking.curation.merges import Merges
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.types import Concept, Encoder, Hierarchy
from ontokom_kg.vectors.files import saved
from ontokom_kg.workflows.learn.draft import Draft
from ontokom_kg.workflows.learn.gaps import need
from ontokom_kg.workflows.learn.gaps.labels import LabelStyle
from ontokom_kg.workflows.learn.gaps.recognition import Register, by_acronym, discarded, key, known_names, likely_same
from ontokom_kg.workflows.learn.stages import Stage, stamps
from ontokom_kg.workspace import Workspace

_LISTED = 2 / 3  # of as many terms as a draft would have, since the vocabulary has the others
_FEWEST_LISTED = 100
_FEWEST_CANDIDATES = 8000  # a rare term of the vocabulary's own sort may be needed more than a common one
_THERE = 0.5  # the chance of being a concept again from which a term is no gap


class Gap(NamedTuple):
    label: str  # in the vocabulary's style
    term: Term
    need: float
    nearest: Concept


class Gaps(NamedTuple):
    gaps: list[Gap]
    known: int  # the candidates that the vocabulary has


def find_gaps(workspace: Workspace, now: Snapshot, draft: Draft) -> Gaps:
    """Terms that are only proposed are still gaps. Discarded ones are not."""
    vocabulary = _vocabulary(now)
    most = draft.options.top or max(_FEWEST_LISTED, round(_LISTED * draft.ranking.usual_top))
    candidates = _candidates(draft, max(2 * most, _FEWEST_CANDIDATES))
    workspace.progress("Comparing with the vocabulary", 0, 0)
    register = Register(known_names(now))
    is_there = [bool(register.find(term.label)) or by_acronym(now, register, term) for term in candidates]
    found = list(compress(candidates, is_there))
    lacking = [term for term, there in zip(candidates, is_there, strict=True) if not there]
    lacking = list({key(term.label): term for term in reversed(lacking)}.values())  # the best of its spellings
    if not lacking:
        return Gaps([], len(found))
    merges = _compared(workspace, draft, vocabulary, lacking)
    size = len(vocabulary.concepts)
    labels, vectors = merges.vectors[:size], merges.vectors[size : size + len(lacking)]
    chances = likely_same(merges, size, workspace.config.seed)
    # Two names of one word may look alike, as Titan and Titania do, but name two things.
    chances *= [not (term.is_name and term.label.istitle() and " " not in term.label) for term in lacking]
    needs = need.need(
        need.by_text(lacking, found, termhood.often(draft.ranking.tokens))
        | need.by_words(lacking, vocabulary.concepts)
        | need.by_meaning(vectors, merges.encoded([term.label for term in found]), labels)
        | {"same": np.log1p(-np.minimum(chances, _THERE))}
    )
    best = [at for at in np.argsort(-needs, kind="stable") if chances[at] < _THERE][:most]

    # Discarded terms go after the cut, so that discarding the worst of a list brings on no worse ones.
    unwanted, style = discarded(now), LabelStyle([concept.label for concept in vocabulary.concepts])
    is_old = merges.owner < size
    names, owners = merges.vectors[is_old], merges.owner[is_old]
    gaps = [
        Gap(
            style.label(term), term, round(float(needs[at]), 2), merges.concepts[owners[np.argmax(names @ vectors[at])]]
        )
        for at in best
        if not unwanted.find((term := lacking[at]).label)
    ]
    return Gaps(gaps, len(found) + int(np.sum(chances >= _THERE)))


def _candidates(draft: Draft, size: int) -> list[Term]:
    ranking, folder = draft.ranking, Stage(draft.root, "candidates", stamps(draft.tagged), size).folder

    def gather() -> dict:
        shared = ranking.counts["key"][:size], ranking.acronyms
        parts = draft.workers.run("Finding sentences", terms.gather_shard, draft.tagged, folder, *shared)
        return {"terms": terms.describe(ranking, parts)[0]}

    return [Term(*fields) for fields in saved(folder / "terms.npz", gather)["terms"]]


def _vocabulary(now: Snapshot) -> Hierarchy:
    """The live concepts. One without a parent counts as a top, since a term may be that one again too."""
    concepts = [c for iri, c in now.concepts.items() if now.is_live(iri) and iri not in now.proposed]
    if not concepts:
        raise InputError("No concept is live and labelled. See `ontokom scan`.")
    number = {concept.iri: position for position, concept in enumerate(concepts)}
    links = [
        (child, number[parent])
        for iri, child in number.items()
        for parent in sorted(now.links.parents.get(iri, ()))
        if parent in number
    ]
    tops = frozenset(number.values()) - {child for child, _ in links}
    return Hierarchy(concepts, links, tops, language=now.language)


def _compared(workspace: Workspace, draft: Draft, vocabulary: Hierarchy, lacking: Sequence[Term]) -> Merges:
    """The vocabulary's concepts and then the terms, encoded. With no sentence encoder, by the corpus's own vectors."""

    def compared(encoder: Encoder) -> Merges:
        concepts = [*vocabulary.concepts, *(Concept(term.label, term.label) for term in lacking)]
        return Merges(Hierarchy(concepts, vocabulary.links, vocabulary.tops), encoder, workspace.progress)

    if workspace.config.encoder != "none" or workspace.config.word_vectors:
        try:
            return compared(workspace.encoder(vocabulary.language))
        except MissingError as error:
            draft.notes.append(f"{error} The terms were compared by the corpus's word vectors.")
    return compared(draft.words)
