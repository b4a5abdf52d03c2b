"""`whereat mcp`: the tools on stdio. `main` runs it."""
