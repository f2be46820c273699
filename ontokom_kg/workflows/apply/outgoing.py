"""What of ours is ready to go into the master, said in the master's own style and identifiers."""

from collections.abc import Collection
from typing import NamedTuple

from ontokom_kg.errors import CheckError, InputError
from ontokom_kg.graph.blanks import is_blank
from ontokom_kg.graph.names import OWL, RDF, RDFS, SCHEME, SKOS, mint
from ontokom_kg.graph.read.links import EVERY_WAY, grouped
from ontokom_kg.graph.statements import ANNOTATING, REIFYING, Some, Statement, folded, unfolded
from ontokom_kg.graph.write import identifiers
from ontokom_kg.graph.write.house_style import HouseStyle
from ontokom_kg.graph.write.succession import Succession, renamed
from ontokom_kg.store.terms import Literal, Triple
from ontokom_kg.suggestions.kinds import effect_of, kind_of
from ontokom_kg.suggestions.outlook import Outline
from ontokom_kg.suggestions.record import ADOPTION, Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.workflows.review.queue import unapplied

OURS = "urn:ontokom:"  # starts the IRIs that we mint, unless `namespace` is set


class Outgoing(NamedTuple):
    now: Snapshot  # what the rest was judged by
    suggestions: list[Suggestion]
    identifiers: dict[str, str]  # each new term of ours, with the IRI that it gets
    added: list[Triple]
    removed: list[Triple]
    notes: list[str]  # on what is left for an editor to do
    unreviewed: list[Suggestion]  # left, as nobody reviewed them
    elsewhere: list[Suggestion]  # left, as they are about a concept of another file
    unplaced: list[str]  # terms that are left, as they have no place in the master yet


def outgoing(now: Snapshot, master: Collection[Triple], unreviewed: bool = False) -> Outgoing:
    """`master` holds the user's triples that the changes go to. Links that nobody reviewed go only if `unreviewed`."""
    style = HouseStyle(master, now.config, now.language)
    taken = identifiers.in_use(master)
    accepted = unapplied(now)
    wanted = [s for s in accepted if s.reviewed or unreviewed]
    elsewhere = [s for s in wanted if not _belongs(now, s, taken)]
    wanted = [s for s in wanted if _belongs(now, s, taken)]
    doubted = now.terms & {s.concept for s in now.ledger if s.kind == "merge" and s.pending and s.source == ADOPTION}
    places = _places(now, [s for s in wanted if s.concept not in doubted])
    unplaced = now.terms - places.keys()
    ready = [s for s in wanted if unplaced.isdisjoint((s.concept, s.target))]
    # A merge would take along the link that a move is still to replace.
    keys = {s.key for s in ready}
    delayed = now.heirs.keys() & {s.old for s in accepted if s.key not in keys}
    ready = [s for s in ready if s.concept not in delayed]
    finals = _identifiers(now, sorted(places, key=lambda term: (len(places[term]), now.label(term))), style, taken)

    _refuse_new_cycles(now, ready)

    added: list[Statement] = []
    for term, final in finals.items():
        record = now.term(term)
        said = [(p, o) for s, p, o in sorted(record.triples, key=str) if s == term] if record else []
        added += style.concept(final, said, places[term])
    removed: list[Statement] = []
    for effect in map(effect_of, ready):
        for concept, predicate, value in effect.adds:
            if isinstance(value, Literal):
                added += style.text(finals.get(concept, concept), predicate, value, is_class=concept in now.classes)
            else:
                added += folded(style.link(concept, predicate, value))
        removed += [triple for statement in effect.removes for triple in EVERY_WAY.triples(statement)]
    if any(s.target == SCHEME for s in ready):
        added.append((SCHEME, RDF.type, SKOS.ConceptScheme))
    stated = dict.fromkeys(folded(master))
    notes = [
        f'Left the merge of "{now.label(iri)}" until the moves away from it can go too.' for iri in sorted(delayed)
    ]
    notes += [
        f'Left "{now.label(iri)}", as the master has a namesake in another place. Load it, and review the merge.'
        for iri in sorted(doubted)
    ]
    if merged := [s.concept for s in ready if s.concept in now.heirs]:
        kept = stated.keys() - set(removed)
        more, fewer = Succession(style, now, now.heirs).changes([s for s in stated if s in kept], merged)
        added, removed = added + more, removed + fewer
        notes += _still_named(now, stated, merged)
    wanted_statements = dict.fromkeys(renamed(statement, finals) for statement in added)
    removed = [statement for statement in dict.fromkeys(removed) if statement not in wanted_statements]
    return Outgoing(
        now=now,
        suggestions=ready,
        identifiers=finals,
        added=unfolded(statement for statement in wanted_statements if statement not in stated),
        removed=unfolded(statement for statement in removed if statement in stated),
        notes=notes,
        unreviewed=[s for s in accepted if not s.reviewed and not unreviewed],
        elsewhere=elsewhere,
        unplaced=sorted(unplaced),
    )


def _refuse_new_cycles(now: Snapshot, ready: Collection[Suggestion]) -> None:
    """The changes were judged together, and one that is left may be what kept another from closing a cycle."""
    if not any(effect_of(s).waits for s in now.ledger if s.accepted):
        return
    own = Outline(now.own, {}, {}, {})
    after = own.copy()
    after.foresee(own, [(s.concept, effect) for s in ready if not (effect := effect_of(s)).erases])
    if on_cycles := after.links.on_cycles() - now.own.on_cycles() - now.links.on_cycles():
        raise CheckError(
            f'"{now.label(min(on_cycles))}" would lie on a cycle without a move that cannot be applied yet. '
            "Nothing was changed. Give that move's new parent a place first, or reject one of the moves."
        )


def _still_named(now: Snapshot, master: Collection[Statement], merged: Collection[str]) -> list[str]:
    """A note for each merged concept that a class expression names, or that is defined by one."""
    parts = [o for s, p, o in master if is_blank(s) and p not in (*ANNOTATING, *REIFYING)]
    inside = {part.target if isinstance(part, Some) else str(part) for part in parts}
    inside |= {s for s, p, o in master if is_blank(o) and p in (RDFS.subClassOf, OWL.equivalentClass)}
    return [
        f'"{now.label(concept)}" is still part of a complex axiom, which only your editor can rewrite.'
        for concept in merged
        if concept in inside
    ]


def _belongs(now: Snapshot, suggestion: Suggestion, named: Collection[str]) -> bool:
    """Whether the master names its concept or, for a new term, its target."""
    anchor = (
        suggestion.target if suggestion.concept in now.terms or effect_of(suggestion).erases else suggestion.concept
    )
    return anchor in named or anchor in now.terms or anchor not in now.concepts


def _places(now: Snapshot, suggestions: Collection[Suggestion]) -> dict[str, list[str]]:
    """The terms that these suggestions tie to the master, each with one way up to it."""
    places = {term: sorted(now.own.parents[term]) for term in now.terms if now.own.parents.get(term)}
    waiting = [s for s in suggestions if s.concept in now.terms and kind_of(s).settles]
    while found := [s for s in waiting if s.target in places or s.target not in now.terms]:
        for suggestion in found:
            places.setdefault(suggestion.concept, [suggestion.target, *places.get(suggestion.target, ())])
        waiting = [s for s in waiting if s.concept not in places]
    return places


def _identifiers(now: Snapshot, terms: list[str], style: HouseStyle, in_master: set[str]) -> dict[str, str]:
    ledger = now.ledger
    # An identifier that `apply` gave, and that has left the master again, is still free for that same term.
    taken = in_master | (ledger.former - ledger.identifiers.keys()) | (now.concepts.keys() - now.terms)
    given = grouped((term, iri) for iri, term in ledger.identifiers.items())
    kept = {term: iri for term in terms if (iri := _kept(now, term, sorted(given.get(term, ())), taken))}
    labels = {term: now.label(term) for term in terms if term not in kept}
    reserved = taken | ledger.identifiers.keys() | now.terms | {iri for s in ledger for iri in (s.concept, s.target)}
    found = kept | identifiers.minted(labels, style.concepts - now.terms, reserved, now.config)
    return {term: found[term] for term in terms}


def _kept(now: Snapshot, term: str, given: list[str], taken: Collection[str]) -> str:
    """The identifier that a term already has; empty if it needs one. `given` are those that it got earlier."""
    if now.own.parents.get(term) or now.own.children.get(term):
        return term  # the master uses it
    is_minted = term.startswith((OURS, mint(now.config.namespace, now.label(term))))
    if is_minted and (not given or _may_have_left(now, term)):
        # Ours can be replaced, if an editor has taken it or the settings have changed.
        free = (iri for iri in given if iri not in taken and iri not in now.terms)
        return next((iri for iri in free if identifiers.fits(iri, now.config)), "")
    listed = given[0] if is_minted else term
    if listed in taken or now.ledger.identifiers.get(listed, term) != term:
        raise InputError(
            f'"{now.label(term)}" came with the identifier <{listed}>, which is or was another concept\'s. Nothing '
            "was changed. Undo the load of that term, and load it again with another identifier or none."
        )
    return listed


def _may_have_left(now: Snapshot, term: str) -> bool:
    """Whether changes were applied or exported since it came. If not, only a term list has given it an identifier."""
    runs = now.ledger.runs
    arrival = runs.get(now.ledger.terms[term].run)
    return any(run.kind in ("apply", "export") and (not arrival or run.at > arrival.at) for run in runs.values())
