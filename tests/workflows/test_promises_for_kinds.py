"""Random decisions of every kind, between edits, applies and undos, with the promises checked at each step."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from ontokom_kg import CheckError, InputError, Project
from ontokom_kg.graph.files import export
from ontokom_kg.graph.names import OWL, RDF, RDFS, SKOS, XSD
from ontokom_kg.graph.read.links import Links
from ontokom_kg.graph.statements import Some, folded, unfolded
from ontokom_kg.store.terms import Literal
from ontokom_kg.suggestions.kinds import KINDS, kind_of
from ontokom_kg.suggestions.snapshot import read_whole
from ontokom_kg.suggestions.write.change import Change, minted
from ontokom_kg.types import Concept
from ontokom_kg.workflows.apply import commands
from ontokom_kg.workflows.load.command import load
from ontokom_kg.workflows.load.term_lists.reading import ListOptions
from ontokom_kg.workflows.review import decisions
from ontokom_kg.workflows.undo import undo
from tests.promises import assert_no_cycle, assert_whole, links_in
from tests.support import EX, workspace

CONCEPTS = 24
PART_OF = EX + "partOf"


def pairs(links):
    return {(child, parent) for child, parents in links.parents.items() for parent in parents}


CHOSEN_KINDS = [name for name in KINDS if name != "describe"]  # which only an adoption suggests


class Curators:
    """On a server the master is the graph, and else a file."""

    def __init__(self, it, master, seed, is_owl):
        self.it, self.master, self.rng, self.counts, self.sent = it, master, random.Random(seed), Counter(), set()
        self.link, self.label = (RDFS.subClassOf, RDFS.label) if is_owl else (SKOS.broader, SKOS.prefLabel)
        names = [f"{EX}c{number}" for number in range(CONCEPTS)]
        statements = {(PART_OF, RDF.type, OWL.ObjectProperty)}
        for number, iri in enumerate(names):
            statements.add((iri, RDF.type, OWL.Class if is_owl else SKOS.Concept))
            statements.add((iri, self.label, Literal(f"concept {number}", "en")))
            if number > 2:
                statements.add((iri, self.link, self.rng.choice(names[:number])))
            elif not is_owl:
                statements.add((iri, SKOS.topConceptOf, EX + "scheme"))
            if is_owl and number % 5 == 4:
                statements.add((iri, self.link, Some(PART_OF, self.rng.choice(names[:number]))))
        self._publish(statements)
        self.earlier = self.now = it.read()

    def _publish(self, statements):
        export.write(self.master, unfolded(statements))
        load(self.it, [self.master], "replace", ListOptions("", ""))

    def _stored(self):
        data = read_whole(self.it.dataset())[0]
        return set(folded(data.user)), set(folded(data.links))

    def _concept(self, now, ours=False):
        live = sorted(filter(now.is_live, now.concepts))
        touched = sorted({end for s in now.ledger if s.accepted for end in (s.concept, s.target)}.intersection(live))
        return self.rng.choice((ours and sorted(now.terms)) or self.rng.choice([live, touched]) or live)

    def _named(self, now, kind):
        concept = self._concept(now, ours=kind in ("parent", "top", "discard") or self.rng.random() < 0.3)
        target = self._concept(now) if KINDS[kind].takes_target else ""
        old = self.rng.choice([*sorted(now.links.parents.get(concept, ())) * 4, ""])
        return decisions.named(now, concept, target, kind, old)

    def send_terms(self):
        labels = [f"term {len(self.sent) + number}" for number in range(2)]
        self.sent.update(labels)
        terms = [Concept(self.now.new_iri(label), label) for label in labels]
        self.it.commit(self.now, lambda now: Change("load", terms=minted(now, terms), person="al"))

    def audit(self):
        found = (self._named(self.now, kind)._replace(source="") for kind in ("move", "merge", "relate"))
        fitting = [s for s in found if not s.iri and not kind_of(s).objection(self.now, s)]
        assert not any(s.accepted for s in self.it.commit(self.now, lambda _: Change("audit", fitting)).written)

    def decide(self):
        """Some decisions at once, and perhaps on what the reviewer saw some steps ago."""
        seen = self.rng.choice([self.now, self.now, self.earlier])
        kinds = self.rng.choices([*CHOSEN_KINDS, "move", "merge", "parent"], k=self.rng.choice([1, 3]))
        chosen = {s.concept: s for s in (self._named(seen, kind) for kind in kinds)}
        made = [decisions.Decision(concept, seen.stamp(concept), accept=[s]) for concept, s in chosen.items()]
        if (records := sorted(seen.ledger, key=lambda s: s.key)) and self.rng.random() < 0.2:
            s = self.rng.choice(records)
            made = [decisions.Decision(s.concept, seen.stamp(s.concept), reject=[s])]
        user = self._stored()[0]
        table, after = decisions.decide(self.it, seen, made, "bo")
        self.counts.update(row["kind"] for row in table if row["status"] == "accepted")
        assert self._stored()[0] == user
        if table.summary["run"] and seen is self.now:
            assert pairs(after.links) == pairs(self.it.read().links)

    def edit(self):
        """An editor moves or deprecates a leaf."""
        user, own = self._stored()[0], self.now.own
        leaves = sorted(c for c in own.parents if not own.children.get(c) and c not in self.now.actual.retired)
        leaf, rest = self.rng.choice(leaves), sorted(self.now.own.children.keys() - self.now.actual.retired.keys())
        user = {
            (s, p, o) for s, p, o in user if (s, p) != (leaf, self.link) and not (p == SKOS.related and leaf in (s, o))
        }
        moved, retired = (
            (leaf, self.link, self.rng.choice(rest)),
            (leaf, OWL.deprecated, Literal("true", None, XSD.boolean)),
        )
        self._publish(user | {self.rng.choice([moved, moved, retired])})

    def _applied(self):
        if self.it.config.server:
            return commands.to_graph(self.it, dry_run=False, unreviewed=False)
        return commands.to_file(self.it, self.master, dry_run=False, unreviewed=False)

    def apply(self):
        before = self.now
        is_complete = all(before.links.path(term)[0] not in before.terms for term in before.terms)
        try:
            rows = list(self._applied())
        except CheckError:
            assert not is_complete
            return
        assert not self._applied().rows
        if not self.it.config.server:
            load(self.it, [self.master], "replace", ListOptions("", ""))
        after = self.it.read()
        self.counts.update(f"applied {row['kind']}" for row in rows)

        # The vocabulary is what our checks foresaw, and nothing went back to review.
        def by_labels(now, links):
            return {(now.label(child), now.label(parent)) for child, parent in links}

        assert by_labels(after, pairs(after.links)) == by_labels(before, pairs(before.links))
        assert sum(s.returned for s in after.ledger) <= sum(s.returned for s in before.ledger)
        assert not is_complete or pairs(after.own) == pairs(after.links)

    def undo(self):
        """A refusal changes nothing, and the undo of an undo brings back what was."""
        runs = [run for run in self.now.ledger.history() if not run.undone_by and run.kind in ("review", "apply")]
        before = self._stored(), pairs(self.now.links)
        try:
            name = undo(self.it, self.now, self.rng.choice(runs[:4]).name, "cy")[0].summary["run"] if runs else None
        except CheckError:
            assert self._stored() == before[0]
            return
        self.counts["undos"] += bool(name)
        if name and self.rng.random() < 0.5:
            self.check()
            with suppress(CheckError, InputError):
                undo(self.it, self.it.read(), name, "cy")
                assert (self._stored(), pairs(self.it.read().links)) == before
                self.counts["undos undone"] += 1

    def check(self):
        self.earlier, self.now = self.rng.choice([self.earlier, self.now]), self.it.read()
        now, data = self.now, read_whole(self.it.dataset())[0]
        assert_whole(data)
        assert not self.it.commit(now, lambda _: Change("reconcile"), dry_run=True).steps
        everything = data.user | data.links
        related = {(s, o) for s, p, o in everything if p == SKOS.related}
        foreseen = {(a, b) for a, others in now.related.items() for b in others}
        for links, relations in ((links_in(everything), related), (pairs(now.links), foreseen)):
            assert_no_cycle(links)
            assert not any(b in Links(links).above(a) or a in Links(links).above(b) for a, b in relations)
        assert all(now.is_live(end) for link in links_in(data.links) for end in link if end != OWL.Thing)
        assert len(unfolded(folded(data.links))) == len(data.links)
        # No term is lost: it is a label, a synonym, or discarded.
        texts = {str(o) for _, p, o in everything if p in (self.label, SKOS.altLabel)}
        assert self.sent <= texts | {s.label for s in now.ledger if s.accepted and not s.target}


@pytest.mark.parametrize(
    ("any_project", "seed", "is_owl"),
    [("embedded", 1, False), ("embedded", 2, True), ("ds", 4, True)],
    indirect=["any_project"],
)
def test_the_promises_hold_for_every_kind(any_project, tmp_path, seed, is_owl):
    with workspace(Project(any_project.folder, id_pattern=EX + "c{}")) as it:
        team = Curators(it, tmp_path / "master.ttl", seed, is_owl)
        steps = [*[team.decide] * 10, team.send_terms, team.audit, team.edit, team.apply, team.undo, team.undo]
        for _ in range(4):
            for step in [team.send_terms, *team.rng.sample(steps, len(steps))]:
                step()
                team.check()
    wanted = [*CHOSEN_KINDS, "applied move", "applied merge", "applied relate", "undos undone"]
    assert all(team.counts[name] for name in wanted), team.counts
