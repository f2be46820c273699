"""Loads vocabulary files, term lists and backups."""
