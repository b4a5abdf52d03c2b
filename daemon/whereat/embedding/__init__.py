"""The embedding model: where it is, how it gets here, and running it."""
