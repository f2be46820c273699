"""The share of a learned ontology's links that Princeton's WordNet confirms, among those whose two terms it knows.

Make the table with `ontokom learn CORPUS --no-wordnet -o links.tsv`.
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

from ontokom_kg.corpus.relations.wordnet import hypernyms, open_wordnet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("links", type=Path)
    with parser.parse_args().links.open(encoding="utf-8") as file:
        links = [row for row in csv.DictReader(file, delimiter="\t") if row["parent"]]
    wordnet, verdicts = open_wordnet(), defaultdict(list)
    for link in links:
        children, parents = (wordnet.synsets(link[end].replace(" ", "_"), "n") for end in ("label", "parent_label"))
        is_right = any(above in parents for sense in children for above in sense.closure(hypernyms))
        for group in "all", link["source"]:
            verdicts[group].append(is_right if children and parents else None)
    for group, found in verdicts.items():
        right, known = found.count(True), len(found) - found.count(None)
        print(f"{group}: {len(found):,} links, {known:,} known, {right:,} confirmed ({right / max(known, 1):.1%})")


if __name__ == "__main__":
    main()
