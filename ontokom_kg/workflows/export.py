"""`export`: the vocabulary, our links and their provenance, as one RDF file."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import export as files
from ontokom_kg.graph.files.protege import for_protege
from ontokom_kg.graph.files.spelling import Spelling
from ontokom_kg.graph.names import NOTE, OK
from ontokom_kg.graph.records import decimal
from ontokom_kg.results import Table
from ontokom_kg.store.terms import Literal, Term, Triple
from ontokom_kg.suggestions.kinds import effect_of
from ontokom_kg.suggestions.ledger import Ledger
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.snapshot import read_whole
from ontokom_kg.workflows.load.vocabularies import current
from ontokom_kg.workspace import Workspace

FOR_BACKUPS = (OK.journal, OK.removedIn, OK.givenTo)


def export(workspace: Workspace, path: Path, additions: bool, protege: bool) -> Table:
    if additions and protege:
        raise InputError("--protege writes the whole vocabulary, so it cannot go with --additions. Give one of them.")
    now = workspace.read()
    data, ledger = read_whole(workspace.dataset(fresh=False), additions)
    spelling = Spelling() if additions else spelling_of(workspace, ledger)
    is_backup = files.keeps_graphs(path) and not protege
    remarks = []
    if not is_backup:  # noted first, since a link that has left must never pass for an editor's own
        remarks = workspace.note_exported(s.iri for s in ledger if s.accepted and not s.reviewed)
    if protege:
        notes = {
            statement: _notes(ledger, s) for s in filter(now.holds, now.ledger) for statement in effect_of(s).asserted
        }
        actual = replace(now, **now.actual._asdict())  # what waits for `apply` is in no export
        count = files.write(path, for_protege(actual, spelling.restored(data.user), data.links, notes), spelling)
    elif is_backup:
        wanted = data.links | data.provenance | (set() if additions else data.user)
        graphs = {name: spelling.restored(triples & wanted) for name, triples in data.graphs.items()}
        count = files.write(path, ((*triple, name) for name, triples in graphs.items() for triple in triples), spelling)
    else:
        user = set() if additions else spelling.restored(data.user)
        count = files.write(path, user | data.links | _published(data.provenance, ledger), spelling)
    return Table((), [], {"file": str(path), "triples": count}, remarks)


def spare_master(workspace: Workspace, path: Path) -> None:
    """Refuses to write a part of the vocabulary, or a view of it, over a file that it was loaded from."""
    if path.exists() and workspace.copies.has_file(path.name):
        raise InputError(
            f"{path} has the name of a vocabulary file that was loaded, and this export would overwrite it. "
            f"Choose another name, or patch the file with `ontokom apply {path}`."
        )


def spelling_of(workspace: Workspace, ledger: Ledger) -> Spelling:
    """How the files that the vocabulary came from spelled it."""
    if workspace.file:
        return Spelling.of([] if ledger.terms else [workspace.file])
    copies = workspace.copies
    keys = [key for key in current(ledger) if key in copies]
    return Spelling.of(map(copies.path, keys or copies.backups()))


def _published(provenance: Collection[Triple], ledger: Ledger) -> set[Triple]:
    """The provenance without what only a backup needs: the journals, the discarded terms and the loads of files."""
    used = {run for s in ledger for run in (s.run, s.decided_in)} | {term.changed_in for term in ledger.terms.values()}
    erased = {effect_of(s).erases for s in ledger if s.accepted and not effect_of(s).heir} - {""}
    hidden = {s.iri for s in ledger if s.concept in erased or s.target in erased}
    hidden.update(iri for iri, run in ledger.runs.items() if run.loaded and iri not in used and not run.undone_by)
    return {(s, p, o) for s, p, o in provenance if p not in FOR_BACKUPS and s not in hidden and o not in erased}


def _notes(ledger: Ledger, suggestion: Suggestion) -> dict[str, Term]:
    """What Protégé shows on a link."""
    maker, decider = ledger.runs.get(suggestion.run), ledger.runs.get(suggestion.decided_in)
    texts = {
        NOTE.model: suggestion.source or (maker.model if maker else ""),
        NOTE.run: decider.name if decider else "",
        NOTE.reviewer: suggestion.reviewer,
        NOTE.evidence: suggestion.evidence,
    }
    notes: dict[str, Term] = {name: Literal(text) for name, text in texts.items() if text}
    return notes | {NOTE.confidence: decimal(suggestion.confidence)}
