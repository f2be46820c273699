"""Commands that run the daemon and the page, and look after them."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ontokom_kg.cli.output import output_option, project, say, show
from ontokom_kg.cli.placing import pass_options

if TYPE_CHECKING:
    from ontokom_kg.project import Project

host_option = click.option("--host", help="Where the page listens (127.0.0.1). Beyond loopback it needs ONTOKOM_TOKEN.")
port_option = click.option("--port", type=int, help="The page's port (8377).")


def _logging_project() -> "Project":
    """With log lines in place of a progress bar."""
    from ontokom_kg.project import Project

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%Y-%m-%dT%H:%M:%S%z")
    logging.getLogger("ontokom_kg").setLevel(logging.INFO)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    return Project(click.get_current_context().obj)


@click.command()
@click.option("--every", metavar="TIME", help="The time between passes, such as 5s, 15m, 1h or 1d.")
@click.option("--schedule", metavar="CRON", help='When to run, in local time, such as "0 6 * * 1-5".')
@pass_options
@host_option
@port_option
def daemon(**flags: Any) -> None:
    """Enrich now and then on a schedule, and serve the review page."""
    _logging_project().daemon(**flags)


@click.command()
@host_option
@port_option
def serve(**flags: Any) -> None:
    """Serve the review page and a read-only SPARQL endpoint."""
    _logging_project().serve(**flags)


@click.command()
def pause() -> None:
    """Let the daemon skip its passes until `resume`."""
    with project() as it:
        it.pause()
    say("Paused. A pass that has begun will finish.")


@click.command()
def resume() -> None:
    """Let the daemon go on after `pause`."""
    with project() as it:
        it.resume()
    say("Resumed.")


@click.command()
@output_option
def status(output: Path | None) -> None:
    """Show counts and runs. Exits with 1 when the daemon's pass is overdue."""
    with project() as it:
        table = it.status()
    show(table, output, hide=["at", "by"])
