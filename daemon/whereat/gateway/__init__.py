"""Serves connected repositories and an answer pool to a team over HTTP.

`node` puts one process together. `key_access` alone decides what a key may see: the routes, the MCP tools and
the pages under `http/` all ask through it. Only `storage/` knows which database is in use.
"""
