"""The git hooks that tell the daemon of checkouts, commits and merges, and their installer."""
