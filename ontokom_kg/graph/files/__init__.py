"""Files as people publish and keep them, read within limits. Nothing here reaches the network."""
