"""The tools. A docstring is what the agent reads, and the first parameter is given by `agents.server`."""
