"""SHACL before a write: the links that would bring a violation that was not there before."""

from collections.abc import Collection
from pathlib import Path

from ontokom_kg.graph.change import Change, Delta
from ontokom_kg.graph.names import OK, RDF
from ontokom_kg.graph.read.links import Link, Links
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.store.terms import Triple


def failures(
    vocabulary: Vocabulary, change: Change, links: Links, delta: Delta, around: Collection[Triple]
) -> dict[Link, str]:
    """Each link to hold back, with the reason. `around` holds the facts about the links' ends and their ancestors."""
    new = [s for s in change.suggestions if s.accepted and not vocabulary.holds(s)]
    if not new:
        return {}
    from ontokom_kg.graph.validate import shacl

    records = {suggestion.iri for suggestion in new}
    queued = {suggestion.iri for suggestion in change.suggestions} - records
    runs = [(run, RDF.type, OK.Run) for s in new for run in (s.run, s.decided_in) if run in vocabulary.ledger.runs]
    found = shacl.check_records([*runs, *(triple for triple in delta.provenance if triple[0] not in queued)])
    if faults := [finding for finding in found if finding.focus not in vocabulary.ledger.runs]:
        raise AssertionError(f"a record fails the provenance shapes: {faults[0]}")

    before = set(around)
    paths = [Path(path) for path in vocabulary.dataset.config.shapes]
    if shapes := shacl.read_shapes(paths):
        ends = links.above(*(suggestion.child for suggestion in new))
        before.update(vocabulary.dataset.select("descriptions", concepts=sorted(ends)))

    def violations(triples: Collection[Triple]) -> list[shacl.Finding]:
        findings = shacl.ask(triples, ["hierarchy"]) + (shacl.check(triples, shapes) if shapes else [])
        return [finding for finding in findings if finding.severity == "violation"]

    # A new concept's own faults, such as a missing note, are not its link's.
    asserted = {t for s in new for t in vocabulary.convention.triples(s.child, s.relation, s.parent)}
    before.update(set(delta.links) - asserted)
    after = violations(before.difference(delta.unlinks) | asserted)
    old = {finding.key for finding in violations(before)} if after else set()
    refused: dict[Link, str] = {}
    for finding in (finding for finding in after if finding.key not in old):
        ends = {finding.focus, finding.other}
        above = links.above(finding.focus)
        suspects = (
            [s for s in new if {s.child, s.parent} == ends]
            or [s for s in new if s.child == finding.focus]
            or [s for s in new if s.parent == finding.focus]
            or [s for s in new if s.child in above]
            or new
        )
        reason = f"it would break the shape {finding.shape}: {finding.explained(vocabulary.label)}"
        refused |= {(suggestion.child, suggestion.parent): reason for suggestion in suspects}
    return refused
