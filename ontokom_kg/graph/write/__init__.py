"""Sends triples to the store, in one transaction and only while what they rely on is unchanged."""
