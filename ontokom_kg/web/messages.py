"""What the next page tells the reviewer. It travels in a cookie, so it has to be short."""

from collections.abc import Sequence

from flask import flash

from ontokom_kg.results import Table
from ontokom_kg.web.access import reviewer
from ontokom_kg.web.backend import backend
from ontokom_kg.workflows.undo import undo

LONGEST = 400  # characters
MOST = 4  # messages
# What a message advises in the terminal, and its counterpart on the page.
ADVICE = {
    "`ontokom review move`": "a move",
    "`ontokom review reject`": "The key R",
    "`ontokom review accept`": "Accepting it in the review",
    "with `ontokom review`": "in the review",
    "`ontokom status`": "Runs",
    "`ontokom scan`": "Tree",
    "`ontokom why`": "Its own page",
    "give --language ": "head its column term@",
    ", or name its own, as in --encoding cp1252": "",
    "apply them with --unreviewed": "tick the box beside Download",
    "with --concept": "in the box beside it",
}


def for_page(message: str) -> str:
    """The message with advice that a reviewer can follow without a terminal."""
    for command, counterpart in ADVICE.items():
        message = message.replace(command, counterpart)
    return message


def say(message: str, category: str = "message") -> None:
    message = for_page(message)
    flash(message if len(message) <= LONGEST else f"{message[:LONGEST]}…", category)


def say_all(messages: Sequence[str], category: str = "message") -> None:
    for message in messages[:MOST]:
        say(message, category)
    if len(messages) > MOST:
        say(f"And {len(messages) - MOST:,} more.", category)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def undo_run(name: str) -> Table | None:
    """Undoes a run, and says what of it was left. Returns the report if anything was written."""
    workspace, person = backend().workspace, reviewer()
    table = backend().write(lambda now: undo(workspace, now, name, person))
    say_all(table.notes, "problem")
    return table if table.summary["run"] else None
