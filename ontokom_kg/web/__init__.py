"""The review page, the public SPARQL endpoint, and the private one through which a held store is lent."""
