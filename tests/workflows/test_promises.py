"""Random sequences of passes, outside edits, reviews and undos, with the write path's promises checked at each step."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

from ontokom_kg import CheckError, InputError, StoreError
from ontokom_kg.config import LINKS_GRAPH
from ontokom_kg.graph.names import OK, OWL, SKOS
from ontokom_kg.graph.read import contents
from ontokom_kg.workflows.placing.enrich import enrich
from ontokom_kg.workflows.placing.survey import survey
from tests.promises import accepted_in, assert_no_cycle, assert_whole, links_in, records_in
from tests.support import EX, edit, editing, ledger, stored, workspace

PARENTS = ["truck", "bus", "oak", "pine", "fern", "boat", "car", "van", "rose", "palm"]


class Story:
    def __init__(self, project, seed):
        self.project, self.rng, self.added, self.overruled = project, random.Random(seed), [], set()
        self.counts = Counter()

    def _pick(self, items):
        return self.rng.choice(sorted(items))

    def _an_edit(self):
        """What another client might do to a new concept. It never makes a cycle by itself."""
        child, parent = self._pick(self.added[-3:]), self._pick(PARENTS)
        own = child.partition("-")[2]
        return self._pick(
            [
                (f":{child} skos:broader :{parent}", ""),
                (f":{child} skos:broader :{own}", ""),
                (f":{child} skos:related :{own}", ""),
                (f":{child} owl:deprecated true", ""),
                ("", f":{child} ?p ?o"),
            ]
        )

    def arrive(self):
        for _ in range(3):
            name, parent = "".join(self.rng.sample("bcdfgklmnprstaeiou", 6)), self._pick(PARENTS)
            self.added.append(f"{name}-{parent}")
            text = f'skos:prefLabel "{name} {parent}"@en ; skos:definition "a {parent} of the {name} kind"@en'
            edit(self.project, f":{name}-{parent} a skos:Concept ; {text}")

    def edit_outside(self):
        edit(self.project, *self._an_edit())

    def overtake(self):
        """An editor moves, deprecates or deletes one end of a link of ours."""
        if links := links_in(stored(self.project).links):
            child, parent = self._pick(links)
            other = self._pick({EX + "road-vehicle", EX + "conifer"})
            end = self._pick([child, child, parent]) if parent.removeprefix(EX) not in PARENTS else child
            moving, deprecating = (f"<{child}> skos:broader <{other}>", ""), (f"<{end}> owl:deprecated true", "")
            self.counts["overtaken"] += 1
            edit(self.project, *self.rng.choice([moving, deprecating, ("", f"<{end}> ?p ?o")]))

    def delete_by_hand(self):
        if links := links_in(stored(self.project).links):
            child, parent = self._pick(links)
            edit(self.project, delete=f"<{child}> ?p <{parent}>", graph=LINKS_GRAPH)
            self.overruled.add(child)

    def enrich(self):
        """With an edit just before the write, the request sent twice, and its reply sometimes lost."""
        with workspace(self.project) as it:
            store, seen = it.store, []

            class Racing:
                query, version = store.query, store.version

                @staticmethod
                def update(text):
                    if not seen:
                        store.update(editing(*self._an_edit()))
                    seen.append(contents.read(it.dataset()))
                    store.update(text)
                    store.update(text)
                    if self.rng.random() < 0.3 and contents.read(it.dataset()) != seen[-1]:
                        raise StoreError("the reply was lost")

            threshold = enrich(replace(it, store=Racing)).summary["threshold"]
        after = stored(self.project)
        before = seen[-1] if seen else after
        assert after.user == before.user
        records, own = accepted_in(after.provenance), links_in(after.user)
        for child, parent in links_in(after.links) - links_in(before.links):
            assert float(records[child, parent][OK.confidence].value) >= threshold
            assert child not in self.overruled
            assert child not in {linked for linked, _ in own}
            assert (child, SKOS.related, parent) not in after.user
            for end in (child, parent):
                assert {p for s, p, _ in after.user if s == end} & {SKOS.prefLabel, OWL.deprecated} == {SKOS.prefLabel}
        self.project.enrich()
        settled = stored(self.project)
        assert self.project.enrich().summary["run"] is None
        assert stored(self.project) == settled
        self._check_followed(settled)

    def _check_followed(self, data):
        """After a pass, no link of ours dangles, touches a deprecated concept, or stands beside an editor's."""
        live = {s for s, p, _ in data.user if p == SKOS.prefLabel} - {s for s, p, _ in data.user if p == OWL.deprecated}
        placed = {child for child, _ in links_in(data.user)}
        for child, parent in links_in(data.links):
            assert {child, parent} <= live
            assert child not in placed or OK.beside in accepted_in(data.provenance)[child, parent]

    def review(self):
        if records := [record for record in records_in(stored(self.project).provenance) if OK.parent in record]:
            child, parent = self._pick(
                (record[OK.child], record[OK.parent]) for record in records if str(record.get(OK.rank)) in "12"
            )
            with suppress(CheckError, InputError):
                if self.rng.random() < 0.5:
                    self.project.review_accept(child, parent)
                else:
                    self.project.review_reject(child, parent)
                    self.overruled.add(child)

    def undo(self):
        before = stored(self.project)
        if runs := [
            run.iri for run in ledger(self.project).runs.values() if run.kind == "enrich" and not run.undone_by
        ]:
            run = self.rng.choice(sorted(runs, key=lambda iri: ledger(self.project).runs[iri].at))
            asserted = {link for link, record in accepted_in(before.provenance).items() if record[OK.decidedIn] == run}
            self.project.undo(run)
            after = stored(self.project)
            assert (after.user, links_in(after.links)) == (before.user, links_in(before.links) - asserted)
            self.overruled |= {child for child, _ in asserted}

    def undo_twice(self):
        """Any run's undo can be undone, which brings back the same links; a refusal changes nothing."""
        self.project.enrich()
        before = stored(self.project)
        runs = [run for run in ledger(self.project).history() if not run.undone_by and not run.loaded]
        try:
            undo = self.project.undo(self.rng.choice(runs[:6]).name).summary["run"]
        except CheckError:
            assert stored(self.project) == before
            return
        self.check()
        again = self.project.undo(undo).summary["run"]
        assert (stored(self.project).user, stored(self.project).links) == (before.user, before.links)
        self.counts["undos undone"] += 1
        if self.rng.random() < 0.3:
            self.project.undo(again)
            self.overruled &= {s.concept for s in ledger(self.project) if s.status in ("undone", "rejected")}

    def check(self):
        data = stored(self.project)
        assert_whole(data)
        assert_no_cycle(links_in(data.user | data.links) - {(EX + "oak", EX + "cork-oak")})
        with workspace(self.project) as it:
            known = survey(it, it.read()).hierarchy
        reviewed = {link for link, record in accepted_in(data.provenance).items() if OK.reviewer in record}
        assert {(known.concepts[c].iri, known.concepts[p].iri) for c, p in known.links} <= links_in(
            data.user
        ) | reviewed


@pytest.mark.parametrize(
    ("any_project", "seed"), [("embedded", 1), ("embedded", 2), ("ds", 3)], indirect=["any_project"]
)
def test_the_promises_hold_whatever_happens(any_example, seed):
    edit(any_example, ":oak skos:broader :cork-oak")  # a fault that was there before
    story = Story(any_example, seed)
    steps = [
        story.arrive,
        story.enrich,
        story.enrich,
        story.edit_outside,
        story.delete_by_hand,
        story.review,
        story.undo,
        story.overtake,
        story.overtake,
        story.undo_twice,
    ]
    for step in [story.arrive, story.enrich, *story.rng.sample(steps * 2, 20), story.arrive, story.enrich]:
        step()
        story.check()
    assert (EX + "oak", EX + "cork-oak") in links_in(stored(any_example).user)
    assert story.overruled and story.counts["overtaken"] and story.counts["undos undone"]
