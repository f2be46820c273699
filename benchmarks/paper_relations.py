"""The paper's Table 1 and Figures 5 and 6, on the plants and vehicles of Princeton's WordNet, with five folds.

Beside the paper's random negatives stand two harder tests: a real child with another link's parent, and HypeNET's
lexical split (Shwartz, Goldberg and Dagan), in which no test word occurs in training.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics import f1_score, precision_recall_fscore_support
from sklearn.model_selection import StratifiedKFold

from benchmarks import paper_offsets
from ontokom_kg.config import Config
from ontokom_kg.corpus.relations.wordnet import WordNet, hypernyms, open_wordnet
from ontokom_kg.ranking.scorers.paper import cnn, ctree, svm
from ontokom_kg.types import Encoder
from ontokom_kg.vectors.encoder import open_encoder
from ontokom_kg.vectors.words import WordVectors

DOMAINS = {"plants": "plant.n.02", "vehicles": "vehicle.n.01"}
CLASSIFIERS = {"SVM": svm, "Ctree": ctree, "paper's CNN": cnn}
NEGATIVES = 1.25  # for each link, so that answering yes scores the same however many links have vectors
TESTS = "random", "switched", "lexical"
THRESHOLDS = np.linspace(0.5, 2, 31)


class Pairs(NamedTuple):
    words: np.ndarray  # rows of child, parent
    linked: np.ndarray

    def vectors(self, encoder: Encoder) -> tuple[np.ndarray, np.ndarray]:
        """Of the children, and of the offsets."""
        children, parents = (encoder.encode(column.tolist()) for column in self.words.T)
        return children, parents - children

    def folds(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        return StratifiedKFold(5, shuffle=True, random_state=0).split(self.words, self.linked)


def links_under(wordnet: WordNet, root: str, words: WordVectors) -> list[tuple[str, str]]:
    """Each link whose two senses have a name with a vector of its own."""
    top = wordnet.synset(root)
    names = {
        sense: next((name.replace("_", " ") for name in sense.lemma_names() if words.find(name) is not None), "")
        for sense in (top, *top.closure(lambda each: each.hyponyms()))
    }
    pairs = {(name, names.get(parent, "")) for sense, name in names.items() for parent in sense.hypernyms()}
    return sorted(pair for pair in pairs if all(pair) and pair[0].lower() != pair[1].lower())


def with_negatives(wordnet: WordNet, links: list[tuple[str, str]], count: int, switched: bool) -> Pairs:
    rng, table = np.random.default_rng(0), np.array(links)
    pools = table.T if switched else [np.unique(table)] * 2
    senses = {word: set(wordnet.senses(word)) for word in np.unique(table).tolist()}
    lines = {word: own.union(*(sense.closure(hypernyms) for sense in own)) for word, own in senses.items()}
    others: dict[tuple[str, str], None] = {}
    while len(others) < count:
        a, b = (str(rng.choice(pool)) for pool in pools)
        if not (lines[a] & senses[b] or lines[b] & senses[a]):
            others[a, b] = None
    return Pairs(np.array([*links, *others]), np.arange(len(links) + count) < len(links))


def domains(wordnet: WordNet, words: WordVectors, switched: bool) -> dict[str, Pairs]:
    """The links of each domain, with their negatives."""
    links = {name: links_under(wordnet, root, words) for name, root in DOMAINS.items()}
    return {name: with_negatives(wordnet, own, round(NEGATIVES * len(own)), switched) for name, own in links.items()}


def joined(parts: dict[str, Pairs]) -> Pairs:
    return Pairs(*map(np.concatenate, zip(*parts.values(), strict=True)))


def encoders_with(words: WordVectors) -> dict[str, Encoder]:
    return {"word vectors": words, "sentence encoder": open_encoder("auto", "en", Config().cache_folder)}


def lexical_split(shared: Path, words: WordVectors) -> tuple[Pairs, list[tuple[np.ndarray, np.ndarray]]]:
    rows = [
        (child, parent, answer == "True", part == "train")
        for part in ("train", "test")
        for line in (shared / f"relations/hypenet-lexical-{part}.tsv").read_text("utf-8").splitlines()
        for child, parent, answer in [line.split("\t")]
        if words.find(child) is not None and words.find(parent) is not None
    ]
    linked, is_train = np.array([row[2:] for row in rows]).T
    return Pairs(np.array([row[:2] for row in rows]), linked), [(np.flatnonzero(is_train), np.flatnonzero(~is_train))]


def classify(pairs: Pairs, folds: list, encoder: Encoder, classifiers: dict = CLASSIFIERS) -> dict[str, float]:
    """The mean F1 of answering yes, of each classifier of single offsets, and of our CNN."""
    offsets, linked, scores = pairs.vectors(encoder)[1], pairs.linked, defaultdict(list)
    for train, test in folds:
        scores["yes"].append(f1_score(linked[test], np.ones(len(test), bool)))
        for name, classifier in classifiers.items():
            weights = classifier.fit_offsets(offsets[train], linked[train])
            scores[name].append(f1_score(linked[test], classifier.predict_offsets(weights, offsets[test]) > 0))
        answers = paper_offsets.predict(pairs.words, linked, train, test, encoder)
        scores["our CNN"].append(f1_score(linked[test], answers))
    return {name: 100 * np.mean(values) for name, values in scores.items()}


def curves(pairs: Pairs, encoder: Encoder) -> dict[str, np.ndarray]:
    """Precision, recall and F1 at each threshold on the Euclidean distance to the other folds' links."""
    children, offsets = pairs.vectors(encoder)
    distances = {"synonym": np.zeros(len(offsets)), "offset": np.zeros(len(offsets))}
    for train, test in pairs.folds():
        known = train[pairs.linked[train]]
        same_parent = pairs.words[test, 1, None] == pairs.words[known, 1]
        distances["synonym"][test] = np.where(same_parent, cdist(children[test], children[known]), np.inf).min(axis=1)
        distances["offset"][test] = cdist(offsets[test], offsets[known]).min(axis=1)
    return {
        name: np.array(
            [
                precision_recall_fscore_support(pairs.linked, far < limit, average="binary", zero_division=0)[:3]
                for limit in THRESHOLDS
            ]
        )
        for name, far in distances.items()
    }


def draw(panels: dict[str, np.ndarray], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((16, 3 * len(panels) / 4), layout="constrained")
    for axes, (title, curve) in zip(figure.subplots(len(panels) // 4, 4).flat, panels.items(), strict=True):
        axes.plot(THRESHOLDS, curve, label=["precision", "recall", "F1"])
        axes.set(title=title, xlabel="distance threshold", ylim=(0, 1.02))
    figure.axes[0].legend()
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("vectors", type=Path, help="such as PROJECT/learned/vectors/words.npz")
    parser.add_argument("--plot", type=Path, help="draw Figures 5 and 6 into this file")
    parser.add_argument("--only", nargs="+", choices=TESTS, default=TESTS, help="the negatives to classify")
    arguments = parser.parse_args()
    wordnet, words = open_wordnet(), WordVectors.load(arguments.vectors)
    encoders, tests, panels = encoders_with(words), {}, {}
    for kind in "random", "switched":
        parts = domains(wordnet, words, switched=kind == "switched")
        print(", ".join(f"{pairs.linked.sum()} links of {name}" for name, pairs in parts.items()))
        both = joined(parts)
        tests[kind] = both, list(both.folds())
        for name, encoder in encoders.items():
            for domain, pairs in parts.items():
                for approach, curve in curves(pairs, encoder).items():
                    panels[title := f"{approach}, {domain}, {kind}, {name}"] = curve
                    best, yes = curve[:, 2].argmax(), 2 / (1 + 1 / pairs.linked.mean())
                    print(f"{title}: best F1 {100 * curve[best, 2]:.1f} at {THRESHOLDS[best]:.2f}; yes {100 * yes:.1f}")
    if arguments.plot:
        draw(panels, arguments.plot)

    tests["lexical"] = lexical_split(arguments.shared, words)
    for kind in arguments.only:
        pairs, folds = tests[kind]
        for name, encoder in encoders.items():
            scores = "  ".join(f"{each} {score:.1f}" for each, score in classify(pairs, folds, encoder).items())
            print(f"F1 on {len(pairs.words):,} pairs, {kind}, {name}: {scores}", flush=True)


if __name__ == "__main__":
    main()
