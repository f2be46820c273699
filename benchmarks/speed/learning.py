"""The stages of learning from text."""

import numpy as np
import psutil

from benchmarks import speed_text as text
from benchmarks.speed.table import Bench, Row, Rows
from benchmarks.text_terms import glossary, plain
from benchmarks.text_vectors import similarities
from benchmarks.timing import call, timed
from ontokom_kg import Project
from ontokom_kg.vectors.words import WordVectors
from ontokom_kg.workflows.learn.draft import centred

CORPUS, STAGES, EPOCHS = "corpora/enwiki-2018-AC.txt.gz", "stages", 5


def phrases(bench: Bench) -> Rows:
    book, out = bench.shared / "corpora/openstax-astronomy.jsonl.gz", bench.scratch / "phrases.txt"
    call(text.nltk_phrases, book, out)
    found = (
        [row["term"] for row in Project(bench.scratch).terms(book, top=10**6)],
        out.read_text("utf-8").split("\n"),
    )
    recall = " against ".join(str(len(glossary(bench.shared) & set(map(plain, terms)))) for terms in found)
    ours, peer = (
        call(text.our_phrases, bench.shared / CORPUS, bench.scratch / STAGES),
        call(text.nltk_phrases, bench.shared / CORPUS, out),
    )
    yield Row("text to counted noun phrases, 8M tokens", ours, "NLTK", peer, remark=f"glossary terms found: {recall}")


def vectors(bench: Bench) -> Rows:
    call(text.write_tokens, bench.shared / CORPUS, bench.scratch / STAGES, bench.scratch / "tokens")
    ours = call(text.our_glove, bench.shared / CORPUS, bench.scratch / STAGES, EPOCHS)
    if bench.glove:
        script = f"""PATH={bench.glove.resolve()}:$PATH
            vocab_count -min-count 5 < tokens > words
            cooccur -vocab-file words -window-size 15 < tokens > counts
            shuffle < counts > shuffled
            glove -vocab-file words -input-file shuffled -save-file glove -x-max 10 -vector-size 300 -binary 0 \\
                -iter {EPOCHS} -threads {psutil.cpu_count()}"""
        peer = timed("bash", "-ec", script, folder=bench.scratch)
        own, other = (
            WordVectors.load(bench.scratch / STAGES / "vectors/words.npz"),
            WordVectors.load(bench.scratch / "glove.txt"),
        )
        both = own, WordVectors(other.tokens, centred(other.vectors), own.forms)
        means = (np.mean([score for score, _ in similarities(words, bench.shared).values()]) for words in both)
        remark = "mean Spearman: " + " against ".join(f"{mean:.3f}" for mean in means)
        yield Row(f"GloVe, 300 dimensions, {EPOCHS} epochs", ours, "the reference C program", peer, remark=remark)


def categories(bench: Bench) -> Rows:
    call(text.our_glove, bench.shared / CORPUS, bench.scratch / STAGES, EPOCHS)
    file = bench.scratch / STAGES / "vectors/words.npz"
    ours, peer = call(text.our_categories, file), call(text.sklearn_categories, file)
    remark = f"k: {ours.output.strip()} against {peer.output.strip()}"
    yield Row(f"categories for 20,000 terms, {len(text.KS)} values of k", ours, "scikit-learn", peer, remark=remark)
