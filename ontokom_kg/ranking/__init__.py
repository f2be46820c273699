"""Scores candidate parents. Knows no RDF."""
