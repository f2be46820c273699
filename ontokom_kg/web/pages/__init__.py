"""The pages beside the review, one in each module."""
