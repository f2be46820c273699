"""`suggest`: ranks parents, and writes nothing to the store."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module
from typing import Any

from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import mint
from ontokom_kg.graph.read.texts import MAX_LABEL
from ontokom_kg.results import Table
from ontokom_kg.types import DECIMALS, Concept
from ontokom_kg.workflows import wording
from ontokom_kg.workflows.placing.survey import survey
from ontokom_kg.workspace import Workspace

COLUMNS = ("concept", "label", "rank", "parent", "parent_label", "confidence")
MAX_TOP = 100
PARENTS_OF_POSITIONS = 10


def check_above(above: float) -> None:
    if not 0 <= above <= 1:
        raise InputError(f"--above is {above:g}. Give a confidence from 0 to 1.")


def suggest(workspace: Workspace, terms: Sequence[str], top: int, above: float, explain: bool, children: bool) -> Table:
    if not 1 <= top <= MAX_TOP:
        raise InputError(f"--top is {top}. Give a number from 1 to {MAX_TOP}.")
    check_above(above)
    if any(not 0 < len(term.strip()) <= MAX_LABEL for term in terms):
        raise InputError(f"A --term is empty or too long. Give 1 to {MAX_LABEL:,} characters.")
    with ThreadPoolExecutor(1) as aside:  # the ranker is imported while the store works
        aside.submit(import_module, "ontokom_kg.workflows.placing.curator")
        aside.submit(import_module, "ontokom_kg.ranking.training.trainer")
        vocabulary = workspace.read(queue=False)
    now, notes = survey(workspace, vocabulary), list(workspace.notes)
    asked = {mint("urn:ontokom:term:", term): " ".join(term.split()) for term in terms}
    known = replace(
        now.hierarchy,
        concepts=[*now.hierarchy.concepts, *(Concept(iri, term) for iri, term in asked.items())],
        barred=now.hierarchy.barred.union(range(len(now.hierarchy.concepts), len(now.hierarchy.concepts) + len(asked))),
    )
    targets = list(asked) or now.targets
    rows: list[tuple[Any, ...]] = []
    if targets:
        from ontokom_kg.workflows.placing.curator import Curator

        curator = Curator(workspace, vocabulary, known, now.hierarchy if asked else None)
        found, merges = curator.parents(targets, max(top, PARENTS_OF_POSITIONS) if children else top)
        positions = curator.positions(found, top) if children else {}
        for concept, suggestions in found.items():
            label = asked.get(concept) or vocabulary.label(concept)
            chance = f" (confidence {merges[concept].confidence:.2f})" if concept in merges else ""
            notes += [f'"{label}": {wording.held(vocabulary, s)}{chance}.' for s in suggestions[:1] if s.held]
            for s, child in positions.get(concept) or [(s, "") for s in suggestions[:top]]:
                if round(s.confidence, DECIMALS) < above:
                    continue
                row = concept, label, s.rank, s.target, vocabulary.label(s.target), round(s.confidence, DECIMALS)
                below = (child, child and vocabulary.label(child)) if children else ()
                rows.append((*row, *below, *((wording.cnn_score(s), s.evidence) if explain else ())))
        if above and not rows:
            notes.append(f"No parent has a confidence of {above:g} or more. A lower --above shows the less likely.")
    else:
        notes.append(f"No concept is unlinked. {wording.to_audit(workspace.file)} --term places a new one.")
    config = workspace.config
    usual = (config.effort, config.encoder, config.guesser) == ("normal", "auto", "auto")
    if usual and not known.links and known.language == "en":
        notes.append("With no links to learn from, --effort high places terms far better. It downloads 1.1 GB.")
    columns = [*COLUMNS, *(("child", "child_label") if children else ()), *(("cnn", "evidence") if explain else ())]
    return Table(columns, rows, {"concepts": len(targets)}, notes)
