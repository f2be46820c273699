"""Lets a change into the vocabulary step by step, and holds back the suggestions that a rule refuses."""

from collections.abc import Collection

from ontokom_kg.graph.reasons import Because, Reason, because
from ontokom_kg.suggestions.kinds import PLACE, effect_of, kind_of, question_of
from ontokom_kg.suggestions.record import Run, Status, Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.write.adoption import rename
from ontokom_kg.suggestions.write.change import BY_PEOPLE, Change, minted
from ontokom_kg.suggestions.write.reconcile import drop_pointless, is_overtaken, reconcile, reopen, restore_terms
from ontokom_kg.suggestions.write.transaction import Transaction

Refusals = dict[tuple[str, ...], Because]
"""Why the shapes refuse some suggestions, by their keys."""


def admit(before: Snapshot, change: Change, run: Run, refused: Refusals) -> tuple[Transaction, list[Suggestion]]:
    """The transaction, and the suggestions that it could not accept."""
    blocked: list[Suggestion] = []
    while True:
        transaction = Transaction(before, run, change.edit)
        more = _admit(transaction, change, refused, left={suggestion.concept for suggestion in blocked})
        blocked += more
        # A person's decision on a concept is made whole or not at all.
        if not more or change.kind not in BY_PEOPLE:
            return transaction, blocked


def _admit(transaction: Transaction, change: Change, refused: Refusals, left: Collection[str]) -> list[Suggestion]:
    before = transaction.before
    transaction.now.ledger.identifiers.update(change.identifiers)
    suggestions = [s for s in change.suggestions if s.concept not in left]
    taken = [before.concepts[s.concept] for s in suggestions if _makes_concept(before, s)]
    transaction.replace_terms(minted(before, taken) | dict(change.terms))
    for old in change.dropped:
        if old.concept not in left and (current := transaction.now.ledger.same(old)):
            transaction.drop(current)
    blocked = []
    # A concept goes last, so that its heir also gets what the same change gives it.
    for new in sorted(suggestions, key=lambda s: s.accepted and bool(effect_of(s).heir)):
        if held := _enter(transaction, change, new, refused):
            blocked.append(held)
        elif new.accepted and change.kind != "undo" and effect_of(new).heir:
            _hand_over(transaction, new)

    erased = {effect_of(s).erases for _, s in transaction.steps.values() if s and s.accepted} - {""}
    transaction.replace_terms(dict.fromkeys(erased))
    erased.update(iri for iri, term in change.terms.items() if term is None)
    restore_terms(transaction)
    if change.kind != "undo":
        _forget(transaction, erased)
    decided = {step.either.concept for step in transaction.steps.values()}
    # A merge that waits needs its heir to keep a place.
    touches_heir = not decided.isdisjoint(transaction.now.heirs.values())
    is_far_reaching = erased or touches_heir or transaction.is_far_reaching
    if change.edit or change.kind == "reconcile" or (change.kind in BY_PEOPLE and is_far_reaching):
        reconcile(transaction)
    elif change.kind in BY_PEOPLE:
        for concept in {end for s in suggestions for end in (s.concept, s.target)}:
            drop_pointless(transaction, concept)
        for concept in {s.concept for s in suggestions if change.kind == "review"}:
            reopen(transaction, concept)
    return blocked


def _hand_over(transaction: Transaction, merge: Suggestion) -> None:
    """What we have accepted about a merged concept now holds of its heir. A term goes before the next step."""
    concept = merge.concept
    naming = [s for s in transaction.now.ledger if s.accepted and concept in (s.concept, s.target)]
    inherited = [s for s in naming if s.target == concept or question_of(s) != PLACE]
    rename(transaction, inherited, {concept: merge.target})
    if (record := transaction.now.ledger.same(merge)) and effect_of(record).erases:
        transaction.retire(concept, merge.target)


def _makes_concept(now: Snapshot, suggestion: Suggestion) -> bool:
    """Whether it gives a proposal its place."""
    is_new = suggestion.accepted and not suggestion.decided_in
    return is_new and suggestion.concept in now.proposed and kind_of(suggestion).settles


def _enter(transaction: Transaction, change: Change, new: Suggestion, refused: Refusals) -> Suggestion | None:
    """Writes one record. If it cannot be accepted, it waits with the reason, and is returned."""
    now = transaction.now
    new = new._replace(relation=new.relation or kind_of(new).relation(now, new.concept))
    old, is_unattended = now.ledger.same(new), change.kind not in BY_PEOPLE
    if is_unattended and not new.decided_in and now.is_known(new) and new.status is not Status.UNDONE:
        return None  # only a person changes a decision
    held = None
    if new.accepted and not (old and old.decided_in == new.decided_in and now.holds(old)):
        if not new.reviewed and not kind_of(new).is_routine:
            held = because(Reason.NOT_ROUTINE)
        elif is_unattended and not new.reviewed and transaction.before.was_overruled(new.concept):
            held = because(Reason.OVERRULED)
        elif new.decided_in and is_overtaken(now, new):
            held = because(Reason.OVERTAKEN)
        else:
            held = refused.get(new.key) or transaction.objection(new)
        new = new.decided(Status.PENDING, held=held) if held else _accepted(now, new)
    if not old or not _is_same(old, new):
        transaction.put(new)
    return new if held else None


def _accepted(now: Snapshot, new: Suggestion) -> Suggestion:
    if new.decided_in:  # as it was before
        return new
    category = new.category
    if not category and new.concept not in now.category_of and kind_of(new).settles:
        category = now.category_of.get(new.target, "")
    new = kind_of(new).completed(now, new)
    return new._replace(held=None, category=category, beside=tuple(sorted(now.places(new.concept))))


def _is_same(old: Suggestion, new: Suggestion) -> bool:
    return new._replace(iri=old.iri, run=old.run, exported=new.exported or old.exported) == old


def _forget(transaction: Transaction, erased: Collection[str]) -> None:
    """Drops the records that name an erased term. A link that another concept had to it is left to `reconcile`."""
    for suggestion in list(transaction.now.ledger) if erased else ():
        is_its_own = suggestion.concept in erased and not (suggestion.accepted and effect_of(suggestion).erases)
        if is_its_own or (suggestion.target in erased and not suggestion.accepted):
            transaction.drop(suggestion)
