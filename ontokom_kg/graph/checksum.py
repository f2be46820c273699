"""A checksum of triples that the store and we compute alike, whatever their order."""

import hashlib
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.names import OK
from ontokom_kg.graph.read import facts
from ontokom_kg.store.terms import Triple

# SPARQL cannot read hexadecimal, so a triple counts as the first nine decimal digits of its MD5.
SUM = """SELECT (SUM(<http://www.w3.org/2001/XMLSchema#integer>(CONCAT("1", SUBSTR(REPLACE(MD5(CONCAT(
  IF(isBlank(?s), "", STR(?s)), " ", STR(?p), " ", IF(isBlank(?o), "", STR(?o))
)), "[a-f]", ""), 1, 9)))) AS ?checksum)"""
# Half the cost, but it goes by the order of the rows. A store that changes their order costs only a needless pass.
DIGESTS = """SELECT ?p ?part (COUNT(*) AS ?count) (MD5(GROUP_CONCAT(CONCAT(
  COALESCE(STR(?s), ""), " ", COALESCE(STR(?o), ""), IF(isLiteral(?o), LANG(?o), "")
))) AS ?checksum)"""
LETTERS = str.maketrans("", "", "abcdef")


class Check(NamedTuple):
    """Holds while the rows of a query for `?s ?p ?o` have the expected checksum."""

    query: str
    expected: int


def checksum(triples: Iterable[Triple]) -> int:
    texts = (
        " ".join("" if isinstance(t, str) and t.startswith("_:") else str(t) for t in triple) for triple in triples
    )
    digests = (hashlib.md5(text.encode(), usedforsecurity=False).hexdigest() for text in texts)
    return sum(int("1" + digest.translate(LETTERS)[:9]) for digest in digests)


def summed(query: str, total: str = SUM) -> tuple[str, str]:
    """The prologue of a query for `?s ?p ?o`, and a query for the `?checksum` of its rows."""
    prologue, body = re.split(r"^(?=SELECT)", query, maxsplit=1, flags=re.MULTILINE)
    return prologue, f"{total} WHERE {{ {{ {body} }} }}"


def version(dataset: Dataset) -> object:
    """A value that changes when anything that we read changes, and costs far less than reading it."""
    if (count := dataset.store.version()) is not None:
        return count
    query = "".join(summed(facts.query(dataset, queue=False), DIGESTS))  # the queue changes only with a run
    return frozenset(dataset.store.query(f"{query} GROUP BY ?p ?part", dataset.apart).rows)


def parts(version: frozenset[tuple[Any, ...]]) -> tuple[set[tuple[Any, ...]], int, int]:
    """Of a server's version: the part on the user's triples, the size of our links graph, and the number of runs."""
    users = {row for row in version if row[1] is None}
    counts = [(name, part.value, int(count.value)) for name, part, count, _ in version - users]
    links = sum(count for _, part, count in counts if part == "links")
    runs = sum(count for name, part, count in counts if (name, part) == (OK.kind, "provenance"))
    return users, links, runs
