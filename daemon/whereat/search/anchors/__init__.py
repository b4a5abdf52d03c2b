"""Finds the places that a query points at outright: by a stack frame, a path, a message, code or a token."""
