"""The web answer pool: ask the web once, and keep a cited answer."""
