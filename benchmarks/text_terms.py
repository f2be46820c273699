"""How many of a textbook's glossary terms `terms` ranks in its top 1,000. The book is OpenStax's Astronomy."""

import argparse
import re
import tempfile
from pathlib import Path

from ontokom_kg.workflows.learn.draft import Draft
from ontokom_kg.workflows.learn.options import Options

TOP = 1000


def plain(term: str) -> str:
    """Lower case, without brackets and plural endings. It owes nothing to the stemmer that is being measured."""
    return re.sub(r"(?<=\w\w[^su])s$", "", re.sub(r"ies$", "y", re.sub(r"\s*\(.*?\)", "", term.lower()).strip()))


def glossary(shared: Path) -> set[str]:
    lines = (shared / "corpora/openstax-astronomy-glossary.tsv").read_text("utf-8").splitlines()
    return {plain(line.partition("\t")[0]) for line in lines}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    shared = parser.parse_args().shared
    with tempfile.TemporaryDirectory() as folder:
        terms = Draft([shared / "corpora/openstax-astronomy.jsonl.gz"], Path(folder), Options(top=10**6)).terms
    gold = glossary(shared)
    print(f"{len(gold)} glossary terms")
    by_count = sorted(terms, key=lambda term: -term.occurrences)
    for name, chosen in {"by termhood": terms[:TOP], "by count": by_count[:TOP], "at any rank": terms}.items():
        print(f"{name}: {len(gold & {plain(term.label) for term in chosen})} in {len(chosen):,} terms")


if __name__ == "__main__":
    main()
