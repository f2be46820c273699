"""The daemon and its page, on the embedded store and on Fuseki."""

import html
import os
import re
import time
from pathlib import Path
from statistics import median
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, build_opener

import psutil

from benchmarks.speed.shell import TERMS, stock_baseline
from benchmarks.speed.table import Bench, Row, Rows
from benchmarks.timing import ONTOKOM, Cost, timed
from ontokom_kg import Project
from tests.java import PASSWORD, USER, Fuseki
from tests.running import Daemon
from tests.support import edit

WARM = "warm beside cold: ours has a model, and the old concepts' vectors"


def daemon(bench: Bench) -> Rows:
    os.environ["ONTOKOM_PASSWORD"] = PASSWORD
    file, stock = bench.vocabulary("mag-cs"), stock_baseline(bench, "mag-cs")
    yield from _project(bench, file, stock, "embedded")
    fuseki = Fuseki(bench.folder()).start()
    try:
        yield from _project(bench, file, stock, "Fuseki", store=fuseki.url(), user=USER)
    finally:
        fuseki.stop()


def _project(bench: Bench, file: Path, stock: Cost, name: str, **settings: str) -> Rows:
    """The daemon trains with one unlinked concept in the store. Then the thousand arrive."""
    prefix, *concepts = re.split(r"\n(?=<)", file.read_text("utf-8"))
    new = [block for block in concepts if "skos:broader" not in block and "skos:topConceptOf" not in block]
    first = '<urn:first> a skos:Concept ; skos:prefLabel "sparse attention"@en .'
    (project := Project(folder := bench.folder())).init(**settings, cache=str(folder / "cache"))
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
        yield Row(f"a daemon's pass for 1,000 new concepts, {name}", busy, "stock baseline", stock, remark=WARM)
        idle = [a_pass(r"idle in (\S+) s", len(daemon.log.read_text())) for _ in range(5)]
        yield Row(f"an idle pass, {name}", median(idle), "its cold pass", cold, remark="warm beside cold")
        project.pause()
        click = median(Cost(decision_seconds(daemon), idle[0].mebibytes) for _ in range(9))
    link = next(row for row in project.review_list() if row["kind"] == "parent")
    shell = timed(*ONTOKOM, "review", "accept", link["concept"], link["parent"], folder=folder)
    yield Row(
        f"a decision on the page, and the next page, {name}",
        click,
        "`review accept`",
        shell,
        remark="warm beside a new process",
    )
    term = median(timed(*ONTOKOM, "suggest", "--term", term, folder=folder) for term in TERMS)
    yield Row(f"`suggest --term`, {name}", term, "stock baseline", stock, remark=WARM)


def decision_seconds(daemon: Daemon) -> float:
    browser = build_opener(HTTPCookieProcessor)
    shown = browser.open(daemon.url).read().decode()
    form = re.findall(r'name="(concept|seen|offered)" value="([^"]*)"', shown[shown.index('class="review"') :])
    fields = {name: html.unescape(value) for name, value in reversed(form)}
    start = time.perf_counter()
    with browser.open(daemon.url + "decide", urlencode(fields).encode()) as page:
        assert "Take back" in page.read().decode()
    return time.perf_counter() - start
