"""Results to a file, a pipe or a terminal; progress and notes to standard error."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from ontokom_kg.results import Table, table_format
from ontokom_kg.types import Progress, quiet

if TYPE_CHECKING:
    from ontokom_kg.project import Project

TERMINAL_ROWS = 40
TERMINAL_NOTES = 20
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def table_path(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    """Before the work, which can be long."""
    if path:
        table_format(path)
        if not path.resolve().parent.is_dir():
            raise click.BadParameter(f"there is no folder {path.parent}.")
    return path


output_option: Callable[[Any], Any] = click.option(
    "-o", "--output", type=Path, callback=table_path, metavar="FILE", help="Write a .tsv, .csv, .json or .xlsx file."
)


def list_options(command: Any) -> Any:
    for option in (
        click.option("--encoding", metavar="NAME", help="A term list's encoding, such as cp1252, if it is not UTF-8."),
        click.option("--language", metavar="TAG", help="The language of a term list whose headings name none."),
    ):
        command = option(command)
    return command


@contextmanager
def project(folder: Path | None = None) -> Iterator["Project"]:
    """The project that -C names, with a progress bar while the block runs."""
    from ontokom_kg.project import Project

    with _progress_bar() as progress:
        yield Project(folder or click.get_current_context().obj, progress)


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield quiet
        return
    from rich import progress
    from rich.console import Console

    text = progress.TextColumn("{task.description}", markup=False)
    columns = text, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:

        def report(stage: str, done: int, total: int) -> None:
            if not bar.tasks or bar.tasks[0].description != stage:
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(stage, total=None)
            bar.update(bar.task_ids[0], completed=done, total=total or None)

        yield report


def say(message: str) -> None:
    """A label must not be able to steer the terminal."""
    click.echo(CONTROL.sub("\ufffd", message), err=True)


def show(table: Table, output: Path | None = None, hide: Sequence[str] = ()) -> None:
    """Present a result, and exit with 1 if it failed a check. A terminal is spared the columns in `hide`."""
    if output:
        table.save(output)
    elif sys.stdout.isatty():
        draw(table, hide)
    elif table.columns:
        try:
            table.write(sys.stdout)
            sys.stdout.flush()
        except BrokenPipeError:  # the reader, such as `head`, has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    summarise(table)
    if not table.passed:
        raise click.exceptions.Exit(1)


def summarise(table: Table) -> None:
    sys.stdout.flush()
    facts = {name: f"{v:,}" if type(v) is int else v for name, v in table.summary.items() if v is not None}
    for name, value in facts.items():
        say(f"{name:>{max(map(len, facts))}}: {value}")
    shown = table.notes[:TERMINAL_NOTES] if sys.stderr.isatty() else table.notes
    for note in shown:
        say(note)
    if len(shown) < len(table.notes):
        say(f"… and {len(table.notes) - len(shown):,} more notes. Send standard error to a file to see them all.")


def draw(table: Table, hide: Sequence[str] = (), most: int = TERMINAL_ROWS, file: IO[str] | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    if not table.rows or not most:
        return
    filled = {place for row in table.rows[:most] for place, value in enumerate(row) if _cell(value)}
    places = [place for place, name in enumerate(table.columns) if name not in hide and place in filled]
    more = len(table) - most
    caption = f"… and {more:,} more rows; -o FILE or a pipe gets them all" if more > 0 else None
    grid = Grid(box=box.SIMPLE_HEAD, caption=caption, caption_justify="left", pad_edge=False)
    for place in places:
        numeric = isinstance(table.rows[0][place], int | float)
        grid.add_column(
            Text(table.columns[place].replace("_", " ")), justify="right" if numeric else "left", overflow="fold"
        )
    for row in table.rows[:most]:
        grid.add_row(*(Text(CONTROL.sub("\ufffd", _cell(row[place]))) for place in places))
    Console(file=file).print(grid)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.2f}" if abs(value) <= 1 else f"{value:,.1f}"
    return "" if value is None else str(value)
