"""Loading, validating and patching files."""

import random
import re
import shutil
import sys
from itertools import islice
from statistics import median

from benchmarks.scale import PREFIX, copies
from benchmarks.speed.table import REPEATS, Bench, Row, Rows, Target, as_fast
from benchmarks.timing import ONTOKOM, timed
from tests.java import ROOT, jars

LEVELS, PARENTS, CHANGES = 10, 5, 20


def loading(bench: Bench) -> Rows:
    file = shutil.copy(bench.shared / "vocabularies/nasa-thesaurus.xml.gz", bench.scratch / "nasa.rdf.gz")
    jena = "java", "-cp", f"{jars(ROOT / 'docker')}/*", "tdb2.tdbloader", "--loc"
    theirs, ours = timed(*jena, bench.folder(), file), timed(*ONTOKOM, "load", file, folder=bench.project())
    remark = "both cold; ours builds six indexes, and Jena three"
    yield Row("`load` of the NASA thesaurus", ours, "Jena's `tdb2.tdbloader`", theirs, as_fast(1.5), remark)
    size = (file := bench.scratch / "tenfold.ttl").write_bytes(copies(bench.shared, 10).encode())
    ours = timed(*ONTOKOM, "load", file, folder=bench.project())
    work, target = f"`load` of mag-cs ten times over, {size / 2**20:.0f} MiB of Turtle", Target("bytes a byte", 20)
    yield Row(work, ours, target=target, remark="cold", figure=ours.mebibytes * 2**20 / size)


def tangled(count: int) -> str:
    """Concepts in levels of one size, each with several parents in the level above."""
    rng, width = random.Random(0), count // LEVELS
    lines = [f'<urn:c:{n}> a skos:Concept ; skos:prefLabel "concept {n}"@en .\n' for n in range(count)]
    for n in range(width, count):
        above = range((n // width - 1) * width, n // width * width)
        lines += [f"<urn:c:{n}> skos:broader <urn:c:{parent}> .\n" for parent in rng.sample(above, PARENTS)]
    return PREFIX + "".join(lines)


def validating(bench: Bench) -> Rows:
    def validate(file):
        return median(timed(*ONTOKOM, "validate", file, folder=bench.scratch) for _ in range(REPEATS))

    skosify = sys.executable, "-c", "from skosify.cli import main; main()", "-o", bench.scratch / "out.ttl"
    for name, file in ("unesco.ttl", bench.shared / "vocabularies/unesco.ttl"), ("mag-cs", bench.vocabulary("mag-cs")):
        theirs = median(timed(*skosify, file) for _ in range(REPEATS))
        remark = "both cold; Skosify also mends the file and writes it"
        yield Row(f"`validate FILE`, {name}", validate(file), "Skosify", theirs, as_fast(5), remark)
    costs = {}
    for count in 300, 3000:
        (file := bench.scratch / "tangled.ttl").write_text(tangled(count), "utf-8")
        costs[count] = validate(file)
    work = "`validate FILE`, 3,000 concepts in ten levels with five parents each"
    yield Row(work, costs[3000], "the same with 300", costs[300], Target("times the time", 12), "with start-up")


def following(bench: Bench) -> Rows:
    """Half of the changes place a concept, and half move one. The master that has them is then loaded."""
    text = bench.vocabulary("mag-cs").read_text("utf-8")
    described = dict(re.findall(r"^<(\S+)> a (.*?) \.$", text, re.MULTILINE | re.DOTALL))
    parents = described.keys() & re.findall(r"<(\S+)>", " ".join(described.values()))
    leaves = [(iri, rest) for iri, rest in described.items() if iri not in parents]
    targets = iter(random.Random(0).sample(sorted(parents), CHANGES))
    sheet = "decision,concept,parent\n"
    for decision, links in ("accept", 0), ("move", 1):
        chosen = islice((iri for iri, rest in leaves if rest.count("<http") == links), CHANGES // 2)
        sheet += "".join(f"{decision},{iri},{next(targets)}\n" for iri in chosen)
    rounds = []
    for _ in range(REPEATS):
        folder = bench.project()
        (folder / "master.ttl").write_text(text, "utf-8")
        (folder / "sheet.csv").write_text(sheet, "utf-8")
        steps = (
            ("load", "master.ttl"),
            ("review", "import", "sheet.csv"),
            ("apply", "master.ttl"),
            ("load", "master.ttl"),
        )
        rounds.append([timed(*ONTOKOM, *step, folder=folder) for step in steps])
        assert len(rounds[-1][2].output.splitlines()) == 1 + CHANGES
    first, _, applied, again = map(median, zip(*rounds, strict=True))
    target, remark = Target("times the time", 2), "warm beside cold: the reading is kept"
    yield Row(f"`apply` of {CHANGES} changes to mag-cs", applied, "its first `load`", first, target, remark)
    yield Row(f"`load` of the master with those {CHANGES} edits", again, "its first `load`", first, target, remark)
