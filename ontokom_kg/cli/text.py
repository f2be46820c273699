"""Commands that learn from text."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ontokom_kg.cli.output import output_option, project, show
from ontokom_kg.ranking import scorers


def _together(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


_corpus_options = _together(
    click.argument("corpus", nargs=-1, required=True, type=Path),
    click.option("--top", type=int, metavar="N", help="Keep the N best terms (about 800 of a textbook; more of more)."),
    click.option(
        "--wiki-category", multiple=True, metavar="NAME", help="From a MediaWiki dump, only this category's pages."
    ),
    click.option("--encoding", metavar="NAME", help="Of text files, if it is not UTF-8: cp1252, utf-16, ..."),
    click.option("--jobs", type=int, metavar="N", help="Use N cores (all)."),
    click.option("--scheduler", metavar="ADDRESS", help="Do the corpus work on this Dask cluster."),
)
_category_options = _together(
    click.option("--categories", type=int, metavar="K", help="Make K categories, with no vote."),
    click.option("--clustering", metavar="NAME", help="hierarchical (the default) or kmeans."),
)


@click.command()
@_corpus_options
@click.option("--missing", is_flag=True, help="Only those that the project's vocabulary lacks, the most needed first.")
@output_option
def terms(corpus: tuple[Path, ...], output: Path | None, **flags: Any) -> None:
    """Rank the domain terms of English documents. Needs no project, but for --missing.

    CORPUS is files or folders of text, Markdown, HTML, PDF, docx, JSON Lines or MediaWiki XML, also compressed.
    """
    with project() as it:
        table = it.terms(*corpus, **flags)
    show(table, output, hide=["nearest", "source", "synonyms"] if flags["missing"] else ["sentence", "source"])


@click.command()
@_corpus_options
@click.option("--vectors", metavar="NAME", help="word2vec (the default), glove, or a file of pretrained vectors.")
@click.option("--dimensions", type=int, metavar="N", help="Of the vectors (300).")
@click.option("--window", type=int, metavar="N", help="Words on each side that count as context (15).")
@click.option("--min-count", type=int, metavar="N", help="A word needs N occurrences to get a vector (5).")
@click.option("--epochs", type=int, metavar="N", help="Of training (30 for GloVe, 5 to 50 for word2vec).")
@_category_options
@click.option("--no-wordnet", is_flag=True, help="Take seed links from the text alone.")
@click.option("--wordnet-folder", type=Path, metavar="DIR", help="Where WordNet's data.noun is.")
@click.option("--model", metavar="NAME", help="skos (the default) for concepts, or owl for classes.")
@click.option("--scorer", metavar="NAME", help=f"What places the rest: {', '.join(scorers.NAMES)}.")
@click.option("--encoder", metavar="NAME", help="The ranker's sentence encoder; with none, the corpus's vectors.")
@click.option("--report", type=Path, metavar="FILE", help="Where the HTML report goes (learned/report.html).")
@output_option
def learn(corpus: tuple[Path, ...], output: Path | None, **flags: Any) -> None:
    """Learn a draft ontology from English documents, into the store.

    CORPUS is as for `terms`. A killed run resumes. If the project has a vocabulary, new terms go to review.
    """
    with project() as it:
        table = it.learn(*corpus, **flags)
    show(table, output, hide=["concept", "parent", "nearest"])


@click.command()
@_category_options
@output_option
def categorize(output: Path | None, **flags: Any) -> None:
    """Cluster the vocabulary's concepts into named SKOS collections."""
    with project() as it:
        table = it.categorize(**flags)
    show(table, output, hide=["concept"])
