"""Name resolution: what each name in the code means. `graph.references` is the way in."""
