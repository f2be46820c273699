"""Commands that place concepts, explain a placement, and take one back."""

import sys
from pathlib import Path
from typing import Any

import click

from ontokom_kg.cli.output import draw, list_options, output_option, project, show, table_path
from ontokom_kg.ranking import scorers


def model_options(command: Any) -> Any:
    for option in (
        click.option("--seed", type=int, help="The same input and seed give the same result."),
        click.option("--effort", type=click.Choice(["normal", "high"]), help="With high, slower and more accurate."),
        click.option("--encoder", metavar="NAME", help="A sentence encoder's hub name or folder."),
        click.option("--scorer", metavar="NAME", help=f"One of {', '.join(scorers.NAMES)}."),
    ):
        command = option(command)
    return command


def pass_options(command: Any) -> Any:
    for option in (
        click.option("--limit", type=int, metavar="N", help="Assert at most N links in a pass (1000)."),
        click.option("--precision", type=float, metavar="P", help="Assert only at this measured precision (0.9)."),
        click.option("--review-only", is_flag=True, help="Assert nothing; queue everything."),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("file", required=False, type=Path)
@click.option("--term", metavar="TEXT", multiple=True, help="Place this new term, and not the unlinked concepts.")
@click.option("--top", type=int, default=5, metavar="K", help="How many parents for each concept (5).")
@click.option("--above", type=float, default=0, metavar="P", help="Show only this confidence or more (0).")
@click.option("--explain", is_flag=True, help="Add the CNN's score and the evidence.")
@list_options
@click.option("--children", is_flag=True, help="Rank positions: a parent, and a child that would go under the concept.")
@model_options
@output_option
def suggest(file: Path | None, output: Path | None, **flags: Any) -> None:
    """Rank parents for the unlinked concepts. Nothing is written to the store."""
    with project() as it:
        table = it.suggest(file, **flags)
    show(table, output, hide=["concept", "parent", "child"])


@click.command()
@click.argument("file", required=False, type=Path)
@click.option("--kind", type=click.Choice(["merge", "move", "relate"]), multiple=True, help="Look only for these.")
@click.option("--top", type=int, default=1, metavar="K", help="How many targets for each concept or link (1).")
@click.option("--above", type=float, default=0.5, metavar="P", help="Show only this confidence or more (0.5).")
@click.option("--queue", is_flag=True, help="Put what is found before reviewers.")
@model_options
@output_option
def audit(file: Path | None, output: Path | None, **flags: Any) -> None:
    """Find duplicates, wrong links and missing relations. A FILE needs no project."""
    with project() as it:
        table = it.audit(file, **flags)
    show(table, output, hide=["concept", "old", "relation", "target"])


@click.command()
@click.argument("file", required=False, type=Path)
@click.option("--plot", type=Path, metavar="FILE.svg", help="Draw precision against confidence.")
@click.option(
    "--curve", type=Path, callback=table_path, metavar="FILE", help="Write precision by confidence as a table."
)
@model_options
@output_option
def evaluate(file: Path | None, output: Path | None, curve: Path | None, **flags: Any) -> None:
    """Hide known links and find them again: accuracy, and precision by confidence."""
    with project() as it:
        table = it.evaluate(file, **flags)
    show(table, output)
    if curve:
        table.curve.save(curve)
    else:
        draw(table.curve, file=sys.stdout if sys.stdout.isatty() else sys.stderr)


@click.command()
@click.option("--dry-run", is_flag=True, help="Show what would be written.")
@pass_options
@click.option("--force", is_flag=True, help="Go on although many concepts have suddenly lost their links.")
@model_options
@output_option
def enrich(output: Path | None, **flags: Any) -> None:
    """One pass: assert the sure links, with provenance, and queue the rest."""
    with project() as it:
        table = it.enrich(**flags)
    show(table, output, hide=["concept", "parent"])


@click.command()
@click.argument("concept")
@output_option
def why(concept: str, output: Path | None) -> None:
    """Show what was suggested and decided for a concept, given by IRI or label."""
    with project() as it:
        table = it.why(concept)
    show(table, output, hide=["parent", "run", "model", "decided_at", "decided_by"])


@click.command()
@click.argument("run")
@output_option
def undo(run: str, output: Path | None) -> None:
    """Take a run back, also a load or an undo. RUN is a name from `status`, or `last`."""
    with project() as it:
        table = it.undo(run)
    show(table, output, hide=["concept", "parent"])
