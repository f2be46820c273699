"""Which properties state the hierarchy: the standard ones, and those that a vocabulary derives from them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ontokom_kg.graph.names import BUILT_IN, GVP, ISO, OWL, RDFS, SKOS, XKOS
from ontokom_kg.reachability import reach
from ontokom_kg.store.terms import Triple, is_iri, is_valid


class Meaning(NamedTuple):
    upward: bool  # the subject is the lower concept
    direct: bool  # it names a parent, and not just any ancestor


PARENT, CHILD = Meaning(upward=True, direct=True), Meaning(upward=False, direct=True)
ANCESTOR, DESCENDANT = Meaning(upward=True, direct=False), Meaning(upward=False, direct=False)

PLAIN = {SKOS.broader: PARENT, SKOS.narrower: CHILD, RDFS.subClassOf: PARENT}  # the ones that we write
SORTS = ("Generic", "Partitive", "Instantial")
# SKOS's mapping properties are left out: they lead into another vocabulary, and give no place in this one.
STANDARD = {
    **PLAIN,
    SKOS.broaderTransitive: ANCESTOR,
    SKOS.narrowerTransitive: DESCENDANT,
    **{f"{ISO.broader}{sort}": PARENT for sort in SORTS},
    **{f"{ISO.narrower}{sort}": CHILD for sort in SORTS},
    XKOS.specializes: PARENT,
    XKOS.generalizes: CHILD,
    XKOS.isPartOf: PARENT,
    XKOS.hasPart: CHILD,
    **{f"{GVP.broader}{sort}": PARENT for sort in ("", "Preferred", "NonPreferred", *SORTS)},
    **{f"{GVP.broader}{sort}Extended": ANCESTOR for sort in ("", "Preferred", *SORTS)},
    GVP.narrower: CHILD,
    GVP.narrowerExtended: DESCENDANT,
}
SYMMETRIC_DECLARATIONS = (OWL.inverseOf, OWL.equivalentProperty)
DECLARATIONS = (RDFS.subPropertyOf, *SYMMETRIC_DECLARATIONS)  # queries/facts.rq follows the same ones


def hierarchy_properties(triples: Iterable[Triple]) -> dict[str, Meaning]:
    """The standard properties, and all that the declarations among the triples derive from them, in any steps."""
    heirs: dict[tuple[str, Meaning], list[tuple[str, Meaning]]] = defaultdict(list)
    for subject, declaration, value in triples:
        if declaration not in DECLARATIONS or not isinstance(value, str):
            continue
        both_ways = declaration in SYMMETRIC_DECLARATIONS
        for heir, source in [(subject, value), (value, subject)] if both_ways else [(subject, value)]:
            if heir in STANDARD or heir.startswith(BUILT_IN):
                continue  # a copy of SKOS itself changes nothing
            for meaning in (PARENT, CHILD, ANCESTOR, DESCENDANT):
                upward = not meaning.upward if declaration == OWL.inverseOf else meaning.upward
                heirs[source, meaning].append((heir, meaning._replace(upward=upward)))

    meanings = defaultdict(list)
    for name, meaning in reach(heirs, STANDARD.items()):
        meanings[name].append(meaning)
    return {
        name: Meaning(found[0].upward, direct=any(meaning.direct for meaning in found))
        for name, found in sorted(meanings.items())
        # One that leads both up and down says nothing.
        if is_iri(name) and is_valid(name) and len({meaning.upward for meaning in found}) == 1
    }
