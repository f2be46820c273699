"""Checks a whole dataset, and tells what was there before from what our triples cause."""

from collections.abc import Sequence
from pathlib import Path

from ontokom_kg.graph.names import OK
from ontokom_kg.graph.read.contents import Contents
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.validate import own_shapes
from ontokom_kg.graph.validate.entailed import restated
from ontokom_kg.graph.validate.finding import Finding
from ontokom_kg.results import Table
from ontokom_kg.store.terms import Triple, is_iri

COLUMNS = ("severity", "origin", "shape", "concept", "label", "message")
SEVERITIES = ["violation", "warning", "info"]


def validate(vocabulary: Vocabulary, data: Contents, shapes: Sequence[Path], reason: bool, strict: bool) -> Table:
    notes = []
    if shapes:
        from ontokom_kg.graph.validate import shacl

        theirs = shacl.read_shapes(shapes)
        if imports := ", ".join(shacl.missing_imports(theirs, shapes)):
            notes.append(f"Did not follow the shapes' owl:imports. Give any that you need as shapes: {imports}")

    def findings(triples: set[Triple]) -> list[Finding]:
        found = _bundled_findings(vocabulary, triples)
        found += shacl.check(triples, theirs, advanced=True) if shapes else []
        if reason:
            from ontokom_kg.graph.validate.reasoner import unsatisfiable

            found += unsatisfiable(triples - data.provenance)
        return found

    now = findings(data.user | data.links | data.provenance)
    old = {finding.key for finding in (findings(data.user) if now and (data.links or data.provenance) else now)}
    judged = [(finding, finding.key not in old) for finding in now]
    # A Turtle export has its records among the other triples.
    judged += [(finding, bool(data.provenance)) for finding in own_shapes.check_records(data.provenance or data.user)]

    rows = []
    for finding, ours in judged:
        message = finding.explained(vocabulary.label) + (_our_links(vocabulary, finding) if reason else "")
        label = vocabulary.label(finding.focus) if is_iri(finding.focus) else ""
        severity = finding.severity if finding.severity in SEVERITIES else "violation"
        rows.append((severity, "ours" if ours else "before", finding.shape, finding.focus, label, message))
    rows.sort(key=lambda row: (SEVERITIES.index(row[0]), row[1] != "ours", row[2:]))
    violations = [row for row in rows if row[0] == "violation"]
    caused = sum(row[1] == "ours" for row in violations)
    summary = {
        "concepts checked": len(vocabulary.concepts),
        "records checked": sum(1 for _, p, _ in data.provenance or data.user if p == OK.child),
        "violations from our triples": caused,
        "violations there before": len(violations) - caused,
        "warnings": len(rows) - len(violations),
    }
    return Table(COLUMNS, rows, summary, notes, passed=not (violations if strict else caused))


def _bundled_findings(vocabulary: Vocabulary, triples: set[Triple]) -> list[Finding]:
    """What the bundled shapes find, less what only seems a fault because they are not shown every property."""
    config, described = vocabulary.config, {subject for subject, _, _ in triples}

    def is_fault(finding: Finding) -> bool:
        if finding.shape == "MissingLabel" and config.label_properties:
            return finding.focus in vocabulary.stubs
        return finding.shape != "UndescribedParent" or finding.other not in described

    return list(filter(is_fault, own_shapes.ask(restated(triples, config))))


def _our_links(vocabulary: Vocabulary, finding: Finding) -> str:
    """The links of ours on the way up from an unsatisfiable class."""
    above = sorted(vocabulary.links.above(finding.focus)) if finding.shape == "Unsatisfiable" else []
    links = [(child, parent) for child in above for parent in sorted(vocabulary.links.parents.get(child, ()))]
    ours = [map(vocabulary.label, link) for link in links if link not in vocabulary.own]
    named = ", ".join(f'"{child}" under "{parent}"' for child, parent in ours)
    return f"; our links on its way up: {named}" if named else ""
