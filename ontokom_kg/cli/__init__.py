"""Arguments in, Project called, results printed. The only place that prints or exits."""
