"""The only code that knows the RDF model."""
