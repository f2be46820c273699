"""Word vectors on the paper's similarity and analogy sets.

A question counts only if each of its words has a vector, and no two the same one: plurals share their singular's.
"""

import argparse
import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from ontokom_kg.arrays import unit
from ontokom_kg.vectors.words import WordVectors

ANSWERS = 30_000  # the commonest tokens, among which an analogy's answer is sought


def covered(words: WordVectors, questions: Iterable[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the questions that count, and which those are."""
    found = [[words.find(word) for word in question] for question in questions]
    counts = np.array([None not in rows and len(set(rows)) == len(rows) for rows in found])
    return np.array([rows for rows, ok in zip(found, counts, strict=True) if ok]), counts


def similarities(words: WordVectors, shared: Path) -> dict[str, tuple[float, float]]:
    """Spearman's correlation and the share of pairs covered, for each set."""
    vectors, results = unit(words.vectors), {}
    for path in sorted((shared / "word-vectors").glob("EN-*.txt")):
        lines = [line.split() for line in path.read_text().splitlines() if line.strip()]
        rows, counts = covered(words, (line[:2] for line in lines))
        gold = np.array([float(line[2]) for line in lines])[counts]
        results[path.stem[3:]] = spearmanr(gold, (vectors[rows[:, 0]] * vectors[rows[:, 1]]).sum(1))[0], counts.mean()
    return results


def analogies(words: WordVectors, path: Path) -> tuple[float, float]:
    with path.open() as file:
        rows, counts = covered(words, (line[2:] for line in list(csv.reader(file))[1:]))
    vectors, right = unit(words.vectors), 0
    for part in np.array_split(rows, 1 + len(rows) // 500):
        a, b, c, d = part.T
        scores = (vectors[b] - vectors[a] + vectors[c]) @ vectors[:ANSWERS].T
        asked, place = np.nonzero(part[:, :3] < ANSWERS)
        scores[asked, part[asked, place]] = -np.inf
        right += np.count_nonzero(scores.argmax(axis=1) == d)
    return right / len(rows), counts.mean()


def bless(words: WordVectors, shared: Path) -> tuple[float, float]:
    """How often the nearest of the words that BLESS lists for a concept is a related one, and not a random one."""
    lines = [line.split("\t") for line in (shared / "relations/bless.tsv").read_text().splitlines()]
    rows, counts = covered(words, (line[:2] for line in lines))
    is_related = np.array([not line[2].startswith("random") for line in lines])[counts]
    vectors = unit(words.vectors)
    order = np.argsort(-(vectors[rows[:, 0]] * vectors[rows[:, 1]]).sum(axis=1))
    return is_related[order[np.unique(rows[order, 0], return_index=True)[1]]].mean(), counts.mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("vectors", type=Path, nargs="+", help="such as PROJECT/learned/vectors/words.npz")
    arguments = parser.parse_args()
    for path in arguments.vectors:
        words = WordVectors.load(path)
        results = similarities(words, arguments.shared)
        results["mean Spearman"] = tuple(np.mean(list(results.values()), axis=0))
        for name in "google-analogies", "semeval":
            results[name] = analogies(words, arguments.shared / "word-vectors" / f"{name}.csv")
        results["BLESS"] = bless(words, arguments.shared)
        print(f"{path}: {len(words.tokens):,} tokens")
        for name, (score, coverage) in results.items():
            print(f"  {name:18}{score:.3f}  on {coverage:.0%}")


if __name__ == "__main__":
    main()
