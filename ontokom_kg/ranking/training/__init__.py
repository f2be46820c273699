"""Learns from the vocabulary itself: hides links in episodes, and fits the scorers fold by fold."""
