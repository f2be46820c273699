"""The `ontokom` command: its groups, and the one place where errors become exit codes."""

import gc
import io
import os
import sys
import traceback
from pathlib import Path

import click

from ontokom_kg.cli import demo, placing, review, running, text, vocabulary
from ontokom_kg.cli.output import say
from ontokom_kg.errors import OntokomError

SELDOM = 100_000  # new objects between two searches for cycles. Imports alone make that many


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.option("-C", "folder", type=Path, default=".", metavar="DIR", help="The project's folder; by default, this one.")
@click.version_option(package_name="ontokom-kg")
@click.pass_context
def ontokom(context: click.Context, folder: Path) -> None:
    """Place the unlinked concepts of a SKOS thesaurus or OWL ontology, or learn a draft ontology from text.

    Start with `ontokom demo`.
    """
    context.obj = folder


for module in (demo, vocabulary, placing, running, text):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            ontokom.add_command(command)
ontokom.add_command(review.review)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # cron's locale may have no room for a label
    gc.set_threshold(SELDOM)
    code = run(sys.argv[1:])
    gc.freeze()  # else Python would search all that is left once more before it ends
    sys.exit(code)


def run(arguments: list[str]) -> int:
    try:
        return ontokom.main(arguments, "ontokom", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return 2
    except OntokomError as error:
        say(f"Error: {error}")
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        say("Interrupted. A write is whole or absent; `ontokom status` lists the runs.")
        return 130
    except MemoryError:
        say("Error: there is not enough memory for this input. Free some, or split the input.")
        return 2
    except OSError as error:
        say(f"Error: {error.filename or 'the system says'}: {os.strerror(error.errno) if error.errno else error}.")
        return 2
    except Exception:
        traceback.print_exc()
        say("This is a bug in ontokom-kg. Please report it with the lines above.")
        return 70
