"""What code refers to: names, imports, dependencies, impact and the differences between revisions."""
