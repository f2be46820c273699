"""The workflows that start from text or end in categories."""

from ontokom_kg.learn.workflows import categorize, learn, terms

__all__ = ["categorize", "learn", "terms"]
