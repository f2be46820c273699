"""What of ours is ready to go into the master, said in the master's own style and identifiers."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import RDF, SCHEME, SKOS, mint
from ontokom_kg.graph.read.links import EVERY_WAY, grouped
from ontokom_kg.graph.write import identifiers
from ontokom_kg.graph.write.house_style import HouseStyle
from ontokom_kg.store.terms import Literal, Triple
from ontokom_kg.suggestions.kinds import effect_of, kind_of
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot

OURS = "urn:ontokom:"  # starts the IRIs that we mint, unless `namespace` is set


class Outgoing(NamedTuple):
    now: Snapshot  # what the rest was judged by
    suggestions: list[Suggestion]
    identifiers: dict[str, str]  # each new term of ours, with the IRI that it gets
    added: list[Triple]
    removed: list[Triple]
    unreviewed: list[Suggestion]  # left, as nobody reviewed them
    elsewhere: list[Suggestion]  # left, as they are about a concept of another file
    unplaced: list[str]  # terms that are left, as they have no place in the master yet


def outgoing(now: Snapshot, master: Collection[Triple], unreviewed: bool = False) -> Outgoing:
    """`master` holds the user's triples that the changes go to. Links that nobody reviewed go only if `unreviewed`."""
    style = HouseStyle(master, now.config, now.language)
    taken = identifiers.in_use(master)
    accepted = sorted((s for s in now.ledger if now.holds(s) and not effect_of(s).erases), key=lambda s: s.key)
    accepted = [s for s in accepted if not kind_of(s).is_in_master(now, s)]
    wanted = [s for s in accepted if s.reviewed or unreviewed]
    elsewhere = [s for s in wanted if not _belongs(now, s, taken)]
    wanted = [s for s in wanted if _belongs(now, s, taken)]
    places = _places(now, wanted)
    unplaced = now.terms - places.keys()
    ready = [s for s in wanted if unplaced.isdisjoint((s.concept, s.target))]
    finals = _identifiers(now, sorted(places, key=lambda term: (len(places[term]), now.label(term))), style, taken)

    def renamed(triples: Iterable[Triple]) -> list[Triple]:
        return [(finals.get(s, s), p, finals.get(o, o) if isinstance(o, str) else o) for s, p, o in triples]

    added: list[Triple] = []
    for term, final in finals.items():
        record = now.term(term)
        said = renamed(sorted(record.triples, key=str) if record else ())
        added += style.concept(final, [(p, o) for s, p, o in said if s == final], places[term])
    removed: list[Triple] = []
    for effect in map(effect_of, ready):
        for concept, predicate, value in renamed(effect.adds):
            if isinstance(value, Literal):
                added += style.text(concept, predicate, value, is_class=concept in now.classes)
            else:
                added += style.link(concept, predicate, value)
        removed += [triple for statement in effect.removes for triple in EVERY_WAY.triples(statement)]
    if any(s.target == SCHEME for s in ready):
        added.append((SCHEME, RDF.type, SKOS.ConceptScheme))
    stated = set(master)
    return Outgoing(
        now=now,
        suggestions=ready,
        identifiers=finals,
        added=[triple for triple in dict.fromkeys(added) if triple not in stated],
        removed=[triple for triple in dict.fromkeys(removed) if triple in stated],
        unreviewed=[s for s in accepted if not s.reviewed and not unreviewed],
        elsewhere=elsewhere,
        unplaced=sorted(unplaced),
    )


def _belongs(now: Snapshot, suggestion: Suggestion, named: Collection[str]) -> bool:
    """Whether the master names its concept or, for a new term, its target."""
    anchor = suggestion.target if suggestion.concept in now.terms else suggestion.concept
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
    taken = in_master | ledger.former | (now.concepts.keys() - now.terms)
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
    return any(run.kind == "apply" and (not arrival or run.at > arrival.at) for run in runs.values())
