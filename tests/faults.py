"""Daemons that are killed over and over, on a store that fails, while others feed, edit, review and curate.

As a program, this is the command with one addition: a file that exists while it is sending a write.
"""

import random
import sys
import threading
import time
import urllib.error
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from ontokom_kg import OntokomError, Project
from ontokom_kg.cli.main import main
from ontokom_kg.graph.names import OK, OWL, SKOS
from ontokom_kg.store.embedded import EmbeddedStore
from ontokom_kg.store.remote import RemoteStore
from tests.faults_curator import Curator
from tests.java import PASSWORD, ROOT, USER, wait_for
from tests.promises import accepted_in, assert_no_cycle, assert_whole, links_in, records_in
from tests.running import Daemon
from tests.support import EX, concepts, edit, ledger, stored, turtle

KINDS = "truck bus oak pine fern boat car van rose palm wagon lily bean ship plane".split()  # noqa: SIM905


def word(rng):
    return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(4))


def described(name):
    return f':{name} a skos:Concept ; skos:prefLabel "{name.replace("-", " ")}"@en .\n'


def made_up_vocabulary(folder, rng, size):
    leaves = [(word(rng), rng.choice(KINDS)) for _ in range(size)]
    text = concepts("thing", *KINDS) + "".join(f":{kind} skos:broader :thing .\n" for kind in KINDS)
    return turtle(folder, text + "".join(f"{described(f'{n}-{k}')} :{n}-{k} skos:broader :{k} .\n" for n, k in leaves))


class Spoiler(ThreadingHTTPServer):
    """Stands before Fuseki. It drops some replies to updates, once they are committed, and cuts some answers."""

    def __init__(self, target, rng, counts):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(size := int(self.headers["Content-Length"]))
                if len(body) < size:
                    return
                headers = {name: self.headers[name] for name in ("Content-Type", "Accept", "Authorization")}
                try:
                    reply = urllib.request.urlopen(
                        urllib.request.Request(target + self.path.rstrip("/?"), body, headers)
                    )
                except urllib.error.HTTPError as error:
                    reply = error
                answer, spoil = reply.read(), self.server.spoiling and rng.random()
                if "update" in headers["Content-Type"] and spoil and spoil < 0.3:
                    counts["replies dropped after the commit"] += 1
                    return
                if "update" not in headers["Content-Type"] and spoil and spoil < 0.05:
                    counts["replies cut"] += 1
                    answer = answer[: len(answer) // 2]
                self.send_response(reply.status)
                self.send_header("Content-Type", reply.headers["Content-Type"] or "text/plain")
                self.send_header("Fuseki-Request-Id", reply.headers["Fuseki-Request-Id"] or "")
                self.end_headers()
                self.wfile.write(answer)

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.spoiling, self.url = True, f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_):
        """Either end dies now and then, on purpose."""


class FaultRun:
    def __init__(self, folder, seed, fuseki=None, size=400):
        self.rng, self.fuseki, self.counts = random.Random(seed), fuseki, Counter()
        self.fed, self.edits, self.decisions = [], set(), {}
        self.spoiler = fuseki and Spoiler(fuseki.emptied(), random.Random(seed), self.counts)
        settings = {"store": fuseki.url(), "user": USER, "password": PASSWORD} if fuseki else {}
        self.people = Project(folder / "people", **settings)
        self.people.init()
        self.people.load(made_up_vocabulary(folder, self.rng, size))
        self.original = stored(self.people).user
        words = partial(word, random.Random(f"curator {seed}"))
        self.curator = Curator(self.people, folder / "curator", words, self.counts)
        self.homes = [folder / "first", folder / "second"] if fuseki else [self.people.folder]
        for home in self.homes if fuseki else ():
            Project(home, **settings).init()

    def _start(self, home):
        (home / "writing").unlink(missing_ok=True)
        url = self.spoiler and self.spoiler.url
        environment = {"ONTOKOM_SCORER": "head", "PYTHONPATH": str(ROOT), "ONTOKOM_PASSWORD": PASSWORD}
        environment |= {"ONTOKOM_STORE": url, "ONTOKOM_UPDATE_URL": f"{url}/update"} if url else {}
        launcher = (sys.executable, "-m", "tests.faults")
        return Daemon(home, "daemon", "--every", "1s", launcher=launcher, **environment)

    def _edit(self, text):
        """Until it is acknowledged, as a careful client would."""
        for _ in range(200):
            with suppress(OntokomError):
                return edit(self.people, text)
            time.sleep(0.2)
        raise AssertionError("the store never came back")

    def _feed(self, rng):
        names = [f"{word(rng)}-{rng.choice(KINDS)}" for _ in range(3)] + [word(rng)]
        self._edit("".join(map(described, names)))
        self.fed += names

    def _meddle(self, rng):
        name = rng.choice(self.fed[-8:])
        triple = rng.choice([(EX + name, SKOS.broader, EX + rng.choice(KINDS)), (EX + name, OWL.deprecated, None)])
        self._edit(f"<{triple[0]}> <{triple[1]}> {f'<{triple[2]}>' if triple[2] else 'true'}")
        self.edits.add(triple)
        self.counts["outside edits"] += 1

    def _review(self, rng):
        with suppress(OntokomError):
            listed = self.people.review_list(asserted=rng.random() < 0.3)
            rows = [row for row in listed if row["kind"] == "parent" and row["concept"].removeprefix(EX) in self.fed]
            rows = [row for row in rows if row["parent"].startswith(EX)]  # the curator may take the others away
            if rows := [row for row in rows if row["concept"] not in self.decisions]:
                row, accept = rng.choice(rows), rng.random() < 0.6
                self.decisions[row["concept"]] = None
                (self.people.review_accept if accept else self.people.review_reject)(row["concept"], row["parent"])
                self.decisions[row["concept"]] = row["parent"], OK.Accepted if accept else OK.Rejected
                self.counts["acknowledged decisions"] += 1

    def _others(self, stop, rng):
        while not stop.wait(1):
            self._review(rng)
            if rng.random() < 0.3:
                self._meddle(rng)

    def _curate(self, stop):
        self.curator.round()
        while not stop.wait(1):
            self.curator.round()

    def run(self, kills, during_writes, restarts=0):
        self._feed(self.rng)
        daemons, stop = [self._start(home) for home in self.homes], threading.Event()
        others = threading.Thread(target=self._others, args=(stop, random.Random(self.rng.random())))
        others.start()
        curating = ThreadPoolExecutor(1).submit(self._curate, stop)
        try:
            while self.counts["kills"] < kills or self.counts["kills during a write"] < during_writes:
                self._round(daemons, kills, during_writes, restarts)
                if curating.done():
                    curating.result()
                if self.counts["kills"] % 10 == 2:  # a lull, or no review would ever get through
                    decided = self.counts["acknowledged decisions"]
                    wait_for(lambda: self.counts["acknowledged decisions"] > decided, what="a review")  # noqa: B023
            stop.set()
            others.join()
            curating.result()
            if self.spoiler:
                self.spoiler.spoiling = False
            for daemon in daemons:
                daemon.next_logs(r"pass \d+ idle")
        finally:
            stop.set()
            for daemon in daemons:
                daemon.__exit__()
        return self.counts

    def _round(self, daemons, kills, during_writes, restarts):
        assert self.counts["kills"] < 3 * kills + 10, "no kill lands in a write"
        self._feed(self.rng)
        marks = [home / "writing" for home in self.homes]
        # The aimed kills and the restarts are spread over the run.
        aimed = self.counts["kills during a write"] * kills <= self.counts["kills"] * during_writes
        deadline = time.monotonic() + (60 if aimed else self.rng.uniform(0, 3))
        while time.monotonic() < deadline and not (aimed and any(mark.exists() for mark in marks)):
            time.sleep(0.001)
        if self.counts["restarts"] * kills < self.counts["kills"] * restarts and self.counts["restarts"] < restarts:
            self.fuseki.stop()
            self.fuseki.start()
            self.counts["restarts"] += 1
        victim = next((place for place, mark in enumerate(marks) if mark.exists()), self.rng.randrange(len(marks)))
        time.sleep(self.rng.uniform(0, 0.004))
        assert daemons[victim].process.poll() is None, daemons[victim].log.read_text()
        daemons[victim].__exit__()
        assert "Traceback" not in daemons[victim].log.read_text(), daemons[victim].log.read_text()
        self.counts["kills"] += 1
        self.counts["kills during a write"] += marks[victim].exists()
        daemons[victim] = self._start(self.homes[victim])

    def check(self):
        data = stored(self.people)
        assert_whole(data)
        assert links_in(data.links) == {link for link in accepted_in(data.provenance) if link[1]}
        assert_no_cycle(links_in(data.user | data.links))
        records = {(r[OK.child], r[OK.parent]): r for r in records_in(data.provenance) if OK.parent in r}
        unattended = [child for (child, _), record in accepted_in(data.provenance).items() if OK.reviewer not in record]
        assert len(unattended) == len(set(unattended)), Counter(unattended).most_common(3)
        # If the gate closes early, the reviewer gets round to every asserted link. The runs still show them.
        by_passes = sum(run.links for run in ledger(self.people).runs.values() if run.kind == "enrich")
        assert by_passes
        self.counts |= {"links asserted by passes": by_passes, "of them unreviewed at the end": len(unattended)}
        settled = {child for child, _ in records} | {concept for concept, _, _ in self.edits}
        assert {EX + name for name in self.fed} <= settled
        assert self.counts["acknowledged decisions"]
        for concept, (parent, status) in filter(lambda item: item[1], self.decisions.items()):
            assert (records[concept, parent][OK.status], OK.reviewer in records[concept, parent]) == (status, True)
        assert self.original <= data.user
        rest = data.user - self.original - self.curator.check(data)
        news = {(s, p, None if p == OWL.deprecated else o) for s, p, o in rest}
        assert (self.edits <= news, len(news - self.edits)) == (True, 2 * len(self.fed))
        self.counts |= {"concepts fed": len(self.fed)}
        return self.counts


def _marking(update):
    def marked(store, text):
        ours = "ok:writing" in text and threading.current_thread() is threading.main_thread()
        if ours:
            Path("writing").touch()
        try:
            return update(store, text)
        finally:
            if ours:
                Path("writing").unlink()

    return marked


if __name__ == "__main__":
    EmbeddedStore.update, RemoteStore.update = _marking(EmbeddedStore.update), _marking(RemoteStore.update)
    main()
