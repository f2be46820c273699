"""Onto.KOM KG: ontology learning and enrichment for SKOS thesauri and OWL ontologies."""
