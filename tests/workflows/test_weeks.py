"""Weeks of random edits to a master file, with loads, passes, reviews, applies and undos in between."""

import random
from collections import Counter
from contextlib import suppress

import pyoxigraph as ox
import pytest

from ontokom_kg import CheckError, InputError, Project
from ontokom_kg.graph.names import OK, OWL, RDF, SKOS, XSD
from ontokom_kg.store.terms import Literal, node, plain
from tests.faults import KINDS, word
from tests.promises import accepted_in, assert_no_cycle, assert_whole, links_in
from tests.support import EX, ledger, stored

WEEKS = 6


class Team:
    def __init__(self, project, master, seed):
        self.project = Project(project.folder, scorer="head", id_pattern=EX + "C{:04d}")
        self.master, self.rng, self.counts = master, random.Random(seed), Counter()
        kinds = KINDS[:5]
        triples = {triple for kind in kinds for triple in self._concept(kind, "thing")} | self._concept("thing")
        self._save(triples.union(*(self._concept(f"{word(self.rng)}-{kind}", kind) for kind in kinds * 4)))

    @staticmethod
    def _concept(name, parent=None):
        label = Literal(name.replace("-", " "), "en")
        triples = {(EX + name, RDF.type, SKOS.Concept), (EX + name, SKOS.prefLabel, label)}
        return triples | ({(EX + name, SKOS.broader, EX + parent)} if parent else set())

    def _triples(self):
        return {tuple(map(plain, quad.triple)) for quad in ox.parse(path=self.master)}

    def _save(self, triples):
        rows = [ox.Triple(*map(node, triple)) for triple in sorted(triples, key=str)]
        ox.serialize(rows, self.master, prefixes={"": EX, "skos": SKOS.iri})

    def edit_master(self):
        triples, kind = self._triples(), self.rng.choice(KINDS[:5])
        leaves = {s for s, _, _ in triples} - {o for _, _, o in triples} - {EX + name for name in KINDS}
        ours = {end for link in links_in(stored(self.project).links) for end in link} & leaves
        leaf = self.rng.choice(sorted(ours if ours and self.rng.random() < 0.7 else leaves))

        def without(name):
            return {(s, p, o) for s, p, o in triples if s != leaf or name not in (p, None)}

        self._save(
            self.rng.choice(
                [
                    triples | self._concept(f"{word(self.rng)}-{kind}"),
                    triples | self._concept(f"{word(self.rng)}-{kind}"),
                    without(SKOS.broader) | {(leaf, SKOS.broader, EX + kind)},
                    without(SKOS.broader),
                    without(SKOS.prefLabel) | {(leaf, SKOS.prefLabel, Literal(f"{word(self.rng)} {kind}", "en"))},
                    triples | {(leaf, OWL.deprecated, Literal("true", None, XSD.boolean))},
                    without(None),
                ]
            )
        )

    def send_terms(self):
        rows = [(word(self.rng), kind, self.rng.choice([kind, ""])) for kind in self.rng.choices(KINDS[:5], k=2)]
        (sheet := self.master.with_name("terms.csv")).write_text(
            "term,parent\n" + "".join(f"{name} {kind},{parent}\n" for name, kind, parent in rows)
        )
        self.project.load(sheet)

    def review(self):
        self.project.enrich()
        for row in self.rng.choices(
            rows := [row for row in self.project.review_list() if row["rank"] in (1, 2)], k=2 * bool(rows)
        ):
            with suppress(CheckError, InputError):
                decide = self.rng.choice([self.project.review_accept] * 4 + [self.project.review_reject])
                decide(row["concept"], row["parent"])
                if self.rng.random() < 0.15:
                    self.project.review_discard(row["concept"])

    def apply(self):
        """Onto the master as it is, and if that has moved on too far, after loading it."""
        before = self._triples()
        try:
            self.project.apply(self.master)
        except (CheckError, InputError):
            assert self._triples() == before
            self.load()
            self.project.apply(self.master)
        once = self.master.read_bytes()
        self.project.apply(self.master)
        assert (self.master.read_bytes(), before <= self._triples()) == (once, True)
        self.counts["triples applied"] += len(self._triples() - before)

    def undo(self):
        run = self.rng.choice([run for run in ledger(self.project).history() if not run.undone_by][:3])
        before = stored(self.project)
        if len([other for other in ledger(self.project).runs.values() if other.loaded and other.stands]) > 1:
            try:
                self.project.undo(run.name)
                self.counts["undos"] += 1
            except CheckError:
                assert stored(self.project) == before

    def load(self):
        accepted = {s.key for s in ledger(self.project) if s.accepted and s.reviewed}
        self.project.load(self.master)
        data, master, records = stored(self.project), self._triples(), ledger(self.project)
        assert data.user == master
        assert_no_cycle(links_in(data.user | data.links))

        # Of ours there is only what is not yet applied, or awaits review.
        terms = {s for s, p, _ in data.links if p == RDF.type}
        labels = Counter(o for _, p, o in master | data.links if p == SKOS.prefLabel)
        live = ({s for s, _, _ in master} - {s for s, p, _ in master if p == OWL.deprecated}) | terms
        assert max(labels.values()) == 1
        assert all(s in terms or p == SKOS.broader for s, p, _ in data.links)
        assert links_in(data.links) == {link for link in accepted_in(data.provenance) if link[1]}
        for child, parent in links_in(data.links):
            assert {child, parent} <= live and (child, SKOS.broader, parent) not in master
            is_placed = any(s == child and p == SKOS.broader for s, p, _ in master)
            assert not is_placed or OK.reviewer in accepted_in(data.provenance)[child, parent]

        # No decision is lost: it stands, is the master's, or is back before a reviewer.
        finals = {term: final for final, term in records.identifiers.items()}
        for kind, concept, _, target, _ in accepted:
            names = [(concept, finals.get(concept)), (target, finals.get(target))]
            found = [s for s in records if s.kind == kind and s.concept in names[0] and s.target in names[1]]
            assert any(s.accepted or s.returned or s.status == "adopted" for s in found)
        self.counts["adopted"] = sum(s.status == "adopted" for s in records)


@pytest.mark.parametrize(
    ("any_project", "seed"), [("embedded", 1), ("embedded", 2), ("ds", 3)], indirect=["any_project"]
)
def test_after_each_load_the_project_holds_the_master_and_what_is_not_yet_in_it(any_project, tmp_path, seed):
    team = Team(any_project, tmp_path / "master.ttl", seed)
    team.load()
    steps = [team.edit_master] * 3 + [team.send_terms, team.review, team.review, team.apply, team.undo]
    for _ in range(WEEKS):
        for step in team.rng.sample(steps, len(steps)):
            step()
            assert_whole(stored(team.project))
        team.load()
    assert all(team.counts[name] for name in ("triples applied", "undos", "adopted"))
    assert not [row for row in team.project.validate() if row["origin"] == "ours"]
