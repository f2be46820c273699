"""Carries records over to new IRIs: those of our terms that the master now has, and of concepts that it has renamed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher

from ontokom_kg.graph.names import DESIGNATIONS, LABELS, folded, mint, spelling
from ontokom_kg.graph.read.links import grouped
from ontokom_kg.store.terms import Literal
from ontokom_kg.suggestions.kinds import effect_of, kind_of
from ontokom_kg.suggestions.queueing import unqueued
from ontokom_kg.suggestions.record import ADOPTION, Status, Suggestion, Term
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.write.leftovers import leftovers_of, offer
from ontokom_kg.suggestions.write.transaction import Transaction

RESPELLED = 0.5  # the share of letters that a label keeps when an editor improves it


def adopt_terms(transaction: Transaction) -> None:
    """A term that the master now has leaves our graph, and its records go on under its final identifier."""
    for iri, label in displaced(transaction.now).items():
        _give_way(transaction, iri, label)
    now = transaction.now
    finals, doubted = _final_identifiers(now)
    leftovers = leftovers_of(now, finals)
    _replace(transaction, dict.fromkeys(finals), {term: final for term, final in finals.items() if term != final})
    for leftover in leftovers:
        offer(transaction, *leftover)
    evidence = "the master has a new concept with its label, in another place"
    merges = [Suggestion(*pair, kind="merge", source=ADOPTION, evidence=evidence) for pair in sorted(doubted.items())]
    for merge in unqueued(transaction.now, merges):
        transaction.put(merge)


def follow_identifiers(transaction: Transaction) -> None:
    """Where this run's edit has given a concept another IRI, its records go on under that one."""
    before, now = transaction.before, transaction.now
    gone = before.concepts.keys() - now.concepts.keys() - before.ledger.terms.keys()
    if not gone:
        return
    new = now.concepts.keys() - before.concepts.keys() - now.ledger.terms.keys()
    olds = grouped((before.label(iri), iri) for iri in gone)
    names = {}
    for label, iris in grouped((now.label(iri), iri) for iri in new).items():
        if len(iris) == len(olds.get(label, ())) == 1:
            (old,), (iri,) = olds[label], iris
            # A homonym is defined differently, or lies elsewhere.
            definitions = {before.concepts[old].definition, now.concepts[iri].definition} - {""}
            was_under = set(map(before.label, before.own.parents.get(old, ())))
            is_under = set(map(now.label, now.own.parents.get(iri, ())))
            if len(definitions) < 2 and (not was_under or not is_under or was_under & is_under):
                names[old] = iri
    _replace(transaction, {}, names)


def displaced(now: Snapshot) -> dict[str, str]:
    """The terms whose listed identifier an editor has given to another concept, each with its label."""
    found = {}
    contested = now.ledger.terms.keys() & now.concepts.keys() - now.terms - now.proposed
    for iri in sorted(contested - now.ledger.identifiers.keys()):  # what `apply` wrote may have been renamed
        labels: list[Literal] = []
        ours: set[str] = set()
        theirs: set[str] = set()
        for name in (*now.config.label_properties, *DESIGNATIONS):
            users, own = ([v for v in values if isinstance(v, Literal)] for values in now.facts.values(iri, name))
            labels += own if name in LABELS else []
            ours.update(folded(text.value) for text in own)
            theirs.update(folded(text.value) for text in users)
        if labels and theirs and ours.isdisjoint(theirs):
            label = min(labels, key=lambda text: (text.language != now.tag, text.value)).value
            if not iri.startswith(mint(now.config.namespace, label)):
                found[iri] = label
    return found


def rename(transaction: Transaction, records: Iterable[Suggestion], names: Mapping[str, str]) -> None:
    """Writes the records again under new IRIs, apart from those that then say nothing, or nothing new."""
    records = list(records)
    for old in records:
        if transaction.now.ledger.same(old):
            transaction.drop(old)
    for old in records:
        concept, target, former = (names.get(iri, iri) for iri in (old.concept, old.target, old.old))
        beside = tuple(sorted(names.get(iri, iri) for iri in old.beside))
        new = old._replace(concept=concept, target=target, old=former, beside=beside, iri="")
        rival = transaction.now.ledger.same(new)
        is_empty = bool(target) and target in (concept, former)
        # A merge is not lost to a verdict on another pair, as its term would be lost with it.
        yields = rival and (new.pending or (rival.reviewed and not effect_of(new).heir))
        if not is_empty and not yields:
            transaction.put(new)


def _give_way(transaction: Transaction, iri: str, label: str) -> None:
    """Moves a term to an IRI of our own."""
    now = transaction.now
    term, new = now.term(iri), now.new_iri(label)
    assert term
    while new in now.ledger.terms:
        new += "_"
    triples = frozenset((new if s == iri else s, p, new if o == iri else o) for s, p, o in term.triples)
    _replace(transaction, {iri: None, new: term._replace(iri=new, triples=triples, changed_in="")}, {iri: new})


def _replace(transaction: Transaction, terms: Mapping[str, Term | None], names: Mapping[str, str]) -> None:
    records = transaction.now.ledger if names else ()
    moving = [s for s in records if not names.keys().isdisjoint((s.concept, s.target, s.old, *s.beside))]
    for suggestion in moving:  # first, so that the vocabulary is read anew without their links
        transaction.drop(suggestion)
    transaction.replace_terms(terms)
    rename(transaction, moving, names)


def _final_identifiers(now: Snapshot) -> tuple[dict[str, str], dict[str, str]]:
    """Each term of ours that the master has, with the IRI that it has there; and those that it only may have."""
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
    taken, named = set(finals.values()), {}
    for label, (term, *others) in by_label.items():
        namesakes = [iri for iri in now.by_name.get(folded(label), ()) if is_theirs(iri) and now.is_live(iri)]
        namesakes = [iri for iri in namesakes if spelling(now.label(iri)) == label]
        # A label that several concepts share does not tell which is which.
        is_ambiguous = others or len(namesakes) > 1 or not taken.isdisjoint(namesakes)
        if namesakes and not is_ambiguous and namesakes[0] not in now.ledger.terms[term].namesakes:
            merge = now.ledger.get(term, namesakes[0], "merge")
            if not merge or merge.status is not Status.REJECTED:
                named[term] = namesakes[0]
    doubted: dict[str, str] = {}
    # A term's place may be another term, which is then in doubt too.
    while astray := [term for term in named if _lies_elsewhere(now, term, finals | named)]:
        doubted |= {term: named.pop(term) for term in astray}
    return finals | named, doubted


def _lies_elsewhere(now: Snapshot, term: str, finals: Mapping[str, str]) -> bool:
    """Whether the term has a reviewed place, and its namesake only places that are neither above nor below that."""
    namesake = finals[term]
    ours = {s.target for s in now.ledger.of(term) if s.accepted and s.reviewed and kind_of(s).settles}
    theirs, is_top = now.own.parents.get(namesake, frozenset()), namesake in now.tops
    if not ours or not (theirs or is_top):
        return False
    if is_top and term in now.our_tops:
        return False
    above = {finals.get(iri, iri) for iri in now.links.above(*ours)}
    parents = {finals.get(iri, iri) for iri in ours}
    return theirs.isdisjoint(now.links.above(*above)) and parents.isdisjoint(now.links.above(*theirs))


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
