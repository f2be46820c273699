"""Reads OBO: stanzas.py knows its syntax, and mapping.py what it means in OWL."""

from ontokom_kg.graph.files.obo.mapping import read

__all__ = ["read"]
