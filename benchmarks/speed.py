"""Prints the speed table of docs/benchmarks.md. Run it on an idle machine.

    python -m benchmarks.speed SHARED [--glove DIR] [--only placing loading ...]

DIR holds the built programs of stanfordnlp/GloVe. NLTK needs its punkt_tab and averaged_perceptron_tagger_eng data.
"""

import argparse
import html
import os
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, build_opener

import numpy as np
import psutil

from benchmarks import speed_text as text
from benchmarks.text_terms import glossary, plain
from benchmarks.text_vectors import similarities
from benchmarks.timing import ONTOKOM, Cost, call, timed
from ontokom_kg import Project
from ontokom_kg.vectors.words import WordVectors
from ontokom_kg.workflows.learn.draft import centred
from tests.java import PASSWORD, USER, Fuseki
from tests.running import Daemon
from tests.support import edit

EPOCHS = 5
RDFLIB = """import gzip, sys, rdflib
graph = rdflib.Graph().parse(gzip.open(sys.argv[1]), format="xml")
print(len(graph.query("SELECT ?c { ?c a skos:Concept FILTER NOT EXISTS { ?c skos:broader [] } }")))"""
OXIGRAPH = """import gzip, sys, pyoxigraph as ox
data, graph = gzip.open(sys.argv[1]).read(), ox.NamedNode("urn:graph")
ox.Store(sys.argv[2]).bulk_load(data, ox.RdfFormat.RDF_XML, base_iri="file:///nasa", to_graph=graph)"""

Rows = Iterator[tuple[str, Cost, str, Cost, str]]  # the work, our cost, the peer, its cost, a remark


class Speed:
    def __init__(self, shared: Path, scratch: Path, glove: Path | None) -> None:
        self.shared, self.scratch, self.glove = shared, scratch, glove
        self.corpus, self.stages = shared / "corpora/enwiki-2018-AC.txt.gz", scratch / "stages"

    def placing(self) -> Rows:
        out = self.scratch / "out.tsv"
        for task in "mesh", "mag-cs":
            file = self.shared / "placement" / task / "vocabulary.ttl"
            stock = timed(sys.executable, self.shared / "tools/stock_baseline.py", file, out)
            ours = timed(*ONTOKOM, "suggest", file, "--top", 10, "-o", out, ONTOKOM_CACHE=mkdtemp(dir=self.scratch))
            yield f"cold `suggest`, {task}", ours, "stock baseline", stock, ""
        fuseki = Fuseki(Path(mkdtemp(dir=self.scratch))).start()
        try:
            yield from self._project(file, stock, "embedded")
            yield from self._project(file, stock, "Fuseki", store=fuseki.url(), user=USER)
        finally:
            fuseki.stop()

    def _project(self, file: Path, stock: Cost, name: str, **settings: str) -> Rows:
        """The daemon trains with one unlinked concept in the store. Then the thousand arrive."""
        prefix, *concepts = re.split(r"\n(?=<)", file.read_text("utf-8"))
        new = [block for block in concepts if "skos:broader" not in block and "skos:topConceptOf" not in block]
        first = '<urn:first> a skos:Concept ; skos:prefLabel "sparse attention"@en .'
        (project := Project(folder := Path(mkdtemp(dir=self.scratch)))).init(**settings, cache=str(folder / "cache"))
        (folder / "old.ttl").write_text("\n".join([prefix, first, *sorted(set(concepts) - set(new))]), "utf-8")
        project.load(folder / "old.ttl")
        with Daemon(folder, "daemon", "--every", "1s") as daemon:

            def a_pass(pattern: str, after: int = 0) -> Cost:
                seconds = float(daemon.logs(pattern, after)[1])
                return Cost(seconds, psutil.Process(daemon.process.pid).memory_info().rss / 2**20)

            cold = a_pass(r"done in (\S+) s")
            daemon.logs("idle")
            project.pause()
            daemon.next_logs("paused")
            edit(project, "\n".join(new))
            project.resume()
            busy = a_pass(r"done in (\S+) s.* waiting for review (9\d\d|1\d\d\d)")
            yield f"a daemon's pass for 1,000 new concepts, {name}", busy, "stock baseline", stock, ""
            idle = [a_pass(r"idle in (\S+) s", len(daemon.log.read_text())) for _ in range(5)]
            yield f"an idle pass, {name}", median(idle), "its cold pass", cold, ""
            project.pause()
            click = median(Cost(decision_seconds(daemon), idle[0].mebibytes) for _ in range(9))
        shell = timed(*ONTOKOM, "review", "accept", next(iter(project.review_list()))["concept"], folder=folder)
        yield f"a decision on the page, and the next page, {name}", click, "`review accept`", shell, ""
        terms = "graph neural network", "prompt caching", "vector database"
        term = median(timed(*ONTOKOM, "suggest", "--term", term, folder=folder) for term in terms)
        yield f"`suggest --term`, {name}", term, "stock baseline", stock, "with 1,000 concepts queued"

    def loading(self) -> Rows:
        file, folder = self.shared / "vocabularies/nasa-thesaurus.xml.gz", Path(mkdtemp(dir=self.scratch))
        Project(folder).init()
        peer = timed(sys.executable, "-c", RDFLIB, file)
        ours = timed(*ONTOKOM, "load", file, folder=folder).then(timed(*ONTOKOM, "scan", folder=folder))
        yield "`load` and `scan`, NASA thesaurus", ours, "rdflib", peer, "ours also writes it to disk"
        floor = timed(sys.executable, "-c", OXIGRAPH, file, folder / "bare")
        yield "Oxigraph's own loader on it, with nothing of ours", floor, "rdflib", peer, ""
        yield "`scan FILE`, NASA thesaurus", timed(*ONTOKOM, "scan", file), "rdflib", peer, ""

    def phrases(self) -> Rows:
        book, out = self.shared / "corpora/openstax-astronomy.jsonl.gz", self.scratch / "phrases.txt"
        call(text.nltk_phrases, book, out)
        found = (
            [row["term"] for row in Project(self.scratch).terms(book, top=10**6)],
            out.read_text("utf-8").split("\n"),
        )
        recall = " against ".join(str(len(glossary(self.shared) & set(map(plain, terms)))) for terms in found)
        ours, peer = call(text.our_phrases, self.corpus, self.stages), call(text.nltk_phrases, self.corpus, out)
        yield "text to counted noun phrases, 8M tokens", ours, "NLTK", peer, f"glossary terms found: {recall}"

    def vectors(self) -> Rows:
        call(text.write_tokens, self.corpus, self.stages, self.scratch / "tokens")
        ours = call(text.our_glove, self.corpus, self.stages, EPOCHS)
        if self.glove:
            script = f"""PATH={self.glove.resolve()}:$PATH
                vocab_count -min-count 5 < tokens > words
                cooccur -vocab-file words -window-size 15 < tokens > counts
                shuffle < counts > shuffled
                glove -vocab-file words -input-file shuffled -save-file glove -x-max 10 -vector-size 300 -binary 0 \\
                    -iter {EPOCHS} -threads {psutil.cpu_count()}"""
            peer = timed("bash", "-ec", script, folder=self.scratch)
            own, other = (
                WordVectors.load(self.stages / "vectors/words.npz"),
                WordVectors.load(self.scratch / "glove.txt"),
            )
            both = own, WordVectors(other.tokens, centred(other.vectors), own.forms)
            means = (np.mean([score for score, _ in similarities(words, self.shared).values()]) for words in both)
            remark = "mean Spearman: " + " against ".join(f"{mean:.3f}" for mean in means)
            yield f"GloVe, 300 dimensions, {EPOCHS} epochs", ours, "the reference C program", peer, remark

    def categories(self) -> Rows:
        call(text.our_glove, self.corpus, self.stages, EPOCHS)
        file = self.stages / "vectors/words.npz"
        ours, peer = call(text.our_categories, file), call(text.sklearn_categories, file)
        remark = f"k: {ours.output.strip()} against {peer.output.strip()}"
        yield f"categories for 20,000 terms, {len(text.KS)} values of k", ours, "scikit-learn", peer, remark


def decision_seconds(daemon: Daemon) -> float:
    browser = build_opener(HTTPCookieProcessor)
    shown = browser.open(daemon.url).read().decode()
    form = re.findall(r'name="(concept|seen|offered)" value="([^"]*)"', shown[shown.index('class="review"') :])
    fields = {name: html.unescape(value) for name, value in reversed(form)}
    start = time.perf_counter()
    with browser.open(daemon.url + "decide", urlencode(fields).encode()) as page:
        assert "Take back" in page.read().decode()
    return time.perf_counter() - start


def main() -> None:
    parts = "placing", "loading", "phrases", "vectors", "categories"
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--glove", type=Path, metavar="DIR")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    os.environ["ONTOKOM_PASSWORD"] = PASSWORD
    print("| Work | Seconds | MiB | Peer | Seconds | MiB | Times as fast | |", "|---" * 8 + "|", sep="\n")
    with TemporaryDirectory() as scratch:
        speed = Speed(arguments.shared.resolve(), Path(scratch), arguments.glove)
        for work, ours, name, peer, remark in (row for part in arguments.only for row in getattr(speed, part)()):
            ratio = f"{peer.seconds / ours.seconds:.1f}" if ours.seconds else f"over {peer.seconds / 0.005:,.0f}"
            own, other = (f"{cost.seconds:.2f} | {cost.mebibytes:,.0f}" for cost in (ours, peer))
            print("", work, own, name, other, ratio, remark, "", sep=" | ", flush=True)


if __name__ == "__main__":
    main()
