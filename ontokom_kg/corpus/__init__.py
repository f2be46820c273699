"""Text to terms, patterns and counts. Knows no RDF."""
