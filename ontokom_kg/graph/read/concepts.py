"""Decides which resources are concepts, and which of those are retired."""

import re
from collections.abc import Collection

from ontokom_kg.config import Config
from ontokom_kg.graph import names
from ontokom_kg.graph.names import BUILT_IN, OIO, OWL, RDF, RDFS, SKOS, XL, local_name
from ontokom_kg.graph.read.facts import Facts
from ontokom_kg.graph.read.links import NOTHING, Links, grouped
from ontokom_kg.store.terms import is_iri

OBSOLETE = (OIO.ObsoleteClass, OWL.DeprecatedClass)
# A status is a word, or an IRI that ends in one, such as reg:statusRetired.
RETIRED_STATUS = re.compile(r"\s*(status)?(deprecated|retired|superseded|withdrawn|obsolete|archaic)", re.IGNORECASE)
PROPERTIES = (RDF.Property, OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty)


def concepts_and_classes(facts: Facts, links: Links) -> tuple[set[str], set[str]]:
    """The SKOS concepts and the classes of the vocabulary. A resource that is both follows the commoner link."""
    typed = grouped((kind, subject) for subject, kind in facts.pairs(RDF.type) if is_iri(subject) and is_iri(kind))

    def instances(kinds: Collection[str]) -> set[str]:
        return set().union(*(typed.get(kind, NOTHING) for kind in kinds))

    concepts = instances(links.below(SKOS.Concept))
    untyped = {subject for subject, _ in facts.pairs(SKOS.prefLabel, XL.prefLabel)} - instances(typed)
    if untyped:
        in_use = {end for pair in facts.pairs(*_skos_properties(facts)) for end in pair}
        in_use |= {subject for subject, _ in facts.pairs(SKOS.inScheme, SKOS.topConceptOf)}
        concepts |= set(filter(is_iri, untyped & in_use))

    # A property is no kind of thing. Only a vocabulary that is mostly of properties has them as its concepts.
    properties = concepts & instances(PROPERTIES)
    if 2 * len(properties) <= len(concepts):
        concepts -= properties

    classes = instances((OWL.Class, RDFS.Class, OWL.DeprecatedClass))
    subclasses = {subject for subject, _ in facts.pairs(RDFS.subClassOf) if is_iri(subject)}
    classes |= subclasses & {subject for subject, _ in facts.pairs(RDFS.label)}
    punned = concepts & classes
    if punned and len(punned & subclasses) > len(punned & links.parents.keys() - subclasses) and not _uses_skos(facts):
        concepts -= punned
    classes -= concepts

    machinery = [SKOS.Concept, SKOS.ConceptScheme, SKOS.Collection, XL.Label, RDFS.Class, OWL.Class, RDFS.Literal]
    datatypes = instances([kind for kind in typed if local_name(kind).lower() == "datatype"])
    datatypes -= instances([RDFS.Datatype]) & instances([OWL.Class])  # a class that is also used as a data range
    typing = [kind for kind, members in typed.items() if members <= concepts and kind not in links.children]
    classes -= links.below(*machinery, *datatypes) | set(typing)
    classes = {name for name in classes if not name.startswith(BUILT_IN)}
    # A thesaurus declares a few classes for its own bookkeeping. They are no hierarchy to add to.
    if len(concepts) > 10 * len(classes) or (
        concepts and not any(classes & links.parents.get(c, NOTHING) for c in classes)
    ):
        classes = set()
    return concepts, classes


def _skos_properties(facts: Facts) -> set[str]:
    return facts.hierarchy.keys() - {RDFS.subClassOf}


def _uses_skos(facts: Facts) -> bool:
    return any(True for _ in facts.pairs(*_skos_properties(facts)))


def retired(facts: Facts, config: Config) -> dict[str, str]:
    """Each retired resource, with what marks it so."""
    marked = {s: f"marked as {local_name(o)}" for s, o in facts.pairs(RDF.type, RDFS.subClassOf) if o in OBSOLETE}
    marked[OIO.ObsoleteClass] = "holds the obsolete classes"
    for subject, value in facts.pairs(*names.STATUSES):
        if status := RETIRED_STATUS.match(local_name(value) if is_iri(value) else str(value)):
            marked[subject] = f"its status is {status[2].lower()}"
    marked |= {old: "another concept replaces it" for new, old in facts.pairs(names.DCT.replaces) if old != new}
    for marker in reversed((*names.RETIREMENTS, *config.retired_by)):
        name, _, wanted = marker.partition(" ")
        for subject, value in facts.pairs(name):
            if str(value) == wanted if wanted else str(value).strip().lower() not in ("false", "0", "no", ""):
                marked[subject] = f"marked by {local_name(name)}"
    return marked
