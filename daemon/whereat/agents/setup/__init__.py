"""Writes whereat's entry into the settings of coding agents, and takes it out again."""
