"""Someone who curates a master file during the fault run, with every kind of suggestion, loads, applies and undos."""

import os
import subprocess
import sys
import time

from ontokom_kg import CheckError, InputError, StoreError
from ontokom_kg.graph.edits import to_triples
from ontokom_kg.graph.files import rdf
from ontokom_kg.graph.names import OWL, SKOS
from tests.java import PASSWORD, ROOT
from tests.support import PROLOGUE

SHELF = "https://example.org/shelf/"
PATIENCE = 300  # seconds for one step


def shelved(label, place="skos:broader shelf:shelf"):
    return f'shelf:{label} a skos:Concept ; skos:prefLabel "{label}"@en ; skos:inScheme shelf:scheme ; {place} .\n'


class Curator:
    def __init__(self, project, folder, word, counts):
        self.project, self.folder, self.word, self.counts = project, folder, word, counts
        self.master, self.stated, self.unstated = folder / "shelf.ttl", set(), set()
        folder.mkdir()
        top = shelved("shelf", "skos:topConceptOf shelf:scheme")
        self.master.write_text(f"{PROLOGUE}PREFIX shelf: <{SHELF}>\nshelf:scheme a skos:ConceptScheme .\n{top}")

    def _do(self, name, *arguments, **keywords):
        """Until it is acknowledged. If an answer was lost, the concept that the step takes away may be gone."""
        deadline, is_repeated = time.monotonic() + PATIENCE, False
        while True:
            try:
                return getattr(self.project, name)(*arguments, **keywords)
            except InputError:
                if is_repeated:
                    return None
                raise
            except (StoreError, CheckError):
                if time.monotonic() > deadline:
                    raise
            is_repeated = True
            time.sleep(0.2)

    def _killed_and_done(self, name, file):
        """First as a command that is killed while it writes."""
        (mark := self.folder / "writing").unlink(missing_ok=True)
        command = [sys.executable, "-m", "tests.faults", "-C", self.project.folder, name, file]
        environment = os.environ | {"PYTHONPATH": str(ROOT), "ONTOKOM_PASSWORD": PASSWORD}
        with (log := self.folder / "log").open("w") as out:
            process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=out, stderr=out)
            while process.poll() is None and not mark.exists():
                time.sleep(0.001)
            process.kill()
            process.wait()
        assert "Traceback" not in log.read_text(), log.read_text()
        self.counts["loads and applies killed during a write"] += mark.exists()
        self._do(name, file)
        self.counts["applies" if name == "apply" else "loads"] += 1

    def _publish(self, *labels):
        self.master.write_text(self.master.read_text() + "".join(map(shelved, labels)))
        self._killed_and_done("load", self.master)

    def round(self):
        parent, moved, twin, heir, placed, top, unwanted, synonym, adopted = (self.word() for _ in range(9))
        self._publish(parent, moved, twin, heir)
        rows = "".join(f"{term},what {term} means\n" for term in (placed, top, unwanted, synonym, adopted))
        (terms := self.folder / "terms.csv").write_text(f"label,definition\n{rows}")
        self._killed_and_done("load", terms)
        self._publish(adopted)
        self._do("review_describe", adopted)
        self._do("review_move", moved, parent, old="shelf")
        self._do("review_merge", twin, heir)
        self._do("review_relate", moved, heir)
        self._do("review_accept", placed, parent)
        self._do("review_top", top)
        self._do("review_discard", unwanted)
        self._do("review_merge", synonym, parent)
        if run := self._do("review_relate", parent, heir).summary["run"]:
            self._do("undo", run)
            self.unstated.add((parent, SKOS.related, heir))
            self.counts["undos"] += 1
        self._killed_and_done("apply", self.master)
        self._killed_and_done("load", self.master)
        self.stated |= {
            (adopted, SKOS.definition, f"what {adopted} means"),
            (moved, SKOS.broader, parent),
            (twin, OWL.deprecated, "true"),
            (heir, SKOS.altLabel, twin),
            (moved, SKOS.related, heir),
            (placed, SKOS.broader, parent),
            (top, SKOS.topConceptOf, SHELF + "scheme"),
            (parent, SKOS.altLabel, synonym),
        }
        self.unstated |= {
            (moved, SKOS.broader, "shelf"),
            *((term, SKOS.prefLabel, term) for term in (unwanted, synonym)),
        }
        self.counts["rounds with every kind"] += 1

    def check(self, data):
        """The master has each decision once, and the store has the master. Returns the master's triples."""
        master = to_triples(rdf.read(self.master).quads)
        labels = {s: str(o) for s, p, o in master if p == SKOS.prefLabel}
        by_labels = {(labels.get(s), p, labels.get(o, str(o))) for s, p, o in master}
        assert len(set(master)) == len(master) and len(set(labels.values())) == len(labels)
        assert self.stated and self.stated <= by_labels, self.stated - by_labels
        assert self.unstated.isdisjoint(by_labels), self.unstated & by_labels
        assert set(master) <= data.user
        assert not any(p == SKOS.prefLabel for _, p, _ in data.links), "a term of ours is left"
        return set(master)
