"""A view for Protégé: OWL 2 DL, with provenance as axiom annotations and a SKOS hierarchy as a class tree."""

from collections.abc import Iterator

from ontokom_kg.graph.names import NOTE, OWL, RDF, RDFS, XSD, digest
from ontokom_kg.graph.read.contents import Contents
from ontokom_kg.graph.read.links import EVERY_WAY
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.records import Suggestion
from ontokom_kg.store.terms import Literal, Triple, is_iri

RESERVED = (RDF.iri, RDFS.iri, OWL.iri, XSD.iri)
PROPERTY_KINDS = (OWL.AnnotationProperty, OWL.ObjectProperty, OWL.DatatypeProperty)
UNLOADABLE = (RDF.Statement, RDF.Seq, RDF.Bag, RDF.Alt)


def for_protege(vocabulary: Vocabulary, data: Contents) -> set[Triple]:
    skos = {iri for iri in vocabulary.concepts if iri not in vocabulary.classes and iri not in vocabulary.proposed}
    ours = {triple for triple in data.links if triple[0] not in vocabulary.categories}
    for iri, concept in vocabulary.concepts.items():
        if concept.category:
            ours.add((iri, NOTE.category, Literal(concept.category)))
    for iri in skos:
        # Punning: the concept stays an individual, and is a class of the same name too.
        ours.add((iri, RDF.type, OWL.Class))
        ours.update(
            (iri, RDFS.subClassOf, parent) for parent in skos.intersection(vocabulary.links.parents.get(iri, ()))
        )
    labelled = {s for s, p, _ in data.user if p == RDFS.label}
    tag = vocabulary.tag or None
    ours.update(
        (iri, RDFS.label, Literal(label, tag)) for iri in skos - labelled if (label := vocabulary.concepts[iri].label)
    )
    for suggestion in filter(vocabulary.holds, vocabulary.ledger):
        ours.update(_annotations(vocabulary, suggestion, data.links))

    triples = ours | (_loadable(data.user) if skos else data.user)
    if not any(p == RDF.type and o == OWL.Ontology for _, p, o in triples):
        triples.add(("urn:ontokom:export", RDF.type, OWL.Ontology))
    # What an OWL file leaves undeclared may be declared in its imports, so only a thesaurus's terms are declared.
    return triples | set(_declarations(triples if skos else ours, triples))


def _annotations(vocabulary: Vocabulary, suggestion: Suggestion, links: set[Triple]) -> Iterator[Triple]:
    child, parent = suggestion.child, suggestion.parent
    if suggestion.makes_top and parent != OWL.Thing:
        axiom = next((t for t in EVERY_WAY.triples(child, suggestion.relation, parent) if t in links), None)
    else:
        axiom = (child, RDFS.subClassOf, parent) if child in vocabulary.concepts else None
    if axiom is None:
        return
    blank = "_:axiom" + digest(child, parent)
    yield axiom
    yield blank, RDF.type, OWL.Axiom
    yield from zip([blank] * 3, (OWL.annotatedSource, OWL.annotatedProperty, OWL.annotatedTarget), axiom, strict=True)
    yield blank, NOTE.confidence, Literal(f"{suggestion.confidence:.4f}", None, XSD.decimal)
    runs = vocabulary.ledger.runs
    notes = {
        NOTE.model: suggestion.source or (runs[suggestion.run].model if suggestion.run in runs else ""),
        NOTE.run: runs[suggestion.decided_in].name if suggestion.decided_in in runs else "",
        NOTE.reviewer: suggestion.reviewer,
        NOTE.evidence: suggestion.evidence,
    }
    yield from ((blank, name, Literal(text)) for name, text in notes.items() if text)


def _loadable(triples: set[Triple]) -> set[Triple]:
    """Without RDF's reification and containers, which thesauri use and the OWL API cannot read."""
    unloadable = {s for s, p, o in triples if p == RDF.type and o in UNLOADABLE}
    return {triple for triple in triples if triple[0] not in unloadable}


def _declarations(using: set[Triple], all_triples: set[Triple]) -> Iterator[Triple]:
    declared = {s for s, p, o in all_triples if p == RDF.type and o in PROPERTY_KINDS}
    for name in {p for _, p, _ in using} - declared:
        if not name.startswith(RESERVED):
            yield name, RDF.type, OWL.AnnotationProperty
    for kind in {str(o) for _, p, o in using if p in (RDF.type, RDFS.subClassOf) and is_iri(o)}:
        if not kind.startswith(RESERVED):
            yield kind, RDF.type, OWL.Class
