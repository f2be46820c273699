"""The one write path: a change is admitted step by step, the records follow the vocabulary, and all is committed."""
