"""Gives a change its provenance, and takes out the links that may not be asserted."""

from dataclasses import replace
from typing import NamedTuple

from ontokom_kg.graph.change import Change, category_iri
from ontokom_kg.graph.read.links import Link, Links, grouped
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.records import Run, Status, Suggestion
from ontokom_kg.graph.validate.link_rules import objection

BY_PEOPLE = ("review", "undo")


class Admission(NamedTuple):
    change: Change
    links: Links  # the hierarchy once the change is written
    blocked: list[Suggestion]


def with_concepts(vocabulary: Vocabulary, change: Change) -> tuple[Vocabulary, Change]:
    """The vocabulary with the change's new concepts in it, and the change without what the store already has."""
    taken = [vocabulary.concepts[s.child] for s in change.suggestions if s.accepted and s.child in vocabulary.proposed]
    known = vocabulary.concepts.keys() - vocabulary.proposed
    concepts = {concept.iri: concept for concept in (*change.concepts, *taken) if concept.iri not in known}
    proposals = {concept.iri: concept for concept in change.proposals if concept.iri not in vocabulary.concepts}
    named = [(category_iri(vocabulary, name), iri) for name, members in change.categories.items() for iri in members]
    same = grouped(named) == grouped((category, iri) for iri, category in vocabulary.category_of.items())
    categories = {} if same else change.categories
    change = replace(change, concepts=[*concepts.values()], proposals=[*proposals.values()], categories=categories)
    if not (new := concepts | proposals) and not categories:
        return vocabulary, change
    as_classes = vocabulary.is_owl if change.as_classes is None else change.as_classes
    grown = replace(
        vocabulary,
        concepts=vocabulary.concepts | new,
        classes=vocabulary.classes | (new.keys() if as_classes else set()),
        proposed=(vocabulary.proposed | proposals.keys()) - concepts.keys(),
        category_of={iri: category for category, iri in named} if categories else vocabulary.category_of,
    )
    return grown, change


def admit(vocabulary: Vocabulary, change: Change, run: Run, refused: dict[Link, str]) -> Admission:
    """Links are taken in order, each checked against those before it, so that a batch cannot hide a cycle."""
    links, ledger = vocabulary.links.copy(), vocabulary.ledger
    unattended = change.kind not in BY_PEOPLE
    pairs = {(new.child, new.parent): new for new in change.suggestions}
    written, blocked = [], []
    for pair, new in pairs.items():
        old = ledger.get(*pair)
        if unattended and old and old.decided_in and new.status is not Status.UNDONE:
            continue  # only a person changes a decision
        new = new._replace(run=new.run or run.iri, relation=new.relation or vocabulary.relation(new.child))
        if not new.accepted:
            if old and old.accepted and pair not in vocabulary.own:
                links.remove(*pair)
        elif not (old and vocabulary.holds(old)):
            overruled = "an earlier link was taken back" if unattended and vocabulary.was_overruled(new.child) else ""
            if reason := overruled or refused.get(pair) or _objection(vocabulary, links, new):
                blocked.append(new := new._replace(status=Status.PENDING, held=reason, reviewer="", decided_in=""))
            elif not new.makes_top:
                links.add(*pair)
                joins = "" if new.child in vocabulary.category_of else vocabulary.category_of.get(new.parent, "")
                new = new._replace(held="", category=joins)
        if not old or new._replace(run=old.run) != old:
            written.append(_decided(new, old, run))
    if change.kind == "review" and blocked:
        # A decision on a concept is made whole or not at all.
        undecided = {suggestion.child for suggestion in blocked}
        rest = [suggestion for suggestion in change.suggestions if suggestion.child not in undecided]
        minted = [concept for concept in change.concepts if concept.iri not in undecided]
        others = admit(vocabulary, replace(change, suggestions=rest, concepts=minted), run, refused)
        return others._replace(blocked=blocked + others.blocked)
    return Admission(replace(change, suggestions=written), links, blocked)


def _objection(vocabulary: Vocabulary, links: Links, new: Suggestion) -> str:
    if not new.makes_top:
        return objection(vocabulary, links, new.child, new.parent)
    if not vocabulary.is_live(new.child):
        return "it is not a live concept"
    return "it has a parent" if links.parents.get(new.child) else ""


def _decided(new: Suggestion, old: Suggestion | None, run: Run) -> Suggestion:
    if new.status is Status.PENDING or new.decided_in:
        return new
    history = (*old.history, (old.status, old.decided_in)) if old and old.decided_in else ()
    return new._replace(decided_in=run.iri, decided_at=run.at, history=history)
