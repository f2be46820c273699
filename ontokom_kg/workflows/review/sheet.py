"""The review queue as a spreadsheet for subject experts, and their decisions read back from it."""

from collections import defaultdict
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from typing import Any

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files import sheets
from ontokom_kg.graph.names import folded
from ontokom_kg.results import Table
from ontokom_kg.suggestions.kinds import KINDS, PLACE, kind_of, question_of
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
    *wording.PARTICULARS,
)
READ = {
    name: (name.replace("_", ""),)
    for name in ("concept", "label", "decision", "parent", "parent_label", "seen", *wording.PARTICULARS)
}
DEFAULT_KIND = "parent"  # of a row that names none
VERDICTS = {
    **dict.fromkeys(["accept", "accepted", "a", "yes", "y", "ok", "true"], "accept"),
    **dict.fromkeys(["reject", "rejected", "r", "no", "n", "false"], "reject"),
    "": "",
    "skip": "skip",
    **{name: name for name in KINDS},
}


def listing(vocabulary: Snapshot, asserted: bool) -> Table:
    rows: list[tuple[Any, ...]] = []
    concepts = queue(vocabulary, asserted)
    for iri in concepts:
        concept, seen = vocabulary.concepts[iri], vocabulary.stamp(iri)
        offered = choices(vocabulary, iri)
        # What stands is shown where a row would compete with it.
        asked = {PLACE} if asserted else {question_of(s) for s in offered if not (s.reviewed and vocabulary.holds(s))}
        offered = [s for s in offered if question_of(s) in asked and (s.accepted or not asserted)]
        for rank, s in enumerate(offered, 1):
            place = kind_of(s).words(vocabulary, s) if s.kind == "top" else wording.target_label(vocabulary, s)
            shown = rank, place, s.confidence, wording.evidence(vocabulary, s)
            hidden = iri, s.target, seen, *wording.particulars(vocabulary, s)
            rows.append(("", concept.label, *shown, concept.definition, *hidden))
        if not offered:
            blank = [""] * len(wording.PARTICULARS)
            rows.append(("", concept.label, None, "", None, "", concept.definition, iri, "", seen, *blank))
    return Table(COLUMNS, rows, {"concepts": len(concepts)})


def imported(workspace: Workspace, path: Path) -> Table:
    """Writes the sheet's decisions. Any row that is unclear stops the whole import."""
    now, records = workspace.read(), sheets.read(path, READ)
    if not records or "decision" not in records[0][1]:
        raise InputError(f"{path} has no `decision` and `concept` columns. Start from `ontokom review list -o FILE`.")
    records = [(number, _followed(now, row)) for number, row in records]
    gone = {number: row for number, row in records if _is_outdated(now, row)}
    records = [(number, row) for number, row in records if number not in gone]
    table = decide(workspace, now, _decisions(now, path, records), workspace.person)[0]
    if left := [
        f'Left "{row.get("label") or row["concept"]}" as it is: row {number} names a concept that has gone meanwhile.'
        for number, row in gone.items()
        if VERDICTS.get(folded(row["decision"])) not in ("", "skip")
    ]:
        table = replace(table, notes=[*left, *table.notes], passed=False)
    strays = [str(number) for number, row in records if _verdict(row) in ("", "reject") and _is_stray(now, row)]
    if not strays:
        return table
    note = (
        f"{path.name}: did nothing for the rows {wording.some_of(strays)}. "
        "Their parents are not as we suggest them now. If you typed one and want it, write accept."
    )
    return replace(table, notes=[*table.notes, note])


def _followed(now: Snapshot, row: dict[str, str]) -> dict[str, str]:
    """The row with the final identifier of each term that the master has adopted since the sheet was written."""
    gone = {name: row[name] for name in ("concept", "parent", "old") if row.get(name) and row[name] not in now.concepts}
    finals = {term: final for final, term in now.ledger.identifiers.items() if final in now.concepts} if gone else {}
    return row | {name: finals[iri] for name, iri in gone.items() if iri in finals}


def _is_outdated(now: Snapshot, row: dict[str, str]) -> bool:
    """Whether a row as we wrote it names a concept of which neither the vocabulary nor our records know."""
    concept, parent = row["concept"], row.get("parent", "")
    if not row.get("seen") or ":" not in concept:
        return False
    if concept not in now.concepts:
        return not any(s.accepted or s.returned for s in now.ledger.of(concept))
    if row.get("kind") == "describe":
        return all(s.relation != row.get("relation") for s in now.ledger.of(concept))
    is_ours = ":" in parent and bool(row.get("parent_label"))
    return is_ours and parent not in now.concepts and all(s.target != parent for s in now.ledger.of(concept))


def _decisions(vocabulary: Snapshot, path: Path, records: list[tuple[int, dict[str, str]]]) -> list[Decision]:
    verdicts: dict[str, dict[str, list[Suggestion]]] = defaultdict(lambda: defaultdict(list))
    stamps: dict[str, str] = {}
    for number, row in records:
        try:
            verdict = _verdict(row)
            takes_target = verdict in ("accept", "skip") or (verdict in KINDS and KINDS[verdict].takes_target)
            if not takes_target and (typed := _typed_parent(vocabulary, row)):
                decision = f'the decision is "{row["decision"]}"' if verdict else "it has no decision"
                raise InputError(f'the parent "{typed}" is typed in, but {decision}. To choose it, write accept.')
            if verdict in ("", "skip"):
                continue
            concept = _concept(vocabulary, row)
            accept, reject = verdicts[concept]["accept"], verdicts[concept]["reject"]
            (reject if verdict == "reject" else accept).append(_meant(vocabulary, concept, row, verdict))
            if any(s in reject for s in accept) or any(_contradict(a, b) for a, b in permutations(accept, 2)):
                raise InputError(f'it contradicts another row on "{vocabulary.label(concept)}". Keep one of them.')
        except InputError as error:
            raise InputError(f"{path}, row {number}: {error} Nothing was imported.") from None
        stamps[concept] = row.get("seen") or stamps.get(concept) or vocabulary.stamp(concept)
    # A row whose parent was typed over no longer stands for the link that it showed.
    for concept in {row["concept"] for _, row in records if row.get("parent") == "" and row.get("parent_label")}:
        if accepted := verdicts.get(concept, {}).get("accept"):
            listed = {row["parent"] for _, row in records if row["concept"] == concept} | {s.target for s in accepted}
            standing = filter(vocabulary.holds, choices(vocabulary, concept))
            answered = {question_of(s) for s in accepted if s.kind == DEFAULT_KIND}
            verdicts[concept]["reject"] += [
                s for s in standing if s.target not in listed and question_of(s) in answered
            ]
    return [Decision(iri, stamps[iri], said["accept"], said["reject"]) for iri, said in verdicts.items()]


def _verdict(row: dict[str, str]) -> str:
    if (word := folded(row["decision"])) not in VERDICTS:
        raise InputError(
            f'the decision "{row["decision"]}" is unclear. Write accept, reject, top, merge or discard, or nothing.'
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


def _contradict(one: Suggestion, other: Suggestion) -> bool:
    """Whether both cannot be accepted. Of the answers to one question, only parents go together."""
    if one.key == other.key or one.kind == other.kind == DEFAULT_KIND:
        return False
    return question_of(one) == question_of(other) or kind_of(one).excludes(one, other)


def _meant(vocabulary: Snapshot, concept: str, row: dict[str, str], verdict: str) -> Suggestion:
    """The suggestion that the row showed, or else what was typed into it. A decision may name another kind."""
    iri, label, shown_kind = row.get("parent", ""), row.get("parent_label", ""), folded(row.get("kind", ""))
    if shown_kind and shown_kind not in KINDS:
        raise InputError(f'the kind "{row["kind"]}" is unknown. Write one of {", ".join(KINDS)}.')
    kind = verdict if verdict in KINDS else shown_kind
    if kind and not KINDS[kind].takes_target:
        if kind == verdict or not _typed_parent(vocabulary, row):
            return named(vocabulary, concept, kind=kind, relation=row.get("relation", ""))
        kind = DEFAULT_KIND
    records = [s for s in vocabulary.ledger.of(concept) if iri and s.target == iri]
    # Without a kind, a row can only accept a place.
    records = [s for s in records if s.kind == kind or (not kind and (kind_of(s).is_routine or verdict == "reject"))]
    old, relation = _old(vocabulary, row), row.get("relation", "")
    meant = next((s for s in records if old in (None, s.old) and relation in ("", s.relation)), None)
    if not meant:
        is_suggested = kind == verdict and not (iri or label)  # as a merge may be
        target = "" if is_suggested else vocabulary.find_recorded(iri or label)
        meant = named(vocabulary, concept, target, kind or DEFAULT_KIND, old, relation)
        if not meant.target:
            raise InputError(f"it names no parent for the decision {verdict}.")
    actual = vocabulary.label(meant.target)
    if iri and label and meant.target in vocabulary.concepts and folded(label) != folded(actual):
        raise InputError(f'`parent` is "{actual}" but `parent_label` is "{label}". Empty the wrong cell.')
    return meant


def _old(vocabulary: Snapshot, row: dict[str, str]) -> str | None:
    """The parent that the row says the concept leaves; None if it leaves that open."""
    iri, label = row.get("old", ""), row.get("old_label", "")
    if iri and label and iri not in vocabulary.by_name.get(folded(label), [iri]):
        raise InputError(f'`old` is "{vocabulary.label(iri)}" but `old_label` is "{label}". Empty the wrong cell.')
    if ":" in iri:
        return iri
    if iri or label:
        return vocabulary.find(iri or label)
    records = vocabulary.ledger.of(row["concept"])
    is_as_shown = any((s.kind, s.target, s.old) == (row.get("kind"), row.get("parent"), "") for s in records)
    return "" if is_as_shown and row["decision"] not in KINDS else None
