"""The review page, the public SPARQL endpoint, and the private one through which a held store is lent.

backend.py keeps the vocabulary in memory. review/ is the work on the queue, and pages/ has the other pages.
"""
