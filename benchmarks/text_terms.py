"""How well `terms` finds the glossaries of two OpenStax textbooks. Settings were chosen on Astronomy alone."""

import argparse
import re
import tempfile
from pathlib import Path

from ontokom_kg.workflows.learn.draft import Draft
from ontokom_kg.workflows.learn.options import Options

BOOKS = "astronomy", "psychology"


def plain(term: str) -> str:
    """Lower case, without brackets and plural endings. It owes nothing to the stemmer that is being measured."""
    return re.sub(r"(?<=\w\w[^su])s$", "", re.sub(r"ies$", "y", re.sub(r"\s*\(.*?\)", "", term.lower()).strip()))


def glossary(shared: Path, book: str = "astronomy") -> set[str]:
    lines = (shared / f"corpora/openstax-{book}-glossary.tsv").read_text("utf-8").splitlines()
    return {plain(line.partition("\t")[0]) for line in lines}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    shared = parser.parse_args().shared
    for book in BOOKS:
        with tempfile.TemporaryDirectory() as folder:
            draft = Draft([shared / f"corpora/openstax-{book}.jsonl.gz"], Path(folder), Options(top=10**6))
            terms, top = draft.terms, draft.ranking.usual_top
        gold = glossary(shared, book)
        print(f"{book}: {len(gold)} glossary terms")
        by_count = sorted(terms, key=lambda term: -term.occurrences)
        for name, chosen in {"by termhood": terms[:top], "by count": by_count[:top], "at any rank": terms}.items():
            found = len(gold & {plain(term.label) for term in chosen})
            print(f"  {name}: {found} in {len(chosen):,} terms, F1 {200 * found / (len(gold) + len(chosen)):.1f}")


if __name__ == "__main__":
    main()
