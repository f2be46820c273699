"""What of ours is ready to go into the master, said in the master's own style and identifiers."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ontokom_kg.errors import InputError
from ontokom_kg.graph.names import RDF, SCHEME, SKOS, mint
from ontokom_kg.graph.read.links import EVERY_WAY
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
    """A term keeps the IRI that it came with or that the master already uses, or else the one that it got before."""
    ledger, config = now.ledger, now.config
    taken = in_master | ledger.former | (now.concepts.keys() - now.terms)
    series = config.id_pattern.partition("{")[0]
    known = {term: iri for iri, term in ledger.identifiers.items() if iri not in taken and iri.startswith(series)}
    for term in terms:
        if now.own.parents.get(term) or now.own.children.get(term):
            known[term] = term
        elif not term.startswith((OURS, mint(config.namespace, now.label(term)))):
            if term in taken or ledger.identifiers.get(term, term) != term:
                raise _in_use(now, term)
            known[term] = term
    known = {term: iri for term, iri in known.items() if iri == term or iri not in now.terms}
    labels = {term: now.label(term) for term in terms if term not in known}
    reserved = taken | ledger.identifiers.keys() | now.terms | {iri for s in ledger for iri in (s.concept, s.target)}
    known |= identifiers.minted(labels, style.concepts - now.terms, reserved, config)
    return {term: known[term] for term in terms}


def _in_use(now: Snapshot, term: str) -> InputError:
    return InputError(
        f'"{now.label(term)}" came with the identifier <{term}>, which is or was another concept\'s. Nothing was '
        "changed. Undo the load of that term, and load it again with another identifier or none."
    )
