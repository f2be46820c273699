"""Reads a vocabulary out of the store: its concepts, their texts, their links and their states."""
