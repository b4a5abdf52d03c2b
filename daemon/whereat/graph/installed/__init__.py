"""The libraries that are installed for a repository: where they are, and what its names mean in them.

`finder` finds packages on disk without running anything, and `following` resolves names into them.
"""
