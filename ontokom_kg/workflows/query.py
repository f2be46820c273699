"""A person's read-only SPARQL, and the queries that come with the package."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ontokom_kg.errors import InputError
from ontokom_kg.graph.dataset import QUERIES, Dataset, query_text
from ontokom_kg.graph.files import export
from ontokom_kg.graph.names import PREFIXES, XSD
from ontokom_kg.results import FORMATS, Table
from ontokom_kg.store import WHOLE, Answer, Graphs
from ontokom_kg.store.terms import Literal, sparql
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.workflows.undo import find_run

NAMED = sorted(path.stem for path in (QUERIES / "named").glob("*.rq"))
NUMBERS = {XSD.integer: int, XSD.decimal: float}
NO_CODE = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|<[^<>\s]*>|#.*""")  # literals, IRIs and comments
PROLOGUE = re.compile(r"\bPREFIX\s*([\w.-]*):|\bBASE\b", re.IGNORECASE)
UPDATE = re.compile(r"\s*(INSERT|DELETE|WITH|LOAD|CLEAR|CREATE|DROP|COPY|MOVE|ADD)\b", re.IGNORECASE)
POSITION = re.compile(r"(?:(?<=error at )|\bline )(\d+)(?::|, column )(\d+)", re.IGNORECASE)  # Oxigraph's and Jena's


def named_query(dataset: Dataset, vocabulary: Snapshot, name: str, concept: str | None, run: str | None) -> str:
    if name not in NAMED:
        raise InputError(f"No query is called {name}. Choose one of {', '.join(NAMED)}.")
    text, values = query_text(f"named/{name}"), {}
    if ":parameter:concept>" in text:
        if not concept:
            raise InputError(f"The query {name} is about one concept. Name it with --concept.")
        values["concept"] = vocabulary.find(concept)
    if ":parameter:run>" in text:
        values["run"] = find_run(vocabulary.ledger, run or "last").iri
    return in_language(vocabulary, dataset.fill(f"named/{name}", **values))


def in_language(vocabulary: Snapshot, query: str) -> str:
    """The named queries are written for English labels."""
    return query.replace('"en")', f"{sparql(Literal(vocabulary.language))})")


@contextmanager
def prepared(text: str, everything: Graphs) -> Iterator[tuple[str, Graphs]]:
    """A person's query with the usual prefixes, and what it sees: everything, unless it names its own graphs.

    A syntax error that is raised within gets its position in the text as it was typed.
    """
    code = NO_CODE.sub(" ", text)
    if UPDATE.match(PROLOGUE.sub(" ", code)):
        raise InputError("That is an update, and only queries are answered here. Send it to the store itself.")
    declared = PROLOGUE.findall(code)
    prefixes = " ".join(f"PREFIX {prefix}: <{iri}>" for prefix, iri in PREFIXES.items() if prefix not in declared)
    names_graphs = re.search(r"(?<![\w?$:-])FROM(?![\w:-])", code, re.IGNORECASE)
    try:
        yield f"{prefixes}\n{text}", WHOLE if names_graphs else everything
    except InputError as error:
        raise InputError(POSITION.sub(lambda at: f"line {int(at[1]) - 1}, column {at[2]}", str(error))) from None


def answered(answer: Answer) -> Table:
    return Table(answer.variables, [[_value(cell) for cell in row] for row in answer.rows])


def saved(answer: Answer, path: Path) -> Table:
    if answer.variables != Answer.of_triples([]).variables:
        raise InputError(f"Cannot write these rows as {path}. End the name with one of {', '.join(FORMATS)}.")
    return Table((), [], {"file": str(path), "triples": export.write(path, set(answer.rows))})


def _value(cell: Any) -> Any:
    if isinstance(cell, Literal) and (kind := NUMBERS.get(cell.datatype)):
        with suppress(ValueError):
            return kind(cell.value)
    return None if cell is None else str(cell)
