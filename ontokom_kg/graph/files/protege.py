"""A view for Protégé: OWL 2 DL, with provenance as axiom annotations and a SKOS hierarchy as a class tree."""

from collections.abc import Iterator, Mapping

from ontokom_kg.graph.names import NOTE, OWL, RDF, RDFS, XSD, digest
from ontokom_kg.graph.read.links import EVERY_WAY, link_of
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.statements import Statement, named_as_unfolded
from ontokom_kg.store.terms import Literal, Term, Triple, is_iri

RESERVED = (RDF.iri, RDFS.iri, OWL.iri, XSD.iri)
PROPERTY_KINDS = (OWL.AnnotationProperty, OWL.ObjectProperty, OWL.DatatypeProperty)
UNLOADABLE = (RDF.Statement, RDF.Seq, RDF.Bag, RDF.Alt)


def for_protege(
    vocabulary: Vocabulary, user: set[Triple], links: set[Triple], notes: Mapping[Statement, Mapping[str, Term]]
) -> set[Triple]:
    """`notes` has each statement of ours, with the annotations that it is to carry."""
    links = set(named_as_unfolded(links))
    skos = {iri for iri in vocabulary.concepts if iri not in vocabulary.classes and iri not in vocabulary.proposed}
    ours = {triple for triple in links if triple[0] not in vocabulary.categories}
    for iri, concept in vocabulary.concepts.items():
        if concept.category:
            ours.add((iri, NOTE.category, Literal(concept.category)))
    for iri in skos:
        # Punning: the concept stays an individual, and is a class of the same name too.
        ours.add((iri, RDF.type, OWL.Class))
        ours.update(
            (iri, RDFS.subClassOf, parent) for parent in skos.intersection(vocabulary.links.parents.get(iri, ()))
        )
    labelled = {s for s, p, _ in user if p == RDFS.label}
    tag = vocabulary.tag or None
    ours.update(
        (iri, RDFS.label, Literal(label, tag)) for iri in skos - labelled if (label := vocabulary.concepts[iri].label)
    )
    for statement, said in notes.items():
        if statement[0] in vocabulary.concepts:
            ours.update(_annotations(statement, said, links))

    triples = ours | (_loadable(user) if skos else user)
    if not any(p == RDF.type and o == OWL.Ontology for _, p, o in triples):
        triples.add(("urn:ontokom:export", RDF.type, OWL.Ontology))
    # What an OWL file leaves undeclared may be declared in its imports, so only a thesaurus's terms are declared.
    return triples | set(_declarations(triples if skos else ours, triples))


def _annotations(statement: Statement, notes: Mapping[str, Term], links: set[Triple]) -> Iterator[Triple]:
    concept, _, target = statement
    if link_of(statement):
        axiom: Triple = concept, RDFS.subClassOf, str(target)
    else:
        spellings = EVERY_WAY.triples(statement)
        axiom = next((triple for triple in spellings if triple in links), spellings[0])
    blank = "_:axiom" + digest(*map(str, axiom))
    yield axiom
    yield blank, RDF.type, OWL.Axiom
    yield from zip([blank] * 3, (OWL.annotatedSource, OWL.annotatedProperty, OWL.annotatedTarget), axiom, strict=True)
    yield from ((blank, name, value) for name, value in notes.items())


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
