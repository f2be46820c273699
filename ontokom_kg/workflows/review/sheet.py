"""The review queue as a spreadsheet for subject experts, and their decisions read back from it."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import sheets
from ontokom_kg.graph.names import folded
from ontokom_kg.results import Table
from ontokom_kg.suggestions.kinds import KINDS
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.workflows import wording
from ontokom_kg.workflows.review.decisions import Decision, decide, named
from ontokom_kg.workflows.review.queue import choices, queue
from ontokom_kg.workspace import Workspace

COLUMNS = (
    "decision",
    "label",
    "rank",
    "parent_label",
    "confidence",
    "evidence",
    "definition",
    "concept",
    "parent",
    "seen",
)
READ = {name: (name.replace("_", ""),) for name in ("concept", "decision", "parent", "parent_label", "seen")}
VERDICTS = {
    **dict.fromkeys(["accept", "accepted", "a", "yes", "y", "ok", "true"], "accept"),
    **dict.fromkeys(["reject", "rejected", "r", "no", "n", "false"], "reject"),
    "": "",
    "skip": "skip",
    **{name: name for name, kind in KINDS.items() if not kind.takes_target},
}


def listing(vocabulary: Snapshot, asserted: bool) -> Table:
    rows, concepts = [], queue(vocabulary, asserted)
    for iri in concepts:
        concept, seen = vocabulary.concepts[iri], vocabulary.stamp(iri)
        offered = [s for s in choices(vocabulary, iri) if s.accepted or not asserted]
        cells: list[tuple[Any, ...]] = [
            (
                rank,
                wording.target_label(vocabulary, s),
                s.confidence,
                "; ".join(filter(None, [wording.held(vocabulary, s), s.evidence])),
                s.target,
            )
            for rank, s in enumerate(offered, 1)
        ]
        for *shown, parent in cells or [(None, "", None, "", "")]:
            rows.append(("", concept.label, *shown, concept.definition, iri, parent, seen))
    return Table(COLUMNS, rows, {"concepts": len(concepts)})


def imported(workspace: Workspace, path: Path) -> Table:
    """Writes the sheet's decisions. Any row that is unclear stops the whole import."""
    now, records = workspace.read(), sheets.read(path, READ).records
    if not records or "decision" not in records[0][1]:
        raise InputError(f"{path} has no `decision` and `concept` columns. Start from `ontokom review list -o FILE`.")
    table = decide(workspace, now, _decisions(now, path, records), workspace.person)[0]
    strays = [str(number) for number, row in records if _verdict(row) in ("", "reject") and _is_stray(now, row)]
    if not strays:
        return table
    note = (
        f"{path.name}: did nothing for the rows {wording.some_of(strays)}. "
        "Their parents are not as we suggest them now. If you typed one and want it, write accept."
    )
    return replace(table, notes=[*table.notes, note])


def _decisions(vocabulary: Snapshot, path: Path, records: list[tuple[int, dict[str, str]]]) -> list[Decision]:
    verdicts: dict[str, dict[str, list[Suggestion]]] = defaultdict(lambda: defaultdict(list))
    stamps: dict[str, str] = {}
    for number, row in records:
        try:
            verdict = _verdict(row)
            if verdict not in ("accept", "skip") and (typed := _typed_parent(vocabulary, row)):
                decision = f'the decision is "{row["decision"]}"' if verdict else "it has no decision"
                raise InputError(f'the parent "{typed}" is typed in, but {decision}. To choose it, write accept.')
            if verdict in ("", "skip"):
                continue
            concept = _concept(vocabulary, row)
            if verdict in KINDS:
                verdicts[concept]["accept"].append(named(vocabulary, concept, kind=verdict))
            else:
                verdicts[concept][verdict].append(_meant(vocabulary, concept, row))
            accept, reject = verdicts[concept]["accept"], verdicts[concept]["reject"]
            if len({s.kind for s in accept}) > 1 or any(s in reject for s in accept):
                raise InputError(f'it contradicts another row on "{vocabulary.label(concept)}". Keep one of them.')
        except InputError as error:
            raise InputError(f"{path}, row {number}: {error} Nothing was imported.") from None
        stamps[concept] = row.get("seen") or stamps.get(concept) or vocabulary.stamp(concept)
    # A row whose parent was typed over no longer stands for the link that it showed.
    for concept in {row["concept"] for _, row in records if row.get("parent") == "" and row.get("parent_label")}:
        if accepted := verdicts.get(concept, {}).get("accept"):
            listed = {row["parent"] for _, row in records if row["concept"] == concept} | {s.target for s in accepted}
            standing = filter(vocabulary.holds, choices(vocabulary, concept))
            verdicts[concept]["reject"] += [s for s in standing if s.target not in listed]
    return [Decision(iri, stamps[iri], said["accept"], said["reject"]) for iri, said in verdicts.items()]


def _verdict(row: dict[str, str]) -> str:
    if (word := folded(row["decision"])) not in VERDICTS:
        raise InputError(
            f'the decision "{row["decision"]}" is unclear. Write accept, reject, top or discard, or nothing.'
        )
    return VERDICTS[word]


def _concept(vocabulary: Snapshot, row: dict[str, str]) -> str:
    return row["concept"] if row["concept"] in vocabulary.ledger.suggestions else vocabulary.find(row["concept"])


def _typed_parent(vocabulary: Snapshot, row: dict[str, str]) -> str:
    """What a person has surely typed as the parent, as the row is not one that `listing` could have written."""
    iri, label, records = row.get("parent", ""), row.get("parent_label", ""), vocabulary.ledger.of(row["concept"])
    if not row.get("seen") and row["decision"] and not (iri and label):
        # A sheet made by hand may name one of our suggestions in either cell.
        records = vocabulary.ledger.of(_concept(vocabulary, row))
        if (iri or label) and any(s.target == vocabulary.find(iri or label) for s in records):
            return ""
    if not iri:
        return "" if any(not s.target and label == wording.target_label(vocabulary, s) for s in records) else label
    if ":" not in iri or (not label and all(s.target != iri for s in records)):
        return iri
    names_another = vocabulary.by_name.get(folded(label), [iri])
    return label if iri in vocabulary.concepts and iri not in names_another else ""


def _is_stray(vocabulary: Snapshot, row: dict[str, str]) -> bool:
    """Whether the row's parent is not as we suggest it: it was typed, or the vocabulary has moved on."""
    iri, label = row.get("parent", ""), row.get("parent_label", "")
    if not iri or row["concept"] not in vocabulary.concepts:
        return False
    is_relabelled = bool(label) and iri in vocabulary.concepts and folded(label) != folded(vocabulary.label(iri))
    return is_relabelled or all(s.target != iri for s in vocabulary.ledger.of(row["concept"]))


def _meant(vocabulary: Snapshot, concept: str, row: dict[str, str]) -> Suggestion:
    """The suggestion that the row showed, or else the parent that was typed into it."""
    iri, label = row.get("parent", ""), row.get("parent_label", "")
    shown = next((s for s in vocabulary.ledger.of(concept) if iri and s.target == iri), None)
    meant = shown or named(vocabulary, concept, vocabulary.find(iri or label))
    actual = vocabulary.label(meant.target)
    if iri and label and meant.target in vocabulary.concepts and folded(label) != folded(actual):
        raise InputError(f'`parent` is "{actual}" but `parent_label` is "{label}". Empty the wrong cell.')
    return meant
