"""The review queue, and decisions on it from the terminal, the page or a sheet."""
