"""Keeps the texts of an adopted term that the master lacks, as suggestions for its concept."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from ontokom_kg.graph.names import DEFINITIONS, LABELS, SKOS, SYNONYMS, folded
from ontokom_kg.graph.reasons import Because, Reason
from ontokom_kg.store.terms import Literal
from ontokom_kg.suggestions.journal import journal_of
from ontokom_kg.suggestions.kinds.describe import room_for
from ontokom_kg.suggestions.record import ADOPTION, LISTED, Status, Suggestion, Term
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.write.transaction import Transaction

Text = tuple[str, Literal]  # with its property
IN_SKOS = {
    **dict.fromkeys(LABELS, SKOS.prefLabel),
    **dict.fromkeys(SYNONYMS, SKOS.altLabel),
    **dict.fromkeys(DEFINITIONS, SKOS.definition),
    SKOS.scopeNote: SKOS.scopeNote,
    SKOS.notation: SKOS.notation,
}
CHANGED = Because(Reason.UNSTATED, detail="the master has changed or left out these texts, or has its own")


def leftovers_of(now: Snapshot, finals: Mapping[str, str]) -> list[tuple[str, set[Text], set[Text]]]:
    """Each final identifier with its term's texts, and those of them that came after `apply` had written the term."""
    applied = _as_applied(now, {iri for iri, final in finals.items() if now.ledger.identifiers.get(final) == iri})
    found = []
    for iri, final in sorted(finals.items()):
        texts = _texts(now.term(iri))
        later = texts - _texts(applied[iri]) if iri in applied else set()
        # What the concept is called is up to its editor.
        main = {(name, text) for name, text in texts if name == SKOS.prefLabel and _is_main(now, iri, text)}
        found.append((final, texts - (main - later), later))
    return found


def follow_texts(transaction: Transaction) -> None:
    """Texts go back to review once the master has taken only some of them, or has got its own."""
    runs = transaction.now.ledger.runs.values()
    patched = max((run.at for run in runs if run.kind == "apply" and run.file), default="")
    records = [s for s in transaction.now.ledger if s.texts and (s.accepted or s.pending)]
    for s in filter(None, map(transaction.now.ledger.same, records)):  # an earlier one may have added to it
        was_struck = s.accepted and bool(transaction.run.loaded) and s.decided_at < patched
        if was_struck or any(room_for(transaction.now, s.concept, s.relation, text) != s.relation for text in s.texts):
            transaction.put(s.decided(Status.UNDONE, held=CHANGED))
            offer(transaction, s.concept, [(s.relation, text) for text in s.texts], held=CHANGED)


def keep_merged_texts(transaction: Transaction) -> None:
    """A term that a reviewer merges into its namesake is adopted after all. The merge hands over only its names."""
    for _, merge in list(transaction.steps.values()) if transaction.run.kind == "review" else ():
        if merge and merge.accepted and merge.source == ADOPTION and merge.concept in transaction.terms:
            texts = _texts(transaction.terms[merge.concept].before)
            offer(transaction, merge.target, [t for t in texts if t[0] not in (SKOS.prefLabel, SKOS.altLabel)])


def _texts(term: Term | None) -> set[Text]:
    triples = term.triples if term else ()
    return {(IN_SKOS[name], value) for _, name, value in triples if name in IN_SKOS and isinstance(value, Literal)}


def _is_main(now: Snapshot, term: str, label: Literal) -> bool:
    """Whether it is the label by which the term was known, so that the master has it or a better one."""
    return folded(label.value) == folded(now.label(term)) and (label.language or now.language).startswith(now.language)


def _as_applied(now: Snapshot, terms: Collection[str]) -> dict[str, Term]:
    """Those of the terms that have changed since changes last left us, as they were then."""
    earlier: dict[str, Term | None] = {}
    for run in now.ledger.history() if terms else ():
        if run.kind in ("apply", "export"):
            return {iri: term for iri, term in earlier.items() if term and term.run}
        if run.kind in ("load", "undo"):
            earlier |= {iri: before for iri, before, _ in journal_of(now.ledger, run).terms if iri in terms}
    return {}


def offer(
    transaction: Transaction,
    concept: str,
    texts: Iterable[Text],
    accepted: Collection[Text] = (),
    held: Because | None = None,
) -> None:
    """Writes a record for each property. It waits for a reviewer unless all of its texts are `accepted`."""
    now, lacking = transaction.now, defaultdict(set)
    for name, text in texts:
        if relation := room_for(now, concept, name, text):
            lacking[relation].add(text)
    for relation, found in sorted(lacking.items()):
        new = Suggestion(concept, kind="describe", relation=relation, source=ADOPTION, held=held)
        old = now.ledger.same(new)
        if old and (old.accepted or old.pending or old.status is Status.REJECTED):
            if found.issubset(old.texts):
                continue
            found = found - set(old.texts) if old.status is Status.REJECTED else found.union(old.texts)
        if all((relation, text) in accepted for text in found):
            new = new._replace(status=Status.ACCEPTED, source=LISTED)
        ordered = tuple(sorted(found, key=lambda text: (text.language or "", text.value)))
        shown = (f'"{text.value}"' + (f"@{text.language}" if text.language else "") for text in ordered)
        transaction.put(new._replace(texts=ordered, evidence=f"our term had {', '.join(shown)}"))
