"""English text to terms, tokens and seed links. Knows no RDF."""
