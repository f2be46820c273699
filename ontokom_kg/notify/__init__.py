"""Says when a person is needed: news.py finds what to say, notifier.py says each thing once, delivery.py sends it."""
