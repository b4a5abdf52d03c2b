"""Docs in the graph. It is read from their texts when asked for, and is no part of the graph of imports."""
