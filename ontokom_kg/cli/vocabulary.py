"""Commands that get a vocabulary in, look at it, and get it out."""

import sys
from pathlib import Path
from typing import Any

import click

from ontokom_kg.cli.output import list_options, output_option, project, show
from ontokom_kg.results import FORMATS


@click.command()
@click.option(
    "--store", metavar="URL", help="A SPARQL dataset, such as http://localhost:3030/ds. By default, embedded."
)
@click.option("--graph", metavar="IRI", multiple=True, help='The graph that holds the vocabulary, or "default".')
@click.option("--query-url", metavar="URL", help="Where queries go, if not to --store.")
@click.option("--update-url", metavar="URL", help="Where updates go, if not to --store.")
@click.option("--user", metavar="NAME", help="For basic auth. The password comes from ONTOKOM_PASSWORD.")
def init(graph: tuple[str, ...], **flags: Any) -> None:
    """Make a project: look at the store and write a commented config."""
    with project() as it:
        table = it.init(graph=graph or None, **flags)
    show(table)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option("--replace", is_flag=True, help="The file takes the place of one that was loaded before.")
@click.option("--add", is_flag=True, help="The file adds to what is there, and replaces nothing.")
@list_options
def load(files: tuple[Path, ...], **flags: Any) -> None:
    """Load vocabularies (RDF, OWL, OBO) or term lists (txt, CSV, TSV, xlsx).

    A vocabulary file replaces an earlier one of the same name that had mostly the same concepts.
    """
    with project() as it:
        table = it.load(*files, **flags)
    show(table)


@click.command()
@click.argument("file", required=False, type=Path)
@click.option("--scheme", metavar="IRI", help="Only this concept scheme.")
@click.option("--graph", metavar="IRI", help="Only this graph.")
@list_options
@output_option
def scan(file: Path | None, output: Path | None, **flags: Any) -> None:
    """Show each concept's state, and why. `unlinked` ones get placed."""
    with project() as it:
        table = it.scan(file, **flags)
    show(table, output, hide=["concept"])


@click.command()
@click.argument("file", required=False, type=Path)
@click.option("--shapes", type=Path, multiple=True, metavar="FILE", help="Your own SHACL shapes, besides ours.")
@click.option("--reason", is_flag=True, help="Also run HermiT, which needs Java.")
@click.option("--strict", is_flag=True, help="Exit with 1 for violations that were there before, too.")
@output_option
def validate(file: Path | None, output: Path | None, **flags: Any) -> None:
    """Check the vocabulary and our records against SHACL shapes."""
    with project() as it:
        table = it.validate(file, **flags)
    show(table, output, hide=["concept", "label"])


@click.command()
@click.argument("file", required=False, type=Path)
@click.option("--named", metavar="NAME", help="added, ancestors, descendants, least-sure, provenance or unlinked.")
@click.option("--concept", help="The IRI or label that ancestors, descendants and provenance ask about.")
@click.option("--run", help="The run that `added` asks about; by default, the last.")
@click.option("-o", "--output", type=Path, metavar="FILE", help="Write a table or, for CONSTRUCT, RDF.")
def query(file: Path | None, output: Path | None, **flags: Any) -> None:
    """Answer a read-only SPARQL query from FILE, or from - for standard input."""
    from ontokom_kg.graph.files import limits

    if file is None and (flags["named"] or sys.stdin.isatty()):
        text = None
    else:
        path = file or Path("-")
        text = limits.text(path, sys.stdin.buffer.read() if str(path) == "-" else limits.content(path))
    with project() as it:
        as_rdf = output and output.suffix.lower() not in FORMATS
        table = it.query(text, output=output if as_rdf else None, **flags)
    hidden = ["concept", "parent", "ancestor", "descendant"] if flags["named"] else []
    show(table, None if as_rdf else output, hidden)


@click.command()
@click.option(
    "-o", "--output", type=Path, required=True, metavar="FILE", help=".ttl, .rdf, .owl, .jsonld, .nt, .nq or .trig"
)
@click.option("--additions", is_flag=True, help="Only our triples.")
@click.option("--protege", is_flag=True, help="For Protégé: provenance as axiom annotations, SKOS as a class tree.")
@click.option("--changes", is_flag=True, help="Only what `apply` would change: as .ru, .kgcl, or the added triples.")
@click.option("--unreviewed", is_flag=True, help="With --changes: also the links that nobody reviewed.")
def export(output: Path, **flags: Any) -> None:
    """Write the vocabulary, our links and their provenance as RDF."""
    with project() as it:
        table = it.export(output, **flags)
    show(table, hide=["concept", "target"])


@click.command()
@click.argument("file", required=False, type=Path)
@click.option("--dry-run", is_flag=True, help="Show the changes, and write nothing.")
@click.option("--unreviewed", is_flag=True, help="Also the links that nobody reviewed.")
@output_option
def apply(file: Path | None, output: Path | None, **flags: Any) -> None:
    """Put the reviewed changes into the master: FILE, or else the vocabulary's graph."""
    with project() as it:
        table = it.apply(file, **flags)
    show(table, output, hide=["target"])
