"""Foresees what a load of the master's file would make of our records, since editors may have changed it meanwhile."""

from collections.abc import Collection

from ontokom_kg.errors import InputError
from ontokom_kg.graph.edits import Edit
from ontokom_kg.graph.files.patch import MasterFile
from ontokom_kg.store.terms import Triple
from ontokom_kg.suggestions.record import Run
from ontokom_kg.suggestions.snapshot import Snapshot, among
from ontokom_kg.suggestions.write.adoption import displaced
from ontokom_kg.suggestions.write.commit import new_run_name
from ontokom_kg.suggestions.write.reconcile import reconcile
from ontokom_kg.suggestions.write.transaction import Transaction
from ontokom_kg.workflows.load.vocabularies import current
from ontokom_kg.workspace import Workspace


def with_file(workspace: Workspace, now: Snapshot, master: MasterFile) -> Snapshot:
    """The vocabulary with the file in place of its older copy, and our records in step with it. Nothing is written."""
    described = {subject for subject, _, _ in master.triples}
    theirs = now.concepts.keys() - now.terms - now.proposed
    if theirs and theirs.isdisjoint(described):
        raise InputError(f"{master.path} has none of this project's concepts. Name the file that you loaded.")
    stated: set[Triple] = {(s, p, o) for p, pairs in now.facts.user.items() for s, o in pairs}
    ours = among(stated, now.ledger) if now.facts.shared else set()
    elsewhere = _of_other_files(workspace, now, described) - described
    adds, removes = master.triples, {triple for triple in stated - ours if triple[0] not in elsewhere}
    if not now.facts.shared:  # else the file's links that are also ours have to be named, to become the user's
        adds, removes = [triple for triple in adds if triple not in stated], removes.difference(adds)
    edit = Edit([(*triple, "default") for triple in adds], [(*triple, "default") for triple in removes])
    transaction = Transaction(now, Run(new_run_name(), "load", at=""), edit)
    for iri, label in displaced(transaction.now).items():
        raise InputError(
            f'In {master.path}, <{iri}> is another concept than our term "{label}". Nothing was changed. '
            "Load the file first: the term then gives up that identifier."
        )
    reconcile(transaction)
    return transaction.finished()


def _of_other_files(workspace: Workspace, now: Snapshot, described: Collection[str]) -> set[str]:
    """What the vocabulary's other files describe: those whose concepts are mostly not in this one."""
    copies = workspace.copies
    abouts = [copies.about(key) for key in current(now.ledger) if key in copies]
    others = [about for about in abouts if 2 * len(about.declared.intersection(described)) <= len(about.declared)]
    return {iri for about in others for iri in (*about.declared, *about.described)}
