"""SHACL before a write: the links that would bring a violation that was not there before."""

from collections.abc import Collection
from pathlib import Path

from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.read.facts import Facts
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.reasons import Because, Reason
from ontokom_kg.graph.validate import own_shapes
from ontokom_kg.graph.validate.finding import Finding
from ontokom_kg.graph.write.guard import Watched, relied_on
from ontokom_kg.graph.write.update import Delta
from ontokom_kg.store.terms import Triple


def failures(
    dataset: Dataset, vocabulary: Vocabulary, new: Collection[Triple], delta: Delta, watch: Watched
) -> dict[Triple, Because]:
    """Each of the `new` statements that is to be held back, with the reason. The vocabulary has the delta in it."""
    links = vocabulary.links
    triples = {*relied_on(vocabulary, watch), *delta.added}
    if paths := [Path(path) for path in vocabulary.config.shapes]:
        from ontokom_kg.graph.validate import shacl

        shapes = shacl.read_shapes(paths)
        ends = links.above(*(concept for concept, _, _ in new))
        triples.update(dataset.select("descriptions", concepts=sorted(ends)))

    def violations(triples: Collection[Triple]) -> list[Finding]:
        findings = own_shapes.ask(Facts.of(triples), ["hierarchy"], warnings=False)
        findings += shacl.check(triples, shapes, advanced=True) if paths else []
        return [finding for finding in findings if finding.severity == "violation"]

    # A new concept's own faults, such as a missing note, are not its link's.
    asserted = {triple for statement in new for triple in vocabulary.convention.triples(statement)}
    after = violations(triples.difference(delta.removed))
    old = {finding.key for finding in violations(triples.union(delta.removed) - asserted)} if after else set()
    refused: dict[Triple, Because] = {}
    for finding in (finding for finding in after if finding.key not in old):
        above = links.above(finding.focus)
        suspects = (
            [(s, p, o) for s, p, o in new if {s, o} == {finding.focus, finding.other}]
            or [(s, p, o) for s, p, o in new if s == finding.focus]
            or [(s, p, o) for s, p, o in new if o == finding.focus]
            or [(s, p, o) for s, p, o in new if s in above]
            or new
        )
        detail = f"{finding.shape}: {finding.explained(vocabulary.label)}"
        refused |= dict.fromkeys(suspects, Because(Reason.BREAKS_SHAPE, detail=detail))
    return refused
