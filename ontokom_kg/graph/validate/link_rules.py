"""What forbids a link. Each rule looks only at what the link would add, so old faults block nothing."""

from ontokom_kg.graph.read.links import NOTHING
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.reasons import Because, Reason, because


def unfit(vocabulary: Vocabulary, concept: str) -> Because | None:
    """Why the concept can be no end of a link, if so."""
    if concept not in vocabulary.concepts:
        return because(Reason.NOT_A_CONCEPT, concept)
    if concept in vocabulary.retired:
        return because(Reason.DEPRECATED, concept)
    if concept in vocabulary.stubs:
        return because(Reason.STUB, concept)
    return None


def objection(vocabulary: Vocabulary, child: str, parent: str) -> Because | None:
    """Why the child may not go under the parent; None if it may."""
    links = vocabulary.links
    if flaw := unfit(vocabulary, child) or unfit(vocabulary, parent):
        return flaw
    if parent in vocabulary.proposed:
        return because(Reason.ONLY_PROPOSED, parent)
    if (child in vocabulary.classes) != (parent in vocabulary.classes):
        return because(Reason.MIXED_MODELS)
    schemes = [vocabulary.schemes.of(end) for end in (child, parent)]
    if all(schemes) and schemes[0].isdisjoint(schemes[1]):
        return because(Reason.NO_SHARED_SCHEME)
    if (child, parent) in vocabulary.own:
        return because(Reason.ALREADY_THERE)
    below = links.below(child)
    while twins := {twin for iri in below for twin in vocabulary.equivalent.get(iri, NOTHING)} - below:
        below |= links.below(*twins)
    if parent in below:
        return because(Reason.CYCLE, parent)
    if not vocabulary.disjoint and vocabulary.related.keys().isdisjoint(below):
        return None
    above = links.above(parent)
    for concept in sorted(below):
        old = links.above(concept)
        new = above - old
        if clash := new & vocabulary.related.get(concept, NOTHING):
            return because(Reason.RELATED, concept, min(clash))
        for gained in sorted(vocabulary.disjoint.keys() & new):
            for group in vocabulary.disjoint[gained]:
                if clash := (old | above).intersection(group) - {gained}:
                    return because(Reason.DISJOINT, min(clash), gained)
    return None
