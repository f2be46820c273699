"""The workflows that start from text or end in categories."""

from ontokom_kg.workflows.learn.commands import categorize, learn, missing, terms

__all__ = ["categorize", "learn", "missing", "terms"]
