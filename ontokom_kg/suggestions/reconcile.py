"""Brings our records in step with a vocabulary that others have edited."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher

from ontokom_kg.graph.names import OK, folded, spelling
from ontokom_kg.graph.read.states import OPEN, standing
from ontokom_kg.graph.reasons import Because, Reason, because
from ontokom_kg.suggestions.change import minted
from ontokom_kg.suggestions.journal import journal_of
from ontokom_kg.suggestions.kinds import effect_of, kind_of, question_of
from ontokom_kg.suggestions.record import Status, Suggestion, Term
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.transaction import Transaction
from ontokom_kg.types import Concept

RESPELLED = 0.5  # the share of letters that a label keeps when an editor improves it


def reconcile(transaction: Transaction) -> None:
    _adopt_terms(transaction)
    for suggestion in list(transaction.now.ledger):
        _adopt(transaction, suggestion)
    # Where two links of ours have come to clash, the one that nobody reviewed gives way.
    for suggestion in sorted((s for s in transaction.now.ledger if s.accepted), key=lambda s: (s.reviewed, s.key)):
        _check(transaction, suggestion)
    restore_terms(transaction)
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


def rename(transaction: Transaction, records: Iterable[Suggestion], names: Mapping[str, str]) -> None:
    """Writes the records again under new IRIs, apart from those that then say nothing, or nothing new."""
    records = list(records)
    for old in records:
        if transaction.now.ledger.same(old):
            transaction.drop(old)
    for old in records:
        concept, target, former = (names.get(iri, iri) for iri in (old.concept, old.target, old.old))
        new = old._replace(concept=concept, target=target, old=former, iri="")
        rival = transaction.now.ledger.same(new)
        is_empty = bool(target) and target in (concept, former)
        # A merge is not lost to a verdict on another pair, as its term would be lost with it.
        yields = rival and (new.pending or (rival.reviewed and not effect_of(new).heir))
        if not is_empty and not yields:
            transaction.put(new)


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
    if not suggestion.target:
        return
    overtaken = is_overtaken(now, suggestion)
    obstacle: Because | None = because(Reason.OVERTAKEN) if overtaken else transaction.objection(suggestion)
    if obstacle and suggestion.reviewed:
        transaction.put(suggestion.decided(Status.PENDING, suggestion.reviewer or suggestion.source, obstacle))
    elif overtaken:
        transaction.put(suggestion.decided(Status.SUPERSEDED))
    elif obstacle:
        transaction.put(suggestion.decided(Status.UNDONE, held=obstacle))


def _supersede(transaction: Transaction, concept: str) -> None:
    """Closes the suggestions that wait for a concept which the user has placed."""
    now = transaction.now
    if concept in now.concepts and now.places(concept) and standing(now, concept).state not in OPEN:
        for suggestion in now.ledger.of(concept):
            if suggestion.pending and not suggestion.returned and kind_of(suggestion).settles:
                transaction.put(suggestion.decided(Status.SUPERSEDED, held=suggestion.held))


def _adopt_terms(transaction: Transaction) -> None:
    """A term that the master now has leaves our graph, and its records go on under its final identifier."""
    finals = _final_identifiers(transaction.now)
    renamed = {term: final for term, final in finals.items() if term != final}
    moving = (
        [s for s in transaction.now.ledger if not renamed.keys().isdisjoint((s.concept, s.target, s.old))]
        if renamed
        else []
    )
    for suggestion in moving:  # first, so that the vocabulary is read anew without their links
        transaction.drop(suggestion)
    transaction.replace_terms(dict.fromkeys(finals))
    rename(transaction, moving, renamed)


def _final_identifiers(now: Snapshot) -> dict[str, str]:
    """Each term of ours that the master has, with the IRI that it has there."""
    ours = now.terms | now.proposed

    def is_theirs(iri: str) -> bool:
        return iri in now.concepts and iri not in ours

    finals = {iri: iri for iri in now.ledger.terms if is_theirs(iri)}
    for final, term in now.ledger.identifiers.items():
        if term in ours and is_theirs(final) and _resembles(now, term, final):
            finals[term] = final
    by_label = defaultdict(list)
    for term in ours - finals.keys():
        by_label[spelling(now.label(term))].append(term)
    taken = set(finals.values())
    for label, (term, *others) in by_label.items():
        namesakes = [iri for iri in now.by_name.get(folded(label), ()) if is_theirs(iri) and now.is_live(iri)]
        namesakes = [iri for iri in namesakes if spelling(now.label(iri)) == label]
        # A label that several concepts share does not tell which is which.
        is_ambiguous = others or len(namesakes) > 1 or not taken.isdisjoint(namesakes)
        if namesakes and not is_ambiguous and namesakes[0] not in now.ledger.terms[term].namesakes:
            finals[term] = namesakes[0]
    return finals


def _resembles(now: Snapshot, term: str, final: str) -> bool:
    """Whether the concept is the term, perhaps renamed, and not another one that took its number meanwhile."""

    def words(texts: Iterable[str]) -> set[str]:
        return set(map(folded, texts)) - {""}

    ours, theirs = now.concepts[term], now.concepts[final]
    texts = [words([concept.label, concept.definition, *concept.synonyms]) for concept in (ours, theirs)]
    if not texts[0].isdisjoint(texts[1]):
        return True
    is_respelled = SequenceMatcher(None, folded(ours.label), folded(theirs.label)).ratio() > RESPELLED
    return is_respelled and not now.own.parents.get(final, frozenset()).isdisjoint(now.links.parents.get(term, ()))
