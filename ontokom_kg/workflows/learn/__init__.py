"""The workflows that start from text or end in categories."""

from ontokom_kg.workflows.learn.commands import categorize, learn, terms

__all__ = ["categorize", "learn", "terms"]
