"""Review in the terminal, and through a spreadsheet."""

import sys
from pathlib import Path

import click

from ontokom_kg.cli.output import output_option, project, say, show

IRIS = ["concept", "parent", "old", "relation"]
reviewer_option = click.option("--reviewer", metavar="NAME", help="Who decides; by default, your login name.")


@click.group(invoke_without_command=True)
@click.pass_context
def review(context: click.Context) -> None:
    """Accept or reject suggestions. Concepts and parents are given by IRI or label."""
    if context.invoked_subcommand is None:
        context.invoke(listing)


@review.command("list")
@click.option("--asserted", is_flag=True, help="The links that were asserted without review, least sure first.")
@output_option
def listing(asserted: bool, output: Path | None) -> None:
    """List what waits. With -o, make a sheet for `review import`."""
    with project() as it:
        table = it.review_list(asserted=asserted)
    show(table, output, hide=[*IRIS, "decision", "definition", "seen"])


@review.command()
@click.argument("names", metavar="[CONCEPT [PARENT]...]", nargs=-1)
@click.option("--above", type=float, metavar="P", help="Accept every first suggestion with at least this confidence.")
@click.option("--yes", is_flag=True, help="With --above, do not ask.")
@reviewer_option
def accept(names: tuple[str, ...], above: float | None, yes: bool, reviewer: str | None) -> None:
    """Accept a concept's first suggestion, or any parents that you name."""
    if above is not None and not yes:
        with project() as it:
            trial = it.review_accept(*names, above=above, dry_run=True)
        count = trial.summary["accepted"]
        question = f"{count:,} first suggestions have a confidence of at least {above:g}."
        if count and not sys.stdin.isatty():
            raise click.UsageError(f"{question} Add --yes to accept them.")
        if not count or not click.confirm(f"{question} Accept them?", err=True):
            say(" ".join(["Nothing was accepted.", *trial.notes]))
            return
    with project() as it:
        table = it.review_accept(*names, above=above, reviewer=reviewer)
    show(table, hide=IRIS)


@review.command()
@click.argument("concept")
@click.argument("parents", metavar="[TARGET]...", nargs=-1)
@reviewer_option
def reject(concept: str, parents: tuple[str, ...], reviewer: str | None) -> None:
    """Reject or withdraw a link, move, merge or relation to each TARGET.

    With no TARGET, withdraw the concept's links of ours, or else reject all that waits.
    """
    with project() as it:
        table = it.review_reject(concept, *parents, reviewer=reviewer)
    show(table, hide=IRIS)


@review.command()
@click.argument("concept")
@reviewer_option
def top(concept: str, reviewer: str | None) -> None:
    """Make a concept a top concept."""
    with project() as it:
        table = it.review_top(concept, reviewer=reviewer)
    show(table, hide=IRIS)


@review.command()
@click.argument("concepts", metavar="CONCEPT...", nargs=-1, required=True)
@reviewer_option
def discard(concepts: tuple[str, ...], reviewer: str | None) -> None:
    """Take out terms that came from a list or from text. They are not added or proposed again."""
    with project() as it:
        table = it.review_discard(*concepts, reviewer=reviewer)
    show(table, hide=IRIS)


@review.command()
@click.argument("concept")
@click.argument("target", required=False)
@reviewer_option
def merge(concept: str, target: str | None, reviewer: str | None) -> None:
    """Say that CONCEPT is TARGET again; by default, the one suggested.

    A new term becomes TARGET's synonym. One of your own concepts is merged and deprecated by `apply`.
    """
    with project() as it:
        table = it.review_merge(concept, target, reviewer=reviewer)
    show(table, hide=IRIS)


@review.command()
@click.argument("concept")
@click.argument("parent")
@click.option("--from", "old", metavar="OLD", help='The parent that it leaves; by default its only one. "" keeps all.')
@reviewer_option
def move(concept: str, parent: str, old: str | None, reviewer: str | None) -> None:
    """Put CONCEPT under PARENT. Your own link stays until `apply`."""
    with project() as it:
        table = it.review_move(concept, parent, old=old, reviewer=reviewer)
    show(table, hide=IRIS)


@review.command()
@click.argument("concept")
@click.argument("target")
@click.option("--relation", metavar="IRI", help="Its IRI or label; by default the one suggested, or skos:related.")
@reviewer_option
def relate(concept: str, target: str, relation: str | None, reviewer: str | None) -> None:
    """Give CONCEPT a relation to TARGET, such as skos:related or part of."""
    with project() as it:
        table = it.review_relate(concept, target, relation=relation, reviewer=reviewer)
    show(table, hide=IRIS)


@review.command()
@click.argument("concept")
@click.option("--reject", "rejecting", is_flag=True, help="Turn them down.")
@reviewer_option
def describe(concept: str, rejecting: bool, reviewer: str | None) -> None:
    """Accept the texts that our term had, and that the master's CONCEPT lacks."""
    with project() as it:
        table = it.review_describe(concept, reject=rejecting, reviewer=reviewer)
    show(table, hide=IRIS)


@review.command("import")
@click.argument("file", type=Path)
@reviewer_option
def importing(file: Path, reviewer: str | None) -> None:
    """Apply a sheet whose `decision` cells say accept, reject, top, discard, merge, parent, move or relate."""
    with project() as it:
        table = it.review_import(file, reviewer=reviewer)
    show(table, hide=IRIS)
