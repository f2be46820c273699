"""The change that takes a run back."""

from datetime import datetime

from ontokom_kg.errors import InputError
from ontokom_kg.graph.change import Change
from ontokom_kg.graph.names import RUN
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.records import Ledger, Run, Status, Suggestion


def history(ledger: Ledger) -> list[Run]:
    """The runs, newest first."""
    return sorted(ledger.runs.values(), key=lambda run: (datetime.fromisoformat(run.at), run.iri), reverse=True)


def find_run(ledger: Ledger, name: str) -> Run:
    for run in history(ledger):
        if name in (run.iri, run.name) or (name == "last" and run.kind != "undo" and not run.undone_by):
            return run
    what = "There is no run left to undo" if name == "last" else f'No run is called "{name}"'
    raise InputError(f"{what}. `ontokom status` lists the runs.")


def undoing(vocabulary: Vocabulary, run: Run, person: str) -> Change:
    ledger = vocabulary.ledger
    if run.kind == "undo":
        raise InputError("An undo cannot be undone. Accept the links again with `ontokom review`.")
    if ledger.runs[run.iri].undone_by:
        return Change("undo")
    made = {iri for iri, maker in ledger.minted.items() if maker == run.iri}
    made |= {iri for iri in vocabulary.proposed if ledger.proposals[iri][1] == run.iri}
    gone = {iri for iri in made if iri not in ledger.proposals or ledger.proposals[iri][1] == run.iri}
    for suggestion in ledger:
        later = suggestion.decided_in != run.iri and suggestion.reviewer and suggestion.accepted
        if later and not made.isdisjoint((suggestion.child, suggestion.parent)):
            label = vocabulary.label(suggestion.child if suggestion.child in made else suggestion.parent)
            review = suggestion.decided_in.removeprefix(RUN)
            raise InputError(f'This run added "{label}", and a review has linked it since. Undo {review} first.')
    if used := sorted(iri for iri in made if vocabulary.own.parents.get(iri) or vocabulary.own.children.get(iri)):
        raise InputError(
            f'This run added "{vocabulary.label(used[0])}", and your own links use it. Remove those first.'
        )
    dropped = [s for s in ledger if s.child in gone or s.parent in gone]
    # A pass also notes the links that were deleted by hand. Those stay deleted.
    decided = [s for s in ledger if s.decided_in == run.iri and (s.accepted or run.kind != "enrich")]
    reverted = [_before(vocabulary, s) for s in decided if gone.isdisjoint((s.child, s.parent))]
    return Change("undo", reverted, dropped, erased=sorted(made), person=person, undoes=run.iri)


def _before(vocabulary: Vocabulary, suggestion: Suggestion) -> Suggestion:
    """The suggestion as it was before its last decision, except that a link taken back never returns unreviewed."""
    runs = vocabulary.ledger.runs
    bare = suggestion._replace(decided_in="", decided_at="", reviewer="", unseen=False, history=())
    standing = tuple((status, run) for status, run in suggestion.history if run in runs and not runs[run].undone_by)
    deleted = suggestion.accepted and not vocabulary.holds(suggestion)
    if standing and not deleted:
        status, earlier = standing[-1][0], runs[standing[-1][1]]
        reviewer = earlier.person if earlier.kind == "review" else ""
        restored = bare._replace(status=status, decided_in=earlier.iri, decided_at=earlier.at, history=standing[:-1])
        return restored._replace(reviewer=reviewer, unseen=bool(reviewer) and earlier.threshold is not None)
    never_linked = suggestion.status is Status.REJECTED and not suggestion.history
    return bare._replace(status=Status.PENDING if never_linked else Status.UNDONE)
