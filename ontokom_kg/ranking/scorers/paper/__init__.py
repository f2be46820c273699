"""The paper's ways to enrich an ontology, each as a scorer."""
