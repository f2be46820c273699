"""One concept, with all its paths, its relations and its history."""

from functools import lru_cache

from flask import Blueprint, abort, render_template, request

from ontokom_kg.graph.read.texts import every_name
from ontokom_kg.suggestions.journal import Step, journal_of
from ontokom_kg.suggestions.ledger import Ledger
from ontokom_kg.suggestions.record import Run
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.web import hierarchy
from ontokom_kg.web.backend import backend

pages = Blueprint("concept", __name__)
REMEMBERED = 50_000  # runs


@pages.get("/concept")
def page() -> str:
    now, iri = backend().vocabulary(), request.args.get("iri", "")
    history = _history(now, iri)
    concept = now.concepts.get(iri)
    if not concept and not history:
        abort(404, f"The vocabulary has no concept <{iri}>.")
    names = {name for _, name in every_name(now.facts, now.concepts, now.config, only=iri)}
    return render_template(
        "concept.html",
        now=now,
        iri=iri,
        concept=concept,
        other_names=sorted(names - {concept.label, *concept.synonyms}) if concept else [],
        relations={title: iris for title, iris in _relations(now, iri).items() if iris},
        records=sorted(now.ledger.of(iri), key=lambda s: not s.accepted),
        history=history,
    )


def _relations(now: Snapshot, iri: str) -> dict[str, list[str]]:
    found = {
        "Children": now.links.children.get(iri, ()),
        "Related": now.related.get(iri, ()),
        "Equivalent": now.equivalent.get(iri, ()),
        "Disjoint": {other for group in now.disjoint.get(iri, ()) for other in group} - {iri},
    }
    restrictions = [(s, p, str(o)) for s, p, o in now.facts.restrictions() if iri in (s, o)]
    for relation, name in hierarchy.property_names(now, (p for _, p, _ in restrictions)).items():
        found[name] = {o for s, p, o in restrictions if (s, p) == (iri, relation)}
        found[f"Those with “{name}” to it"] = {s for s, p, o in restrictions if (p, o) == (relation, iri)}
    return {title: hierarchy.by_label(now, iris) for title, iris in found.items()}


def _history(now: Snapshot, iri: str) -> list[tuple[Run, list[Step]]]:
    """The runs that changed the concept or queued suggestions for it, newest first, each with its decisions."""
    makers = {s.run for s in now.ledger.of(iri)}
    found = []
    for run in now.ledger.history():
        if run.iri in makers or not run.journal or iri in _concepts_of(run):
            journal = journal_of(now.ledger, run)
            steps = [step for step in journal.steps if step.either.concept == iri]
            if steps or run.iri in makers or any(step.iri == iri for step in journal.terms):
                found.append((run, steps))
    return found


@lru_cache(REMEMBERED)
def _concepts_of(run: Run) -> frozenset[str]:
    """Unpacking every journal for each concept's page would be slow, and a journal never changes."""
    journal = journal_of(Ledger(), run)
    return frozenset([*(step.either.concept for step in journal.steps), *(step.iri for step in journal.terms)])
