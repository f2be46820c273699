"""The links that a list types in. A list overrules a scorer, but no reviewer and no editor."""

from collections.abc import Mapping

from ontokom_kg.graph.reasons import Reason, because
from ontokom_kg.suggestions.kinds import kind_of
from ontokom_kg.suggestions.record import LISTED, Status, Suggestion
from ontokom_kg.workflows import wording
from ontokom_kg.workflows.load.term_lists.matching import Catalogue


def typed_links(
    catalogue: Catalogue, child: str, parents: Mapping[str, str], twin: str, person: str
) -> tuple[list[Suggestion], list[str]]:
    """The records and notes for a concept's parents, each given with its row. With a `twin`, they wait for review."""
    now, label, records, notes = catalogue.now, catalogue.label, [], []
    for parent, place in parents.items():
        old = now.ledger.get(child, parent)
        typed = Suggestion(child, parent, evidence=place, source=LISTED)
        said = f'{place}: did not put "{label(child)}" under "{label(parent)}"'
        if parent == child or (child, parent) in now.own or (old and old.reviewed and now.holds(old)):
            continue
        if now.places(child):
            notes.append(f"{said}, since the vocabulary itself places it.")
        elif old and old.pending and (old.returned or _is_listed_twin(old)):
            notes.append(f"{said} yet. It waits for review, as {wording.held(now, old)}.")
        elif old and not (old.pending or old.lapsed or now.holds(old)):
            notes.append(f"{said}, since that link was taken back. `ontokom review accept` makes it.")
        elif twin:
            records.append(typed._replace(held=because(Reason.DUPLICATE, twin)))
        else:
            # A scorer's record keeps its confidence, for this is a verdict on it.
            records.append((old or typed).decided(Status.ACCEPTED, person))
    if any(record.accepted for record in records):
        for other in now.ledger.of(child):
            if other.target in parents or not kind_of(other).settles:
                continue
            if other.reviewed and now.holds(other):
                words = kind_of(other).words(now, other)
                notes.append(f'"{label(child)}" stays {words} too. `ontokom review reject` withdraws a link.')
            elif not other.reviewed and (other.pending or other.accepted):
                records.append(other.decided(Status.REJECTED, person)._replace(passed_over=True))
    return records, notes


def _is_listed_twin(suggestion: Suggestion) -> bool:
    held = suggestion.held
    return suggestion.source == LISTED and held is not None and held.reason is Reason.DUPLICATE
