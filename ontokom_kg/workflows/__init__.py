"""One file for each thing that a user asks for. Each reads once, computes, and commits once."""
