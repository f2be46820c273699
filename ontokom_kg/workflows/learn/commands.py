"""`terms`, `learn` and `categorize`."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from ontokom_kg import config as settings
from ontokom_kg.errors import InputError, MissingError
from ontokom_kg.ranking.features.concepts import describe
from ontokom_kg.ranking.scorers import parts_of
from ontokom_kg.results import Table
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.write.change import Change, categorized
from ontokom_kg.vectors.categories import find_categories
from ontokom_kg.workflows.learn import changes
from ontokom_kg.workflows.learn.building import Builder
from ontokom_kg.workflows.learn.draft import Draft
from ontokom_kg.workflows.learn.gaps import proposals
from ontokom_kg.workflows.learn.gaps.finding import find_gaps
from ontokom_kg.workflows.learn.ontology import Ontology
from ontokom_kg.workflows.learn.options import Options
from ontokom_kg.workflows.learn.report import tally, write_report
from ontokom_kg.workflows.placing.enrich import enrich
from ontokom_kg.workflows.wording import NOTHING_NEW
from ontokom_kg.workspace import Workspace

STAGES = "learned"

Corpus = Sequence[str | Path]


@contextmanager
def _draft(workspace: Workspace, corpus: Corpus, options: Options, keep: bool = True) -> Iterator[Draft]:
    """Its stages are saved in the project or, where there is none or without `keep`, until the block ends."""
    with tempfile.TemporaryDirectory(prefix="ontokom-") as scratch:
        root = workspace.folder / STAGES if keep and (workspace.folder / settings.FILE).exists() else Path(scratch)
        draft = Draft([Path(path) for path in corpus], root, options, workspace.progress)
        try:
            with FileLock(root / ".lock", timeout=0):
                yield draft
        except Timeout:
            raise InputError(f"Another `learn` or `terms` is at work in {root}. Wait for it to end.") from None


def _reading(draft: Draft) -> dict[str, int]:
    return {"files": len(draft.files), "unreadable": len(draft.reading["unreadable"]), "words": draft.ranking.tokens}


def terms(workspace: Workspace, corpus: Corpus, **options: Any) -> Table:
    with _draft(workspace, corpus, Options.of(**options)) as draft:
        rows = [(t.label, t.score, t.occurrences, "|".join(t.synonyms), t.sentence, t.source) for t in draft.terms]
        columns = "term", "score", "count", "synonyms", "sentence", "source"
        return Table(columns, rows, _reading(draft) | {"terms": len(rows)}, draft.notes)


def missing(workspace: Workspace, corpus: Corpus, **given: Any) -> Table:
    """The terms that `learn` would propose. Nothing is written to the project."""
    options, now = Options.of(**given), workspace.read()
    _check(workspace, now, options)
    # The workers of a cluster see the project's folder, and no other.
    with _draft(workspace, corpus, options, keep=bool(options.scheduler)) as draft:
        gaps, known = find_gaps(workspace, now, draft)
        rows = [(gap.label, *proposals.facts(gap), gap.term.source, "|".join(gap.term.synonyms)) for gap in gaps]
        summary = _reading(draft) | {"terms in the vocabulary": known, "missing terms": len(gaps)}
        return Table(("term", *proposals.COLUMNS, "source", "synonyms"), rows, summary, draft.notes)


def learn(workspace: Workspace, corpus: Corpus, **given: Any) -> Table:
    options, before = Options.of(**given), workspace.read(allow_empty=True)
    overrides = {name: value for name in ("scorer", "encoder") if (value := getattr(options, name))}
    workspace = replace(workspace, config=workspace.config.model_copy(update=overrides))
    _check(workspace, before, options)
    with _draft(workspace, corpus, options) as draft:
        workspace, ontology = _ontology(workspace, draft)  # the long work, after which the store may have moved on
        seen = workspace.read(allow_empty=True)
        gaps = [] if changes.is_draft(seen) else find_gaps(workspace, seen, draft).gaps
        lacking = changes.concepts_for(gaps, ontology)

        def plan(now: Snapshot) -> Change:
            return Builder(now, ontology).change() if changes.is_draft(now) else changes.propose(now, ontology, lacking)

        workspace.progress("Validating and writing", 0, 0)
        seeded = workspace.commit(seen, plan)
        placed = enrich(workspace)
        now = workspace.read()
        concepts = [c for c in dict.fromkeys(changes.concepts_of(now, ontology)) if c.iri in now.concepts]
        report = Path(options.report or draft.root / "report.html")
        write_report(report, ontology, now)

        summary: dict[str, Any] = {"run": seeded.run and seeded.run.name, **_reading(draft), "terms": len(draft.terms)}
        summary |= {
            "new concepts": len(seeded.now.terms - seeded.before.terms),
            "categories": len(ontology.categories.names),
        }
        notes = [
            *dict.fromkeys(draft.notes),
            *(note for note in placed.notes if not (seeded.run and note == NOTHING_NEW)),
        ]
        if changes.is_draft(now):
            summary |= tally(now)
        else:
            summary["proposed concepts"] = len(seeded.now.proposed - seeded.before.proposed)
            notes.append(
                "The project has a vocabulary, so the terms that it lacks are only proposed. See `ontokom review`."
            )
        summary |= {
            "ranked links": placed.summary["asserted"],
            "waiting for review": placed.summary["waiting for review"],
        }
        summary["report"] = str(report)
        if not changes.is_draft(now):
            return Table(*proposals.table(now, gaps), summary, notes)
        rows = [
            (concept.iri, concept.label, parent, now.label(parent) if parent else "", _source(now, concept.iri, parent))
            for concept in concepts
            for parent in sorted(now.links.parents.get(concept.iri) or [""])
        ]
        return Table(("concept", "label", "parent", "parent_label", "source"), rows, summary, notes)


def _check(workspace: Workspace, vocabulary: Snapshot, options: Options) -> None:
    """Whatever can be refused is refused before hours of work."""
    parts_of(workspace.config.scorer)
    if not vocabulary.concepts:
        return
    if not vocabulary.language.startswith("en"):
        raise InputError(
            f"`learn` and `terms` read English, and this project's labels are in {vocabulary.language!r}. "
            'Set language = "en" in ontokom.toml, or use a new project.'
        )
    if options.model and (options.model == "owl") != vocabulary.is_owl:
        raise InputError(
            f"This project's concepts are not {options.model.upper()}. Drop --model, or use a new project."
        )


def _ontology(workspace: Workspace, draft: Draft) -> tuple[Workspace, Ontology]:
    """The workspace to rank in, and the seeded ontology. With no sentence encoder, the corpus's vectors serve."""

    def seeded(chosen: Workspace) -> tuple[Workspace, Ontology]:
        ontology = Ontology(draft, chosen.encoders("en"))
        _ = ontology.seeds
        return chosen, ontology

    config, _ = workspace.config, draft.words  # which `word_vectors` may name
    if config.encoder != "none" or config.word_vectors:
        try:
            return seeded(workspace)
        except MissingError as error:
            draft.notes.append(str(error))
    path = str(draft.words_file.resolve())
    draft.notes.append(
        "The ranker used the corpus's word vectors. For `enrich` and the daemon to do the same, "
        f'set encoder = "none" and word_vectors = {path!r} in ontokom.toml.'
    )
    config = config.model_copy(update={"encoder": "none", "word_vectors": path})
    return seeded(Workspace(workspace.folder, config, workspace.store, workspace.progress))


def _source(vocabulary: Snapshot, child: str, parent: str) -> str:
    record = vocabulary.ledger.get(child, parent)
    return (record.source or "ranker") if record else "vocabulary" if parent else ""


def categorize(workspace: Workspace, **given: Any) -> Table:
    options, vocabulary = Options.of(**given), workspace.read()
    concepts = [
        c for iri, c in vocabulary.concepts.items() if vocabulary.is_live(iri) and iri not in vocabulary.proposed
    ]
    if not concepts:
        raise InputError("No concept is live and labelled. See `ontokom scan`.")
    vectors = workspace.encoder(vocabulary.language).encode([describe(c) for c in concepts], workspace.progress)
    workspace.progress("Finding categories", 0, 0)
    # A concept with many children names a category better than a leaf does.
    weights = np.log([len(vocabulary.links.children.get(concept.iri, ())) + 10 for concept in concepts])
    names, members, _ = find_categories(
        [c.label for c in concepts], vectors, weights, options.clustering, options.categories
    )
    rows = sorted(
        (names[member], concept.iri, concept.label) for member, concept in zip(members, concepts, strict=True)
    )

    def plan(current: Snapshot) -> Change:
        categories: dict[str, list[str]] = {}
        for name, iri, _ in rows:
            if current.is_live(iri):
                categories.setdefault(name, []).append(iri)
        return Change("categorize", terms=categorized(current, categories))

    run = workspace.commit(vocabulary, plan).run
    summary = {"run": run and run.name, "concepts": len(concepts), "categories": len(names)}
    return Table(("category", "concept", "label"), rows, summary, [] if run else [NOTHING_NEW])
