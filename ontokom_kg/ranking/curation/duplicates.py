"""Finds the concepts that are another one again: by the learner, or because the two share a name."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ontokom_kg.arrays import Ints
from ontokom_kg.ranking.calibration import counted_share, likeliest_share
from ontokom_kg.ranking.curation.finding import Finding, odds, probability, slip_odds
from ontokom_kg.ranking.curation.learner import Learner
from ontokom_kg.ranking.curation.merges import Merges
from ontokom_kg.ranking.shortlist import in_parts

AMONG_NEW, AMONG_PLACED = 0.2, 0.005  # the shares of concepts that are taken to be duplicates, before any evidence
LEAST_AMONG_NEW = 0.05  # people also place duplicates without knowing it
NAMESAKE_SLIPS = 0.001  # the share of placed concepts that are duplicates with each sort of shared name
NEW_NAMESAKE = 0.95  # the chance that a new concept with another's name is that concept
KEPT_APART = 0.1  # times the odds, where editors have linked the two or defined them differently
SAME_DEFINITION, OTHER_DEFINITION = 0.85, 0.6  # cosines
DEFINED_OTHERWISE = 0.4  # times the odds of a new concept, whose author has not seen the old one's definition
# Times the odds of placed namesakes, by whether the name is the label of both, and whether they were kept apart.
NAMESAKE_WEIGHTS = {(True, False): 2, (False, False): 1, (True, True): 0.5, (False, True): 0.15}
MOST_NAMESAKES = 8  # a name that more concepts have says nothing
PART = 2000


def share_so_far(merged: int, placed: int) -> float:
    """The share of duplicates to expect among new concepts, when people have merged and placed so many."""
    return max(counted_share(merged, merged + placed, AMONG_NEW), LEAST_AMONG_NEW)


def duplicates(merges: Merges, learner: Learner, concepts: Ints, least: float, usual: float) -> list[Finding]:
    """What each of the concepts may be again, with at least this confidence. The lesser of two goes into the other.

    `usual` is the share of duplicates among new concepts. Their own scores may raise it but never lower it, since many
    a duplicate has a name that does not give it away.
    """
    found: dict[tuple[int, int], Finding] = {}
    for finding in (*_learned(merges, learner, concepts, least, usual), *_namesakes(merges, set(concepts.tolist()))):
        concept, target = sorted(finding[:2], key=lambda each: _standing(merges, each))
        known = found.get((concept, target))
        if finding.confidence >= least and (not known or finding.confidence > known.confidence):
            found[concept, target] = finding._replace(concept=concept, target=target)
    return list(found.values())


def _standing(merges: Merges, number: int) -> tuple[int, ...]:
    """The greater, the more of the vocabulary rests on the concept."""
    concept, tree = merges.concepts[number], merges.tree
    told = bool(concept.definition) + len(concept.synonyms) + len(merges.related.get(number, ()))
    return int(merges.placed[number]), tree.children[number], told, tree.parents[number], -number


def _learned(merges: Merges, learner: Learner, concepts: Ints, least: float, usual: float) -> Iterator[Finding]:
    for some in in_parts(concepts, PART):
        cases, nearest = merges.cases(some)
        is_placed = merges.placed[some, None]
        chances = learner.confidences(cases, usual).max(axis=1)[~merges.placed[some]]
        among_new = max(likeliest_share(chances, usual), usual)
        confidences = np.where(is_placed, *(learner.confidences(cases, share) for share in (AMONG_PLACED, among_new)))
        # Members of a series are as alike as names can be, and never the same.
        confidences *= cases.column("other_marks") == 0
        for row, column in np.argwhere(cases.valid & (confidences >= least)).tolist():
            concept, name = some.item(row), merges.names.all[nearest[row, column]]
            if is_placed[row, 0] and cases.column("same_key")[row, column]:
                continue  # `_namesakes` knows how usual that is here
            doubt = KEPT_APART if _kept_apart(merges, concept, name.concept, SAME_DEFINITION) else 1
            if not is_placed[row, 0] and _defined_alike(merges, concept, name.concept) < OTHER_DEFINITION:
                doubt = DEFINED_OTHERWISE
            confidence = probability(doubt * odds(confidences.item(row, column)))
            pair = f'"{merges.concepts[concept].label}" and "{name.text}"'
            yield Finding(concept, name.concept, confidence, _evidence(pair, cases.described(row, column)))


def _evidence(pair: str, features: dict[str, float]) -> tuple[str, ...]:
    facts = {
        f"{pair} differ only in spelling": features["same_key"],
        f"{pair} have the same words": features["same_words"] and not features["same_key"],
        f"of {pair}, one abbreviates the other": max(features["abbreviates"], features["abbreviated"]) == 1,
        f"{pair} differ as the synonyms of other concepts do": features["usual_difference"],
    }
    found = [fact for fact, holds in facts.items() if holds]
    found = found or [f"{pair} have a similarity in meaning of {features['best']:.2f}"]
    if features["in_definition"]:
        found.append("one's definition has the other's label")
    return tuple(found)


def _namesakes(merges: Merges, concepts: set[int]) -> Iterator[Finding]:
    """Concepts whose label is another's label or synonym."""
    names, size = merges.names, len(merges.concepts)
    pairs = {}
    for concept, own in enumerate(names.all[:size]):
        places = names.by_key[own.key]
        if len(places) > MOST_NAMESAKES:
            continue
        for place in places:
            other = names.all[place].concept
            if other != concept and (names.all[other].key != own.key or place < size):
                pairs[concept, other] = place
    sorts = {  # whether the name is the label of both, whether it is spelled the same, and what keeps them apart
        pair: (
            place < size,
            names.all[pair[0]].text == names.all[place].text,
            _kept_apart(merges, *pair, OTHER_DEFINITION),
        )
        for pair, place in pairs.items()
        if merges.placed[list(pair)].all()
    }
    seen = Counter(sort for sort, _ in {(sort, frozenset(pair)) for pair, sort in sorts.items()})

    for (concept, other), place in pairs.items():
        if concept not in concepts and other not in concepts:
            continue
        label, name = merges.concepts[concept].label, names.all[place].text
        if place >= size:
            evidence = [f'"{name}" is a synonym of "{merges.concepts[other].label}"']
        elif label == name:
            evidence = ["they have the same label"]
        else:
            evidence = [f'"{label}" and "{name}" differ only in spelling']
        confidence = NEW_NAMESAKE
        if sort := sorts.get((concept, other)):
            is_label, _, apart = sort
            before = slip_odds(seen[sort], size, NAMESAKE_SLIPS * (KEPT_APART if apart else 1))
            weight = NAMESAKE_WEIGHTS[is_label, bool(apart)]
            if not is_label and " " not in label and label.casefold() != name.casefold():
                weight *= KEPT_APART  # thesauri tell "Play" from "Plays" on purpose
            confidence = probability(before * weight)
            evidence += [f"but {apart}"] if apart else []
        yield Finding(concept, other, confidence, tuple(evidence))


def _kept_apart(merges: Merges, one: int, other: int, alike: float) -> str:
    """What shows that editors knew both placed concepts, or meant two things; empty if nothing does."""
    if not (merges.placed[one] and merges.placed[other]):
        return ""
    if other in merges.parents_of(one) or one in merges.parents_of(other) or other in merges.related.get(one, ()):
        return "they are linked to each other"
    return "their definitions differ" if _defined_alike(merges, one, other) < alike else ""


def _defined_alike(merges: Merges, one: int, other: int) -> float:
    """The cosine of their definitions; 1 unless both have one."""
    definitions = [merges.concepts[concept].definition for concept in (one, other)]
    return float(np.dot(*merges.encoded(definitions))) if all(definitions) else 1
