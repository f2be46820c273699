"""What OBO's tags stand for in OWL. A tag that is not here becomes the oboInOwl property of its name."""

from ontokom_kg.graph.names import OBO, OIO, OWL, RDFS

STANZAS = {"Term": OWL.Class, "Typedef": OWL.ObjectProperty, "Instance": OWL.NamedIndividual}
OLDER = {"xref_analog": "xref", "xref_unk": "xref", "xref_unknown": "xref", "use_term": "consider"}

BETWEEN_TERMS = {"is_a": RDFS.subClassOf, "equivalent_to": OWL.equivalentClass, "disjoint_from": OWL.disjointWith}
# If one of these were skipped, a term would stand in the wrong place, or come back to life.
HIERARCHY = {*BETWEEN_TERMS, "id", "relationship", "intersection_of", "union_of", "is_obsolete"}
OF_TYPEDEFS = {
    "is_a": RDFS.subPropertyOf,
    "equivalent_to": OWL.equivalentProperty,
    "disjoint_from": OWL.propertyDisjointWith,
    "inverse_of": OWL.inverseOf,
    "domain": RDFS.domain,
    "range": RDFS.range,
}
CHARACTERISTICS = {
    "is_transitive": OWL.TransitiveProperty,
    "is_symmetric": OWL.SymmetricProperty,
    "is_asymmetric": OWL.AsymmetricProperty,
    "is_reflexive": OWL.ReflexiveProperty,
    "is_functional": OWL.FunctionalProperty,
    "is_inverse_functional": OWL.InverseFunctionalProperty,
}

CARDINALITIES = {
    "cardinality": OWL.qualifiedCardinality,
    "minCardinality": OWL.minQualifiedCardinality,
    "maxCardinality": OWL.maxQualifiedCardinality,
}
# Qualifiers that change what a clause means. The others are remarks on it.
LOGICAL = {*CARDINALITIES, "all_only", "all_some", "gci_relation", "gci_filler"}

TEXTS = {
    "name": RDFS.label,
    "comment": RDFS.comment,
    "remark": RDFS.comment,
    "xref": OIO.hasDbXref,
    "alt_id": OIO.hasAlternativeId,
    "namespace": OIO.hasOBONamespace,
    "format-version": OIO.hasOBOFormatVersion,
}
POINTERS = {"subset": OIO.inSubset, "replaced_by": OBO.IAO_0100001, "consider": OIO.consider}
SCOPES = {
    "EXACT": OIO.hasExactSynonym,
    "NARROW": OIO.hasNarrowSynonym,
    "BROAD": OIO.hasBroadSynonym,
    "RELATED": OIO.hasRelatedSynonym,
}
# Each with the scope that it has unless the clause names one.
SYNONYMS = {"synonym": "RELATED", **{f"{scope.lower()}_synonym": scope for scope in SCOPES}}
# Each with the property that the declared one lies under, and the property of its description.
DECLARATIONS = {
    "subsetdef": (OIO.SubsetProperty, RDFS.comment),
    "synonymtypedef": (OIO.SynonymTypeProperty, RDFS.label),
}
