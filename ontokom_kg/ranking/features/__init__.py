"""The numbers that describe concepts, and pairs of a concept and a candidate parent."""
