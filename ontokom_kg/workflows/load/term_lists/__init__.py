"""Turns term lists into a change. A list only adds and updates."""
