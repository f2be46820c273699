"""How time and memory grow at ten times the size, and what extreme shapes cost.

Usage: python -m benchmarks.scale SHARED
"""

import gzip
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.timing import ONTOKOM, Cost, timed
from ontokom_kg import Project

PREFIX = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
QUALIFIERS = "", "early ", "modern ", "small ", "large ", "open ", "local ", "remote ", "manual ", "formal "


def copies(shared: Path, count: int) -> str:
    """mag-cs so many times, each copy with labels of its own."""
    text = (shared / "placement/mag-cs/vocabulary.ttl").read_text("utf-8")
    return "".join(
        text.replace("/mag/", f"/mag{number}/").replace('prefLabel "', f'prefLabel "{word}')
        for number, word in enumerate(QUALIFIERS[:count])
    )


def shaped(shared: Path, parents: list[int]) -> str:
    """Concept n + 1 lies under `parents[n]`, and a hundred more are unlinked."""
    labels = re.findall(r'prefLabel ("[^\n]*"@en)', copies(shared, 2))[: len(parents) + 101]
    concepts = (f"<urn:c:{n}> a skos:Concept ; skos:prefLabel {label} .\n" for n, label in enumerate(labels))
    links = (f"<urn:c:{n}> skos:broader <urn:c:{parent}> .\n" for n, parent in enumerate(parents, 1))
    return PREFIX + "".join([*concepts, *links])


def job(scratch: str, turtle: str) -> Cost:
    Project(folder := Path(mkdtemp(dir=scratch))).init(cache=str(folder / "cache"))
    (folder / "all.ttl").write_text(turtle, "utf-8")
    return timed(*ONTOKOM, "load", "all.ttl", folder=folder).then(timed(*ONTOKOM, "enrich", folder=folder))


def rows(shared: Path, scratch: str) -> Iterator[tuple[str, Cost]]:
    corpus, tenth = sorted(shared.glob("corpora/enwiki-2018-*.txt.gz")), Path(scratch, "tenth.txt")
    with gzip.open(corpus[2], "rt", encoding="utf-8") as file:
        lines = file.readlines()
    tenth.write_text("".join(lines[: len(lines) // 2]), "utf-8")
    yield "`terms`, 4M tokens", timed(*ONTOKOM, "terms", tenth)
    yield "`terms`, 40M tokens", timed(*ONTOKOM, "terms", *corpus)
    yield "`load` and a cold `enrich`, 1,000 deep", job(scratch, shaped(shared, list(range(1000))))
    yield "the same, 50,000 children of one parent", job(scratch, shaped(shared, [0] * 50_000))
    yield "the same, 29,654 concepts with 1,000 unlinked", job(scratch, copies(shared, 1))
    yield "the same, 296,540 with 10,000 unlinked", job(scratch, copies(shared, 10))


if __name__ == "__main__":
    print("| Work | Seconds | MiB |\n|---|---|---|")
    with TemporaryDirectory() as folder:
        for name, cost in rows(Path(sys.argv[1]).resolve(), folder):
            print(f"| {name} | {cost.seconds:.1f} | {cost.mebibytes:,.0f} |", flush=True)
