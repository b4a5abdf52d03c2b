"""Questions about the past: what changed a symbol, which commit matches some words, who wrote a line."""
