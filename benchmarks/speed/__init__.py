"""The speed table of docs/benchmarks.md."""
