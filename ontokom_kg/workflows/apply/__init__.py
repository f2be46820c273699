"""`apply` and `export --changes`: the accepted changes, on their way into the master."""
