"""Sentence vectors, word vectors and their clusters. Knows no RDF."""
