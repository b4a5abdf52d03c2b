"""The socket's methods, by area. Each module here is loaded, and enters its own in the one table."""
