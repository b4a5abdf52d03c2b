"""The MCP tools, and their set-up in coding agents.

The tools know nothing of sockets or folders: `server.build` takes a function that gives each call its
`access.Access`. `stdio/` gives them the user's daemon, and the gateway what one key may see.
"""
