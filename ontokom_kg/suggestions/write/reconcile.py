"""Brings our records in step with a vocabulary that others have edited."""

from ontokom_kg.graph.names import OK
from ontokom_kg.graph.read.states import OPEN, standing
from ontokom_kg.graph.reasons import Because, Reason, because
from ontokom_kg.suggestions.journal import journal_of
from ontokom_kg.suggestions.kinds import kind_of, question_of
from ontokom_kg.suggestions.record import Status, Suggestion, Term
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.write.adoption import adopt_terms, follow_identifiers
from ontokom_kg.suggestions.write.change import minted
from ontokom_kg.suggestions.write.leftovers import follow_texts, keep_merged_texts
from ontokom_kg.suggestions.write.transaction import Transaction
from ontokom_kg.types import Concept


def reconcile(transaction: Transaction) -> None:
    adopt_terms(transaction)
    follow_identifiers(transaction)
    for suggestion in list(transaction.now.ledger):
        _adopt(transaction, suggestion)
    follow_texts(transaction)
    keep_merged_texts(transaction)
    # Where two links of ours have come to clash, the one that nobody reviewed gives way.
    for suggestion in sorted((s for s in transaction.now.ledger if s.accepted), key=lambda s: (s.reviewed, s.key)):
        _check(transaction, suggestion)
    restore_terms(transaction)
    for suggestion in [s for s in transaction.now.ledger if s.returned]:
        _explain(transaction, suggestion)
    for concept in list(transaction.now.ledger.suggestions):
        _supersede(transaction, concept)
        reopen(transaction, concept)
        drop_pointless(transaction, concept)


def is_overtaken(now: Snapshot, suggestion: Suggestion) -> bool:
    """Whether the user has given its concept a place since it was accepted, other than by adopting one of ours."""
    new_places = now.places(suggestion.concept).difference(suggestion.beside)
    if not new_places or not kind_of(suggestion).settles:
        return False
    for other in now.ledger.of(suggestion.concept):
        if other.status is Status.ADOPTED and (other.reviewed or other.exported):
            new_places -= {other.target, OK.Top}
    return bool(new_places)


def reopen(transaction: Transaction, concept: str) -> None:
    """Once a concept has lost its place, what was only passed over for that place is possible again."""
    now = transaction.now
    closed = [
        s for s in now.ledger.suggestions.get(concept, {}).values() if s.passed_over or s.status is Status.SUPERSEDED
    ]
    if not closed or not now.is_live(concept):
        return
    is_open = standing(now, concept).state in OPEN
    answered = {question_of(s) for s in now.ledger.of(concept) if s.accepted or s.status is Status.ADOPTED}
    for suggestion in closed:
        if is_open if kind_of(suggestion).settles else question_of(suggestion) not in answered:
            transaction.put(suggestion.decided(Status.PENDING))


def drop_pointless(transaction: Transaction, concept: str) -> None:
    """Forgets what an audit or a pass has queued, once other changes forbid it. It may be suggested again."""
    for suggestion in transaction.now.ledger.of(concept):
        is_queued = suggestion.pending and not suggestion.returned and not kind_of(suggestion).settles
        if is_queued and transaction.objection(suggestion):
            transaction.drop(suggestion)


def restore_terms(transaction: Transaction) -> None:
    """A term comes back when what erased it is withdrawn."""
    now = transaction.now
    lost = {
        concept
        for concept in transaction.unerased
        if concept not in now.concepts and not any(s.label for s in now.ledger.of(concept))
    }
    terms: dict[str, Term | None] = {iri: transaction.terms[iri].before for iri in lost & transaction.terms.keys()}
    for run in now.ledger.history() if lost else ():
        for iri, before, _ in journal_of(now.ledger, run).terms:
            if iri in lost and before:
                terms.setdefault(iri, before._replace(changed_in=""))
        if len(terms) == len(lost):
            break
    for iri in sorted(lost - terms.keys()):  # an export in one graph has no journals
        record = transaction.unerased[iri]
        synonyms = tuple(name.value for name in record.names if name.value != record.label)
        terms |= minted(now, [Concept(iri, record.label, synonyms=synonyms)])
    transaction.replace_terms(terms)


def _adopt(transaction: Transaction, suggestion: Suggestion) -> None:
    """What the master now has is no longer ours. What it had of ours and has dropped was deleted by hand."""
    now = transaction.now
    in_master = kind_of(suggestion).is_in_master(now, suggestion)
    if suggestion.status is Status.ADOPTED:
        if not in_master and now.is_live(suggestion.concept):
            transaction.put(suggestion.decided(Status.UNDONE, held=because(Reason.DELETED)))
    elif in_master and (suggestion.accepted or suggestion.returned):
        transaction.put(suggestion._replace(status=Status.ADOPTED, held=None, decided_in=""))
    elif in_master and (suggestion.status is not Status.REJECTED or suggestion.passed_over):
        transaction.put(suggestion.decided(Status.ADOPTED, held=suggestion.held if suggestion.pending else None))


def _check(transaction: Transaction, suggestion: Suggestion) -> None:
    """Withdraws an accepted suggestion that no longer fits. One that was reviewed goes back to review."""
    now = transaction.now
    if not now.holds(suggestion):
        if suggestion.label:  # its term must not be lost with the synonyms
            transaction.put(suggestion.decided(Status.PENDING, suggestion.reviewer, because(Reason.DELETED)))
        elif suggestion.concept in now.concepts:  # else both may be coming back with a reload
            transaction.put(suggestion.decided(Status.UNDONE, held=because(Reason.DELETED)))
        return
    if not suggestion.target and not suggestion.texts:
        return
    overtaken = is_overtaken(now, suggestion)
    obstacle: Because | None = because(Reason.OVERTAKEN) if overtaken else transaction.objection(suggestion)
    if obstacle and suggestion.reviewed:
        transaction.put(suggestion.decided(Status.PENDING, suggestion.reviewer or suggestion.source, obstacle))
    elif overtaken:
        transaction.put(suggestion.decided(Status.SUPERSEDED))
    elif obstacle:
        transaction.put(suggestion.decided(Status.UNDONE, held=obstacle))


def _explain(transaction: Transaction, suggestion: Suggestion) -> None:
    """A concept that was missing or deprecated may be back, and is then no longer the reason."""
    was_unfit = suggestion.held and suggestion.held.reason in (Reason.NOT_A_CONCEPT, Reason.DEPRECATED)
    if was_unfit and (obstacle := transaction.objection(suggestion)) != suggestion.held:
        transaction.put(suggestion._replace(held=obstacle))


def _supersede(transaction: Transaction, concept: str) -> None:
    """Closes the suggestions that wait for a concept which the user has placed."""
    now = transaction.now
    if concept in now.concepts and now.places(concept) and standing(now, concept).state not in OPEN:
        for suggestion in now.ledger.of(concept):
            if suggestion.pending and not suggestion.returned and kind_of(suggestion).settles:
                transaction.put(suggestion.decided(Status.SUPERSEDED, held=suggestion.held))
