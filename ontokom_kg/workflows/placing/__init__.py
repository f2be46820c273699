"""Ranks parents for the unlinked concepts: to show them, to measure them, or to write them."""
