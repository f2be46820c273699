"""The main job from start to end, on the bundled example."""

import shlex
import sys
import tempfile
from pathlib import Path

import click

from ontokom_kg.cli.output import draw, project, summarise
from ontokom_kg.results import Table

NEXT = """
The project is in {folder}. Try next:
  ontokom -C {folder} serve                      review the queue in a browser
  ontokom -C {folder} suggest --term "tow truck"
  ontokom -C {folder} export --protege -o example.owl
  ontokom -C {folder} undo last
  ontokom demo --text                            learn an ontology from text
  ontokom suggest YOUR-VOCABULARY.ttl            needs no project"""


def _step(title: str, table: Table, hide: tuple[str, ...] = (), most: int = 12) -> None:
    click.secho(f"\n{title}", bold=True)
    draw(table, hide, most)
    sys.stdout.flush()
    summarise(table)


@click.command()
@click.option("--text", is_flag=True, help="Learn a draft ontology from the example text instead.")
@click.pass_obj
def demo(folder: Path, text: bool) -> None:
    """Run the main job on a small example, in a new folder or the one that -C names."""
    from ontokom_kg.graph.names import bundled

    folder = Path(tempfile.mkdtemp(prefix="ontokom-demo-")) if folder == Path() else folder
    with project(folder) as it:
        it.init()
        first = it.learn(bundled("ontologies/example-text")) if text else it.load(bundled("ontologies/example.ttl"))
    if text:
        _step("Learn a draft ontology from a short, model-written text", first)
    else:
        _step("Load a model-written thesaurus of plants and vehicles", first, most=0)
        with project(folder) as it:
            placed = it.enrich()
        for title, outcome in (("assert the sure links", "asserted"), ("queue the rest for review", "queued")):
            rows = [row for row in placed.rows if outcome in row]
            part = Table(placed.columns, rows, {outcome: len(rows)})
            _step(f"Place its unlinked concepts: {title}", part, ("concept", "parent", "outcome"), 6)
    with project(folder) as it:
        checked, links = it.validate(), it.query(named="least-sure")
        example = next(iter(links), None)
        provenance = example and it.query(named="provenance", concept=example["concept"])
    if example and provenance:
        facts = {name.replace("_", " "): value for name, value in next(iter(provenance)).items()}
        _step(f'The provenance of one link, from "{example["label"]}"', Table((), [], facts))
    _step(f"Validate with SHACL: {'passed' if checked.passed else 'FAILED'}", checked, ("concept", "label"), 5)
    _step("Ask with SPARQL: the least sure links that were asserted", links, ("concept", "parent"), 5)
    click.echo(NEXT.format(folder=shlex.quote(str(folder))))
    if not checked.passed:
        raise click.exceptions.Exit(1)
