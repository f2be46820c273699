"""The text pipeline's stages, each beside what a user would pick instead. `speed` runs each in a process of its own."""

import gzip
import json
import re
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np

KS = 50, 100, 200  # few, since the peer takes a minute for each
GRAMMAR = "NP: {<JJ|NN.*>*<NN.*>}"


def _nltk_count(lines: list[str]) -> Counter:
    import nltk

    tagger, chunker, counts = nltk.PerceptronTagger(), nltk.RegexpParser(GRAMMAR), Counter()
    for sentence in (sentence for line in lines for sentence in nltk.sent_tokenize(line)):
        for phrase in chunker.parse(tagger.tag(nltk.word_tokenize(sentence))).subtrees(lambda t: t.label() == "NP"):
            words = [word.lower() for word, _ in phrase]
            counts.update(" ".join(words[start:]) for start in range(len(words)))
    return counts


def nltk_phrases(corpus: str, out: str) -> int:
    """Writes the noun phrases that recur, the commonest first."""
    import joblib

    with gzip.open(corpus, "rt", encoding="utf-8") as file:
        texts = (json.loads(line)["text"] for line in file) if ".jsonl" in corpus else file
        lines = (line for line in texts if line.strip() and not re.match("</?doc", line))
        batches = iter(lambda: list(islice(lines, 50 if ".jsonl" in corpus else 5000)), [])
        counts = Counter()
        for part in joblib.Parallel(-1, return_as="generator")(map(joblib.delayed(_nltk_count), batches)):
            counts.update(part)
    Path(out).write_text("\n".join(phrase for phrase, count in counts.most_common() if count > 1), "utf-8")
    return len(counts)


def _draft(corpus: str, folder: str, **options):
    from ontokom_kg.workflows.learn.draft import Draft
    from ontokom_kg.workflows.learn.options import Options

    return Draft([Path(corpus)], Path(folder), Options(**options))


def our_phrases(corpus: str, folder: str) -> int:
    return len(_draft(corpus, folder).ranking.counts)


def write_tokens(corpus: str, folder: str, out: str) -> None:
    """The stream that our GloVe learns from, for the reference program."""
    from ontokom_kg.corpus.tokens import Lines

    Path(out).write_text("".join(" ".join(line) + "\n" for line in Lines(_draft(corpus, folder).joined)), "utf-8")


def our_glove(corpus: str, folder: str, epochs: str) -> int:
    return len(_draft(corpus, folder, vectors="glove", epochs=int(epochs)).words.tokens)


def _terms(vectors: str) -> np.ndarray:
    from ontokom_kg.arrays import unit

    return unit(np.load(vectors)["vectors"][:20_000])


def our_categories(vectors: str) -> int:
    from ontokom_kg.vectors import clusters

    merges = clusters.ward(terms := _terms(vectors))
    return clusters.vote(clusters.validity(terms, [clusters.cut(merges, k) for k in KS]))


def sklearn_categories(vectors: str) -> int:
    from sklearn.cluster import AgglomerativeClustering
    from sklearn.metrics import davies_bouldin_score, pairwise_distances_chunked, silhouette_score

    from ontokom_kg.vectors.clusters import Validity, vote

    terms, scores = _terms(vectors), []
    for k in KS:
        labels = AgglomerativeClustering(k).fit_predict(terms)

        def extremes(block: np.ndarray, start: int, labels: np.ndarray = labels) -> tuple[np.ndarray, np.ndarray]:
            same = labels[start : start + len(block), None] == labels
            return block.min(1, where=~same, initial=np.inf), block.max(1, where=same, initial=0)

        apart, within = np.hstack(list(pairwise_distances_chunked(terms, reduce_func=extremes)))
        indices = davies_bouldin_score(terms, labels), silhouette_score(terms, labels)
        scores.append(Validity(k, apart.min() / within.max(), *indices))
    return vote(scores)
