"""Ranks the files of a view for a query, and points at the place in each that answers."""
