"""Writes what a reviewer chose on the page, takes it back, and says what happened."""

from collections.abc import Sequence

from flask import Blueprint, request
from werkzeug import Response

from ontokom_kg.errors import CheckError, InputError
from ontokom_kg.suggestions.kinds import kind_of, question_of
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.web.access import reviewer
from ontokom_kg.web.backend import backend
from ontokom_kg.web.messages import counted, say, say_all, undo_run
from ontokom_kg.web.review import taking_back
from ontokom_kg.web.review.choice import Choice
from ontokom_kg.web.review.options import open_topics
from ontokom_kg.web.review.page import show
from ontokom_kg.web.review.queue import Filter, after, reservations
from ontokom_kg.workflows.review.decisions import Decision, decide

pages = Blueprint("deciding", __name__)


@pages.post("/decide")
def decide_one() -> Response:
    concept, before = request.form["concept"], backend().vocabulary(hurried=True)
    shown = Filter.of_request().usable(before)
    queue = shown.concepts(before)
    try:
        decisions = _decisions(before, concept)
    except InputError as error:
        taking_back.begin()
        say(f"Nothing was written. {error}", "problem")
        return show(concept, shown)
    if not write(decisions, _in_words(before, decisions)):
        return show(concept, shown)
    now = backend().vocabulary(hurried=True)
    shown = shown.usable(now)
    left = set(shown.concepts(now))
    if concept in left and open_topics(now, concept):
        return show(concept, shown)
    return show(reservations().take_first(filter(left.__contains__, after(queue, concept))), shown)


@pages.post("/take-back")
def take_back() -> Response:
    run = request.form["run"]
    taking_back.begin()
    try:
        if (table := undo_run(run)) is not None:
            taking_back.succeeded()
            say("Took back the rest of your decision." if table.notes else "Took back your decision.")
    except CheckError as error:
        say(str(error), "problem")
        taking_back.forget(run)  # or it would stand before all earlier ones for good
    return show(request.form.get("concept", ""), Filter.of_request())


def write(decisions: Sequence[Decision], success: str) -> bool:
    """Writes all of the decisions and says `success`, or says why none was written."""
    workspace, person = backend().workspace, reviewer()
    taking_back.begin()
    table = backend().write(lambda now: decide(workspace, now, decisions, person, whole=True))
    if run := table.summary["run"]:
        taking_back.succeeded(run)
        say(success)
        say_all(table.notes, "quiet")
    else:
        say_all(["Nothing was written.", *(table.notes or ["It was so already."])], "problem")
    return bool(run)


def _decisions(now: Snapshot, concept: str) -> list[Decision]:
    """The decision on the concept, and one for each child that is to move under it."""
    offered, standing, ticked, pressed, children = (
        list(map(Choice.read, request.form.getlist(name)))
        for name in ("offered", "standing", "ticked", "choice", "child")
    )
    if request.form.get("action") == "reject":
        accepted, rejected, children = [], standing or offered, []
    elif pressed:  # it replaces the links that stand, which came ticked
        chosen = pressed[0].suggestion(now)
        further = [choice for choice in ticked if choice not in standing and kind_of(chosen).takes_target]
        accepted = [*pressed, *further]
        rejected = [choice for choice in standing if question_of(choice.suggestion(now)) == question_of(chosen)]
    elif standing and not ticked:
        raise InputError("No link is ticked. Tick one, or withdraw them all.")
    else:
        accepted, rejected = ticked or offered[:1], standing
    if not accepted and not rejected:
        raise InputError("Choose a suggestion first.")
    for child in children:
        if all(choice.target != child.old for choice in accepted):
            raise InputError(f'You ticked children of "{now.label(child.old)}", but did not choose it as the parent.')
    records = {s.key: s for s in (choice.suggestion(now) for choice in accepted)}
    if len({question_of(s) for s in records.values()}) < len({(question_of(s), s.kind) for s in records.values()}):
        raise InputError("Those suggestions contradict each other. Choose one kind.")
    own = Decision(concept, request.form["seen"], list(records.values()), [c.suggestion(now) for c in rejected])
    return [own, *(Decision(child.concept, child.seen, [child.suggestion(now)]) for child in children)]


def _in_words(before: Snapshot, decisions: Sequence[Decision]) -> str:
    own, *children = decisions
    label = before.label(own.concept)
    if not own.accept:
        if withdrawn := [kind_of(s).words(before, s) for s in own.reject if before.holds(s)]:
            return f'"{label}" is no longer {" or ".join(withdrawn)}.'
        return f'Rejected {counted(len(own.reject), "suggestion")} for "{label}".'
    words = [kind_of(s).words(before, s) for s in own.accept]
    words += [f'above "{before.label(child.concept)}"' for child in children]
    return f'"{label}" is {" and ".join(words)}.'
