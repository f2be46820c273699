"""The work on the queue: which concept comes next, what is shown of it, and how a decision is written."""
