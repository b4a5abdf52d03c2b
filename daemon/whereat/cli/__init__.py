"""The `whereat` command: it parses arguments, asks the daemon and renders the answer.

A whole command may take twice as long as Python takes to start, so the modules that every command needs
import neither `typing`, `dataclasses`, `pathlib`, `json` nor `rich` at the top.
"""
