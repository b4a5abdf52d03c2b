"""Finds things in a view: ranked search, symbols, text and syntax patterns."""
