"""What forbids a link. Each rule looks only at what the link would add, so old faults block nothing."""

from ontokom_kg.graph.read.links import NOTHING, Links
from ontokom_kg.graph.read.vocabulary import Vocabulary


def objection(vocabulary: Vocabulary, links: Links, child: str, parent: str) -> str:
    """Why the child may not go under the parent, given these links; "" if it may."""

    def name(iri: str) -> str:
        return f'"{vocabulary.label(iri)}"'

    for end in (child, parent):
        if end not in vocabulary.concepts:
            return f"{name(end)} is not a concept of the vocabulary"
        if not vocabulary.is_live(end):
            return f"{name(end)} is {'deprecated' if end in vocabulary.retired else 'a stub'}"
    if parent in vocabulary.proposed:
        return f"{name(parent)} is only proposed"
    if (child in vocabulary.classes) != (parent in vocabulary.classes):
        return "one is a class and the other a SKOS concept"
    schemes = [vocabulary.concepts[end].schemes for end in (child, parent)]
    if all(schemes) and schemes[0].isdisjoint(schemes[1]):
        return "they share no concept scheme"
    if (child, parent) in vocabulary.own:
        return "the vocabulary already has this link"
    below = links.below(child)
    while twins := {twin for iri in below for twin in vocabulary.equivalent.get(iri, NOTHING)} - below:
        below |= links.below(*twins)
    if parent in below:
        return f"it would make a cycle: {name(parent)} lies under {name(child)}"
    if not vocabulary.disjoint and vocabulary.related.keys().isdisjoint(below):
        return ""
    above = links.above(parent)
    for concept in sorted(below):
        old = links.above(concept)
        new = above - old
        if clash := new & vocabulary.related.get(concept, NOTHING):
            return f"{name(concept)} is related to {name(min(clash))}, and SKOS forbids it to lie under that too"
        for gained in sorted(vocabulary.disjoint.keys() & new):
            for group in vocabulary.disjoint[gained]:
                if clash := (old | above).intersection(group) - {gained}:
                    return f"{name(concept)} would be both {name(min(clash))} and {name(gained)}, which are disjoint"
    return ""
