"""Suggesting and reviewing from the shell."""

import compileall
import csv
import random
import subprocess
import sys
from pathlib import Path
from statistics import median

from benchmarks.speed.table import REPEATS, ROOT, Bench, Row, Rows, Target, as_fast
from benchmarks.timing import ONTOKOM, Cost, call, timed
from ontokom_kg.graph.edits import to_oxigraph
from ontokom_kg.graph.names import RUN, SKOS, digest
from ontokom_kg.graph.read.kept import READING
from ontokom_kg.graph.records import SUGGESTION
from ontokom_kg.suggestions.ledger import run_triples, suggestion_triples
from ontokom_kg.suggestions.record import Run, Suggestion
from ontokom_kg.types import quiet
from ontokom_kg.workspace import opened

RELEASE = "f6eb56c"
TERMS = "graph neural network", "prompt caching", "vector database"
DECISIONS, OFFERED = 10_000, 5


def stock_baseline(bench: Bench, task: str) -> Cost:
    script = bench.shared / "tools/stock_baseline.py"
    return timed(sys.executable, script, bench.vocabulary(task), bench.scratch / "stock.tsv")


def placing(bench: Bench) -> Rows:
    for task in "mesh", "mag-cs":
        command = "suggest", bench.vocabulary(task), "--top", 10, "-o", "out.tsv"
        ours = timed(*ONTOKOM, *command, folder=bench.scratch, ONTOKOM_CACHE=str(bench.folder()))
        theirs = stock_baseline(bench, task)
        yield Row(f"cold `suggest`, {task}", ours, "stock baseline", theirs, as_fast(3), "both cold")


def _release(bench: Bench) -> Path:
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE], capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x", "-C", folder := bench.folder()], input=archive, check=True)
    compileall.compile_dir(folder / "ontokom_kg", quiet=1)
    return folder


def commands(bench: Bench) -> Rows:
    """Each version has its own project, and they take turns."""
    file = bench.vocabulary("mag-cs")
    with file.with_name("gold.tsv").open(encoding="utf-8") as gold:
        links = list({row["concept"]: row["parent"] for row in csv.DictReader(gold, delimiter="\t")}.items())
    projects = {code: bench.project(PYTHONPATH=code) for code in (str(ROOT), str(_release(bench)))}

    def both(*command: object) -> list[Cost]:
        return [timed(*ONTOKOM, *command, folder=folder, PYTHONPATH=code) for code, folder in projects.items()]

    both("load", file)
    both("enrich", "--review-only")
    rounds = [
        [both("status"), both("review", "accept", *link), both("undo", "last"), both("suggest", "--term", term)]
        for link, term in zip(links, TERMS[:REPEATS], strict=False)
    ]
    remark = "both have a model and vectors; ours also has its reading kept"
    for name, costs in zip(
        ("status", "review accept", "undo", "suggest --term"), zip(*rounds, strict=True), strict=True
    ):
        ours, theirs = map(median, zip(*costs, strict=True))
        yield Row(f"`{name}`, mag-cs with 1,000 queued", ours, "the first release", theirs, as_fast(2), remark)
    (projects[str(ROOT)] / "store" / READING).unlink()
    ours, theirs = both("status")
    yield Row(
        "`status` without the kept reading", ours, "the first release", theirs, remark="as after a daemon has run"
    )


def queue_new_concepts(folder: str) -> None:
    """Made-up suggestions for each new concept, as ranking takes minutes, and a sheet that accepts each first one."""
    rng, run = random.Random(0), Run(RUN + "20270101T000000-000000", "enrich", "2027-01-01T00:00:00Z", "a model")
    sheet, triples = "decision,concept,parent\n", run_triples(run)
    with opened(Path(folder), quiet) as workspace:
        now = workspace.read()
        parents = sorted(now.own.parents)
        for concept in (iri for iri in now.concepts if iri.startswith("urn:new:")):
            offered = rng.sample(parents, OFFERED)
            sheet += f"accept,{concept},{offered[0]}\n"
            for rank, parent in enumerate(offered, 1):
                scores = {"confidence": rng.random() / rank, "score": rng.random(), "scores": {"cnn": rng.random()}}
                evidence = f'its nearest concept "{now.label(rng.choice(parents))}" is under this parent'
                record = Suggestion(concept, parent, relation=SKOS.broader, rank=rank, evidence=evidence, **scores)
                triples += suggestion_triples(
                    record._replace(iri=SUGGESTION + digest(*record.key, size=20), run=run.iri)
                )
        workspace.store.add(to_oxigraph((*triple, workspace.config.provenance_graph) for triple in triples))
    Path(folder, "sheet.csv").write_text(sheet, "utf-8")


def deciding(bench: Bench) -> Rows:
    folder = bench.project()
    new = "".join(f'<urn:new:{n}> a skos:Concept ; skos:prefLabel "term {n}"@en .\n' for n in range(DECISIONS))
    (folder / "master.ttl").write_text(bench.vocabulary("mag-cs").read_text("utf-8") + new, "utf-8")
    timed(*ONTOKOM, "load", "master.ttl", folder=folder)
    call(queue_new_concepts, folder)
    remark = f"each decision passes over {OFFERED - 1} other suggestions"
    for name, argument in ("review import", "sheet.csv"), ("undo", "last"):
        cost = timed(*ONTOKOM, *name.split(), argument, folder=folder)
        assert len(cost.output.splitlines()) == 1 + DECISIONS * OFFERED
        work, gigabytes = f"`{name}` of {DECISIONS:,} decisions on mag-cs", cost.mebibytes * 2**20 / 1e9
        yield Row(work, cost, target=Target("GB", 1), remark=remark, figure=gigabytes)
