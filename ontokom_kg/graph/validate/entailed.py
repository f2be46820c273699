"""Restates a vocabulary in the few properties that the bundled shapes know, so that they see what `scan` sees."""

from collections.abc import Iterable

from ontokom_kg.config import Config
from ontokom_kg.graph.names import OK, OWL, RDF, SKOS, XSD
from ontokom_kg.graph.read import concepts, implied
from ontokom_kg.graph.read.facts import Facts, properties
from ontokom_kg.graph.read.links import stated
from ontokom_kg.graph.read.properties import PLAIN
from ontokom_kg.store.terms import Literal, Triple

FOR_SHAPES_ALONE = (OK.status, OK.child, OK.parent, OK.relation)
TRUE = Literal("true", None, XSD.boolean)


def restated(triples: Iterable[Triple], config: Config) -> Facts:
    """Every link that is not written plainly becomes skos:broaderTransitive, and all retirement owl:deprecated."""
    facts = Facts.of(triples)
    pairs = facts.user
    direct = stated(pairs, facts.hierarchy) | implied.by_expressions(facts)
    links = direct | implied.by_ancestors(stated(pairs, facts.hierarchy, direct=False), direct)
    upward = [name for name, meaning in facts.hierarchy.items() if meaning.upward and name not in PLAIN]
    replaced = (facts.hierarchy.keys() - PLAIN.keys()) | {OWL.deprecated}
    kept = {name: pairs.get(name, []) for name in {RDF.type, *properties(config), *FOR_SHAPES_ALONE} - replaced}
    kept[SKOS.broaderTransitive] = [
        *(links - stated(pairs, PLAIN)),
        *((child, text) for child, text in facts.pairs(*upward) if type(text) is Literal),
    ]
    kept[OWL.deprecated] = [(iri, TRUE) for iri in concepts.retired(facts, config)]
    return Facts(kept, {})
