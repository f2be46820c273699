"""What a run replaced. It is stored with the run, and an undo puts it back."""

import base64
import json
import zlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ontokom_kg.graph import records
from ontokom_kg.graph.edits import Quad
from ontokom_kg.graph.names import OK
from ontokom_kg.store.terms import Literal
from ontokom_kg.suggestions.ledger import Ledger, suggestion_of, suggestion_triples, term_of, term_triples
from ontokom_kg.suggestions.record import Run, Status, Suggestion, Term


class Step(NamedTuple):
    """One suggestion before and after the run. None means that there was no record."""

    before: Suggestion | None
    after: Suggestion | None

    @property
    def either(self) -> Suggestion:
        found = self.after or self.before
        assert found
        return found


class TermStep(NamedTuple):
    iri: str
    before: Term | None
    changed_in: str  # afterwards; empty if the term was gone


class Journal(NamedTuple):
    steps: Sequence[Step] = ()
    terms: Sequence[TermStep] = ()
    adds: Sequence[Quad] = ()  # to the user's graphs, other than from a file
    removes: Sequence[Quad] = ()

    def packed(self) -> str:
        """Compressed, since a sheet can hold ten thousand decisions."""
        terms = [
            [iri, before and [_values(term_triples(before)), sorted(before.triples, key=str)], changed_in]
            for iri, before, changed_in in self.terms
        ]
        packer = zlib.compressobj()
        parts = [packer.compress(b"[[")]
        for number, step in enumerate(self.steps):  # one by one, as all of them would take more room than the ledger
            stored = [s and [s.iri, _values(suggestion_triples(s))] for s in step]
            parts.append(packer.compress(f"{',' if number else ''}{json.dumps(stored)}".encode()))
        rest = ", ".join(map(json.dumps, (terms, self.adds, self.removes)))
        parts += [packer.compress(f"], {rest}]".encode()), packer.flush()]
        return base64.b64encode(b"".join(parts)).decode()


def journal_of(ledger: Ledger, run: Run) -> Journal:
    if not run.journal:
        return inferred(ledger, run)

    def record(values: records.Values) -> Any:
        return suggestion_of("", values) if OK.child in values else values

    text = zlib.decompress(base64.b64decode(run.journal)).decode()
    steps, terms, adds, removes = json.loads(text, object_hook=record)
    return Journal(
        steps=[Step(*(stored and stored[1]._replace(iri=stored[0]) for stored in step)) for step in steps],
        terms=[
            TermStep(iri, stored and term_of(iri, stored[0])._replace(triples=frozenset(_rows(stored[1]))), changed_in)
            for iri, stored, changed_in in terms
        ],
        adds=_rows(adds),
        removes=_rows(removes),
    )


def inferred(ledger: Ledger, run: Run) -> Journal:
    """As much as the records themselves tell. An export in one graph has no journals."""
    decided = (s for s in ledger if s.decided_in == run.iri and (s.accepted or run.kind == "review"))
    terms = []
    for term in ledger.terms.values():
        if term.run == run.iri and term.proposal and term.proposed_in != run.iri:
            before = term._replace(run="", changed_in=term.proposed_in)
            terms.append(TermStep(term.iri, before, run.iri))
        elif run.iri in (term.run, term.proposed_in):
            terms.append(TermStep(term.iri, None, run.iri))
    return Journal([Step(s.decided(Status.PENDING), s) for s in decided], terms)


def _values(triples: Iterable[Any]) -> records.Values:
    return next(iter(records.by_subject(triples).values()))


def _rows(stored: list[list[Any]]) -> list[Any]:
    return [tuple(Literal(*term) if isinstance(term, list) else term for term in row) for row in stored]
