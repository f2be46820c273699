"""The review queue as a spreadsheet for subject experts, and their decisions read back from it."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import sheets
from ontokom_kg.graph.names import folded
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.results import Table
from ontokom_kg.workflows.review import Decision, choices, queue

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
    "top": "top",
}


def listing(vocabulary: Vocabulary, asserted: bool) -> Table:
    rows, concepts = [], queue(vocabulary, asserted)
    for iri in concepts:
        concept, seen = vocabulary.concepts[iri], vocabulary.stamp(iri)
        offered = [s for s in choices(vocabulary, iri) if s.accepted or not asserted]
        cells: list[tuple[Any, ...]] = [
            (rank, vocabulary.label(s.parent), s.confidence, "; ".join(filter(None, [s.held, s.evidence])), s.parent)
            for rank, s in enumerate(offered, 1)
        ]
        for *shown, parent in cells or [(None, "", None, "", "")]:
            rows.append(("", concept.label, *shown, concept.definition, iri, parent, seen))
    return Table(COLUMNS, rows, {"concepts": len(concepts)})


def decisions(vocabulary: Vocabulary, path: Path) -> list[Decision]:
    """Any row that is unclear stops the whole import."""
    records = sheets.read(path, READ).records
    if not records or "decision" not in records[0][1]:
        raise InputError(f"{path} has no `decision` and `concept` columns. Start from `ontokom review list -o FILE`.")
    verdicts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    stamps: dict[str, str] = {}
    for number, row in records:
        if not row["decision"] or folded(row["decision"]) == "skip":
            continue
        try:
            if not (verdict := VERDICTS.get(folded(row["decision"]))):
                raise InputError(
                    f'the decision "{row["decision"]}" is unclear. Write accept, reject or top, or nothing.'
                )
            concept = (
                row["concept"] if row["concept"] in vocabulary.ledger.suggestions else vocabulary.find(row["concept"])
            )
            verdicts[concept][verdict].append("" if verdict == "top" else _parent(vocabulary, concept, row))
            accept, reject, top = (verdicts[concept][name] for name in ("accept", "reject", "top"))
            if (accept and top) or set(accept) & set(reject):
                raise InputError(f'it contradicts another row on "{vocabulary.label(concept)}". Keep one of them.')
        except InputError as error:
            raise InputError(f"{path}, row {number}: {error} Nothing was imported.") from None
        stamps[concept] = row.get("seen") or stamps.get(concept) or vocabulary.stamp(concept)
    # A row whose parent was typed over no longer stands for the link that it showed.
    for concept in {row["concept"] for _, row in records if row.get("parent") == "" and row.get("parent_label")}:
        if accepted := verdicts.get(concept, {}).get("accept"):
            listed = {row["parent"] for _, row in records if row["concept"] == concept}.union(accepted)
            standing = [s.parent for s in choices(vocabulary, concept) if vocabulary.holds(s)]
            verdicts[concept]["reject"] += [parent for parent in standing if parent not in listed]
    return [
        Decision(iri, stamps[iri], said["accept"], said["reject"], bool(said["top"])) for iri, said in verdicts.items()
    ]


def _parent(vocabulary: Vocabulary, concept: str, row: dict[str, str]) -> str:
    iri, label = row.get("parent", ""), row.get("parent_label", "")
    parent = iri if vocabulary.ledger.get(concept, iri) else vocabulary.find(iri or label)
    if iri and label and parent in vocabulary.concepts and folded(label) != folded(vocabulary.label(parent)):
        raise InputError(
            f'`parent` is "{vocabulary.label(parent)}" but `parent_label` is "{label}". Empty the wrong cell.'
        )
    return parent
