"""Questions about an edit: what a new signature breaks, what a rename changes, and what is unused."""
