"""Keeps the store equal to the sources."""
